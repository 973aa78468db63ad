#include "core/referral/successive.h"

#include <cmath>

namespace netsounder {

std::vector<double> compute_successive_weights(Span<double> degree, double population) {
  std::vector<double> weights(degree.size(), 1);
  const double unsampled = population - static_cast<double>(degree.size());
  if (unsampled <= 0) return weights;
  double time = 0;
  for (const double d : degree) time += 1 / d / population;
  // The log of the total excess weight is convex and decreasing in `time`, and the initial value is
  // below the root, so Newton's method converges monotonically.
  constexpr int kMaxIterations = 200;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    double excess = 0;
    double slope = 0;
    for (int64_t i = 0; i < degree.size(); ++i) {
      const double excess_weight = 1 / std::expm1(degree[i] * time);
      weights[i] = 1 + excess_weight;
      excess += excess_weight;
      slope += degree[i] * excess_weight * weights[i];
    }
    const double log_ratio = std::log(excess / unsampled);
    if (log_ratio < 1e-13) break;
    time += log_ratio * excess / slope;
  }
  return weights;
}

// A respondent has the degree d, the weight w = 1 / (1 - exp(-d t)) and the probability q = 1 - 1 /
// w of not being sampled.
// 1. The time t is estimated, by constraining the weights to sum to the population size. Since
//    u - w sum(d q w u) / sum(d q w^2).
// 2. Hajek's (1964) variance for a sample of fixed size is sum(q (u - a)^2), with
//    a = sum(q u) / sum(q). The result is sqrt(q) (u - a).
std::vector<double> compute_successive_influences(Span<double> degree, Span<double> weights,
                                                  Span<double> terms) {
  std::vector<double> unsampled(terms.size());
  double sum_q = 0;
  double sum_qu = 0;
  double sum_qw = 0;
  double sum_dqwu = 0;
  double sum_dqww = 0;
  for (int64_t i = 0; i < terms.size(); ++i) {
    const double w = weights[i];
    if (w <= 1) continue;
    const double q = unsampled[i] = 1 - 1 / w;
    sum_q += q;
    sum_qu += q * terms[i];
    sum_qw += q * w;
    sum_dqwu += degree[i] * q * w * terms[i];
    sum_dqww += degree[i] * q * w * w;
  }
  std::vector<double> influences(terms.size());
  if (sum_q == 0) return influences;
  const double slope = sum_dqwu / sum_dqww;
  const double centre = (sum_qu - slope * sum_qw) / sum_q;
  for (int64_t i = 0; i < terms.size(); ++i)
    influences[i] = std::sqrt(unsampled[i]) * (terms[i] - weights[i] * slope - centre);
  return influences;
}

}  // namespace netsounder
