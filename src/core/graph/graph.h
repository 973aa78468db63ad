#pragma once

#include <algorithm>

#include "core/span.h"

namespace netsounder {

using Vertex = int;

// One vertex's neighbour list.
struct Neighbours {
  const Vertex* first = nullptr;
  int degree = 0;

  const Vertex* begin() const { return first; }
  const Vertex* end() const { return first + degree; }

  // Requires a sorted list.
  bool contains(Vertex v) const { return std::binary_search(begin(), end(), v); }
};

// A view of a simple undirected graph in compressed sparse rows, each list sorted.
class Graph {
 public:
  Graph(Span<int> offsets, Span<Vertex> neighbours)
      : offsets_(offsets.begin()),
        neighbours_(neighbours.begin()),
        size_(static_cast<int>(offsets.size() - 1)) {}

  int size() const { return size_; }
  int degree_sum() const { return offsets_[size_]; }
  int degree(Vertex v) const { return offsets_[v + 1] - offsets_[v]; }
  Neighbours neighbours(Vertex v) const { return {neighbours_ + offsets_[v], degree(v)}; }
  bool has_list_in_bounds(Vertex v) const {
    return v >= 0 && v < size_ && offsets_[v] >= 0 && offsets_[v] <= offsets_[v + 1] &&
           offsets_[v + 1] <= degree_sum();
  }
  void prefetch(Vertex v) const { __builtin_prefetch(offsets_ + v); }

 private:
  const int* offsets_;
  const Vertex* neighbours_;
  int size_;
};

}  // namespace netsounder
