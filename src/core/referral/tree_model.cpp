#include "core/referral/tree_model.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace netsounder {
namespace {

// The prior is uniform on a grid. 1 - decay falls by a factor of 10 in every five steps, from 0.8,
// and s is 0.99 (j / 10)^2 for j = 1, ..., 10, which is close to Beta(1/2, 1). The number of
// decays, which sets the largest at 0.968, was tuned on bench/referral-suite.R.
constexpr int kDecayCount = 8;
constexpr int kFractionCount = 10;
constexpr double kMaxFraction = 0.99;  // The likelihood below divides by 1 - s.

using Fractions = std::array<double, kFractionCount>;

double get_decay(int index) { return 1 - 0.8 * std::pow(10, -index / 5.0); }

double get_fraction(int index) {
  return kMaxFraction * std::pow((index + 1.0) / kFractionCount, 2);
}

// What a subtree's observations say of the Z at its root, for each s: their precision, and their
// linear terms for the data y and for the constant 1.
struct Message {
  Fractions precision{};
  Fractions data{};
  Fractions constant{};
};

// The restricted log likelihood at each s, with flat priors on the mean and on log sigma:
//
//   -(log |W| + log(1' W^-1 1) + (n - 1) log RSS) / 2,
//
// where W = I + r cov(Z), r = s / (1 - s), and RSS is the generalised residual sum of squares.
// Integrating out the Z from the leaves upwards gives |W| and the quadratic forms in W^-1.
Fractions compute_log_likelihoods(Span<int> parent, const std::vector<double>& y,
                                  const std::vector<double>& observed, double decay) {
  Fractions ratio{};
  for (int j = 0; j < kFractionCount; ++j) ratio[j] = get_fraction(j) / (1 - get_fraction(j));
  // The last message receives those of the seeds, and is not read.
  std::vector<Message> messages(parent.size() + 1);
  Fractions log_determinant{};
  Fractions determinant{};
  determinant.fill(1);
  Fractions data_squares{};
  Fractions cross_products{};
  Fractions constant_squares{};
  double count = 0;
  for (int64_t v = parent.size() - 1; v >= 0; --v) {
    const Message message = messages[v];
    Message& recruiter = messages[parent[v] < 0 ? parent.size() : parent[v]];
    const double shock_variance = parent[v] < 0 ? 1 : 1 - decay * decay;
    const double value = y[v];
    const double is_observed = observed[v];
    count += is_observed;
    for (int j = 0; j < kFractionCount; ++j) {
      const double precision = message.precision[j] + is_observed * ratio[j];
      const double data = message.data[j] + value;
      const double constant = message.constant[j] + is_observed;
      const double pivot = 1 + shock_variance * precision;
      const double inverse = 1 / pivot;
      const double gain = ratio[j] * shock_variance * inverse;
      determinant[j] *= pivot;
      data_squares[j] += value * value - gain * data * data;
      cross_products[j] += value - gain * data * constant;
      constant_squares[j] += is_observed - gain * constant * constant;
      recruiter.precision[j] += decay * decay * inverse * precision;
      recruiter.data[j] += decay * inverse * data;
      recruiter.constant[j] += decay * inverse * constant;
    }
    // A product of 32 pivots cannot overflow, and logarithms are slow.
    for (int j = 0; v % 32 == 0 && j < kFractionCount; ++j) {
      log_determinant[j] += std::log(determinant[j]);
      determinant[j] = 1;
    }
  }
  Fractions result{};
  for (int j = 0; j < kFractionCount; ++j) {
    const double rss = data_squares[j] - std::pow(cross_products[j], 2) / constant_squares[j];
    result[j] =
        -(log_determinant[j] + std::log(constant_squares[j]) + (count - 1) * std::log(rss)) / 2;
  }
  return result;
}

}  // namespace

std::vector<double> compute_shock_coefficients(Span<int> parent, std::vector<double> x,
                                               double decay) {
  const double shock_scale = std::sqrt(1 - decay * decay);
  for (int64_t v = parent.size() - 1; v >= 0; --v) {
    if (parent[v] < 0) continue;
    x[parent[v]] += decay * x[v];
    x[v] *= shock_scale;
  }
  return x;
}

// With m the variance of the mean of n values of variance 1, the inflation at a grid point is
// V = n m / (1 - m), which is n / (n - 1) for independent values. The error is the posterior
// mixture of normals with those variances. It is summarised by the geometric mean of V, and by the
// degrees of freedom of a chi-squared variable with the same spread: df = 2 / var(log V).
TreeFit fit_tree_model(Span<int> parent, Span<double> terms, Span<int> in_domain) {
  std::vector<double> observed(parent.size());
  double count = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (int64_t v = 0; v < parent.size(); ++v) {
    if (in_domain[v] == 0) continue;
    observed[v] = 1;
    ++count;
    lowest = std::min(lowest, terms[v]);
    highest = std::max(highest, terms[v]);
  }
  const bool varies = highest > lowest;
  std::vector<double> y(parent.size());
  for (int64_t v = 0; varies && v < parent.size(); ++v) {
    if (in_domain[v] != 0) y[v] = (terms[v] - lowest) / (highest - lowest);
  }

  std::vector<double> log_inflations;
  std::vector<double> log_likelihoods;
  for (int i = 0; i < kDecayCount; ++i) {
    double sum_variance = 0;
    for (const double coefficient : compute_shock_coefficients(parent, observed, get_decay(i))) {
      sum_variance += coefficient * coefficient;
    }
    const Fractions row =
        varies ? compute_log_likelihoods(parent, y, observed, get_decay(i)) : Fractions{};
    log_likelihoods.insert(log_likelihoods.end(), row.begin(), row.end());
    for (int j = 0; j < kFractionCount; ++j) {
      const double mean_variance = (1 + get_fraction(j) * (sum_variance / count - 1)) / count;
      log_inflations.push_back(std::log(count * mean_variance / (1 - mean_variance)));
    }
  }

  const double max_log_likelihood =
      *std::max_element(log_likelihoods.begin(), log_likelihoods.end());
  const auto compute_mean = [&](bool uses_data, const auto& get_value) {
    double sum = 0;
    double total_weight = 0;
    for (int point = 0; point < kDecayCount * kFractionCount; ++point) {
      const double weight = uses_data ? std::exp(log_likelihoods[point] - max_log_likelihood) : 1;
      sum += weight * get_value(point);
      total_weight += weight;
    }
    return sum / total_weight;
  };
  const auto get_log_inflation = [&](int point) { return log_inflations[point]; };
  const double mean = compute_mean(true, get_log_inflation);
  const double variance =
      compute_mean(true, [&](int point) { return std::pow(log_inflations[point] - mean, 2); });
  return {std::exp(mean), 2 / variance, std::exp(compute_mean(false, get_log_inflation))};
}

}  // namespace netsounder
