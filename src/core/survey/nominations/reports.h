#pragma once

#include <vector>

#include "core/survey/ensemble/features.h"

namespace netsounder {

// The nominations of a subset of the respondents, with summaries for each person and group. Other
// respondents appear only as possible nominees.
class Reports {
 public:
  struct Person {
    float indegree = 0;   // Nominations received.
    float outdegree = 0;  // Nominations sent.
    float responded = 0;  // 0 or 1.
    float mutual = 0;     // Nominations reciprocated.
    float sent_to_respondents = 0;
  };

  // One categorical covariate.
  struct Grouping {
    static constexpr int kMaxMixingLevels = 64;  // With more levels, `mixing` is empty.

    // The rate of nominations between two levels, relative to the overall rate, shrunk towards 1.
    float get_lift(int from, int to) const {
      return mixing.empty() || from < 0 || to < 0 ? 1 : mixing[from * levels + to];
    }

    Span<int> codes;
    int levels = 0;
    Lists<Vertex> members;
    std::vector<float> respondent_proportions;  // By level.
    std::vector<float> activity;  // Mean out-degree by level, relative to the overall mean.
    std::vector<float> mixing;
  };

  Reports(const Graph& sent, Span<Vertex> respondents, const Covariates& covariates);

  int size() const { return sent_.size(); }
  const Person& person(Vertex v) const { return people_[v]; }
  Neighbours nominees(Vertex v) const {
    return people_[v].responded > 0 ? sent_.neighbours(v) : Neighbours{};
  }
  Span<Vertex> nominators(Vertex v) const { return nominators_[v]; }

  // The nominee of each nomination.
  Span<Vertex> all_nominees() const { return all_nominees_; }
  float mean_outdegree() const { return mean_outdegree_; }
  float reciprocity() const { return reciprocity_; }
  const std::vector<Grouping>& groupings() const { return groupings_; }
  const std::vector<Span<double>>& measures() const { return measures_; }

 private:
  Grouping build_grouping(Span<int> codes, Span<Vertex> respondents) const;

  Graph sent_;
  std::vector<Person> people_;
  Lists<Vertex> nominators_;
  std::vector<Vertex> all_nominees_;
  float mean_outdegree_ = 0;
  float reciprocity_ = 0;
  std::vector<Grouping> groupings_;
  std::vector<Span<double>> measures_;
};

}  // namespace netsounder
