#include "core/survey/block_assign.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "core/random.h"

namespace netsounder {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

class GroupAssigner {
 public:
  GroupAssigner(const BlockSurvey& survey, Assignment rule)
      : survey_(survey),
        rule_(rule),
        groups_(survey.groups()),
        ties_(groups_),
        memberships_(groups_) {}

  const std::vector<double>& compute_memberships(Vertex v) {
    if (survey_.labels[v] >= 0) return assign_one_hot(survey_.labels[v]);
    std::fill(ties_.begin(), ties_.end(), 0);
    for (const Vertex respondent : survey_.observed.neighbours(v)) {
      ++ties_[survey_.labels[respondent]];
    }
    const int* eligible = survey_.eligible.empty()
                              ? survey_.sizes.begin()
                              : survey_.eligible.begin() + int64_t{v} * groups_;
    return rule_ == Assignment::kMinimax ? assign_one_hot(find_nearest_group(eligible))
                                         : compute_posterior(eligible);
  }

 private:
  double get_tied_count(int g, int h) const { return survey_.tied[int64_t{g} * groups_ + h]; }
  double get_untied_count(int g, int h) const { return survey_.untied[int64_t{g} * groups_ + h]; }

  const std::vector<double>& assign_one_hot(int group) {
    std::fill(memberships_.begin(), memberships_.end(), 0);
    memberships_[group] = 1;
    return memberships_;
  }

  // A comparison with no pairs on either side is skipped. Gaps that differ only by rounding count
  // as equal, and the first of equal groups is chosen.
  int find_nearest_group(const int* eligible) const {
    constexpr double kTieTolerance = 1 - 1e-12;
    int nearest = 0;
    double min_gap = kInfinity;
    for (int g = 0; g < groups_; ++g) {
      double gap = -1;
      for (int h = 0; h < groups_ && gap < min_gap; ++h) {
        const double pairs = get_tied_count(g, h) + get_untied_count(g, h);
        if (pairs == 0 || eligible[h] == 0) continue;
        gap = std::max(gap, std::abs(get_tied_count(g, h) / pairs -
                                     ties_[h] / static_cast<double>(eligible[h])));
      }
      if (gap >= 0 && gap < min_gap * kTieTolerance) {
        min_gap = gap;
        nearest = g;
      }
    }
    return nearest;
  }

  // For each group, the log of its size times the beta-binomial probability of having no ties.
  void compute_log_no_ties(const int* eligible) {
    log_no_ties_.resize(groups_);
    for (int g = 0; g < groups_; ++g) {
      log_no_ties_[g] = std::log(survey_.sizes[g]);
      for (int h = 0; h < groups_; ++h) {
        const double pairs = get_tied_count(g, h) + get_untied_count(g, h);
        log_no_ties_[g] += (std::lgamma(get_untied_count(g, h) + eligible[h]) -
                            std::lgamma(get_untied_count(g, h))) -
                           (std::lgamma(pairs + eligible[h]) - std::lgamma(pairs));
      }
    }
    cached_eligible_ = eligible;
  }

  const std::vector<double>& compute_posterior(const int* eligible) {
    if (eligible != cached_eligible_) compute_log_no_ties(eligible);
    memberships_ = log_no_ties_;
    for (int h = 0; h < groups_; ++h) {
      for (int tie = 0; tie < ties_[h]; ++tie) {
        for (int g = 0; g < groups_; ++g) {
          memberships_[g] += std::log((get_tied_count(h, g) + tie) /
                                      (get_untied_count(h, g) + (eligible[h] - 1 - tie)));
        }
      }
    }
    // Rounding gives one type to all the vertices whose group is practically certain.
    constexpr double kResolution = 0x1p30;
    const double max_log = *std::max_element(memberships_.begin(), memberships_.end());
    for (double& membership : memberships_)
      membership = std::rint(std::exp(membership - max_log) * kResolution);
    const double total = std::accumulate(memberships_.begin(), memberships_.end(), 0.0);
    for (double& membership : memberships_) membership /= total;
    return memberships_;
  }

  const BlockSurvey& survey_;
  Assignment rule_;
  int groups_;
  std::vector<int> ties_;
  std::vector<double> memberships_;
  std::vector<double> log_no_ties_;
  const int* cached_eligible_ = nullptr;
};

uint64_t hash_memberships(const std::vector<double>& memberships) {
  uint64_t hash = 0;
  for (const double membership : memberships) {
    uint64_t bits = 0;
    std::memcpy(&bits, &membership, sizeof bits);
    hash = Random(hash, bits).draw_bits();
  }
  return hash;
}

}  // namespace

GroupAssignment assign_groups(const BlockSurvey& survey, Assignment rule, int64_t max_values,
                              Job& job) {
  constexpr int kProgressInterval = 64;
  const int size = survey.observed.size();
  GroupAssigner assigner(survey, rule);
  GroupAssignment result;
  result.types.reserve(size);
  std::unordered_multimap<uint64_t, int> types_by_hash;
  for (Vertex v = 0; v < size; ++v) {
    if (v % kProgressInterval == 0)
      job.report_progress(kProgressInterval / static_cast<double>(size));
    const std::vector<double>& memberships = assigner.compute_memberships(v);
    const uint64_t hash = hash_memberships(memberships);
    const auto bucket = types_by_hash.equal_range(hash);
    auto match = std::find_if(bucket.first, bucket.second, [&](const auto& entry) {
      return std::equal(memberships.begin(), memberships.end(),
                        result.memberships.begin() + int64_t{entry.second} * survey.groups());
    });
    if (match == bucket.second) {
      if (static_cast<int64_t>(result.memberships.size() + memberships.size()) > max_values)
        return {};
      match = types_by_hash.emplace(hash, static_cast<int>(types_by_hash.size()));
      result.memberships.insert(result.memberships.end(), memberships.begin(), memberships.end());
    }
    result.types.push_back(match->second);
  }
  return result;
}

}  // namespace netsounder
