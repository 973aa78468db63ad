#pragma once

#include <algorithm>
#include <vector>

#include "core/walk/estimators/ratio_estimator.h"

namespace netsounder {

// Relative value iteration on a super-node, with one update per tour: equation (5) of Avrachenkov,
// Borkar, Kadavankandy and Sreedharan (2016), for each variable.
class LearningEstimator {
 public:
  LearningEstimator(const Means& means, const WalkSettings& settings, int64_t min_steps);

  int64_t steps() const { return ratio_estimator_.steps(); }

  void record_visit(Vertex v, int degree, double weight) {
    const double* value = ratio_estimator_.get_values(v);
    for_each_variable([&value](VariableState& variable) {
      variable.range.add_value(variable.tour_sum, *value++);
    });
    ratio_estimator_.record_visit(v, degree, weight);
  }

  void emit_event(TraceEvent event) {
    if (event.kind == TraceEvent::kTourEnd) return end_tour(event.origin(), event.arrival());
    ++member_count_;
    const double* value = ratio_estimator_.get_values(event.vertex);
    for_each_variable([&value](VariableState& variable) {
      variable.range.add_value(variable.members_sum, *value++);
    });
  }

  Estimate compute_estimate(int mean);

 private:
  struct Tour {
    int from = 0;
    int to = 0;
    int64_t length = 0;  // 0 once its update has been applied.
  };

  // The range of the observed values.
  struct Range {
    void add_value(double& sum, double value) {
      sum += value;
      lower = std::min(lower, value);
      upper = std::max(upper, value);
    }

    double lower = std::numeric_limits<double>::infinity();
    double upper = -std::numeric_limits<double>::infinity();
  };

  struct VariableState {
    double tour_sum = 0;
    Range range;
    double pending_sum = 0;  // The sum over the tour whose update is pending.
    double members_sum = 0;
    double normaliser = 0;
    double smoothed = 0;       // The normaliser, averaged over the later tours.
    double max_deviation = 0;  // The normaliser's maximum distance from `range.lower`.
    std::vector<double> values;
  };

  // There is usually one variable, so the first is stored inline and needs no loop.
  template <class Action>
  void for_each_variable(Action action) {
    action(first_variable_);
    if (__builtin_expect(other_variables_.empty(), 1)) return;
    for (VariableState& variable : other_variables_) action(variable);
  }

  const VariableState& get_variable(int index) const {
    return index == 1 ? first_variable_ : other_variables_[index - 2];
  }

  void initialise_values();
  void update_normaliser(VariableState& variable, double old_value, double change) const;
  void end_tour(int from, int to);
  void update_values();
  bool is_schedule_exhausted() const;
  double compute_step_size(double tour_length) const;
  bool has_diverged(int index) const;
  double get_learned_mean(int index) const;

  VariableState first_variable_;
  std::vector<VariableState> other_variables_;
  RatioEstimator ratio_estimator_;
  const Means* means_;
  const WalkSettings* settings_;
  bool learns_differences_;
  bool uses_defaults_;  // The default schedule, normaliser and target.
  double member_count_ = 0;
  int64_t tours_ = 0;
  int64_t tour_start_step_ = 0;
  Tour pending_tour_;
};

}  // namespace netsounder
