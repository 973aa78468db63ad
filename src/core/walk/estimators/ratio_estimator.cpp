#include "core/walk/estimators/ratio_estimator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/walk/estimators/independent_terms.h"

namespace netsounder {

RatioEstimator::RatioEstimator(const Means& means, const WalkSettings& settings, int64_t min_steps)
    : values_(means.values),
      width_(means.width),
      other_sums_(means.width - 1),
      means_(&means),
      burn_in_(settings.burn_in * settings.walkers),
      batch_sums_(static_cast<size_t>(means.width + 1) * kMaxBatches) {
  while (batch_length_ * kMaxBatches <= min_steps - burn_in_) batch_length_ *= 2;
  batch_end_ = remaining_steps_ = burn_in_ > 0 ? burn_in_ : batch_length_;
}

// Processes one variable at a time, so that the sums stay in registers within a batch.
void RatioEstimator::record_visits(const Record& record, int64_t first, int64_t stride,
                                   int64_t end) {
  while (first < end) {
    const int64_t count = std::min(remaining_steps_, (end - first - 1) / stride + 1);
    const int64_t last = first + (count - 1) * stride;
    for (int variable = 0; variable < width_; ++variable) {
      double& stored_sum = variable == 0 ? first_sum_ : other_sums_[variable - 1];
      double sum = stored_sum;
      double weight = weight_;
      for (int64_t step = first; step <= last; step += stride) {
        weight += record.weights[step];
        sum += record.weights[step] * get_values(record.get_vertex(step))[variable];
      }
      stored_sum = sum;
      if (variable == width_ - 1) weight_ = weight;
    }
    remaining_steps_ -= count;
    if (remaining_steps_ == 0)
      close_batch(record.weights[last] * record.degrees[record.vertices[last]]);
    first = last + stride;
  }
}

double RatioEstimator::get_open_sum(int variable) const {
  if (variable == 0) return weight_;
  return variable == 1 ? first_sum_ : other_sums_[variable - 2];
}

void RatioEstimator::close_batch(double weighted_degree) {
  if (batch_end_ != burn_in_) {
    for (int variable = 0; variable <= width_; ++variable) {
      batch_sums_[static_cast<size_t>(variable) * kMaxBatches + batches_] = get_open_sum(variable);
    }
    weighted_degrees_[batches_++] = weighted_degree;
  }
  weight_ = first_sum_ = 0;
  std::fill(other_sums_.begin(), other_sums_.end(), 0.0);
  if (batches_ == kMaxBatches) {
    batches_ /= 2;
    batch_length_ *= 2;
    for (int64_t b = 0; b < batches_; ++b) weighted_degrees_[b] = weighted_degrees_[2 * b + 1];
    for (double* sums = batch_sums_.data(); sums != batch_sums_.data() + batch_sums_.size();
         sums += kMaxBatches) {
      for (int64_t b = 0; b < batches_; ++b) sums[b] = sums[2 * b] + sums[2 * b + 1];
    }
  }
  remaining_steps_ = batch_length_;
  batch_end_ += batch_length_;
}

Estimate RatioEstimator::compute_estimate(int mean, int extra_batches) const {
  constexpr int kMinBatches = 8;
  Estimate result;
  if (steps() <= burn_in_) return result;

  const auto get_batch_sums = [this](int variable) {
    return batch_sums_.data() + static_cast<size_t>(variable) * kMaxBatches;
  };
  const auto sum_variable = [&](int variable) {
    return std::accumulate(get_batch_sums(variable), get_batch_sums(variable) + batches_,
                           get_open_sum(variable));
  };
  const int numerator = means_->numerator[mean];
  const int denominator = means_->get_mean_denominator(mean);
  const double weight = sum_variable(denominator);
  if (weight == 0) return result;
  result.value = sum_variable(numerator) / weight;
  // A walk visits a vertex in proportion to its degree, so a class of leaves is the least likely to
  // be sampled. For detecting such a class, a step is equivalent to one uniform draw divided by the
  // mean degree.
  const double weighted_degree =
      std::accumulate(weighted_degrees_.begin(), weighted_degrees_.begin() + batches_, 0.0) /
      batches_;
  result.wilson_n =
      weight / std::max(weighted_degree, sum_variable(0) / static_cast<double>(steps() - burn_in_));
  if (batches_ < kMinBatches) return result;

  std::array<double, kMaxBatches> totals{};
  std::array<double, kMaxBatches> weights{};
  std::copy_n(get_batch_sums(numerator), batches_, totals.begin());
  std::copy_n(get_batch_sums(denominator), batches_, weights.begin());
  totals[batches_ - 1] += get_open_sum(numerator);
  weights[batches_ - 1] += get_open_sum(denominator);
  const auto estimate_sum_variance = [this, extra_batches](Span<double> residuals) {
    LongRunVariance long_run = estimate_long_run_variance(residuals, steps() - burn_in_);
    long_run.variance += extra_batches;
    return long_run;
  };
  set_std_error(result, {totals.data(), batches_}, {weights.data(), batches_},
                estimate_sum_variance);
  // That size is for the worst case, and too small for a class that the walk has sampled.
  if (result.status == Estimate::kOk) result.wilson_n = Estimate::kUnknown;
  return result;
}

void set_std_error(Estimate& ratio, Span<double> totals, Span<double> weights,
                   const std::function<LongRunVariance(Span<double>)>& estimate_sum_variance) {
  const auto batches = static_cast<int>(totals.size());
  const double weight = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::array<double, kMaxBatches> residuals{};
  double max_magnitude = 0;
  for (int b = 0; b < batches; ++b) {
    residuals[b] = totals[b] - ratio.value * weights[b];
    // A batch with a large weight has high leverage. Measure its residual against the other
    // batches, as a jackknife does.
    residuals[b] *= (1 - 1.0 / batches) / std::max(1 - weights[b] / weight, 1.0 / batches);
    max_magnitude = std::max(max_magnitude, std::abs(residuals[b]));
  }
  ratio.status = Estimate::kNoVariation;
  ratio.std_error = ratio.degrees_of_freedom = Estimate::kUnknown;
  if (max_magnitude <= kRoundingError * std::abs(ratio.value) * weight) return;

  // Scaling keeps the squares of huge or tiny values finite.
  for (int b = 0; b < batches; ++b) residuals[b] /= max_magnitude;
  const LongRunVariance sum_variance = estimate_sum_variance({residuals.data(), batches});
  if (sum_variance.variance <= kRoundingError) return;
  ratio.std_error = std::sqrt(sum_variance.variance) * max_magnitude / weight;
  ratio.degrees_of_freedom = sum_variance.degrees_of_freedom;
  ratio.skew = compute_skewness({residuals.data(), batches});
  ratio.status = Estimate::kOk;
}

}  // namespace netsounder
