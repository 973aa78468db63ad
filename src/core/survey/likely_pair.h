#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/graph/graph.h"
#include "core/random.h"

namespace netsounder {

// A fixed pseudo-random value in [0, 1), which every model uses to order equally likely pairs.
// Rosters often list respondents first, and a list that favoured them would invalidate a
// certificate.
inline double hash_vertex(Vertex v) { return Random(0, v).draw_uniform(); }

inline double compute_hash_gap(Vertex u, Vertex v) {
  return std::abs(hash_vertex(u) - hash_vertex(v));
}

// Equally likely pairs are ordered by increasing hash `gap`, which distributes them over the
// vertices.
struct LikelyPair {
  double probability;
  double gap;
  Vertex from;
  Vertex to;

  static LikelyPair make_undirected(Vertex u, Vertex v, double probability) {
    return {probability, compute_hash_gap(u, v), std::min(u, v), std::max(u, v)};
  }

  // A sentinel that sorts after exactly the pairs with at least this `probability`.
  static LikelyPair make_cutoff(double probability) { return {probability, 1, 0, 0}; }

  bool operator<(const LikelyPair& other) const {
    return std::tie(other.probability, gap, from, to) <
           std::tie(probability, other.gap, other.from, other.to);
  }
};

}  // namespace netsounder
