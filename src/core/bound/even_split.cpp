#include "core/bound/even_split.h"

#include <algorithm>
#include <cstdlib>

namespace netsounder {
namespace {

constexpr int64_t kUnit = 1 << 20;
constexpr int64_t kEdgeVisits = 100'000'000;
constexpr int64_t kMinSweeps = 20;
constexpr int64_t kMaxSweeps = 300;

}  // namespace

// Each update equalises the loads of one edge's endpoints as far as possible. This is coordinate
// descent on the sum of squared loads, whose minimiser also minimises the maximum load, at the
// density of the densest subgraph.
std::vector<double> split_edge_weights(Span<int> from, Span<int> to, int n, Job& job) {
  const int64_t edges = from.size();
  if (edges == 0) return {};
  std::vector<int32_t> from_weights(edges, kUnit / 2);
  std::vector<int64_t> loads(n, 0);
  for (const int vertex : from) loads[vertex] += kUnit / 2;
  for (const int vertex : to) loads[vertex] += kUnit / 2;

  const int64_t sweeps = std::clamp(kEdgeVisits / edges, kMinSweeps, kMaxSweeps);
  for (int64_t sweep = 0; sweep < sweeps; ++sweep) {
    int64_t total_change = 0;
    for (int64_t edge = 0; edge < edges; ++edge) {
      if (edge % 1'000'000 == 0) job.report_progress(0);
      const int64_t from_weight = from_weights[edge];
      const int64_t change =
          std::clamp((loads[to[edge]] - loads[from[edge]]) / 2, -from_weight, kUnit - from_weight);
      from_weights[edge] = static_cast<int32_t>(from_weight + change);
      loads[from[edge]] += change;
      loads[to[edge]] -= change;
      total_change += std::abs(change);
    }
    job.report_progress(1 / static_cast<double>(sweeps));
    if (total_change == 0) break;
  }
  std::vector<double> result(from_weights.begin(), from_weights.end());
  for (double& from_weight : result) from_weight /= kUnit;
  return result;
}

}  // namespace netsounder
