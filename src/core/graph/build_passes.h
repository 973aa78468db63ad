#pragma once

// The passes over edges and lists that build a graph.

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "core/graph/build.h"

namespace netsounder::build {

constexpr int kProgressInterval = 1 << 16;
constexpr int kCacheLineBytes = 64;  // Bytes that one prefetch loads.

// Without the prefetching, the first pass takes twice as long.
template <class End, class Action>
void for_each_edge(Span<End> from, Span<End> to, Job& job, Action action) {
  constexpr int kBlockSize = 64;
  constexpr int kPrefetchDistance = 8 * kBlockSize;
  constexpr int kEndsPerLine = kCacheLineBytes / sizeof(End);
  for (int64_t begin = 0; begin < from.size(); begin += kBlockSize) {
    if (begin % kProgressInterval == 0) job.report_progress(0);
    if (begin + kPrefetchDistance + kBlockSize <= from.size()) {
      for (int64_t index = begin + kPrefetchDistance;
           index < begin + kPrefetchDistance + kBlockSize; index += kEndsPerLine) {
        __builtin_prefetch(&from[index]);
        __builtin_prefetch(&to[index]);
      }
    }
    const int64_t end = std::min(begin + kBlockSize, from.size());
    for (int64_t edge = begin; edge < end; ++edge) {
      action(static_cast<Vertex>(from[edge]) - 1, static_cast<Vertex>(to[edge]) - 1);
    }
  }
}

// Calls `fill(append)`, where `append(list, entry)` writes at `cursors[list]` and advances that
// cursor. All writes are complete on return. On a large graph each write is first queued, while its
// cursor and then its destination are prefetched.
template <class Fill>
void append_to_lists(GraphStorage graph, int* cursors, Fill fill) {
  constexpr int kMaxCachedLists = 1 << 16;
  constexpr uint64_t kQueueSize = 128;
  const auto write_entry = [cursors, entries = graph.neighbours](Vertex list, Vertex entry) {
    entries[cursors[list]++] = entry;
  };
  if (graph.size <= kMaxCachedLists) return fill(write_entry);

  std::array<Vertex, kQueueSize> lists{};
  std::array<Vertex, kQueueSize> entries{};
  uint64_t queued = 0;
  fill([&, cursors](Vertex list, Vertex entry) {
    const uint64_t slot = queued % kQueueSize;
    __builtin_prefetch(cursors + list, 1);
    __builtin_prefetch(graph.neighbours + cursors[lists[slot ^ kQueueSize / 2]], 1);
    if (queued++ >= kQueueSize) write_entry(lists[slot], entries[slot]);
    lists[slot] = list;
    entries[slot] = entry;
  });
  for (uint64_t index = queued - std::min(queued, kQueueSize); index < queued; ++index) {
    write_entry(lists[index % kQueueSize], entries[index % kQueueSize]);
  }
}

// Copies the half of each list from `begins` to `ends` into the neighbours' lists at `cursors`,
// where the entries arrive sorted. An entry's lowest `kBits` bits are preserved. Returns whether
// there are repeated entries, which are detected only in sorted halves.
template <int kBits>
bool copy_transposed(GraphStorage graph, const int* begins, const int* ends, int* cursors,
                     Job& job) {
  bool repeats = false;
  append_to_lists(graph, cursors, [&, graph, begins, ends](auto append) {
    for (Vertex v = 0, reported = 0; v < graph.size; ++v) {
      const int end = ends[v];
      if (end - reported > kProgressInterval) {
        job.report_progress(0.5 * (end - reported) / graph.offsets[graph.size]);
        reported = end;
      }
      for (int index = begins[v], previous = -1; index < end; ++index) {
        const Vertex entry = graph.neighbours[index];
        repeats |= entry == std::exchange(previous, entry);
        append(entry >> kBits, v << kBits | (entry & kBits));
      }
    }
  });
  return repeats;
}

}  // namespace netsounder::build
