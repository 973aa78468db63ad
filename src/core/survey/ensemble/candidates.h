#pragma once

#include <vector>

#include "core/survey/ensemble/features.h"

namespace netsounder {

// The candidate pairs to score. Each cause of a high score defines a family of weighted lists: the
// nominees of each respondent, the members of each community or category, or all vertices weighted
// by degree. Each family contributes about `budget` pairs: those within one list whose weights have
// the largest products.
class Candidates {
 public:
  // `extra_pairs` has further candidates, such as the closest pairs in the numeric covariates.
  Candidates(const Features& features, double budget, const Graph& extra_pairs, Job& job);

  // Appends to `result` each v, perhaps repeatedly, for which `u` owns the candidate pair (u, v).
  void append_partners(Vertex u, std::vector<Vertex>& result) const;

 private:
  struct Member {
    int list;
    Vertex vertex;
    float weight;
  };

  struct Family {
    Lists<Member> by_list;  // By decreasing weight.
    Lists<Member> by_vertex;
    float min_product;
  };

  void add_family(std::vector<Member> members, double budget, Job& job);

  const SurveyView& view_;
  Graph extra_pairs_;
  std::vector<Vertex> unsurveyed_;  // Pair owners first. Empty unless all pairs are candidates.
  std::vector<Family> families_;
};

}  // namespace netsounder
