#include "core/variance/forest.h"

#include <algorithm>

namespace netsounder {

SpanningForest::SpanningForest(const Graph& graph, Job& job) : renumbered(graph.size(), -1) {
  struct DiscoveredVertex {
    int degree;
    int parent;
    Vertex vertex;
  };
  std::vector<DiscoveredVertex> level;
  const auto discover_vertex = [&](Vertex v, int parent_index) {
    if (renumbered[v] >= 0) return;
    renumbered[v] = 0;
    level.push_back({graph.degree(v), parent_index, v});
  };
  const auto grow_tree = [&](Vertex root) {
    int scan_index = static_cast<int>(original.size());
    discover_vertex(root, scan_index);
    while (!level.empty()) {
      std::stable_sort(
          level.begin(), level.end(),
          [](const DiscoveredVertex& a, const DiscoveredVertex& b) { return a.degree > b.degree; });
      for (const DiscoveredVertex& discovered : level) {
        renumbered[discovered.vertex] = static_cast<int>(original.size());
        original.push_back(discovered.vertex);
        parent.push_back(discovered.parent);
      }
      level.clear();
      for (; scan_index < static_cast<int>(original.size()); ++scan_index) {
        if (scan_index % 4096 == 0) job.report_progress(0);
        for (const Vertex v : graph.neighbours(original[scan_index]))
          discover_vertex(v, scan_index);
      }
    }
  };
  // Rooting at the vertex of maximum degree gives a shallow tree, which keeps the bound on the
  // solver's error tight.
  Vertex max_degree_vertex = 0;
  for (Vertex v = 0; v < graph.size(); ++v) {
    if (graph.degree(v) > graph.degree(max_degree_vertex)) max_degree_vertex = v;
  }
  grow_tree(max_degree_vertex);
  connected = static_cast<int>(original.size()) == graph.size();
  for (Vertex v = 0; v < graph.size(); ++v) grow_tree(v);
}

ForestSolver::ForestSolver(Span<int> parent, const std::vector<double>& weights,
                           std::vector<double> diagonal)
    : parent_(parent), multiplier_(parent.size()), inverse_pivot_(parent.size()) {
  // Storing the diagonal separately from the edge weights avoids all subtraction.
  for (int64_t v = parent.size() - 1; v >= 0; --v) {
    const double pivot = weights[v] + diagonal[v];
    inverse_pivot_[v] = pivot > 0 ? 1 / pivot : 0;
    multiplier_[v] = pivot > 0 ? weights[v] / pivot : 0;
    diagonal[parent[v]] += multiplier_[v] * diagonal[v];
  }
}

Lanes ForestSolver::eliminate_forward(const Columns& r, Columns& work) const {
  work = r;
  Lanes quadratic_form = Lanes::Zero();
  for (int64_t v = parent_.size() - 1; v >= 0; --v) {
    const Lanes flow = work[v];
    work[parent_[v]] += multiplier_[v] * flow;
    quadratic_form += inverse_pivot_[v] * flow.square();
  }
  return quadratic_form;
}

Lanes ForestSolver::solve_system(const Columns& r, Columns& work) const {
  Lanes quadratic_form = eliminate_forward(r, work);
  for (int64_t v = 0; v < parent_.size(); ++v) {
    work[v] = inverse_pivot_[v] * work[v] + multiplier_[v] * work[parent_[v]];
  }
  return quadratic_form;
}

}  // namespace netsounder
