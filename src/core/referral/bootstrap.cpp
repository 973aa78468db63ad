#include "core/referral/bootstrap.h"

#include <numeric>

#include "core/random.h"

namespace netsounder {

namespace {

// Group 0 contains the seeds, and group v + 1 the recruits of respondent v.
class SiblingGroups {
 public:
  explicit SiblingGroups(Span<int> parent) : starts_(parent.size() + 3), members_(parent.size()) {
    for (const int p : parent) ++starts_[p + 3];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (int v = 0; v < parent.size(); ++v) members_[starts_[parent[v] + 2]++] = v;
  }

  // The number of times that each respondent is drawn in one replicate.
  std::vector<double> draw_multiplicities(Random random) const {
    std::vector<double> multiplicities(members_.size());
    for (size_t group = 0; group < members_.size(); ++group) {
      const int size = starts_[group + 1] - starts_[group];
      const auto draws = static_cast<int64_t>(group == 0 ? 1 : multiplicities[group - 1]) * size;
      for (int64_t draw = 0; draw < draws; ++draw) {
        ++multiplicities[members_[starts_[group] + random.draw_below(size)]];
      }
    }
    return multiplicities;
  }

 private:
  std::vector<int> starts_;
  std::vector<int> members_;
};

void add_totals(Span<double> values, Span<double> weights, Span<double> multiplicities,
                double* totals) {
  const int64_t variable_count = values.size() / weights.size();
  for (int64_t v = 0; v < weights.size(); ++v) {
    const double weight = weights[v] * multiplicities[v];
    totals[0] += weight;
    for (int64_t s = 0; s < variable_count; ++s)
      totals[s + 1] += weight * values[v * variable_count + s];
  }
}

}  // namespace

std::vector<double> run_tree_bootstrap(const WeightedTrees& trees, int replicates, uint64_t seed,
                                       Job& job) {
  const SiblingGroups groups(trees.parent);
  const int64_t width = 1 + trees.values.size() / trees.parent.size();
  std::vector<double> totals(width * replicates);
  for (int replicate = 0; replicate < replicates; ++replicate) {
    const std::vector<double> multiplicities = groups.draw_multiplicities(Random(seed, replicate));
    add_totals(trees.values, trees.weights, multiplicities, &totals[width * replicate]);
    job.report_progress(1.0 / replicates);
  }
  return totals;
}

}  // namespace netsounder
