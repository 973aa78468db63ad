#pragma once

#include "core/graph/graph.h"
#include "core/job.h"

namespace netsounder {

enum class TieRule { kUndirected, kEither, kMutual };

// What was changed to make a graph simple and undirected. Undirected edges count as neither one-way
// nor two-way.
struct GraphChanges {
  int loops = 0;
  int repeats = 0;
  int one_way = 0;
  int two_way = 0;
};

// Caller-owned memory for a graph: `size` + 1 offsets, all 0, and two neighbour entries per edge.
struct GraphStorage {
  int size;
  int* offsets;
  Vertex* neighbours;
};

// The ends of the edges are numbered from 1. `End` is int or double.
template <class End>
GraphChanges build_graph(Span<End> from, Span<End> to, TieRule ties, GraphStorage graph, Job& job);

}  // namespace netsounder
