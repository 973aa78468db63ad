#include "core/graph/components.h"

#include <algorithm>
#include <vector>

namespace netsounder {

// Union-find, initialized with the trees that join each vertex to its lowest neighbour. The rest of
// a vertex's list is skipped once the vertex is joined to the hub, the vertex of maximum degree: an
// edge that both its ends skip merges no components.
int count_components(const Graph& graph, Job& job) {
  constexpr int kProgressInterval = 1 << 16;
  if (graph.size() == 0) return 0;
  std::vector<Vertex> parent(graph.size());
  std::vector<Vertex> highest(graph.size());
  Vertex hub = 0;
  for (Vertex v = 0, max_degree = 0; v < graph.size(); ++v) {
    const Neighbours list = graph.neighbours(v);
    parent[v] = list.degree > 0 ? *list.first : v;
    highest[v] = list.degree > 0 ? list.end()[-1] : v;
    if (list.degree > max_degree) {
      max_degree = list.degree;
      hub = v;
    }
  }
  int components = 0;
  for (Vertex v = 0; v < graph.size(); ++v) {
    // Two moves to a lowest neighbour never increase the index, so they end at `v` or in a finished
    // tree.
    const Vertex grandparent = parent[parent[v]];
    parent[v] = grandparent;
    parent[v] = parent[grandparent];
    components += grandparent == v ? 1 : 0;
  }
  hub = parent[hub];
  // Most trees have a vertex whose highest neighbour is joined to the hub. Merging those trees
  // first needs no branch and reads no list.
  for (Vertex v = graph.size() - 1; v >= 0; --v) {
    const Vertex tree = parent[v];
    const Vertex tree_root = parent[tree];
    const Vertex merged_root = parent[parent[highest[v]]] == hub ? hub : tree_root;
    parent[tree] = merged_root;
    components -= merged_root != tree_root ? 1 : 0;
  }
  const auto find_root = [&parent](Vertex v) {
    for (v = parent[parent[v]]; parent[v] != v;) v = parent[v] = parent[parent[v]];
    return v;
  };
  for (Vertex v = 0; v < graph.size() && components > 1; ++v) {
    if (v % kProgressInterval == 0) job.report_progress(0);
    if (parent[parent[v]] == hub) continue;
    Vertex vertex_root = find_root(v);
    for (const Vertex neighbour : graph.neighbours(v)) {
      if (vertex_root == hub) break;
      const Vertex neighbour_root = find_root(neighbour);
      if (neighbour_root == vertex_root) continue;
      const Vertex merged_root =
          neighbour_root == hub ? hub : std::min(vertex_root, neighbour_root);
      parent[vertex_root] = parent[neighbour_root] = merged_root;
      vertex_root = merged_root;
      --components;
    }
  }
  return components;
}

}  // namespace netsounder
