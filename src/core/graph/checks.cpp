#include "core/graph/checks.h"

#include <algorithm>
#include <cstdint>

namespace netsounder {

bool is_valid_list(const Graph& graph, Vertex v) {
  if (!graph.has_list_in_bounds(v)) return false;
  int violations = 0;
  Vertex previous = -1;
  for (const Vertex w : graph.neighbours(v)) {
    violations |= static_cast<int>(w <= previous) | static_cast<int>(w == v);
    previous = w;
  }
  return violations == 0 && previous < graph.size();
}

// Looking up each edge's other end would cause a cache miss. Instead an edge's hash is added at its
// lower end and subtracted at its higher end, which reads the lists once, sequentially.
bool is_valid_graph(const Graph& graph) {
  uint64_t checksum = 0;
  for (Vertex v = 0; v < graph.size(); ++v) {
    if (!is_valid_list(graph, v)) return false;
    for (const Vertex w : graph.neighbours(v)) {
      const uint64_t edge = static_cast<uint64_t>(std::min(v, w)) << 32 | std::max(v, w);
      uint64_t hash = edge * 0x9e3779b97f4a7c15;
      hash ^= hash >> 29;
      const uint64_t sign_mask = -static_cast<uint64_t>(w < v);
      checksum += (hash ^ sign_mask) - sign_mask;
    }
  }
  return checksum == 0;
}

}  // namespace netsounder
