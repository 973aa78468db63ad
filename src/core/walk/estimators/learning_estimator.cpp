#include "core/walk/estimators/learning_estimator.h"

#include <cmath>
#include <utility>

namespace netsounder {

LearningEstimator::LearningEstimator(const Means& means, const WalkSettings& settings,
                                     int64_t min_steps)
    : other_variables_(means.width - 1),
      ratio_estimator_(means, settings, min_steps),
      means_(&means),
      settings_(&settings),
      // With uniform tours, the mean normaliser is correct whatever the differences between the
      // members' values. Other normalisers and the degree target are correct only once those
      // differences have converged, so their default schedule takes larger steps and averages the
      // iterates.
      learns_differences_(settings.schedule.empty() &&
                          (settings.normaliser != Normaliser::kMean || settings.degree_target)),
      uses_defaults_(settings.schedule.empty() && !learns_differences_) {}

// Initialising at the super-node's mean, not at 0, makes the estimate shift-equivariant.
[[gnu::noinline]] void LearningEstimator::initialise_values() {
  for_each_variable([this](VariableState& variable) {
    variable.smoothed = variable.normaliser = variable.members_sum / member_count_;
    variable.values.assign(static_cast<size_t>(member_count_), variable.normaliser);
  });
}

inline bool LearningEstimator::is_schedule_exhausted() const {
  return !settings_->schedule.empty() && tours_ > settings_->schedule.size();
}

// The default step size times the tour length is small enough that the normaliser never overshoots.
inline double LearningEstimator::compute_step_size(double tour_length) const {
  const auto completed_steps = static_cast<double>(tour_start_step_);
  if (uses_defaults_) return member_count_ / (member_count_ + completed_steps);
  if (!learns_differences_) return settings_->schedule[tours_ - 1];
  const auto tours = static_cast<double>(tours_);
  constexpr double kGain = 3;
  return 1 /
         std::max(2 * tour_length, completed_steps / (kGain * std::sqrt(tours * member_count_)));
}

// A tour's update is deferred until the next tour ends, when its two values are in the cache.
[[gnu::flatten]] void LearningEstimator::end_tour(int from, int to) {
  if (first_variable_.values.empty()) initialise_values();
  update_values();
  pending_tour_ = {from, to, steps() - tour_start_step_};
  tour_start_step_ = steps();
  for_each_variable([from, to](VariableState& variable) {
    variable.pending_sum = std::exchange(variable.tour_sum, 0);
    __builtin_prefetch(&variable.values[from]);
    __builtin_prefetch(&variable.values[to]);
  });
}

inline void LearningEstimator::update_values() {
  if (pending_tour_.length == 0) return;
  const auto length = static_cast<double>(std::exchange(pending_tour_.length, 0));
  ++tours_;
  if (!uses_defaults_ && is_schedule_exhausted()) return;
  const double step = compute_step_size(length);
  for_each_variable([&](VariableState& variable) {
    double& value = variable.values[pending_tour_.from];
    const double old_value = value;
    const double change = step * (variable.pending_sum - variable.normaliser * length +
                                  variable.values[pending_tour_.to] - old_value);
    value += change;
    if (settings_->normaliser == Normaliser::kMean) variable.normaliser += change / member_count_;
    if (!uses_defaults_) update_normaliser(variable, old_value, change);
  });
}

[[gnu::noinline]] void LearningEstimator::update_normaliser(VariableState& variable,
                                                            double old_value, double change) const {
  const std::vector<double>& values = variable.values;
  if (settings_->normaliser == Normaliser::kFirst) variable.normaliser = values[0];
  if (settings_->normaliser == Normaliser::kMin) {
    const bool min_increased = old_value == variable.normaliser && change > 0;
    variable.normaliser = min_increased ? *std::min_element(values.begin(), values.end())
                                        : std::min(variable.normaliser, old_value + change);
  }
  variable.smoothed +=
      (variable.normaliser - variable.smoothed) * 3 / static_cast<double>(tours_ + 2);
  variable.max_deviation =
      std::max(variable.max_deviation, std::abs(variable.normaliser - variable.range.lower));
}

// A mean lies within the range of the observed values. The normaliser may end kFinalTolerance
// ranges outside it, and deviate by kTransientTolerance ranges during the run.
bool LearningEstimator::has_diverged(int index) const {
  constexpr double kFinalTolerance = 0.25;
  constexpr double kTransientTolerance = 1000;
  constexpr double kMinRelativeRange = 1e-9;
  if (index == 0 || tours_ == 0 || settings_->schedule.empty()) return false;
  const VariableState& variable = get_variable(index);
  const double range = variable.range.upper - variable.range.lower +
                       kMinRelativeRange * std::abs(variable.range.upper);
  const double deviation = std::abs(variable.normaliser - get_learned_mean(index));
  return !(deviation <= kFinalTolerance * range &&
           variable.max_deviation <= kTransientTolerance * range);
}

double LearningEstimator::get_learned_mean(int index) const {
  if (index == 0) return 1;
  const VariableState& variable = get_variable(index);
  const double learned = learns_differences_ ? variable.smoothed : variable.normaliser;
  return std::clamp(tours_ == 0 ? variable.members_sum / member_count_ : learned,
                    variable.range.lower, variable.range.upper);
}

// The normaliser's error is that of the weighted average over the same tours, plus the known
// difference between the two. This holds for any schedule, whether or not it has converged.
Estimate LearningEstimator::compute_estimate(int mean) {
  update_values();
  const int numerator = means_->numerator[mean];
  const int denominator = means_->denominator[mean];
  Estimate failure;
  if (is_schedule_exhausted()) {
    failure.status = Estimate::kScheduleTooShort;
    return failure;
  }
  if (member_count_ == 0) return failure;
  if (has_diverged(numerator) || has_diverged(denominator)) {
    failure.status = Estimate::kDiverged;
    return failure;
  }
  if (get_learned_mean(denominator) == 0) return failure;

  Estimate result = ratio_estimator_.compute_estimate(mean);
  const double learned = get_learned_mean(numerator) / get_learned_mean(denominator);
  result.std_error = std::hypot(result.std_error, learned - result.value);
  result.value = learned;
  return result;
}

}  // namespace netsounder
