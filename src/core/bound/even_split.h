#pragma once

#include <vector>

#include "core/job.h"
#include "core/span.h"

namespace netsounder {

// The part of each edge's unit weight that goes to `from`, chosen to keep the maximum load small.
// The weights are multiples of 2^-20, so that loads are summed without rounding error.
std::vector<double> split_edge_weights(Span<int> from, Span<int> to, int n, Job& job);

}  // namespace netsounder
