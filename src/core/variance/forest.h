#pragma once

#include <utility>
#include <vector>

#include "core/graph/graph.h"
#include "core/variance/solver.h"

namespace netsounder {

// A breadth-first spanning forest. Vertices are renumbered level by level, so that a parent
// precedes its children. Each level is sorted by decreasing degree, which keeps high-degree
// vertices together in the cache and makes the row lengths predictable.
struct SpanningForest {
  SpanningForest(const Graph& graph, Job& job);

  std::vector<Vertex> original;  // Graph vertex of each new index.
  std::vector<int> renumbered;   // New index of each graph vertex.
  std::vector<int> parent;       // In new indices. A root is its own parent.
  bool connected = false;
};

// Solves linear systems in M, a weighted forest's Laplacian plus a diagonal, which factorises
// without fill-in. If M is singular, the solution at the root is fixed at 0.
class ForestSolver {
 public:
  ForestSolver() = default;

  // `weights[v]` is the weight of the edge from v to its parent, or 0 for a root. `parent` must
  // outlive the solver.
  ForestSolver(Span<int> parent, const std::vector<double>& weights, std::vector<double> diagonal);

  // Both return r' M^-1 r. solve_system() also stores M^-1 r in `work`.
  Lanes eliminate_forward(const Columns& r, Columns& work) const;
  Lanes solve_system(const Columns& r, Columns& work) const;

 private:
  Span<int> parent_;
  std::vector<double> multiplier_;
  std::vector<double> inverse_pivot_;
};

// A Laplacian that is preconditioned by a spanning forest.
class ForestPreconditioned : public SymmetricOperator {
 public:
  ForestPreconditioned() = default;
  // The solvers point into the derived object.
  ForestPreconditioned(const ForestPreconditioned&) = delete;
  ForestPreconditioned& operator=(const ForestPreconditioned&) = delete;

  // Uses the diagonal and the forest edges: exact on trees, and nearly exact on long paths and
  // chains.
  Lanes apply_preconditioner(const Columns& r, Columns& solution) const final {
    return preconditioner_.solve_system(r, solution);
  }

  // Lowering edge weights can only increase r' L^+ r (Rayleigh monotonicity), so the bound retains
  // only the forest edges and the minimum jump weight.
  Lanes bound_inverse_form(const Columns& r, Columns& scratch) const final {
    return minorant_.eliminate_forward(r, scratch);
  }

 protected:
  // For each row, `parent_weights` is the weight of the edge to its parent, `off_forest_weights` is
  // its total weight outside the forest, and `ground_weights` is the part of that total which the
  // upper bound retains.
  void set_forest(Span<int> parent, const std::vector<double>& parent_weights,
                  std::vector<double> off_forest_weights, std::vector<double> ground_weights) {
    preconditioner_ = ForestSolver(parent, parent_weights, std::move(off_forest_weights));
    minorant_ = ForestSolver(parent, parent_weights, std::move(ground_weights));
  }

 private:
  ForestSolver preconditioner_;
  ForestSolver minorant_;
};

}  // namespace netsounder
