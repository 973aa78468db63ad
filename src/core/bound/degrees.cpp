#include "core/bound/degrees.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/bound/invert.h"
#include "core/bound/loads.h"
#include "core/bound/tail.h"

namespace netsounder {
namespace {

class SortedDegrees {
 public:
  explicit SortedDegrees(Span<int> degrees)
      : sorted_(degrees.begin(), degrees.end()), sums_(degrees.size() + 1, 0) {
    std::sort(sorted_.begin(), sorted_.end());
    std::partial_sum(sorted_.begin(), sorted_.end(), sums_.begin() + 1);
  }

  int64_t count_capped_degrees(double cap) const {
    return sorted_.end() - std::lower_bound(sorted_.begin(), sorted_.end(), cap);
  }

  double sum_capped_degrees(double cap) const {
    const int64_t capped_count = count_capped_degrees(cap);
    return static_cast<double>(sums_[sorted_.size() - capped_count]) +
           static_cast<double>(capped_count) * cap;
  }

 private:
  std::vector<int64_t> sorted_;
  std::vector<int64_t> sums_;
};

// The edge-splitting bound (Theorem B), with each degree capped at the split's maximum load.
int64_t compute_capped_split_bound(SurveySize size, const SortedDegrees& degrees, int64_t observed,
                                   double log_eta) {
  return find_max_accepted_total(
      observed, observed + count_unobserved_pairs(size), [&](int64_t total) {
        const double load = std::min(static_cast<double>(observed),
                                     degrees.sum_capped_degrees(compute_max_split_load(total)));
        return compute_log_tail_split(size, total, load) < compute_rejection_level(log_eta);
      });
}

// A graph of degeneracy j has loads of at most min(degree, j) that sum to its edge count plus C(j +
// 1, 2). The result is the maximum over j. In units of j, the bound on that sum is non-increasing
// in j, so one evaluation covers a short run [first, last] of values of j.
int64_t compute_degeneracy_bound(SurveySize size, const SortedDegrees& degrees, int64_t observed,
                                 double log_eta, Job& job) {
  constexpr int64_t kRunsPerDoubling = 512;
  int64_t bound = observed;
  for (int64_t first = 1; first < size.n;) {
    job.report_progress(0);
    const auto cap = static_cast<double>(first);
    const double load =
        std::min(degrees.sum_capped_degrees(cap),
                 static_cast<double>(observed + first * degrees.count_capped_degrees(cap)));
    const int64_t sum = compute_load_bound(size, load, cap, log_eta, size.n * first);
    // At least j + 1 vertices are needed, each of which adds a unit.
    const int64_t units = sum / first;
    if (units <= first) break;
    const int64_t last = std::min(first + first / kRunsPerDoubling, units - 1);
    // The largest integer below (sum + 1) * last / first.
    const int64_t scaled = units * last + ((sum % first + 1) * last - 1) / first;
    bound = std::max(bound, scaled - count_pairs(last + 1));
    first = last + 1;
  }
  return bound;
}

// The degeneracy bound has a smaller allowance for sampling error than the split bound, but counts
// a mistake between two surveyed vertices twice. It is used for totals up to this crossover, which
// does not depend on the data.
int64_t compute_crossover_total(SurveySize size, double log_eta) {
  const auto n = static_cast<double>(size.n);
  const double sampling_fraction = static_cast<double>(size.m) / n;
  const double vertices = -2 * log_eta * (1 - sampling_fraction) /
                          (sampling_fraction * sampling_fraction * sampling_fraction);
  return count_pairs(static_cast<int64_t>(std::min(vertices, n)));
}

}  // namespace

int64_t compute_degree_bound(int64_t n, Span<int> degrees, int64_t observed, double log_eta,
                             Job& job) {
  const SurveySize size{n, degrees.size()};
  if (observed == 0 || size.m == 1)
    return compute_mistake_bound(BoundMethod::kExact, size, observed, log_eta, job);
  const SortedDegrees sorted(degrees);
  const int64_t crossover = compute_crossover_total(size, log_eta);
  const int64_t split = compute_capped_split_bound(size, sorted, observed, log_eta);
  if (split > crossover) return split;
  return std::min({compute_degeneracy_bound(size, sorted, observed, log_eta, job), crossover,
                   observed + count_unobserved_pairs(size)});
}

}  // namespace netsounder
