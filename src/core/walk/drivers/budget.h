#pragma once

#include <algorithm>
#include <cstdint>

namespace netsounder {

// The core counts requests only in simulations. A remote crawl's requests are counted as they are
// made.
enum class Unit { kSteps, kQueries, kRequests };

// The minimum number of steps before a walk is considered stalled.
inline constexpr int64_t kMinStallSteps = 1000000;

// Revisits are free, so without a step limit a trapped walk with a query budget would never stop.
inline bool is_stalled(int64_t steps, int64_t queries) {
  constexpr int64_t kStepsPerQuery = 1000;
  constexpr int64_t kMaxSteps = 200000000;
  return steps >= std::min(kMinStallSteps + kStepsPerQuery * queries, kMaxSteps);
}

// Whether a walk must stop before its next vertex. `is_unqueried` is whether that vertex needs a
// query.
inline bool is_budget_spent(Unit unit, int64_t budget, int64_t steps, int64_t queries,
                            bool is_unqueried) {
  if (unit == Unit::kSteps) return steps == budget;
  return (queries == budget && is_unqueried) || is_stalled(steps, queries);
}

// The cost of a crawl so far, in queries. `draw_cost` includes the query of the drawn vertex, so a
// successful draw is charged `draw_cost` - 1, and a draw that misses is charged `draw_cost`.
class CostCounter {
 public:
  CostCounter(Unit unit, double draw_cost) : unit_(unit), draw_cost_(draw_cost) {}

  void set_unit(Unit unit) { unit_ = unit; }
  void charge_query() { ++queries_; }
  void charge_draw() { draw_charges_ += draw_cost_ - 1; }
  void charge_missed_draw() { draw_charges_ += draw_cost_; }
  int64_t queries() const { return queries_; }
  double total() const { return static_cast<double>(queries_) + draw_charges_; }

  bool should_stop(int64_t budget, int64_t steps, bool is_unqueried, bool is_draw) const {
    if (unit_ == Unit::kSteps) return steps == budget;
    const double cost = is_draw ? draw_cost_ : 1;
    return (is_unqueried && total() + cost > static_cast<double>(budget)) ||
           is_stalled(steps, queries_);
  }

 private:
  Unit unit_;
  double draw_cost_;
  int64_t queries_ = 0;
  double draw_charges_ = 0;
};

}  // namespace netsounder
