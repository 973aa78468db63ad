#pragma once

#include "core/span.h"

namespace netsounder {

// Every squared distance, and every bound on one, is summed by this function. Rounding is monotone,
// so a bound also holds for the computed distances, and a pair's distance is identical wherever it
// is computed.
template <class Gap>
double sum_squares(int dimensions, const Gap& gap) {
  double sum = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    const double length = gap(axis);
    sum += length * length;
  }
  return sum;
}

inline double compute_squared_distance(const double* a, const double* b, int dimensions) {
  return sum_squares(dimensions, [a, b](int axis) { return a[axis] - b[axis]; });
}

// A view of points, each with contiguous coordinates.
struct Points {
  Span<double> values;
  int dimensions;

  const double* operator[](int64_t point) const { return values.begin() + point * dimensions; }
  double compute_squared_distance(int a, int b) const {
    return netsounder::compute_squared_distance((*this)[a], (*this)[b], dimensions);
  }
};

}  // namespace netsounder
