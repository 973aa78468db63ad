#pragma once

#include "core/graph/graph.h"
#include "core/job.h"

namespace netsounder {

int count_components(const Graph& graph, Job& job);

}  // namespace netsounder
