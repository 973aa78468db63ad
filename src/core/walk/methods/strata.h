#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "core/random.h"
#include "core/walk/settings.h"

namespace netsounder {

// The stratum of each vertex: queried (A), listed by a queried vertex (B), or unobserved (C). A
// listed vertex has a score. Scores are grouped into levels by powers of two, and a vertex can be
// drawn uniformly from a level.
//
// The score is the sum of 1 / sqrt(degree) over the queried vertices that list the vertex: an entry
// in a short list is more informative about the vertex's degree than one in a long list. With
// profiles, the score is the number of its unobserved ties plus 0.5, so that every listed vertex
// can be drawn.
class Strata {
 public:
  static constexpr int kLevels = 64;

  // The auxiliary variables of one listed vertex, or their sums over all listed vertices.
  struct Auxiliaries {
    double listed = 0;
    double listed_once = 0;  // 1 for a vertex that is in exactly one list.
    double listings = 0;     // The number of lists that contain the vertex.
    double log_listings = 0;
    double score = 0;
  };

  explicit Strata(const WalkSettings& settings);

  int queried_count() const { return queried_count_; }
  int listed_count() const { return listed_count_; }
  const Auxiliaries& totals() const { return totals_; }

  // A vertex must be passed to register_vertices(), alone or in a list, before any other method.
  void register_vertices(Vertex v) {
    if (v >= size_) grow_entries(v);
  }
  void register_vertices(Neighbours list);
  bool is_queried(Vertex v) const { return entries_[v].state == State::kQueried; }
  bool is_unobserved(Vertex v) const { return entries_[v].state == State::kUnobserved; }
  // The 1-based index of the query in which `v` was first observed.
  int discovery_index(Vertex v) const { return entries_[v].discovery_index; }
  Auxiliaries get_auxiliaries(Vertex v) const;

  // Moves `v` to the queried stratum. Its neighbours are not listed until add_neighbours().
  void record_query(Vertex v);

  // Moves the unobserved vertices of `list` to the listed stratum, and updates the scores. Returns
  // how many entries of `list` were in the first `early_list_count` lists.
  int add_neighbours(Neighbours list, int early_list_count);
  // The vertices that were unobserved before the last add_neighbours().
  Span<Vertex> newly_listed() const { return {newly_listed_.data(), newly_listed_count_}; }

  // The minimum score of `level`.
  static double get_min_score(int level);
  int get_level(Vertex v) const { return entries_[v].level; }
  int min_level() const { return min_level_; }
  int max_level() const { return max_level_; }
  int get_level_count(int level) const { return counts_[level]; }

  // The sum over the listed vertices of `size_measure(level)`, their relative selection
  // probability.
  template <class SizeMeasure>
  double sum_size_measures(SizeMeasure size_measure) const {
    double total = 0;
    for (int level = min_level_; level <= max_level_; ++level)
      total += size_measure(level) * counts_[level];
    return total;
  }

  // Draws a listed vertex with probability size_measure(level) / total.
  template <class SizeMeasure>
  Vertex draw_vertex(SizeMeasure size_measure, double total, Random& random) {
    double remainder = random.draw_uniform() * total;
    int chosen = min_level_;
    for (int level = min_level_; level <= max_level_ && remainder >= 0; ++level) {
      const double level_weight = size_measure(level) * counts_[level];
      if (level_weight > 0) chosen = level;
      remainder -= level_weight;
    }
    return draw_from_level(chosen, random);
  }

 private:
  enum class State : uint8_t { kUnobserved, kListed, kQueried };

  // All zeros for an unobserved vertex.
  struct Entry {
    float score;
    int discovery_index;
    uint16_t listings;
    uint8_t level;
    State state;
  };

  struct FreeDeleter {
    void operator()(Entry* entries) const { std::free(entries); }
  };

  void grow_entries(Vertex v);
  Vertex draw_from_level(int level, Random& random);
  template <bool kProfiles>
  int add_neighbours(Neighbours list, int early_list_count);

  const WalkSettings* settings_;
  // Allocated by calloc(), so that a small crawl of a large graph commits only the pages that it
  // touches.
  std::unique_ptr<Entry[], FreeDeleter> entries_;  // NOLINT(modernize-avoid-c-arrays)
  int64_t size_ = 0;
  // Vertices that have left a level are deleted lazily, when a draw selects them.
  std::array<std::vector<Vertex>, kLevels> members_;
  std::array<int, kLevels> counts_{};
  int min_level_ = kLevels;
  int max_level_ = 0;
  std::vector<Vertex> newly_listed_;
  std::vector<Vertex> level_changed_;
  int newly_listed_count_ = 0;
  int queried_count_ = 0;
  int listed_count_ = 0;
  Auxiliaries totals_;
};

}  // namespace netsounder
