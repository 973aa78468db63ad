#include "core/bound/tail.h"

#include <algorithm>

#include "core/bound/hanneke_xing.h"
#include "core/bound/invert.h"
#include "core/bound/loads.h"

namespace netsounder {
namespace {

// Theorem 2 is omitted, because the bound of Theorem 3 never exceeds it.
double compute_log_tail_best(SurveySize size, int64_t total, int64_t observed,
                             ExactRange exact_range, Job& job) {
  if (observed == 0 || size.m == 1) return compute_log_tail_exact(size, total, observed);
  if (total - observed > count_unobserved_pairs(size)) return kLogZero;
  const double split = compute_log_tail_split(size, total, static_cast<double>(observed));
  if (split < exact_range.low) return split;
  exact_range.high = std::min(exact_range.high, split);
  return std::min(split, compute_log_tail_theorem3(size, total, observed, exact_range, job));
}

double compute_log_tail_in_range(BoundMethod method, SurveySize size, int64_t total,
                                 int64_t observed, ExactRange exact_range, Job& job) {
  if (total <= observed || size.m == 0) return 0;
  switch (method) {
    case BoundMethod::kBest:
      return compute_log_tail_best(size, total, observed, exact_range, job);
    case BoundMethod::kSplit:
      return compute_log_tail_split(size, total, static_cast<double>(observed));
    case BoundMethod::kTheorem3:
      return compute_log_tail_theorem3(size, total, observed, exact_range, job);
    case BoundMethod::kExact:
      return compute_log_tail_exact(size, total, observed);
    default:
      return compute_log_tail_theorem2(size, total, observed);
  }
}

}  // namespace

double compute_log_tail(BoundMethod method, SurveySize size, int64_t total, int64_t observed,
                        Job& job) {
  return compute_log_tail_in_range(method, size, total, observed, {kLogZero, 0}, job);
}

int64_t compute_mistake_bound(BoundMethod method, SurveySize size, int64_t observed, double log_eta,
                              Job& job) {
  if (method == BoundMethod::kCorollary1) return compute_corollary1_bound(size, log_eta);
  const double level = compute_rejection_level(log_eta);
  return find_max_accepted_total(
      observed, observed + count_unobserved_pairs(size), [&](int64_t total) {
        return compute_log_tail_in_range(method, size, total, observed, {level, level}, job) <
               level;
      });
}

int64_t find_survey_size(BoundMethod method, int64_t n, int64_t tolerance, double mistake_rate,
                         double log_eta, Job& job) {
  return bisect_first_true(0, n, [&](int64_t m) {
    job.report_progress(0);
    const int64_t pair_count = count_observed_pairs({n, m});
    const double expected = std::ceil(mistake_rate * static_cast<double>(pair_count));
    const int64_t observed = std::min(pair_count, static_cast<int64_t>(expected));
    return compute_mistake_bound(method, {n, m}, observed, log_eta, job) - observed <= tolerance;
  });
}

}  // namespace netsounder
