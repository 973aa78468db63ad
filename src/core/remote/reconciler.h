#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/graph/graph.h"

namespace netsounder {

// The list of `from` contains `to`, but the list of `to` does not contain `from`.
struct Contradiction {
  Vertex from;
  Vertex to;
};

// Converts a remote network's responses into the neighbour lists of a simple undirected graph,
// which the walks require. If two responses disagree about a tie, the earlier one takes precedence,
// since the walk has already used it.
class Reconciler {
 public:
  // The list of `v` in response order, without duplicates or `v` itself. Call once per vertex.
  std::vector<Vertex> reconcile_list(Vertex v, const std::vector<Vertex>& response) {
    Vertex max_vertex = v;
    for (const Vertex w : response) max_vertex = std::max(max_vertex, w);
    if (max_vertex >= static_cast<int>(entries_.size())) entries_.resize(max_vertex + 1);
    for (const Vertex w : response) __builtin_prefetch(&entries_[w]);

    Entry& entry = entries_[v];
    entry.length = static_cast<int>(response.size());
    entry.last_listed_by = v;
    max_length_ = std::max(max_length_, entry.length);
    for (int64_t index = entry.last_listing; index != kNone; index = listings_[index].previous) {
      entries_[listings_[index].from].last_listed = v;
      ++ties_checked_;
    }

    std::vector<Vertex> list;
    list.reserve(response.size());
    for (const Vertex w : response) {
      Entry& neighbour = entries_[w];
      if (neighbour.last_listed_by == v) continue;
      neighbour.last_listed_by = v;
      if (neighbour.length == kNone) {
        listings_.push_back({neighbour.last_listing, v});
        neighbour.last_listing = static_cast<int64_t>(listings_.size()) - 1;
      } else if (neighbour.last_listed != v && neighbour.length > 0) {  // Empty means hidden.
        ++ties_checked_;
        contradictions_.push_back({v, w});
        continue;
      }
      list.push_back(w);
    }

    for (int64_t index = entry.last_listing; index != kNone; index = listings_[index].previous) {
      const Vertex in_neighbour = listings_[index].from;
      if (entries_[in_neighbour].last_listed_by == v) continue;
      contradictions_.push_back({in_neighbour, v});
      list.push_back(in_neighbour);
    }
    return list;
  }

  // The queried vertices that listed `v` before `v` was queried.
  std::vector<Vertex> find_in_neighbours(Vertex v) const {
    std::vector<Vertex> result;
    if (v >= static_cast<int>(entries_.size())) return result;
    for (int64_t index = entries_[v].last_listing; index != kNone;
         index = listings_[index].previous) {
      result.push_back(listings_[index].from);
    }
    return result;
  }

  // The number of pairs of queried vertices in which at least one lists the other.
  int64_t ties_checked() const { return ties_checked_; }
  const std::vector<Contradiction>& contradictions() const { return contradictions_; }

  // List lengths as returned by the source, which can reveal a page size.
  int get_length(Vertex v) const { return entries_[v].length; }
  int max_length() const { return max_length_; }

 private:
  static constexpr int kNone = -1;

  struct Entry {
    int64_t last_listing = kNone;
    int length = kNone;
    Vertex last_listed_by = kNone;  // The latest queried vertex that listed this vertex.
    Vertex last_listed = kNone;     // The latest queried vertex that this vertex had listed.
  };

  // A node in the linked list of the vertices that listed a vertex before it was queried.
  struct Listing {
    int64_t previous;
    Vertex from;
  };

  std::vector<Entry> entries_;
  std::vector<Listing> listings_;
  std::vector<Contradiction> contradictions_;
  int64_t ties_checked_ = 0;
  int max_length_ = 0;
};

}  // namespace netsounder
