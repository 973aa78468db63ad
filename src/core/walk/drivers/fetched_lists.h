#pragma once

#include <unordered_map>
#include <vector>

#include "core/walk/settings.h"

namespace netsounder {

// The responses that a remote crawl has received so far. The address of each list is stable.
class FetchedLists final : public Profiles {
 public:
  // The first degree recorded for `v`: from its profile, or otherwise from its neighbour list.
  int get_profile_degree(Vertex v) const override { return profile_degrees_[v]; }
  bool has_profile_degree(Vertex v) const { return v < size() && profile_degrees_[v] != 0; }
  void add_profile_degree(Vertex v, int degree) {
    ensure_capacity(v);
    if (profile_degrees_[v] == 0) profile_degrees_[v] = degree == 0 ? 1 : degree;
  }

  bool is_unexpanded(Vertex v) const override { return v < size() && unexpanded_[v]; }
  void set_unexpanded(Vertex v) {
    ensure_capacity(v);
    unexpanded_[v] = true;
  }

  Neighbours get_unexpanded_followees(Vertex v) const override {
    const auto entry = unexpanded_followees_.find(v);
    if (entry == unexpanded_followees_.end()) return {};
    return {entry->second.data(), static_cast<int>(entry->second.size())};
  }
  // Retains only the unexpanded vertices of `followees`.
  void add_followees(Vertex v, const std::vector<Vertex>& followees) {
    for (const Vertex w : followees) {
      if (!is_unexpanded(w)) continue;
      register_vertex(w);
      unexpanded_followees_[v].push_back(w);
    }
  }

  bool has_response(Vertex v) const { return v < size() && states_[v] != State::kUnknown; }
  bool is_available(Vertex v) const { return states_[v] == State::kListed; }

  Neighbours neighbours(Vertex v) const {
    return {lists_[v].data(), static_cast<int>(lists_[v].size())};
  }

  // The number of vertices that have been queried or listed.
  int64_t observed_count() const { return observed_count_; }

  // Whether `query_count` queries cover every observed vertex.
  bool are_all_queried(int64_t query_count) const {
    return query_count > 0 && query_count == observed_count_;
  }

  void add_list(Vertex v, std::vector<Vertex> list) {
    register_vertex(v);
    for (const Vertex w : list) register_vertex(w);
    add_profile_degree(v, static_cast<int>(list.size()));
    lists_[v] = std::move(list);
    states_[v] = State::kListed;
  }

  void add_unavailable(Vertex v) {
    add_profile_degree(v, kNoProfile);
    register_vertex(v);
    states_[v] = State::kUnavailable;
  }

 private:
  enum class State : char { kUnknown, kListed, kUnavailable };

  int size() const { return static_cast<int>(states_.size()); }

  void ensure_capacity(Vertex v) {
    if (v < size()) return;
    lists_.resize(v + 1);
    states_.resize(v + 1, State::kUnknown);
    observed_.resize(v + 1);
    unexpanded_.resize(v + 1);
    profile_degrees_.resize(v + 1);
  }

  void register_vertex(Vertex v) {
    ensure_capacity(v);
    observed_count_ += observed_[v] ? 0 : 1;
    observed_[v] = true;
  }

  std::vector<std::vector<Vertex>> lists_;
  std::unordered_map<Vertex, std::vector<Vertex>> unexpanded_followees_;
  std::vector<bool> unexpanded_;
  std::vector<State> states_;
  std::vector<bool> observed_;
  std::vector<int> profile_degrees_;
  int64_t observed_count_ = 0;
};

}  // namespace netsounder
