#pragma once

#include <array>
#include <vector>

namespace netsounder {

// A control (variate) is a quantity of a round that has mean zero given the past, and predicts the
// round's error. Most are x(v) / p - total of x, for the vertex v drawn with probability p and a
// variable x whose total is known. Saved crawls store these enumerator values.
enum Control : int {
  kLogListings,  // x is the logarithm of the number of lists that contain v.
  kListedOnce,   // x is 1 if exactly one list contains v.
  kTourEnds,     // The weight of the tours that ended, minus its expectation.
  kDrawWeight,   // x is 1.
  kScore,        // x is v's score: see strata.h.
  kSize,         // The round's estimate of the number of vertices, minus the known number.
  kControls
};

// A crawl by draws uses three of these indices for other quantities.
inline constexpr Control kIsListed = kListedOnce;            // x is 1 if any list contains v.
inline constexpr Control kListings = kTourEnds;              // x is the number of lists with v.
inline constexpr Control kUniformProbability = kDrawWeight;  // In events only: u of draws.cpp.

using Controls = std::array<double, kControls>;

struct Round {
  double planned_weight;  // Up to a factor, and fixed before the round.
  Controls controls;
};

// Linear calibration of the rounds' weights (Deville and Sarndal 1992), with a ridge. Round t has
// the planned weight a_t and the controls c_t. With z_t = a_t c_t, its calibrated weight is
//
//   w_t = a_t (1 - z_t' G^-1 sum(z)),  where G = sum(z z') + ridge,
//
// scaled so that the weights add up to 1. Without the ridge, sum(w_t c_t) would be 0, and a
// weighted mean of the rounds would be the regression estimator. No variable enters the weights.
class Calibration {
 public:
  Calibration() = default;
  explicit Calibration(const std::vector<Round>& rounds);

  // The weights before and after calibration. Each vector sums to 1.
  const std::vector<double>& planned_weights() const { return planned_weights_; }
  const std::vector<double>& weights() const { return weights_; }

  // Each round's leave-one-out residual from the regression on z: its residual over 1 - h_t, where
  // h_t = z_t' G^-1 z_t is its leverage.
  std::vector<double> compute_loo_residuals(std::vector<double> residuals) const;

  // The transpose of that linear map: for all residuals r, sum(m * compute_loo_residuals(r)) equals
  // sum(apply_regression_transpose(m) * r).
  std::vector<double> apply_regression_transpose(std::vector<double> multipliers) const;

 private:
  std::vector<double> planned_weights_;
  std::vector<double> weights_;
  std::vector<Controls> controls_;   // z_t.
  std::vector<Controls> influence_;  // G^-1 z_t.
};

}  // namespace netsounder
