#pragma once

#include <vector>

#include "core/walk/estimators/ratio_estimator.h"

namespace netsounder {

// The weighted mean of the initial phase of a stratified crawl. Its `walkers` step round-robin, and
// the first `burn_in` of their combined steps are discarded.
class InitialPhaseEstimator {
 public:
  InitialPhaseEstimator(const Means& means, int walkers, int64_t burn_in);

  void add_value(Vertex v, double weight);
  void end_step();

  int64_t steps() const { return ratio_estimator_.steps(); }
  // The fraction of the steps that come after the burn-in.
  double compute_retained_fraction() const;
  double get_sum(int variable) const { return sums_[variable]; }

  Estimate compute_estimate(int mean) const;

 private:
  std::vector<double> compute_walker_errors(int mean, double value) const;

  const Means* means_;
  int walkers_;
  int64_t burn_in_;
  RatioEstimator ratio_estimator_;
  std::vector<double> sums_;
  std::vector<double> walker_sums_;  // One row of sums per walker.
};

}  // namespace netsounder
