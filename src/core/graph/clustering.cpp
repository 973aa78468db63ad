#include "core/graph/clustering.h"

#include <algorithm>

#include "core/graph/checks.h"

namespace netsounder {
namespace {

constexpr int kProgressInterval = 64;

// Binary search replaces a linear scan once a list is this many times longer than the search keys.
constexpr int64_t kSearchCost = 16;

// Counts each edge among `neighbourhood` at its higher end. `marked` is true on `neighbourhood`.
int64_t count_edges_among(const Graph& graph, Neighbours neighbourhood,
                          const std::vector<bool>& marked) {
  int64_t edges = 0;
  for (int rank = 1; rank < neighbourhood.degree; ++rank) {
    const Vertex u = neighbourhood.first[rank];
    if (rank + 2 < neighbourhood.degree)
      __builtin_prefetch(get_bounded_list(graph, neighbourhood.first[rank + 2]).first);
    const Neighbours list = get_bounded_list(graph, u);
    if (list.degree > kSearchCost * rank) {
      edges += std::count_if(neighbourhood.first, neighbourhood.first + rank, [list](Vertex w) {
        return std::binary_search(list.begin(), list.end(), w);
      });
      continue;
    }
    for (const Vertex w : list) {
      if (w > u) break;
      if (w < 0) throw CorruptGraphError();
      edges += marked[w] ? 1 : 0;
    }
  }
  return edges;
}

std::vector<double> count_triangles_per_vertex(const Graph& graph, Span<Vertex> vertices,
                                               Job& job) {
  std::vector<double> triangles(vertices.size());
  std::vector<bool> marked(graph.size());
  for (int64_t i = 0; i < vertices.size(); ++i) {
    if (i % kProgressInterval == 0)
      job.report_progress(kProgressInterval / static_cast<double>(vertices.size()));
    const Neighbours neighbourhood = get_valid_list(graph, vertices[i]);
    if (neighbourhood.degree < 2) continue;
    for (const Vertex u : neighbourhood) marked[u] = true;
    triangles[i] = static_cast<double>(count_edges_among(graph, neighbourhood, marked));
    for (const Vertex u : neighbourhood) marked[u] = false;
  }
  return triangles;
}

// Each edge once, stored at its end of lower degree, so that no list is long.
struct OrientedEdges {
  OrientedEdges(const Graph& graph, Job& job)
      : offsets(graph.size() + 1), heads(graph.degree_sum() / 2 + 1) {
    const auto get_order_key = [&graph](Vertex v) { return int64_t{graph.degree(v)} << 32 | v; };
    int count = 0;
    for (Vertex v = 0; v < graph.size(); ++v) {
      if (v % kProgressInterval == 0) job.report_progress(0);
      const int64_t vertex_key = get_order_key(v);
      for (const Vertex u : graph.neighbours(v)) {
        heads[count] = u;
        count += get_order_key(u) > vertex_key ? 1 : 0;
      }
      offsets[v + 1] = count;
    }
  }

  std::vector<int> offsets;
  std::vector<Vertex> heads;
};

// Counts each triangle of the graph once, from its first vertex in degree order.
std::vector<double> count_all_triangles(const Graph& graph, Span<Vertex> vertices, Job& job) {
  const OrientedEdges edges(graph, job);
  const Graph oriented(edges.offsets, edges.heads);
  std::vector<int64_t> counts(graph.size());
  std::vector<int> list_index(graph.size());  // 1-based index in the current list.
  std::vector<int> counts_by_index;
  for (Vertex v = 0; v < graph.size(); ++v) {
    if (v % kProgressInterval == 0)
      job.report_progress(kProgressInterval / static_cast<double>(graph.size()));
    const Neighbours list = oriented.neighbours(v);
    if (list.degree < 2) continue;
    counts_by_index.assign(list.degree + 1, 0);
    for (int i = 0; i < list.degree; ++i) {
      list_index[list.first[i]] = i + 1;
      __builtin_prefetch(oriented.neighbours(list.first[i]).first);
    }
    for (int i = 0; i < list.degree; ++i) {
      int triangle_count = 0;
      for (const Vertex w : oriented.neighbours(list.first[i])) {
        if (list_index[w] == 0) continue;
        ++counts_by_index[list_index[w]];
        ++triangle_count;
      }
      counts_by_index[i + 1] += triangle_count;
      counts[v] += triangle_count;
    }
    for (int i = 0; i < list.degree; ++i) {
      if (counts_by_index[i + 1] > 0) counts[list.first[i]] += counts_by_index[i + 1];
      list_index[list.first[i]] = 0;
    }
  }
  std::vector<double> triangles(vertices.size());
  for (int64_t i = 0; i < vertices.size(); ++i)
    triangles[i] = static_cast<double>(counts[vertices[i]]);
  return triangles;
}

}  // namespace

std::vector<double> compute_local_clustering(const Graph& graph, Span<Vertex> vertices, Job& job) {
  int64_t entries = 0;
  for (const Vertex v : vertices) entries += get_bounded_list(graph, v).degree;
  // Counting all triangles finds each once instead of three times, and avoids the hubs' lists.
  const bool count_all = 4 * entries > graph.degree_sum();
  if (count_all && !is_valid_graph(graph)) throw CorruptGraphError();
  std::vector<double> clustering = count_all ? count_all_triangles(graph, vertices, job)
                                             : count_triangles_per_vertex(graph, vertices, job);
  for (int64_t i = 0; i < vertices.size(); ++i) {
    const double degree = graph.degree(vertices[i]);
    if (degree > 1) clustering[i] /= degree * (degree - 1) / 2;
  }
  return clustering;
}

}  // namespace netsounder
