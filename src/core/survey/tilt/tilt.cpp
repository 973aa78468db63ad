#include "core/survey/tilt/tilt.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace netsounder {
namespace {

// Tuning constants. bench/completion-ranges.R measures the coverage that they give.

// A deviation from the target of this fraction of a statistic's standard error changes the log odds
// of a typical move by 1.
constexpr double kTargetTolerance = 0.05;

// The fraction of the sweeps over which `current_targets_` move to the final targets.
constexpr double kRampFraction = 0.6;

// A row with target out-degree w is tapered with 2 s = kRowTaper + kRowTaperPerNomination w. This
// taper is weak enough for the total of all the rows to reach its target.
constexpr double kRowTaper = 0.3;
constexpr double kRowTaperPerNomination = 0.04;

// Metropolis-Hastings, in which each pair successively proposes a state from its `probabilities`.
// These cancel in the acceptance ratio, which leaves exp(-cost), where the cost is the change in
// the taper and in the sender and receiver effects.
class Chain {
 public:
  Chain(NetworkStatistics statistics, Span<FreePair> pairs, const TiltTarget& target, Random random,
        Job& job)
      : statistics_(std::move(statistics)),
        pairs_(pairs),
        target_(target),
        random_(random),
        job_(job),
        order_(draw_permutation(static_cast<int>(pairs.size()), random_)) {
    for (const FreePair& pair : pairs) states_.push_back(pair.observed_state);
    statistics_.write_values(values_.data());
  }

  // Two sweeps without targets give a starting network, and measure the root mean square `step` by
  // which one change moves each statistic. `current_targets_` then move gradually from that
  // network's statistics to the final targets, so that the changes are distributed over all the
  // pairs.
  std::vector<Arcs> run_chain() {
    run_sweep([] {});
    run_sweep([] {});
    const std::vector<double> start = values_;
    // The stiffness is 1 / (2 s) in the taper exp(-(T - target)^2 / (2 s)).
    for (size_t k = 0; k < stiffness_.size(); ++k) {
      const double step = std::sqrt(squared_steps_[k] / std::max(changes_, 1.0));
      const bool has_target = !std::isnan(target_.targets[k]) && step > 0;
      if (has_target)
        stiffness_[k] = 1 / (2 * step * std::max(kTargetTolerance * target_.std_errors[k], step));
    }
    const double ramp_length = kRampFraction * target_.sweeps * static_cast<double>(pairs_.size());
    double visited = 0;
    for (int i = 0; i < target_.sweeps; ++i) {
      run_sweep([&] {
        visited += kPairsPerTargetUpdate;
        progress_ = std::min(1.0, visited / ramp_length);
        for (size_t k = 0; k < current_targets_.size(); ++k) {
          if (stiffness_[k] > 0)
            current_targets_[k] = start[k] + progress_ * (target_.targets[k] - start[k]);
        }
      });
    }
    return std::move(states_);
  }

 private:
  static constexpr int kPairsPerTargetUpdate = 32;

  template <class UpdateTargets>
  void run_sweep(const UpdateTargets& update_targets) {
    constexpr int kProgressInterval = 1 << 14;
    std::fill(squared_steps_.begin(), squared_steps_.end(), 0.0);
    changes_ = 0;
    for (size_t i = 0; i < order_.size(); ++i) {
      if (i % kPairsPerTargetUpdate == 0) update_targets();
      if (i % kProgressInterval == 0) job_.report_progress(0);
      update_pair(pairs_[order_[i]], states_[order_[i]]);
    }
  }

  Arcs propose_state(const FreePair& pair) {
    double remaining = random_.draw_uniform();
    for (Arcs state = kForward; state <= kBoth; ++state) {
      remaining -= pair.probabilities[state - 1];
      if (remaining < 0) return state;
    }
    return pair.observed_state;
  }

  // The decrease in log probability when `v` adds (`step` 1) or removes (-1) its nomination of
  // `other`.
  double compute_row_cost(Vertex v, Vertex other, int step) const {
    if (step == 0) return 0;
    if (step > 0 && statistics_.outdegree(v) >= target_.limit) return HUGE_VAL;
    const double target_degree = target_.outdegrees[v];
    const double cost = -step * (target_.sender_effects[v] + target_.receiver_effects[other]);
    if (std::isnan(target_degree)) return cost;
    // The increase in (outdegree - target_degree)^2.
    const double growth = 1 + 2 * step * (statistics_.outdegree(v) - target_degree);
    return cost + progress_ * growth / (kRowTaper + kRowTaperPerNomination * target_degree);
  }

  void update_pair(const FreePair& pair, Arcs& state) {
    const Arcs proposed = propose_state(pair);
    if (proposed == state) return;
    const auto compute_arc_change = [&](Arcs arc) {
      return static_cast<int>((proposed & arc) != 0) - static_cast<int>((state & arc) != 0);
    };
    double cost = compute_row_cost(pair.u, pair.v, compute_arc_change(kForward)) +
                  compute_row_cost(pair.v, pair.u, compute_arc_change(kBackward));
    if (std::isinf(cost)) return;
    statistics_.propose_change(pair.u, pair.v, state, proposed);
    statistics_.write_values(proposed_values_.data());
    ++changes_;
    for (size_t k = 0; k < proposed_values_.size(); ++k) {
      const double change = proposed_values_[k] - values_[k];
      squared_steps_[k] += change * change;
      cost += stiffness_[k] * change * (proposed_values_[k] + values_[k] - 2 * current_targets_[k]);
    }
    if (cost > 0 && random_.draw_uniform() >= std::exp(-cost)) return statistics_.undo_change();
    statistics_.commit_change();
    state = proposed;
    values_.swap(proposed_values_);
  }

  NetworkStatistics statistics_;
  Span<FreePair> pairs_;
  const TiltTarget& target_;
  Random random_;
  Job& job_;
  std::vector<int> order_;
  std::vector<Arcs> states_;
  std::vector<double> values_ = std::vector<double>(statistics_.count());
  std::vector<double> proposed_values_ = values_;
  std::vector<double> current_targets_ = values_;
  std::vector<double> stiffness_ = values_;
  std::vector<double> squared_steps_ = values_;
  double changes_ = 0;
  double progress_ = 0;
};

}  // namespace

std::vector<Arcs> draw_tilted_states(NetworkStatistics statistics, Span<FreePair> pairs,
                                     const TiltTarget& target, Random random, Job& job) {
  return Chain(std::move(statistics), pairs, target, random, job).run_chain();
}

}  // namespace netsounder
