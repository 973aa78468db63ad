#include "core/bound/hanneke_xing.h"

#include <algorithm>

#include "core/bound/hypergeometric.h"
#include "core/bound/invert.h"

namespace netsounder {
namespace {

// Lemma 2: whether `n` vertices can have `edges` edges when only `hubs` of them have a degree above
// `limit`.
bool can_contain_edges(int64_t n, int64_t edges, int64_t limit, int64_t hubs) {
  return 2 * edges <=
         std::max(n * limit, hubs * (hubs - 1) + (n - hubs) * (limit + std::min(hubs, limit)));
}

int64_t find_min_hub_count(int64_t n, int64_t edges, int64_t limit) {
  return bisect_first_true(
      0, n, [=](int64_t hubs) { return can_contain_edges(n, edges, std::min(limit, n), hubs); });
}

// The factors of Theorem 3 after the first. Each is 1 - hubs / remaining, with `remaining` vertices
// not yet surveyed. `hubs` never decreases as `remaining` decreases, so the first and last factors
// of a run bracket its product.
class LaterFactors {
 public:
  struct Factor {
    int64_t remaining;
    int64_t hubs;
  };
  struct Bracket {
    double low;
    double high;
  };

  LaterFactors(int64_t total, int64_t observed, Job& job)
      : unobserved_(total - observed), observed_(observed), job_(job) {}

  // The minimum over `future_count`, the number of mistakes that are yet to be observed, is
  // attained at 0, at `max_observable` or at `hubs`.
  Factor compute_factor(int64_t remaining, int64_t min_hubs, int64_t max_hubs) const {
    const int64_t max_observable = std::min(observed_, remaining);
    return {remaining, bisect_first_true(min_hubs, max_hubs, [&](int64_t hubs) {
              const auto is_feasible = [&](int64_t future_count) {
                return can_contain_edges(remaining, unobserved_ + future_count, future_count, hubs);
              };
              return is_feasible(0) || is_feasible(max_observable) ||
                     is_feasible(std::min(hubs, max_observable));
            })};
  }

  // Brackets the log product from `first` to `last`, bisecting the run at most `depth` times.
  Bracket bracket_log_product(Factor first, Factor last, int depth) {
    const SurveySize run{first.remaining, first.remaining - last.remaining + 1};
    if (first.hubs == last.hubs || depth == 0) {
      if (++runs_ % 4096 == 0) job_.report_progress(0);
      return {compute_log_miss_probability(run, last.hubs),
              compute_log_miss_probability(run, first.hubs)};
    }
    const int64_t middle = last.remaining + run.m / 2;
    const Bracket early =
        bracket_log_product(first, compute_factor(middle, first.hubs, last.hubs), depth - 1);
    const Bracket late =
        bracket_log_product(compute_factor(middle - 1, first.hubs, last.hubs), last, depth - 1);
    return {early.low + late.low, early.high + late.high};
  }

 private:
  int64_t unobserved_;
  int64_t observed_;
  Job& job_;
  int64_t runs_ = 0;
};

}  // namespace

double compute_log_tail_exact(SurveySize size, int64_t total, int64_t observed) {
  return compute_log_miss_probability(size, find_min_hub_count(size.n, total, observed));
}

double compute_log_tail_theorem2(SurveySize size, int64_t total, int64_t observed) {
  return -static_cast<double>(find_min_hub_count(size.n, total - observed, observed) * size.m) /
         static_cast<double>(size.n);
}

double compute_log_tail_theorem3(SurveySize size, int64_t total, int64_t observed,
                                 ExactRange exact_range, Job& job) {
  const double log_first_factor = compute_log_tail_exact({size.n, 1}, total, observed);
  if (size.m == 1) return log_first_factor;
  LaterFactors factors(total, observed, job);
  const int64_t remaining = size.n - size.m + 1;
  const auto last = factors.compute_factor(remaining, 0, remaining);
  if (last.hubs == remaining) return kLogZero;
  const auto first = factors.compute_factor(size.n - 1, 0, last.hubs);
  for (int depth = 0;; depth += 4) {
    const auto [low, high] = factors.bracket_log_product(first, last, depth);
    if (low >= high || log_first_factor + high < exact_range.low ||
        log_first_factor + low >= exact_range.high) {
      return log_first_factor + high;
    }
  }
}

int64_t compute_corollary1_bound(SurveySize size, double log_eta) {
  if (size.m == 0) return count_unobserved_pairs(size);
  const double root =
      static_cast<double>(size.n) / static_cast<double>(size.m) * compute_rejection_level(log_eta);
  const double bound = root * root / 2;
  if (bound >= static_cast<double>(count_unobserved_pairs(size)))
    return count_unobserved_pairs(size);
  return static_cast<int64_t>(bound);
}

}  // namespace netsounder
