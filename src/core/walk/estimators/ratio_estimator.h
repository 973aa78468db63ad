#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/walk/drivers/trace.h"
#include "core/walk/estimators/long_run.h"
#include "core/walk/estimators/means.h"

namespace netsounder {

// Variation below this fraction of the estimate is treated as rounding error.
inline constexpr double kRoundingError = 1e-12;

// Sets the standard error, degrees of freedom, skewness and status of `ratio` from the batch sums
// `totals` and `weights`. `estimate_sum_variance` receives the batch residuals, scaled to a maximum
// magnitude of 1.
void set_std_error(Estimate& ratio, Span<double> totals, Span<double> weights,
                   const std::function<LongRunVariance(Span<double>)>& estimate_sum_variance);

// Weighted means of the visits. Sums are stored for equal batches of steps, which double in length
// as the walk continues, so memory use is constant.
class RatioEstimator {
 public:
  RatioEstimator(const Means& means, const WalkSettings& settings, int64_t min_steps);

  int64_t steps() const { return batch_end_ - remaining_steps_; }
  const double* get_values(Vertex v) const { return values_ + static_cast<int64_t>(v) * width_; }

  // Adds the weighted values of `v` to the current step.
  void add_value(Vertex v, double weight) {
    weight_ += weight;
    if (__builtin_expect(width_ == 1, 1)) {
      first_sum_ += weight * values_[v];
      return;
    }
    const double* values = get_values(v);
    first_sum_ += weight * values[0];
    for (int variable = 1; variable < width_; ++variable) {
      other_sums_[variable - 1] += weight * values[variable];
    }
  }

  void end_step(double weighted_degree) {
    if (__builtin_expect(--remaining_steps_ == 0, 0)) close_batch(weighted_degree);
  }

  void record_visit(Vertex v, int degree, double weight) {
    add_value(v, weight);
    if (__builtin_expect(--remaining_steps_ == 0, 0)) close_batch(weight * degree);
  }

  // Equivalent to record_visit() for the steps `first`, `first` + `stride`, ... of `record` that
  // are below `end`.
  void record_visits(const Record& record, int64_t first, int64_t stride, int64_t end);

  void emit_event(TraceEvent /*event*/) {}

  // The standard error includes `extra_batches` unobserved batches, each with a residual equal to
  // the largest observed.
  Estimate compute_estimate(int mean, int extra_batches = 0) const;

 private:
  void close_batch(double weighted_degree);
  double get_open_sum(int variable) const;

  // The members that every step accesses come first, to share a cache line with the walk.
  double weight_ = 0;
  double first_sum_ = 0;
  const double* values_;
  int64_t remaining_steps_;
  int width_;

  std::vector<double> other_sums_;
  const Means* means_;
  int64_t burn_in_;
  int64_t batch_length_ = 1;
  int64_t batch_end_;
  int batches_ = 0;
  std::vector<double> batch_sums_;                      // kMaxBatches sums for each variable.
  std::array<double, kMaxBatches> weighted_degrees_{};  // Of the last step of each batch.
};

}  // namespace netsounder
