#pragma once

#include <stdexcept>

#include "core/graph/graph.h"

// Users can modify an index. Code that reads only part of it validates each list as it is fetched,
// and code that reads all of it calls is_valid_graph() first. Both assume that the last offset is
// the number of entries.
namespace netsounder {

struct CorruptGraphError : std::runtime_error {
  CorruptGraphError() : std::runtime_error("The neighbour lists are corrupt.") {}
};

// The list of `v`, checked in constant time to be in bounds. Its entries are not validated.
inline Neighbours get_bounded_list(const Graph& graph, Vertex v) {
  if (__builtin_expect(!graph.has_list_in_bounds(v), 0)) throw CorruptGraphError();
  return graph.neighbours(v);
}

// Whether the list of `v` is in bounds, and contains other vertices in strictly increasing order.
bool is_valid_list(const Graph& graph, Vertex v);

inline Neighbours get_valid_list(const Graph& graph, Vertex v) {
  if (!is_valid_list(graph, v)) throw CorruptGraphError();
  return graph.neighbours(v);
}

// Whether every list is valid, and every edge is listed at both ends.
bool is_valid_graph(const Graph& graph);

}  // namespace netsounder
