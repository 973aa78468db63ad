#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace netsounder {

constexpr double kLogZero = -std::numeric_limits<double>::infinity();

// A uniform sample of m out of n vertices, without replacement.
struct SurveySize {
  int64_t n;
  int64_t m;
};

inline int64_t count_pairs(int64_t vertices) { return vertices * (vertices - 1) / 2; }

inline int64_t count_unobserved_pairs(SurveySize size) { return count_pairs(size.n - size.m); }

inline int64_t count_observed_pairs(SurveySize size) {
  return count_pairs(size.n) - count_unobserved_pairs(size);
}

// The minimum number of vertices of a simple graph with `edges` edges.
inline int64_t compute_min_vertex_count(int64_t edges) {
  auto vertices = static_cast<int64_t>(std::sqrt(2 * static_cast<double>(edges)));
  while (count_pairs(vertices) < edges) ++vertices;
  return vertices;
}

// Above 2^53 the nearest double may be below `count`, which would invalidate an upper bound.
inline double round_up_to_double(int64_t count) {
  const auto nearest = static_cast<double>(count);
  if (static_cast<int64_t>(nearest) >= count) return nearest;
  return std::nextafter(nearest, std::numeric_limits<double>::infinity());
}

}  // namespace netsounder
