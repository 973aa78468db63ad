#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/job.h"
#include "core/survey/points.h"

namespace netsounder {

// For each type of vertex and each group: the probability of membership, and the probability of a
// tie to a member of the group.
struct BlockTypes {
  Points memberships;
  Points rates;

  int size() const { return static_cast<int>(memberships.values.size() / memberships.dimensions); }

  // The lower type always comes first, so that rounding is the same in either order.
  double compute_probability(int a, int b) const {
    const double* membership = memberships[std::min(a, b)];
    return std::min(1.0, std::inner_product(membership, membership + memberships.dimensions,
                                            rates[std::max(a, b)], 0.0));
  }
};

struct TypePair {
  double probability;
  int first;
  int second;
};

// `counts` has the number of vertices of each type.

// In order of decreasing probability, the pairs of types that contain the `count` likeliest pairs
// of vertices and all equally likely pairs. `count` is positive.
std::vector<TypePair> find_top_type_pairs(const BlockTypes& types, Span<int> counts, int64_t count,
                                          Job& job);

// The number of vertex pairs with probability at least `threshold`. Counting stops early once the
// number exceeds `limit`.
int64_t count_likely_pairs(const BlockTypes& types, Span<int> counts, double threshold,
                           int64_t limit, Job& job);

}  // namespace netsounder
