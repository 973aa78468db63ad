#pragma once

#include "core/survey/block_search.h"
#include "core/survey/likely_pair.h"

namespace netsounder {

// The number of `vertices` of each type.
std::vector<int> count_types(const BlockTypes& types, Span<int> vertex_types,
                             Span<Vertex> vertices);

// The `count` likeliest pairs within `vertices`, in order.
std::vector<LikelyPair> find_likeliest_pairs(const BlockTypes& types, Span<int> vertex_types,
                                             Span<Vertex> vertices, int64_t count, Job& job);

}  // namespace netsounder
