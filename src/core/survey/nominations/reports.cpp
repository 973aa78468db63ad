#include "core/survey/nominations/reports.h"

#include <algorithm>

namespace netsounder {

Reports::Reports(const Graph& sent, Span<Vertex> respondents, const Covariates& covariates)
    : sent_(sent), people_(sent.size()), measures_(covariates.measures) {
  for (const Vertex w : respondents) people_[w].responded = 1;
  nominators_ = Lists<Vertex>::build_lists(size(), [&](const auto& add) {
    for (const Vertex w : respondents) {
      for (const Vertex v : nominees(w)) add(v, w);
    }
  });
  double mutual = 1;
  double sent_to_respondents = 2;
  for (Vertex v = 0; v < size(); ++v) {
    Person& person = people_[v];
    const Span<Vertex> in_neighbours = nominators(v);
    person.indegree = static_cast<float>(in_neighbours.size());
    person.outdegree = static_cast<float>(nominees(v).degree);
    for (const Vertex w : nominees(v)) {
      person.sent_to_respondents += people_[w].responded;
      person.mutual += std::binary_search(in_neighbours.begin(), in_neighbours.end(), w) ? 1 : 0;
    }
    all_nominees_.insert(all_nominees_.end(), in_neighbours.size(), v);
    mutual += person.mutual;
    sent_to_respondents += person.sent_to_respondents;
  }
  mean_outdegree_ =
      static_cast<float>(all_nominees_.size() + 1) / static_cast<float>(respondents.size() + 1);
  reciprocity_ = static_cast<float>(mutual / sent_to_respondents);
  for (const Span<int> codes : covariates.categories)
    groupings_.push_back(build_grouping(codes, respondents));
}

Reports::Grouping Reports::build_grouping(Span<int> codes, Span<Vertex> respondents) const {
  // Tuning constants: the pseudo-counts that shrink a level's activity and mixing towards 1.
  constexpr float kPriorPeople = 5;
  constexpr float kPriorNominations = 10;
  Grouping grouping;
  grouping.codes = codes;
  const int levels = grouping.levels = *std::max_element(codes.begin(), codes.end()) + 1;
  grouping.members = Lists<Vertex>::build_lists(levels, [&](const auto& add) {
    for (Vertex v = 0; v < size(); ++v) {
      if (codes[v] >= 0) add(codes[v], v);
    }
  });
  std::vector<float> respondent_counts(levels);
  std::vector<double> sent(levels);
  std::vector<double> mixing_counts(levels <= Grouping::kMaxMixingLevels ? levels * levels : 0);
  for (const Vertex w : respondents) {
    if (codes[w] < 0) continue;
    ++respondent_counts[codes[w]];
    sent[codes[w]] += people_[w].outdegree;
    for (const Vertex v : mixing_counts.empty() ? Neighbours{} : nominees(w)) {
      if (codes[v] >= 0) ++mixing_counts[codes[w] * levels + codes[v]];
    }
  }
  for (int from = 0; from < levels; ++from) {
    grouping.respondent_proportions.push_back(respondent_counts[from] /
                                              static_cast<float>(respondents.size()));
    grouping.activity.push_back((static_cast<float>(sent[from]) / mean_outdegree_ + kPriorPeople) /
                                (respondent_counts[from] + kPriorPeople));
    for (int to = 0; to < levels && !mixing_counts.empty(); ++to) {
      const double expected =
          sent[from] * static_cast<double>(grouping.members[to].size()) / size();
      grouping.mixing.push_back(
          static_cast<float>((mixing_counts[from * levels + to] + kPriorNominations) /
                             (expected + kPriorNominations)));
    }
  }
  return grouping;
}

}  // namespace netsounder
