#include "core/walk/estimators/independent_terms.h"

#include <algorithm>
#include <cmath>

namespace netsounder {

VarianceEstimate estimate_variance(const std::vector<double>& terms) {
  double squares = 0;
  double fourth_powers = 0;
  for (const double term : terms) {
    squares += term * term;
    fourth_powers += term * term * term * term;
  }
  if (fourth_powers == 0) return {};
  // Satterthwaite's (1946) degrees of freedom: 2 divided by the relative variance of the sum of
  // squares. The relative variance is estimated by sum(t^4) / sum(t^2)^2 - 1 / count, and is at
  // least 2 / count, its value for normal terms.
  const auto count = static_cast<double>(terms.size());
  const double relative_variance =
      std::max(fourth_powers / (squares * squares) - 1 / count, 2 / count);
  return {squares, std::max(2.0, 2 / relative_variance)};
}

double floor_degrees_of_freedom(double degrees_of_freedom) {
  return std::clamp<double>(std::floor(degrees_of_freedom), 2, kMaxDegreesOfFreedom);
}

double compute_skewness(Span<double> terms) {
  double squares = 0;
  double cubes = 0;
  for (const double term : terms) {
    squares += term * term;
    cubes += term * term * term;
  }
  return squares > 0 ? cubes / (squares * std::sqrt(squares)) : 0;
}

double compute_norm(const std::vector<double>& terms) {
  double max_magnitude = 0;
  for (const double term : terms) max_magnitude = std::max(max_magnitude, std::abs(term));
  if (max_magnitude == 0) return 0;
  double squares = 0;
  for (const double term : terms) squares += (term / max_magnitude) * (term / max_magnitude);
  return max_magnitude * std::sqrt(squares);
}

}  // namespace netsounder
