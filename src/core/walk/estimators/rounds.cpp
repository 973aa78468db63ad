#include "core/walk/estimators/rounds.h"

#include <algorithm>
#include <cmath>

#include "core/walk/estimators/independent_terms.h"
#include "core/walk/estimators/ratio_estimator.h"

namespace netsounder {

Estimate make_exact_estimate(const std::vector<double>& sums, int numerator, int denominator) {
  const double exact = sums[numerator] / (denominator < 0 ? 1 : sums[denominator]);
  if (std::isnan(exact)) return {};
  return {exact, 0, std::numeric_limits<double>::infinity(), 0, Estimate::kOk};
}

double RoundTotals::combine_rounds(const Calibration& rounds, int variable) const {
  double total = 0;
  for (size_t t = 0; t < count(); ++t) total += rounds.weights()[t] * get_total(t, variable);
  return total;
}

std::vector<double> RoundTotals::compute_total_errors(const Calibration& rounds,
                                                      int variable) const {
  const double total = combine_rounds(rounds, variable);
  std::vector<double> terms(count());
  for (size_t t = 0; t < terms.size(); ++t)
    terms[t] = rounds.planned_weights()[t] * (get_total(t, variable) - total);
  return rounds.compute_loo_residuals(std::move(terms));
}

std::vector<double> RoundTotals::compute_ratio_errors(const Calibration& rounds, int numerator,
                                                      int denominator, double value,
                                                      double scale) const {
  std::vector<double> terms(count());
  for (size_t t = 0; t < terms.size(); ++t) {
    terms[t] = scale * rounds.planned_weights()[t] *
               (get_total(t, numerator) - value * get_total(t, denominator));
  }
  terms = rounds.compute_loo_residuals(std::move(terms));
  for (size_t t = 0; t < terms.size(); ++t) {
    const double proportion = scale * rounds.weights()[t] * get_total(t, denominator);
    terms[t] = apply_jackknife_factor(terms[t], proportion, terms.size());
  }
  return terms;
}

void set_std_error(Estimate& estimate, std::vector<double> terms) {
  // Scaling keeps the squares of huge or tiny values finite.
  double scale = 0;
  for (const double term : terms) scale = std::max(scale, std::abs(term));
  estimate.status = Estimate::kNoVariation;
  if (scale <= kRoundingError * std::abs(estimate.value)) return;
  for (double& term : terms) term /= scale;
  const VarianceEstimate sum_variance = estimate_variance(terms);
  estimate.std_error = scale * std::sqrt(sum_variance.variance);
  estimate.degrees_of_freedom = floor_degrees_of_freedom(sum_variance.degrees_of_freedom);
  estimate.skew = compute_skewness(terms);
  estimate.status = Estimate::kOk;
}

// Variances and third cumulants add. With s_i each component's proportion of the variance, the
// degrees of freedom are 1 / sum(s_i^2 / df_i) (Satterthwaite 1946).
void combine_errors(Estimate& estimate, const Estimate& first, const Estimate& second) {
  const double error = std::hypot(first.std_error, second.std_error);
  estimate.status = Estimate::kNoVariation;
  if (error <= kRoundingError * std::abs(estimate.value)) return;
  double inverse_df = 0;
  estimate.skew = 0;
  for (const Estimate* component : {&first, &second}) {
    const double error_ratio = component->std_error / error;
    inverse_df += std::pow(error_ratio, 4) / component->degrees_of_freedom;
    estimate.skew += std::pow(error_ratio, 3) * component->skew;
  }
  estimate.std_error = error;
  estimate.degrees_of_freedom = floor_degrees_of_freedom(1 / inverse_df);
  estimate.status = Estimate::kOk;
}

}  // namespace netsounder
