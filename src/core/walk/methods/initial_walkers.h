#pragma once

#include <algorithm>
#include <vector>

#include "core/walk/methods/strata_state.h"
#include "core/walk/methods/transition_sampler.h"

namespace netsounder {

// The non-backtracking walkers of a stratified crawl's initial phase, and the rule that ends the
// phase. They step round-robin. Tuned constants are explained in stratified.cpp.
//
// Every start is queried. A walk is biased by its start, so only the `inner_walkers` starts with
// the longest lists get a walker. The other starts only add listed vertices, which cannot bias a
// round.
class InitialWalkers {
 public:
  explicit InitialWalkers(const WalkSettings& settings) : settings_(&settings) {}

  void add_start(Vertex v, Neighbours list) { starts_.emplace_back(v, list); }

  // Call after all starts have been added.
  void sort_starts() {
    std::stable_sort(starts_.begin(), starts_.end(),
                     [](const AdjacencyRow& a, const AdjacencyRow& b) {
                       return a.second.degree < b.second.degree;
                     });
    walkers_.assign(settings_->inner_walkers, {kNoVertex, kNoVertex, 0});
  }

  // Assigns each walker without a position the remaining start of highest degree, and removes the
  // walkers that get none.
  void assign_starts(TransitionSampler& sampler) {
    for (Walker& walker : walkers_) {
      if (walker.next != kNoVertex || starts_.empty()) continue;
      walker = {*sampler.draw_neighbour(starts_.back().second), starts_.back().first, 0};
      starts_.pop_back();
    }
    const auto is_unassigned = [](const Walker& walker) { return walker.next == kNoVertex; };
    walkers_.erase(std::remove_if(walkers_.begin(), walkers_.end(), is_unassigned), walkers_.end());
    burn_in_ =
        static_cast<int>(settings_->burn_in / settings_->inner_walkers * std::max(count(), 1));
    walker_index_ = 0;
  }

  int count() const { return static_cast<int>(walkers_.size()); }
  int burn_in() const { return burn_in_; }  // Summed over all walkers.
  void switch_walker() { walker_index_ = (walker_index_ + 1) % count(); }

  // The remaining methods concern the current walker.
  const Vertex* next_vertex() const { return &walkers_[walker_index_].next; }
  Vertex previous() const { return walkers_[walker_index_].previous; }

  void take_step(Vertex v, Neighbours list, TransitionSampler& sampler) {
    Walker& walker = walkers_[walker_index_];
    walker = {*sampler.draw_nonbacktracking(list, walker.previous), v, walker.idle_steps + 1};
  }

  void reverse_step(Vertex v) {
    Walker& walker = walkers_[walker_index_];
    walker = {walker.previous, v, walker.idle_steps};
  }

  // Updates the probability that a step reaches an observed vertex, which is the event that ends a
  // tour. Recent lists overlap merely because their vertices are close. So the probability is
  // estimated as twice `early_proportion`, the proportion of the new list that the first half of
  // the lists contained. The running mean weights query k roughly as k^3.
  void count_query(double early_proportion, int queries) {
    walkers_[walker_index_].idle_steps = 0;
    end_probability_ += (2 * early_proportion - end_probability_) * 4 / (queries + 3);
  }

  // A tour takes about 1 / `end_probability_` steps. The initial phase lasts until that is a small
  // fraction of `queries`.
  bool is_phase_complete(int queries) const {
    // All tuned. The last two are the numbers of tours whose cost equals that of the initial phase.
    constexpr int kMinQueries = 20;
    constexpr int kMinQueriesPerWalker = 10;
    constexpr double kTours = 35;
    constexpr double kToursWithProfiles = 20;
    return queries >= burn_in_ + std::max(kMinQueries, kMinQueriesPerWalker * count()) &&
           queries * end_probability_ >= (settings_->uses_profiles ? kToursWithProfiles : kTours);
  }

  // A walker that makes no new queries is in a small component, which its steps would overweight.
  bool is_trapped() const {
    constexpr int kMaxIdleSteps = 30;  // Tuned.
    return walkers_[walker_index_].idle_steps > kMaxIdleSteps;
  }

  bool is_last_walker() const { return count() == 1 && starts_.empty(); }
  void invalidate_position() { walkers_[walker_index_].next = kNoVertex; }

 private:
  static constexpr Vertex kNoVertex = -1;

  struct Walker {
    Vertex next;
    Vertex previous;
    int idle_steps;  // Steps since its last query.
  };

  const WalkSettings* settings_;
  std::vector<AdjacencyRow> starts_;  // Starts without a walker, by increasing degree.
  std::vector<Walker> walkers_;
  int walker_index_ = 0;
  int burn_in_ = 0;
  double end_probability_ = 0;
};

}  // namespace netsounder
