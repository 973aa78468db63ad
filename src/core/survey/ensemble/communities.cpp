// The link communities of Ball, Karrer and Newman (2011), fitted by collapsed variational updates:
// each tie's responsibility for a group depends on its endpoints' other ties in that group.

#include <cmath>

#include "core/survey/ensemble/embedding.h"

namespace netsounder {
namespace {

constexpr int kSweeps = 16;
constexpr float kPriorTies = 0.5F;  // Per vertex, summed over the groups.

// The observed ties in random order. The `from` of each is a respondent.
std::vector<Tie> shuffle_ties(const SurveyView& view, Random& random) {
  std::vector<Tie> ties;
  ties.reserve(view.report_count());
  for (int w = 0; w < view.respondent_count(); ++w) {
    for (const Vertex v : view.nominees(w)) {
      if (view.rank(v) < w) ties.push_back({view.respondent(w), v});
    }
  }
  for (int last = static_cast<int>(ties.size()) - 1; last > 0; --last) {
    std::swap(ties[last], ties[random.draw_below(last + 1)]);
  }
  return ties;
}

}  // namespace

Embedding fit_communities(const SurveyView& view, int groups, Random& random, Job& job) {
  constexpr Eigen::Index kPrefetchDistance = 8;
  const std::vector<Tie> ties = shuffle_ties(view, random);
  const auto count = static_cast<Eigen::Index>(ties.size());
  const float prior = kPriorTies / static_cast<float>(groups);
  Eigen::ArrayXXf responsibilities = Eigen::ArrayXXf::Zero(groups, count);
  Eigen::ArrayXXf group_degrees = Eigen::ArrayXXf::Constant(groups, view.size(), prior);
  Eigen::ArrayXd totals = Eigen::ArrayXd::Ones(groups);
  Eigen::ArrayXf inverse(groups);
  Eigen::ArrayXf change(groups);

  // Each respondent's ties start in one group, so that groups differ from the first sweep.
  std::vector<int> first_group(view.respondent_count());
  for (int& group : first_group) group = random.draw_below(groups);
  for (Eigen::Index i = 0; i < count; ++i) {
    const int group = first_group[view.rank(ties[i].from)];
    responsibilities(group, i) = 1;
    group_degrees(group, ties[i].from) += 1;
    group_degrees(group, ties[i].to) += 1;
    totals[group] += 1;
  }
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (Eigen::Index i = 0; i < count; ++i) {
      if (i % 64 == 0) inverse = totals.inverse().cast<float>();
      if (i % 65536 == 0) job.report_progress(0);
      if (i + kPrefetchDistance < count) {
        __builtin_prefetch(&group_degrees(0, ties[i + kPrefetchDistance].from));
        __builtin_prefetch(&group_degrees(0, ties[i + kPrefetchDistance].to));
      }
      auto a = group_degrees.col(ties[i].from);
      auto b = group_degrees.col(ties[i].to);
      auto responsibility = responsibilities.col(i);
      change = (a - responsibility).max(prior) * (b - responsibility).max(prior) * inverse;
      change = change * (1 / change.sum()) - responsibility;
      responsibility += change;
      a += change;
      b += change;
      totals += change.cast<double>();
    }
  }

  // A group's scale is set by its ties among respondents, shrunk towards their expected number.
  constexpr float kPseudoCount = 8;
  Eigen::ArrayXf respondent_ties = Eigen::ArrayXf::Zero(groups);
  for (Eigen::Index i = 0; i < count; ++i) {
    if (view.is_respondent(ties[i].to)) respondent_ties += 2 * responsibilities.col(i);
  }
  const Eigen::ArrayXf expected =
      static_cast<float>(view.sampling_fraction()) * (totals.cast<float>() + respondent_ties / 2);
  const Eigen::ArrayXf scale =
      ((respondent_ties + kPseudoCount) / (expected + kPseudoCount) * expected).rsqrt();
  group_degrees = group_degrees.max(prior).colwise() * scale;
  return {SharedArray<float>::take_ownership(std::move(group_degrees)),
          SharedArray<float>::take_ownership(std::vector<float>(groups, 1))};
}

}  // namespace netsounder
