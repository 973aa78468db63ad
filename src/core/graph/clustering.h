#pragma once

#include <vector>

#include "core/graph/graph.h"
#include "core/job.h"

namespace netsounder {

// Local clustering coefficients of `vertices`; 0 below degree 2.
std::vector<double> compute_local_clustering(const Graph& graph, Span<Vertex> vertices, Job& job);

}  // namespace netsounder
