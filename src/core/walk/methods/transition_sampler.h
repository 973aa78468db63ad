#pragma once

#include <algorithm>
#include <array>

#include "core/random.h"
#include "core/walk/settings.h"

namespace netsounder {

// A drawn list entry, and a `fallback` entry that replaces it if it equals `excluded`. The
// comparison is deferred until dereference, so that the entry can be prefetched.
struct NonBacktrackingMove {
  NonBacktrackingMove(const Vertex* sole_entry)  // NOLINT(google-explicit-constructor)
      : drawn(sole_entry), fallback(sole_entry) {}
  NonBacktrackingMove(const Vertex* entry, const Vertex* alternative, Vertex previous)
      : drawn(entry), fallback(alternative), excluded(previous) {}

  const Vertex& operator*() const { return *(*drawn == excluded ? fallback : drawn); }

  const Vertex* drawn;
  const Vertex* fallback;
  Vertex excluded = 0;
};

inline void prefetch(const NonBacktrackingMove& next) { prefetch(next.drawn); }

// Draws the transitions of the simple random walk, with uniform jumps.
class TransitionSampler {
 public:
  TransitionSampler(const WalkSettings& settings, Random random)
      : random_(random),
        jumps_(settings.jumps),
        id_bound_(settings.id_bound),
        table_bound_(jumps_ > 0 ? 0 : kTableSize) {}

  const Vertex* request_vertex(Vertex v) {
    target_ = v;
    return &target_;
  }

  const Vertex* draw_uniform_vertex() { return request_vertex(random_.draw_below(id_bound_)); }

  const Vertex* draw_start(const WalkSettings& settings, int walker) {
    if (settings.starts.empty()) return draw_uniform_vertex();
    return request_vertex(settings.starts[walker % settings.starts.size()]);
  }

  const Vertex* draw_transition(Neighbours list) {
    return should_jump(list) ? draw_uniform_vertex() : draw_neighbour(list);
  }

  bool should_jump(Neighbours list) {
    return __builtin_expect(list.degree >= table_bound_, 0) && jumps_ > 0 &&
           random_.draw_uniform() * get_stationary_weight(list) >= list.degree;
  }

  const Vertex* draw_neighbour(Neighbours list) {
    return list.first + static_cast<uint32_t>(random_.draw_below(list.degree));
  }

  // Uniform among the neighbours other than `previous`, which must be in `list`. Returns to
  // `previous` only from a leaf. The last neighbour replaces `previous`, so `list` needs no sorting
  // and no search.
  NonBacktrackingMove draw_nonbacktracking(Neighbours list, Vertex previous) {
    const int last = list.degree - 1;
    const int drawn = random_.draw_below(std::max(last, 1));
    return {list.first + drawn, list.first + last, previous};
  }

  // 1 / get_stationary_weight(), from a table where possible: the division would be the slowest
  // part of a step.
  double compute_visit_weight(Neighbours list) const {
    if (__builtin_expect(list.degree < table_bound_, 1))
      return kReciprocals[static_cast<uint32_t>(list.degree)];
    return 1 / get_stationary_weight(list);
  }

  // Proportional to the stationary probability.
  double get_stationary_weight(Neighbours list) const { return list.degree + jumps_; }

  bool has_jumps() const { return __builtin_expect(table_bound_ == 0, 0); }

  Random& random() { return random_; }

 private:
  static constexpr int kTableSize = 1 << 13;
  static constexpr std::array<double, kTableSize> kReciprocals = [] {
    std::array<double, kTableSize> reciprocals{};
    for (int degree = 1; degree < kTableSize; ++degree) reciprocals[degree] = 1.0 / degree;
    return reciprocals;
  }();

  Random random_;
  double jumps_;
  int id_bound_;
  int table_bound_;  // Degrees below this need neither a jump nor a division.
  Vertex target_ = 0;
};

}  // namespace netsounder
