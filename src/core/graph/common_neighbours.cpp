#include "core/graph/common_neighbours.h"

#include <algorithm>
#include <numeric>

namespace netsounder {

// Pairs are grouped by the end with the longer list, which is marked once per group. Only the
// shorter list is read for each pair, so hubs do not make the running time quadratic.
std::vector<int> count_common_neighbours(const Graph& lists, Span<Vertex> from, Span<Vertex> to,
                                         Span<int> in_domain, Job& job) {
  constexpr int64_t kProgressInterval = 1 << 10;
  std::vector<std::pair<Vertex, int>> order(from.size());
  for (int pair = 0; pair < from.size(); ++pair) {
    const bool first_is_longer = lists.degree(from[pair]) > lists.degree(to[pair]);
    order[pair] = {first_is_longer ? from[pair] : to[pair], pair};
  }
  std::sort(order.begin(), order.end());

  std::vector<int> common_counts(from.size(), kNotTied);
  std::vector<Vertex> listed_by(in_domain.size(), -1);
  for (int64_t index = 0; index < from.size(); ++index) {
    if (index % kProgressInterval == 0)
      job.report_progress(kProgressInterval / static_cast<double>(from.size()));
    const Vertex hub = order[index].first;
    const int pair = order[index].second;
    if (index == 0 || order[index - 1].first != hub) {
      for (const Vertex w : lists.neighbours(hub)) listed_by[w] = hub;
    }
    const Vertex other_end = from[pair] == hub ? to[pair] : from[pair];
    if (listed_by[other_end] != hub) continue;
    common_counts[pair] = 0;
    for (const Vertex w : lists.neighbours(other_end)) {
      if (listed_by[w] == hub && in_domain[w] != 0) ++common_counts[pair];
    }
  }
  return common_counts;
}

}  // namespace netsounder
