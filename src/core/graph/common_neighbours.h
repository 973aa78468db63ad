#pragma once

#include <vector>

#include "core/graph/graph.h"
#include "core/job.h"

namespace netsounder {

inline constexpr int kNotTied = -1;

// For each pair, the number of common neighbours with nonzero `in_domain`, or kNotTied. The lists
// need not be sorted, and may contain vertices that have no list; `in_domain` has entries for those
// too.
std::vector<int> count_common_neighbours(const Graph& lists, Span<Vertex> from, Span<Vertex> to,
                                         Span<int> in_domain, Job& job);

}  // namespace netsounder
