#pragma once

#include <utility>
#include <vector>

#include "core/graph/graph.h"
#include "core/survey/ensemble/lists.h"

namespace netsounder {

struct Tie {
  Vertex from;
  Vertex to;
};

// The reports of a subset of the respondents, who are indexed by rank. Every other vertex,
// including any other respondent, appears only as a possible nominee.
class SurveyView {
 public:
  static constexpr int kNone = -1;

  struct Tables {
    SharedArray<Vertex> respondents;
    SharedArray<int> ranks;
    Lists<int> nominators;
  };

  SurveyView(const Graph& observed, Tables tables)
      : observed_(observed), tables_(std::move(tables)) {}

  SurveyView(const Graph& observed, const std::vector<Vertex>& respondents) : observed_(observed) {
    tables_.respondents = SharedArray<Vertex>::take_ownership(respondents);
    std::vector<int> ranks(size(), kNone);
    for (int w = 0; w < respondent_count(); ++w) ranks[respondents[w]] = w;
    tables_.ranks = SharedArray<int>::take_ownership(std::move(ranks));
    tables_.nominators = Lists<int>::build_lists(size(), [this](const auto& add) {
      for (int w = 0; w < respondent_count(); ++w) {
        for (const Vertex v : nominees(w)) add(v, w);
      }
    });
  }

  const Graph& observed() const { return observed_; }
  const Tables& tables() const { return tables_; }

  int size() const { return observed_.size(); }
  int respondent_count() const { return static_cast<int>(tables_.respondents.size()); }
  double sampling_fraction() const { return static_cast<double>(respondent_count()) / size(); }
  int64_t report_count() const { return tables_.nominators.items.size(); }

  Vertex respondent(int w) const { return tables_.respondents[w]; }
  int rank(Vertex v) const { return tables_.ranks[v]; }
  bool is_respondent(Vertex v) const { return tables_.ranks[v] != kNone; }

  Neighbours nominees(int w) const { return observed_.neighbours(respondent(w)); }
  Span<int> nominators(Vertex v) const { return tables_.nominators[v]; }
  float indegree(Vertex v) const { return static_cast<float>(nominators(v).size()); }

  // A pair is owned by, and scored from, its endpoint of higher in-degree, so that a hub's paths
  // are traced only once.
  bool is_pair_owner(Vertex u, Vertex v) const {
    return 2 * nominators(u).size() + (u < v ? 1 : 0) > 2 * nominators(v).size();
  }

 private:
  Graph observed_;
  Tables tables_;
};

}  // namespace netsounder
