#pragma once

#include <optional>
#include <vector>

#include "core/variance/laplacian.h"
#include "core/walk/estimators/means.h"

namespace netsounder {

// The limit of steps times variance for each mean; NaN for a mean whose domain is empty. Empty if
// the solver does not converge.
std::optional<std::vector<double>> compute_asymptotic_variances(const Graph& graph,
                                                                ReversibleWalk walk,
                                                                const Means& means,
                                                                int max_iterations, Job& job);

std::optional<std::vector<double>> compute_nonbacktracking_variances(const Graph& graph,
                                                                     double jumps,
                                                                     const Means& means,
                                                                     int max_iterations, Job& job);

}  // namespace netsounder
