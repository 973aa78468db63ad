#include "core/variance/nonbacktracking.h"

#include <algorithm>
#include <utility>

namespace netsounder {
namespace {

// A multigraph in which, if `contract_chains` is true, each chain of vertices of degree 2 is
// contracted to one vertex.
struct Contraction {
  Contraction(const Graph& graph, bool contract_chains) : group(graph.size(), -1) {
    std::vector<Vertex> pending;
    for (Vertex first = 0; first < graph.size(); ++first) {
      if (group[first] >= 0) continue;
      group[first] = static_cast<int>(degrees.size());
      degrees.push_back(graph.degree(first));
      for (pending.push_back(first); !pending.empty();) {
        const Vertex u = pending.back();
        pending.pop_back();
        for (const Vertex v : graph.neighbours(u)) {
          if (!contract_chains || graph.degree(u) != 2 || graph.degree(v) != 2) {
            neighbours.push_back(v);
          } else if (group[v] < 0) {
            group[v] = group[u];
            pending.push_back(v);
          }
        }
      }
      offsets.push_back(static_cast<int>(neighbours.size()));
    }
    for (Vertex& v : neighbours) v = group[v];
  }

  std::vector<int> group;    // Group of each vertex.
  std::vector<int> degrees;  // Common degree of each group's vertices.
  std::vector<int> offsets{0};
  std::vector<Vertex> neighbours;
};

}  // namespace

EdgeEnd::EdgeEnd(int degree, double jumps) : correction(-jumps) {
  if (degree == 0) return;
  const double stationary_weight = degree + jumps;
  const double edge_probability = degree / stationary_weight;
  const double onward_count = std::max(degree - 1, 1);
  if (degree > 1)
    resistance = (onward_count - 1 + jumps / stationary_weight) / (onward_count + edge_probability);
  source = (degree > 1 ? onward_count + edge_probability : 1) / (2 * edge_probability);
  leakage = source * jumps / stationary_weight;
  correction = stationary_weight * (2 * onward_count - degree) / degree;
}

NonBacktrackingNetwork::NonBacktrackingNetwork(const Graph& graph, double jumps, Job& job) {
  const Contraction contraction(graph, jumps == 0);
  const Graph contracted(contraction.offsets, contraction.neighbours);
  const SpanningForest forest(contracted, job);
  for (const int group : contraction.group) row_indices_.push_back(forest.renumbered[group]);
  std::vector<EdgeEnd> ends;
  ends.reserve(contracted.size());
  for (const int degree : contraction.degrees) ends.emplace_back(degree, jumps);
  for (const Vertex u : forest.original) {
    if (offsets_.size() % 4096 == 0) job.report_progress(0);
    for (const Vertex v : contracted.neighbours(u)) {
      neighbours_.push_back(forest.renumbered[v]);
      conductances_.push_back(1 / (ends[u].resistance + ends[v].resistance));
    }
    offsets_.push_back(static_cast<int>(neighbours_.size()));
    leakages_.push_back(ends[u].leakage);
  }
  parent_ = forest.parent;
  factorise_forest(forest.connected);
}

void NonBacktrackingNetwork::factorise_forest(bool connected) {
  std::vector<double> parent_weights(rows());
  std::vector<double> off_forest_weights = leakages_;
  for (int u = 0; u < rows(); ++u) {
    for (int entry = offsets_[u]; entry < offsets_[u + 1]; ++entry) {
      const int v = neighbours_[entry];
      if (v == parent_[u]) {
        parent_weights[u] += conductances_[entry];
      } else if (parent_[v] != u) {
        off_forest_weights[u] += conductances_[entry];
      }
    }
  }
  // A tiny pivot at the root would amplify rounding error along the constant vector.
  if (connected) off_forest_weights[0] += 1;
  set_forest(parent_, parent_weights, std::move(off_forest_weights), leakages_);
}

Lanes NonBacktrackingNetwork::apply_operator(const Columns& x, Columns& product) const {
  Lanes quadratic_form = Lanes::Zero();
  for (int u = 0; u < rows(); ++u) {
    Lanes sum = leakages_[u] * x[u];
    for (int entry = offsets_[u]; entry < offsets_[u + 1]; ++entry) {
      sum += conductances_[entry] * (x[u] - x[neighbours_[entry]]);
    }
    product[u] = sum;
    quadratic_form += x[u] * sum;
  }
  return quadratic_form;
}

}  // namespace netsounder
