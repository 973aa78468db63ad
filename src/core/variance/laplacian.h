#pragma once

#include <vector>

#include "core/variance/forest.h"

namespace netsounder {

// A reversible walk moves from u to another vertex v with probability W(u, v) / m(u), where m is
// the stationary weight, w is the edge weight, and
//   W(u, v) = (A(u, v) + jumps / n) * w(max(degree(u), degree(v))).
struct ReversibleWalk {
  bool metropolis;
  double jumps;

  double compute_edge_weight(int degree) const { return metropolis ? 1 / (degree + jumps) : 1; }
  double get_stationary_weight(int degree) const { return metropolis ? 1 : degree + jumps; }
};

// The Laplacian of a walk's W. Without jumps the graph must be connected.
class WalkLaplacian final : public ForestPreconditioned {
 public:
  WalkLaplacian(const Graph& graph, ReversibleWalk walk, Job& job);

  // The graph's vertex for each row.
  const std::vector<Vertex>& vertices() const { return forest_.original; }

  Lanes apply_operator(const Columns& x, Columns& product) const override;

 private:
  // Vertices of equal degree have the same jump weights.
  struct DegreeClass {
    double weight;  // The jump term of W, to each vertex of at most this degree.
    double total;   // The jump term of W, summed over all vertices.
  };

  int degree(int row) const { return offsets_[row + 1] - offsets_[row]; }
  void copy_edges(const Graph& graph, ReversibleWalk walk, Job& job);
  void build_degree_classes(ReversibleWalk walk);
  void factorise_forest(ReversibleWalk walk);
  template <class Weight>
  Lanes multiply_edges(const Columns& x, Columns& product, Weight get_weight) const;
  Lanes add_jumps(const Columns& x, Columns& product) const;

  SpanningForest forest_;
  std::vector<int> offsets_;
  std::vector<int> neighbours_;
  std::vector<double> weights_;       // Empty if all are 1.
  std::vector<DegreeClass> classes_;  // By increasing degree. Empty without jumps.
  std::vector<int> class_indices_;
};

}  // namespace netsounder
