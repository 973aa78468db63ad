#pragma once

#include "core/span.h"

namespace netsounder {

constexpr int kMaxBatches = 64;

struct LongRunVariance {
  double variance;
  int degrees_of_freedom;
};

// The variance of the sum of a stationary time series of length `steps`, from 2 to kMaxBatches
// batch residuals about its mean.
LongRunVariance estimate_long_run_variance(Span<double> residuals, int64_t steps);

// The maximum number of cosines for a walk of length `steps`, whatever its residuals.
double compute_max_cosines(int64_t steps);

// Like estimate_long_run_variance(), but for independent residuals.
LongRunVariance estimate_independent_variance(Span<double> residuals);

}  // namespace netsounder
