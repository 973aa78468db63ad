#include "core/graph/build.h"

#include <algorithm>
#include <vector>

#include "core/graph/build_passes.h"

namespace netsounder {
namespace {

using namespace build;

// Adds each edge to the sorted lists of both its ends; loops are omitted. With `kDirected`, an
// entry is twice the neighbour, plus one if the edge points to the higher end. Returns whether any
// edge repeats.
template <bool kDirected, class End>
bool fill_neighbour_lists(Span<End> from, Span<End> to, GraphStorage graph, Job& job) {
  constexpr int kBits = kDirected ? 1 : 0;
  int* const starts = graph.offsets;
  std::vector<int> midpoints(graph.size);
  for_each_edge(from, to, job, [starts, lower_counts = midpoints.data()](Vertex tail, Vertex head) {
    if (tail == head) return;
    ++starts[std::min(tail, head) + 1];
    ++lower_counts[std::max(tail, head)];
  });
  for (Vertex v = 0; v < graph.size; ++v) {
    midpoints[v] += starts[v];
    starts[v + 1] += midpoints[v];
  }
  std::vector<int> cursors(starts, starts + graph.size);
  append_to_lists(graph, cursors.data(), [&](auto append) {
    for_each_edge(from, to, job, [append](Vertex tail, Vertex head) {
      if (tail == head) return;
      append(std::max(tail, head), std::min(tail, head) << kBits | (tail < head ? kBits : 0));
    });
  });
  copy_transposed<kBits>(graph, starts, midpoints.data(), cursors.data(), job);
  std::copy_n(starts, graph.size, cursors.data());
  return copy_transposed<kBits>(graph, midpoints.data(), starts + 1, cursors.data(), job);
}

// Merges the entries of each list that refer to the same neighbour.
void merge_repeated_entries(TieRule ties, GraphStorage graph, GraphChanges& changes, Job& job) {
  const int direction_bits = ties == TieRule::kUndirected ? 0 : 1;
  int retained_count = 0;
  for (Vertex v = 0; v < graph.size; ++v) {
    if (v % kProgressInterval == 0) job.report_progress(0);
    Vertex* entry = graph.neighbours + graph.offsets[v];
    Vertex* const end = graph.neighbours + graph.offsets[v + 1];
    graph.offsets[v] = retained_count;
    while (entry != end) {
      const Vertex* const run_begin = entry;
      const Vertex neighbour = *entry++ >> direction_bits;
      bool mutual = false;
      for (; entry != end && *entry >> direction_bits == neighbour; ++entry)
        mutual |= *entry != *run_begin;
      if (v < neighbour) {
        changes.repeats += static_cast<int>(entry - run_begin) - (mutual ? 2 : 1);
        (mutual ? changes.two_way : changes.one_way) += direction_bits;
      }
      if (mutual || ties != TieRule::kMutual) graph.neighbours[retained_count++] = neighbour;
    }
  }
  graph.offsets[graph.size] = retained_count;
}

}  // namespace

template <class End>
GraphChanges build_graph(Span<End> from, Span<End> to, TieRule ties, GraphStorage graph, Job& job) {
  const bool directed = ties != TieRule::kUndirected;
  GraphChanges changes;
  const bool repeats = directed ? fill_neighbour_lists<true>(from, to, graph, job)
                                : fill_neighbour_lists<false>(from, to, graph, job);
  changes.loops = static_cast<int>(from.size()) - graph.offsets[graph.size] / 2;
  if (directed || repeats) merge_repeated_entries(ties, graph, changes, job);
  return changes;
}

template GraphChanges build_graph(Span<int>, Span<int>, TieRule, GraphStorage, Job&);
template GraphChanges build_graph(Span<double>, Span<double>, TieRule, GraphStorage, Job&);

}  // namespace netsounder
