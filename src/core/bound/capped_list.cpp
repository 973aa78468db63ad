#include "core/bound/capped_list.h"

#include <algorithm>

namespace netsounder {

CappedList select_capped_pairs(Span<int> from, Span<int> to, int n, double cap, int count,
                               bool directed) {
  std::vector<double> loads(n);
  CappedList list;
  for (int index = 0; index < from.size() && static_cast<int>(list.indices.size()) < count;
       ++index) {
    double& from_load = loads[from[index]];
    double& to_load = loads[to[index]];
    const double from_weight = directed ? 1 : std::clamp((1 + to_load - from_load) / 2, 0.0, 1.0);
    if (from_load + from_weight > cap || to_load + (1 - from_weight) > cap) continue;
    from_load += from_weight;
    to_load += 1 - from_weight;
    list.indices.push_back(index);
    list.from_weights.push_back(from_weight);
  }
  return list;
}

}  // namespace netsounder
