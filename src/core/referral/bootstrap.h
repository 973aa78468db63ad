#pragma once

#include <vector>

#include "core/job.h"
#include "core/span.h"

namespace netsounder {

struct WeightedTrees {
  Span<int> parent;
  Span<double> weights;
  // Respondent-major, with the same number of variables for each respondent.
  Span<double> values;
};

// The tree bootstrap of Baraff, McCormick and Raftery: resamples the seeds, then the recruits of
// each resampled respondent, recursively. Returns, in replicate-major order, the total weight and
// the weighted total of each variable.
std::vector<double> run_tree_bootstrap(const WeightedTrees& trees, int replicates, uint64_t seed,
                                       Job& job);

}  // namespace netsounder
