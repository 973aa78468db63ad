#pragma once

#include <vector>

#include "core/walk/estimators/calibration.h"
#include "core/walk/estimators/means.h"
#include "core/walk/trace_event.h"

// Code common to the estimators of crawls in rounds. Round t gives an estimate Y_t of any total,
// which is unbiased given the past. So the rounds' errors are uncorrelated, and with weights a_t
// that are fixed before each round, the variance of sum(a_t Y_t) is estimated by sum(a_t^2 (Y_t -
// Y)^2), as for Des Raj's (1956) estimator. Calibration then replaces each term by its regression
// residual.

namespace netsounder {

// The component weights of a crawl's composite estimator. No weight depends on the variables.
struct Composite {
  bool exact = false;         // A census: every vertex counts once.
  double initial_weight = 0;  // The weight of the initial phase.
  double uniform_weight = 0;  // The weight of the mean of the uniform draws.
  double size = 0;            // The rounds' estimate of the number of vertices.
  Calibration rounds;
  std::vector<double> draw_weights;  // The inverse probability of each round's draw.
};

// The proportion of `size` vertices that are not counted exactly, or 1 if `size` <= `exact_count`.
inline double compute_unobserved_proportion(double exact_count, double size) {
  return size > exact_count ? 1 - exact_count / size : 1;
}

// Adds the weighted values of `v` to `sums`. Element 0 is the sum of the weights (variable 0).
inline void add_values(double* sums, const Means& means, Vertex v, double weight) {
  if (v == TraceEvent::kUnavailable) return;
  const double* values = means.get_values(v);
  sums[0] += weight;
  for (int variable = 0; variable < means.width; ++variable)
    sums[variable + 1] += weight * values[variable];
}

// A mean or, if `denominator` is negative, a total, from the `sums` over all vertices.
Estimate make_exact_estimate(const std::vector<double>& sums, int numerator, int denominator);

// Each round's estimates of the totals of all variables.
class RoundTotals {
 public:
  explicit RoundTotals(const Means& means) : width_(means.width + 1) {}

  size_t count() const { return totals_.size() / width_; }
  void begin_round(const std::vector<double>& exact_sums) {
    totals_.insert(totals_.end(), exact_sums.begin(), exact_sums.end());
  }
  double* get_row(size_t round) { return &totals_[round * width_]; }
  double get_total(size_t round, int variable) const { return totals_[round * width_ + variable]; }

  // Y: the mean of the rounds, with their calibrated weights.
  double combine_rounds(const Calibration& rounds, int variable) const;

  // Each round's contribution to the error of Y: a_t (Y_t - Y), net of the calibration.
  std::vector<double> compute_total_errors(const Calibration& rounds, int variable) const;

  // Each round's contribution to the error of the ratio `value` of two totals Y and X, by
  // linearisation: scale a_t (Y_t - value X_t). For a ratio of the rounds alone, `scale` is 1 / X.
  std::vector<double> compute_ratio_errors(const Calibration& rounds, int numerator,
                                           int denominator, double value, double scale) const;

 private:
  size_t width_;
  std::vector<double> totals_;
};

// Sets the standard error of `estimate` to sqrt(sum(terms^2)), with its degrees of freedom and
// skewness.
void set_std_error(Estimate& estimate, std::vector<double> terms);

// Sets the error of `estimate` to that of the sum of the independent estimates `first` and
// `second`.
void combine_errors(Estimate& estimate, const Estimate& first, const Estimate& second);

}  // namespace netsounder
