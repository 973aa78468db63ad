#include "core/walk/estimators/draw_estimator.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace netsounder {

DrawEstimator::DrawEstimator(const Means& means, const WalkSettings& settings,
                             int64_t /*min_steps*/)
    : means_(&means),
      population_(settings.population),
      queried_sums_(means.width + 1),
      exact_totals_(means),
      totals_(means) {}

void DrawEstimator::emit_event(TraceEvent event) {
  if (event.kind == TraceEvent::kTotal) {
    draws_.back().totals[event.index()] = event.value();
  } else if (event.kind == TraceEvent::kControl) {
    draws_.back().values[event.index()] = event.value();
  } else if (event.kind == TraceEvent::kUniformDraw) {
    marked_ += event.observed_count();
    recaptures_ += event.is_recapture() ? 1 : 0;
  } else if (event.kind == TraceEvent::kQueried) {
    has_unavailable_ |= event.vertex == TraceEvent::kUnavailable;
    add_values(queried_sums_.data(), *means_, event.vertex, 1);
    observed_count_ = queried_sums_[0] + event.listed_count();
  } else {
    draws_.push_back({event.vertex, queried_sums_[0], event.listed_probability(),
                      std::exchange(marked_, 0), std::exchange(recaptures_, 0)});
    exact_totals_.begin_round(queried_sums_);
  }
}

// sum(marked) / (sum(recaptures) + 1): Schnabel's (1938) estimator, with Chapman's (1952)
// correction. It is at least the number of vertices that are known to exist.
double DrawEstimator::estimate_size() const {
  double marked = 0;
  double recaptures = 0;
  for (const Draw& draw : draws_) {
    marked += draw.marked;
    recaptures += draw.recaptures;
  }
  return std::max(marked / (recaptures + 1), has_unavailable_ ? queried_sums_[0] : observed_count_);
}

const Composite& DrawEstimator::compute_composite() {
  if (std::exchange(composite_step_, steps_) == steps_) return composite_;
  composite_.exact = population_ > 0 && queried_sums_[0] >= population_;
  if (draws_.empty() || composite_.exact) return composite_;
  compute_round_weights(population_ > 0 ? population_ : estimate_size(), composite_, totals_);
  perturbed_totals_.clear();
  return composite_;
}

// Computes the rounds' totals and weights for a network of `size` vertices. With U vertices
// unqueried, round t has the planned weight
//
//   t / (t + kEarlyRounds) / (U (U + 1)).
//
// If all draws were uniform, the last factor alone would give the unweighted sample mean. The other
// factor lowers the weight of the first rounds, in which no high-degree vertex has been listed yet.
void DrawEstimator::compute_round_weights(double size, Composite& composite,
                                          RoundTotals& totals) const {
  constexpr double kEarlyRounds = 10;  // Tuned on the six networks of bench/README.md.
  totals = exact_totals_;
  composite.draw_weights.resize(draws_.size());
  std::vector<Round> rounds(draws_.size());
  for (size_t t = 0; t < draws_.size(); ++t) {
    const Draw& draw = draws_[t];
    const double unqueried = std::max(size - draw.queried_count, 1.0);
    const double uniform_probability = draw.values[kUniformProbability];
    const double weight =
        1 / std::max(uniform_probability / unqueried + draw.listed_probability, 1e-300);
    composite.draw_weights[t] = weight;
    add_values(totals.get_row(t), *means_, draw.vertex, weight);
    const auto round = static_cast<double>(t + 1);
    rounds[t].planned_weight = round / (round + kEarlyRounds) / (unqueried * (unqueried + 1));
    // A uniform draw never returns an unavailable vertex, so controls whose totals include
    // unavailable vertices are biased.
    if (has_unavailable_) continue;
    for (int c = 0; c < kControls; ++c)
      rounds[t].controls[c] = weight * draw.values[c] - draw.totals[c];
    rounds[t].controls[kDrawWeight] = weight - unqueried;
  }
  composite.rounds = Calibration(rounds);
  composite.size = totals.combine_rounds(composite.rounds, 0);
}

// Each round's contribution to the error of the logarithm of the estimated size: its expected minus
// its observed recaptures, divided by the total expected number.
std::vector<double> DrawEstimator::compute_size_errors() const {
  const double size = estimate_size();
  double expected = 0;
  for (const Draw& draw : draws_) expected += draw.marked / size;
  std::vector<double> terms;
  for (const Draw& draw : draws_) {
    terms.push_back((draw.marked / size - draw.recaptures) / std::max(expected, 1.0));
  }
  return terms;
}

// The derivative of the ratio `value` with respect to the logarithm of the size, by a finite
// difference. The size enters both the draws' weights and the total that they are calibrated to, so
// the rounds' residuals alone would not show its effect.
double DrawEstimator::compute_size_derivative(int numerator, int denominator, double value) {
  constexpr double kStep = 0.01;
  if (perturbed_totals_.empty()) {
    Composite composite;
    RoundTotals totals(*means_);
    compute_round_weights(estimate_size() * std::exp(kStep), composite, totals);
    for (int variable = 0; variable <= means_->width; ++variable) {
      perturbed_totals_.push_back(totals.combine_rounds(composite.rounds, variable));
    }
  }
  return (perturbed_totals_[numerator] / perturbed_totals_[denominator] - value) / kStep;
}

Estimate DrawEstimator::compute_estimate(int mean) {
  constexpr size_t kMinRounds = 3;
  constexpr double kMinRecaptures = 5;
  const int numerator = means_->numerator[mean];
  const bool is_total = means_->denominator[mean] < 0;
  const int denominator = means_->get_mean_denominator(mean);
  if (compute_composite().exact)
    return make_exact_estimate(queried_sums_, numerator, means_->denominator[mean]);
  Estimate result;
  const double domain_size =
      draws_.empty() ? 0 : totals_.combine_rounds(composite_.rounds, denominator);
  if (domain_size == 0) return result;
  result.value = totals_.combine_rounds(composite_.rounds, numerator) / domain_size;
  double expected_uniform_draws = 0;
  double recaptures = 0;
  for (const Draw& draw : draws_) {
    expected_uniform_draws += draw.values[kUniformProbability];
    recaptures += draw.recaptures;
  }
  // Only the uniform rounds can sample a class of vertices that is in no list.
  result.wilson_n = expected_uniform_draws * domain_size / composite_.size /
                    compute_unobserved_proportion(queried_sums_[0], composite_.size);
  if (is_total && recaptures < kMinRecaptures) return {};
  if (draws_.size() < kMinRounds) return result;

  std::vector<double> terms = totals_.compute_ratio_errors(
      composite_.rounds, numerator, denominator, result.value, 1 / domain_size);
  if (population_ == 0) {
    const double derivative = compute_size_derivative(numerator, denominator, result.value);
    const std::vector<double> errors = compute_size_errors();
    for (size_t t = 0; t < terms.size(); ++t) terms[t] += derivative * errors[t];
  }
  if (is_total) {
    // A total is the mean times the size, and has the errors of both.
    const double size = estimate_size();
    const std::vector<double> errors = compute_size_errors();
    for (size_t t = 0; t < terms.size(); ++t)
      terms[t] = size * (terms[t] + result.value * errors[t]);
    result.value *= size;
  }
  set_std_error(result, std::move(terms));
  return result;
}

}  // namespace netsounder
