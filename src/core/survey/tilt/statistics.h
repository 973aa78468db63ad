#pragma once

#include <cstdint>
#include <vector>

#include "core/graph/graph.h"

namespace netsounder {

// The nominations within a pair (u, v), as two bits. An undirected tie is both.
using Arcs = uint8_t;
inline constexpr Arcs kForward = 1;
inline constexpr Arcs kBackward = 2;
inline constexpr Arcs kBoth = 3;

// The rule that converts nominations to ties.
enum class TieRule { kEither, kMutual, kDirected };

// Keeps the statistics of a network up to date as its pairs change.
class NetworkStatistics {
 public:
  // kLabels + i is the assortativity by label i. `kDegreeDispersion` is the mean square of
  // in-degree plus out-degree, over the square of its mean.
  enum Statistic : int { kEdges, kDegreeDispersion, kTransitivity, kReciprocity, kLabels };

  NetworkStatistics(int size, TieRule ties, std::vector<Span<int>> labels);

  int count() const { return kLabels + static_cast<int>(labels_.size()); }
  int outdegree(Vertex v) const { return outdegrees_[v]; }

  // A proposed change updates the statistics, and must then be either committed or undone.
  void propose_change(Vertex u, Vertex v, Arcs from, Arcs to);
  void commit_change();
  void undo_change();

  void write_values(double* values) const;

 private:
  struct Mixing {
    std::vector<double> sent;  // Arcs, by the level at either end.
    std::vector<double> received;
    double total = 0;
    double same = 0;
    double marginal_products = 0;  // The sum of sent * received.
  };

  struct Change {
    Vertex u;
    Vertex v;
    Arcs from;
    Arcs to;
    int tie_change;  // 1 if the pair becomes tied, and -1 if it ceases to be.
    double triangles;
    double wedges;
  };

  Arcs apply_tie_rule(Arcs arcs) const;
  int count_common_neighbours(Vertex u, Vertex v) const;
  void update_arc_counts(Vertex u, Vertex v, Arcs from, Arcs to);
  void update_resolved_counts(Vertex from, Vertex to, int step);

  TieRule ties_;
  std::vector<Span<int>> labels_;
  std::vector<Mixing> mixing_;
  std::vector<std::vector<Vertex>> neighbours_;  // Sorted, and without direction.
  std::vector<int> outdegrees_;
  std::vector<int> total_degrees_;  // In-degree plus out-degree.
  Change change_{};
  double arcs_ = 0;
  double squared_degree_sum_ = 0;
  double reciprocated_ = 0;
  double resolved_arcs_ = 0;
  double pairs_ = 0;
  double triangles_ = 0;
  double wedges_ = 0;
};

}  // namespace netsounder
