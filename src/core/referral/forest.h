#pragma once

#include <vector>

#include "core/span.h"

namespace netsounder {

// The recruiter of a seed.
constexpr int kNoRecruiter = -1;

struct ForestOrder {
  std::vector<int> respondents;
  std::vector<int> parents;  // indices into `respondents`
  std::vector<int> waves;
};

// Orders respondents by tree and breadth first, with seeds and siblings in the order of `ranking`.
// Omits respondents who descend from no seed, which happens only if the links have a cycle.
ForestOrder order_forest(Span<int> recruiters, Span<int> ranking);

}  // namespace netsounder
