#pragma once

#include <vector>

#include "core/span.h"

namespace netsounder {

// A subset of a list of pairs: their `indices`, and the part of each pair's unit weight that goes
// to `from`.
struct CappedList {
  std::vector<int> indices;
  std::vector<double> from_weights;
};

// Selects pairs in order until it has `count`, and skips any that would raise a vertex's load above
// `cap`. Each pair's unit weight is split to equalise the loads of its endpoints as far as
// possible. If `directed`, all the weight goes to `from`.
CappedList select_capped_pairs(Span<int> from, Span<int> to, int n, double cap, int count,
                               bool directed);

}  // namespace netsounder
