#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "core/walk/methods/strata.h"

namespace netsounder {

using AdjacencyRow = std::pair<Vertex, Neighbours>;

// The state of a stratified crawl's strata. It adds neighbour lists to the strata, and emits the
// events that say which vertices are counted exactly and which by their expected visits.
class StrataState {
 protected:
  explicit StrataState(const WalkSettings& settings) : settings_(&settings), strata_(settings) {}

  bool has_profiles() const { return settings_->uses_profiles; }
  // The degree in the profile of `v`, and at least 1.
  double get_clamped_degree(Vertex v) const {
    return std::max(settings_->profiles->get_profile_degree(v), 1);
  }

  bool is_unexpanded(Vertex v) const { return settings_->profiles->is_unexpanded(v); }

  // Whether `v` is in the population although its list is empty: it is unexpanded or has a profile.
  bool is_in_population(Vertex v) const {
    return is_unexpanded(v) || (has_profiles() && settings_->profiles->get_profile_degree(v) > 0);
  }

  // Gives `v` the weight flow / degree, where `flow` is the walk's weight times its probability of
  // moving to `v` next, and the degree is from the profile of `v`.
  template <class Sink>
  void emit_expected_visit(Vertex v, double flow, Sink& sink) {
    const int profile_degree = settings_->profiles->get_profile_degree(v);
    if (profile_degree != Profiles::kNoProfile)
      sink.emit_event(TraceEvent::make_expected_visit(v, flow / std::max(profile_degree, 1)));
  }

  // An unexpanded vertex's degree is its number of followers. If only mutual ties are walked, it is
  // missing from some followers' lists, so its expected visit is emitted here for each such
  // follower `v`.
  template <class Sink>
  void emit_unexpanded_visits(Vertex v, double weight, bool is_initial_phase, Sink& sink) {
    const Neighbours followees = settings_->profiles->get_unexpanded_followees(v);
    strata_.register_vertices(followees);
    for (const Vertex w : followees) {
      if (is_initial_phase || strata_.is_unobserved(w)) emit_expected_visit(w, weight, sink);
    }
  }

  // emit_expected_visit() divided by the profile's degree c, which may differ from the true degree
  // d. An actual visit reveals d, and adding flow (1 / d - 1 / c) then makes the expected weight
  // flow / d.
  template <class Sink>
  void correct_profile_degree(Vertex v, Neighbours list, double flow, Sink& sink) {
    if (get_clamped_degree(v) == list.degree) return;
    sink.emit_event(
        TraceEvent::make_expected_visit(v, flow * (1.0 / list.degree - 1 / get_clamped_degree(v))));
  }

  // A list that is long relative to all previous lists together would fill the listed stratum with
  // vertices about which nothing else is known, including some of high degree. Tours sample those
  // more efficiently, so adding the list is deferred.
  bool should_defer(Neighbours list) const {
    constexpr int kLongList = 1000;  // Tuned, as is the divisor 4.
    return !has_profiles() && list.degree > kLongList && list.degree > entry_count_ / 4;
  }

  // An event with a listed count of 0 means that the crawl is exhausted. So each deferred list, and
  // each start that has not been queried yet, counts as one listed vertex.
  int listed_count() const {
    return strata_.listed_count() + static_cast<int>(deferred_lists_.size()) + settings_->seeds -
           seed_count_;
  }

  // Moves `v` to the queried stratum. Returns how many entries of `list` were in the first
  // `early_list_count` lists.
  template <class Sink>
  int record_query(Vertex v, Neighbours list, Sink& sink, bool is_available = true,
                   int early_list_count = 0) {
    if (strata_.is_queried(v)) return 0;
    if (has_profiles() && is_available && strata_.is_unobserved(v))
      sink.emit_event(TraceEvent::make_exact(v));
    strata_.record_query(v);
    int early_overlap = 0;
    if (should_defer(list)) {
      deferred_lists_.emplace_back(v, list);
    } else {
      early_overlap = add_neighbours(list, early_list_count, sink);
    }
    if (const Neighbours followees = settings_->profiles->get_unexpanded_followees(v);
        followees.degree > 0) {
      strata_.register_vertices(followees);
      add_neighbours(followees, 0, sink);
    }
    sink.emit_event(TraceEvent::make_queried(is_available ? v : TraceEvent::kUnavailable,
                                             listed_count(), strata_.discovery_index(v)));
    return early_overlap;
  }

  template <class Sink>
  int add_neighbours(Neighbours list, int early_list_count, Sink& sink) {
    entry_count_ += list.degree;
    const int early_overlap = strata_.add_neighbours(list, early_list_count);
    if (has_profiles()) {
      for (const Vertex w : strata_.newly_listed()) {
        if (settings_->profiles->get_profile_degree(w) != Profiles::kNoProfile)
          sink.emit_event(TraceEvent::make_exact(w));
      }
    }
    return early_overlap;
  }

  template <class Sink>
  void add_deferred_lists(Sink& sink) {
    for (size_t i = deferred_lists_.size(); i-- > 0;) {
      const Neighbours list = deferred_lists_[i].second;
      if (should_defer(list) && strata_.listed_count() > 0) continue;
      deferred_lists_.erase(deferred_lists_.begin() + static_cast<std::ptrdiff_t>(i));
      add_neighbours(list, 0, sink);
    }
  }

  const WalkSettings* settings_;
  Strata strata_;
  int seed_count_ = 0;
  std::vector<AdjacencyRow> deferred_lists_;
  double entry_count_ = 0;  // The total length of the lists added so far.
};

}  // namespace netsounder
