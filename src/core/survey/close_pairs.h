#pragma once

#include <tuple>
#include <vector>

#include "core/survey/kd_tree.h"

namespace netsounder {

// Pairs are ordered by squared distance, and then by their endpoints, with from < to.
struct ClosePair {
  double squared;
  int from;
  int to;

  bool operator<(const ClosePair& other) const {
    return std::tie(squared, from, to) < std::tie(other.squared, other.from, other.to);
  }
};

// The `count` closest pairs, in order, that have an endpoint of rank below `sources`. The endpoints
// are ranks.
std::vector<ClosePair> find_closest_pairs(const KdTree& tree, int sources, int64_t count, Job& job);

// The `count` closest pairs within `vertices`. Equally close pairs are ordered by the hashes of
// their endpoints, so the result depends on the order of neither the roster nor `vertices`.
std::vector<ClosePair> find_closest_pairs(const Points& points, Span<int> vertices, int64_t count,
                                          Job& job);

// The number of pairs with a squared distance of at most `squared`. Counting stops early once the
// number exceeds `limit`.
int64_t count_close_pairs(const KdTree& tree, double squared, int64_t limit, Job& job);

}  // namespace netsounder
