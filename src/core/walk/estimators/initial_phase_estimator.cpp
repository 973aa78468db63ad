#include "core/walk/estimators/initial_phase_estimator.h"

#include <algorithm>
#include <cmath>

#include "core/walk/estimators/independent_terms.h"
#include "core/walk/estimators/rounds.h"

namespace netsounder {
namespace {

WalkSettings make_burn_in_settings(int64_t burn_in) {
  WalkSettings settings;
  settings.burn_in = burn_in;
  return settings;
}

}  // namespace

InitialPhaseEstimator::InitialPhaseEstimator(const Means& means, int walkers, int64_t burn_in)
    : means_(&means),
      walkers_(std::max(walkers, 1)),
      burn_in_(burn_in),
      ratio_estimator_(means, make_burn_in_settings(burn_in), 0),
      sums_(means.width + 1),
      walker_sums_(sums_.size() * std::min(walkers_, kMaxDegreesOfFreedom)) {}

void InitialPhaseEstimator::add_value(Vertex v, double weight) {
  ratio_estimator_.add_value(v, weight);
  if (steps() < burn_in_) return;
  add_values(sums_.data(), *means_, v, weight);
  if (walkers_ == 1) return;
  add_values(&walker_sums_[steps() % walkers_ % kMaxDegreesOfFreedom * sums_.size()], *means_, v,
             weight);
}

void InitialPhaseEstimator::end_step() { ratio_estimator_.end_step(1); }

double InitialPhaseEstimator::compute_retained_fraction() const {
  return steps() > burn_in_ ? 1 - static_cast<double>(burn_in_) / static_cast<double>(steps()) : 0;
}

// The change in the ratio `value` from deleting each walker. Empty for a single walker.
std::vector<double> InitialPhaseEstimator::compute_walker_errors(int mean, double value) const {
  const int numerator = means_->numerator[mean];
  const int denominator = means_->get_mean_denominator(mean);
  std::vector<double> terms;
  for (size_t offset = 0; walkers_ > 1 && offset < walker_sums_.size(); offset += sums_.size()) {
    const double walker_weight = walker_sums_[offset + denominator] / sums_[denominator];
    const double error =
        walker_sums_[offset + numerator] / sums_[denominator] - value * walker_weight;
    terms.push_back(apply_jackknife_factor(error, walker_weight, walkers_));
  }
  return terms;
}

// The standard error is the larger of two estimates.
//
// The first is the long-run standard error of the steps (long_run.h). A short walk may have missed
// a small dense core, in which a longer walk would spend whole batches. So the variance includes
// one extra batch, whose residual equals the largest observed.
//
// The second is a jackknife over the k walkers: the square root of (k - 1) / k times the sum of the
// squared changes. The walkers' steps are interleaved, so every batch mixes them and would hide any
// disagreement between them.
Estimate InitialPhaseEstimator::compute_estimate(int mean) const {
  const Estimate pooled = ratio_estimator_.compute_estimate(mean, 1);
  if (pooled.status == Estimate::kTooShort) return pooled;
  const std::vector<double> terms = compute_walker_errors(mean, pooled.value);
  const double degrees_of_freedom = static_cast<double>(terms.size()) - 1;
  const double between_walker_error =
      terms.empty()
          ? 0
          : compute_norm(terms) * std::sqrt(degrees_of_freedom / (degrees_of_freedom + 1));
  const double long_run_error = pooled.status == Estimate::kOk ? pooled.std_error : 0;
  if (between_walker_error <= std::max(long_run_error, kRoundingError * std::abs(pooled.value)))
    return pooled;
  return {pooled.value,    between_walker_error, floor_degrees_of_freedom(degrees_of_freedom),
          pooled.wilson_n, Estimate::kOk,        pooled.skew};
}

}  // namespace netsounder
