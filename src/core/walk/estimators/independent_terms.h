#pragma once

#include <algorithm>
#include <vector>

#include "core/span.h"

// The standard error of a sum of any number of independent terms with unequal variances.

namespace netsounder {

inline constexpr int kMaxDegreesOfFreedom = 256;

// The sum of the squared terms, and its effective degrees of freedom.
struct VarianceEstimate {
  double variance = 0;
  double degrees_of_freedom = 2;
};

VarianceEstimate estimate_variance(const std::vector<double>& terms);

// Rounds down, and clamps to the range from 2 to kMaxDegreesOfFreedom.
double floor_degrees_of_freedom(double degrees_of_freedom);

// One of `count` terms with a large `proportion` of a ratio's denominator has high leverage:
// deleting it, as a jackknife does, changes the ratio by term / (1 - proportion). The factor is
// capped at `count`, so that it stays finite as `proportion` approaches 1.
inline double apply_jackknife_factor(double term, double proportion, size_t count) {
  return term / std::max(1 - proportion, 1 / static_cast<double>(count));
}

// sum(t^3) / sum(t^2)^(3/2). The terms must be scaled so that their cubes do not overflow or
// underflow.
double compute_skewness(Span<double> terms);

// The Euclidean norm, computed without overflow.
double compute_norm(const std::vector<double>& terms);

}  // namespace netsounder
