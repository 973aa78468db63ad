#include "core/bound/loads.h"

#include <algorithm>

#include "core/bound/hypergeometric.h"
#include "core/bound/invert.h"

namespace netsounder {
namespace {

// The bound is discontinuous where `observed` equals the minimum of W, so round conservatively.
constexpr double kRoundingTolerance = 1e-15;

// Finds the minimum of E[max(h - W, 0)] / (h - observed) over h > observed (Lemma 1 in
// vignette("survey-proofs")). The ratio equals probability + deficit / (h - observed), where
// probability = P(W < h) and deficit = E[observed - W; W < h]. It decreases in h while the deficit
// is positive, so the optimal h is the value of W that would reduce the deficit to 0 or below.
class HingeMinimizer {
 public:
  // Adds the value W = observed + gap. Values with a positive `gap` must come last, in increasing
  // order.
  void add_value(double gap, double probability) {
    if (is_final_) return;
    if (gap > 0 && deficit_ <= gap * probability) {
      probability_ += deficit_ / gap;
      is_final_ = true;
      return;
    }
    probability_ += probability;
    deficit_ -= gap * probability;
  }

  bool is_negligible(double gap, double probability) const {
    return -gap * probability < 1e-22 * deficit_;
  }
  bool is_final() const { return is_final_; }
  double bound() const { return probability_; }

 private:
  double probability_ = 0;
  double deficit_ = 0;
  bool is_final_ = false;
};

}  // namespace

double compute_log_load_tail(SurveySize size, ExtremalLoads loads, double observed) {
  const auto n = static_cast<double>(size.n);
  const auto m = static_cast<double>(size.m);
  const auto full_count = static_cast<double>(loads.full_count);
  observed *= 1 + kRoundingTolerance;
  if (observed >= (full_count + loads.partial_load) * m / n) return 0;
  const int64_t min_hits = std::max<int64_t>(0, size.m + loads.full_count - size.n);
  const int64_t max_hits = std::min(size.m, loads.full_count);
  const auto start = static_cast<int64_t>(observed);
  if (start < min_hits) return kLogZero;

  // The number J of fully loaded vertices in the survey is hypergeometric, and compute_ratio(j) is
  // P(J=j+1) / P(J=j). Probabilities are relative to P(J = start), so that none underflows.
  const auto compute_ratio = [&](int64_t hits) {
    const auto j = static_cast<double>(hits);
    return (full_count - j) * (m - j) / ((j + 1) * (n - full_count - m + j + 1));
  };
  HingeMinimizer hinge;
  const auto add_hits = [&](int64_t hits, double probability) {
    const auto j = static_cast<double>(hits);
    // The probability that the partly loaded vertex is also surveyed.
    const double partial_probability = loads.partial_load > 0 ? (m - j) / (n - full_count) : 0;
    hinge.add_value(j - observed, probability * (1 - partial_probability));
    hinge.add_value(j - observed + loads.partial_load, probability * partial_probability);
  };
  double probability = 1;
  for (int64_t hits = start - 1; hits >= min_hits; --hits) {
    probability /= compute_ratio(hits);
    if (hinge.is_negligible(static_cast<double>(hits) - observed, probability)) break;
    add_hits(hits, probability);
  }
  probability = 1;
  for (int64_t hits = start; hits <= max_hits && !hinge.is_final(); ++hits) {
    add_hits(hits, probability);
    probability *= compute_ratio(hits);
  }
  return std::min(
      0.0, compute_log_hit_probability(size, loads.full_count, start) + std::log(hinge.bound()));
}

// With x the smallest integer for which C(x, 2) >= total, no subgraph has more than max((x - 2) /
// 2, total / x) edges per vertex. So the edges can be split with no load above that value (Hakimi
// 1965; Theorem A).
double compute_max_split_load(int64_t total) {
  const auto x = static_cast<double>(compute_min_vertex_count(total));
  return std::max((x - 2) / 2, static_cast<double>(total) / x);
}

// The number of fully loaded vertices is computed in integers, because one too many would
// invalidate the bound.
double compute_log_tail_split(SurveySize size, int64_t total, double observed) {
  const int64_t x = compute_min_vertex_count(total);
  const double units = observed / compute_max_split_load(total);
  if (2 * total >= x * (x - 2)) return compute_log_load_tail(size, {x, 0}, units);
  const double partial_load = static_cast<double>(2 * total % (x - 2)) / static_cast<double>(x - 2);
  return compute_log_load_tail(size, {2 * total / (x - 2), partial_load}, units);
}

int64_t compute_load_bound(SurveySize size, double observed, double max_load, double log_eta,
                           int64_t max_total) {
  const double level = compute_rejection_level(log_eta);
  // Sums of fractional loads have rounding error, which must not lower the bound by a unit.
  const double max_feasible =
      (observed + static_cast<double>(size.n - size.m) * max_load) * (1 + 1e-12);
  if (max_feasible < static_cast<double>(max_total)) max_total = static_cast<int64_t>(max_feasible);
  return find_max_accepted_total(0, max_total, [&](int64_t total) {
    const double units =
        std::min(static_cast<double>(size.n), static_cast<double>(total) / max_load * (1 - 1e-12));
    const double full_count = std::floor(units);
    return compute_log_load_tail(size, {static_cast<int64_t>(full_count), units - full_count},
                                 observed / max_load) < level;
  });
}

}  // namespace netsounder
