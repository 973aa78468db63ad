#pragma once

#include <vector>

#include "core/walk/estimators/rounds.h"
#include "core/walk/settings.h"

namespace netsounder {

// The ratio of two totals, each a calibrated mean (calibration.h) of the rounds of a crawl by draws
// (draws.cpp). If the number of vertices is unknown, it is estimated by capture-recapture, and the
// standard error includes the error of that estimate by the delta method.
class DrawEstimator {
 public:
  DrawEstimator(const Means& means, const WalkSettings& settings, int64_t min_steps);

  int64_t steps() const { return steps_; }
  void record_visit(Vertex /*v*/, int /*degree*/, double /*weight*/) { ++steps_; }
  void emit_event(TraceEvent event);

  // A negative denominator index requests the total of the numerator variable, at the estimated
  // size.
  Estimate compute_estimate(int mean);

  const Composite& compute_composite();

 private:
  struct Draw {
    Vertex vertex;
    double queried_count;       // Available vertices queried before this round.
    double listed_probability;  // (1 - u) e(v) / sum(e).
    // Sums over the round's uniform draws, repeats included: the number of vertices observed before
    // each draw, and the number of draws that returned an observed vertex.
    double marked;
    double recaptures;
    Controls values{};
    Controls totals{};
  };

  double estimate_size() const;
  void compute_round_weights(double size, Composite& composite, RoundTotals& totals) const;
  std::vector<double> compute_size_errors() const;
  double compute_size_derivative(int numerator, int denominator, double value);

  const Means* means_;
  double population_;
  int64_t steps_ = 0;
  double observed_count_ = 0;
  double marked_ = 0;
  double recaptures_ = 0;
  bool has_unavailable_ = false;
  std::vector<double> queried_sums_;
  std::vector<Draw> draws_;
  RoundTotals exact_totals_;  // The sums over the queried vertices, before each round.
  RoundTotals totals_;
  Composite composite_;
  // Each variable's total at a slightly larger size. Cached by compute_size_derivative().
  std::vector<double> perturbed_totals_;
  int64_t composite_step_ = -1;
};

}  // namespace netsounder
