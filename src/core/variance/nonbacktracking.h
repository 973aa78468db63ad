#pragma once

#include <vector>

#include "core/variance/forest.h"

namespace netsounder {

// The non-backtracking walk's Poisson equation has an unknown for each directed edge. Eliminating
// the two unknowns of each edge leaves a symmetric system on the vertices: an electrical network,
// in which an edge's resistance is the sum of a term for each end, and jumps are a leakage
// conductance to ground.
//
// With m the stationary weights and g the centred function divided by m, the variance is
//   sum(m) / n^2 * (4 b' L^+ b - sum(correction * g^2)),  where b = source * g.
struct EdgeEnd {
  EdgeEnd(int degree, double jumps);

  double resistance = 1;
  double source = 0;
  double leakage = 1;
  double correction;
};

// The Laplacian of the electrical network. Without jumps the graph must be connected, and an edge
// between two vertices of degree 2 has zero resistance, so each chain of such vertices is one row.
class NonBacktrackingNetwork final : public ForestPreconditioned {
 public:
  NonBacktrackingNetwork(const Graph& graph, double jumps, Job& job);

  int rows() const { return static_cast<int>(leakages_.size()); }
  int get_row(Vertex v) const { return row_indices_[v]; }

  Lanes apply_operator(const Columns& x, Columns& product) const override;

 private:
  void factorise_forest(bool connected);

  std::vector<int> row_indices_;
  std::vector<int> parent_;
  std::vector<int> offsets_{0};
  std::vector<int> neighbours_;
  std::vector<double> conductances_;
  std::vector<double> leakages_;
};

}  // namespace netsounder
