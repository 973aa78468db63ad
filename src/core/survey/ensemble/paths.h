#pragma once

#include <Eigen/Core>
#include <unordered_map>
#include <vector>

#include "core/job.h"
#include "core/survey/ensemble/view.h"

namespace netsounder {

// Weighted counts of the paths between two vertices whose interior vertices are respondents.
class Paths {
 public:
  enum Kind : int {
    kCommonNominator,    // One respondent nominated both vertices;
    kAllocation,         // the same, over the length of its list;
    kClustered,          // the same, times the density of ties within its list.
    kTied,               // Two tied respondents nominated one vertex each;
    kTiedAllocation,     // the same, over the geometric mean length of their lists;
    kTiedSimilarity,     // the same, times the similarity of their lists.
    kSimilarity,         // Any two respondents nominated one each, times their similarity;
    kSquaredSimilarity,  // the same, times the squared similarity.
    kKindCount
  };
  using Counts = Eigen::Array<float, kKindCount, 1>;

  struct Link {
    int other;
    float similarity;  // The cosine of the two lists.
    float tie;         // 0, or one over the geometric mean of the lists' lengths.
  };

  // Indexed by respondent rank.
  struct Tables {
    Lists<Link> links;
    SharedArray<float> clustering;
  };

  // The path counts from one origin to each respondent. A hub, a respondent with very many links,
  // also has very many nominees, and following all its links from each nominee would take quadratic
  // time. So a hub's links are looked up from their other endpoints, until the lookups have cost as
  // much as following the links. Both methods add the same numbers in the same order, so a count
  // does not depend on earlier calls.
  class Traversal {
   public:
    explicit Traversal(const Paths& paths);
    void set_origin(Vertex u);

    Counts count_paths_to(Vertex v) {
      const Span<int> ends = paths_.view_.nominators(v);
      if (ends.size() > max_ends_) return count_paths_by_search(v);
      if (lookup_budget_ > 0) look_up_hub_links(ends);
      Counts counts = Counts::Zero();
      for (const int w : ends) counts += reached_[w];
      return counts;
    }

   private:
    void look_up_hub_links(Span<int> ends);
    void follow_hub_links();

    // For a vertex whose in-degree far exceeds the origin's number of paths: tests each path.
    Counts count_paths_by_search(Vertex v);
    const std::vector<Counts>& get_hub_paths(Vertex v);

    const Paths& paths_;
    std::vector<int> hubs_;  // In increasing order.
    Lists<Link> hub_links_;  // By their other endpoint, with `other` an index into `hubs_`.
    std::unordered_map<Vertex, std::vector<Counts>> hub_paths_;

    Span<int> origins_;  // The nominators of the origin.
    std::vector<Counts> reached_;
    std::vector<int> looked_up_;
    std::vector<char> is_looked_up_;
    int64_t lookup_budget_ =
        0;  // Positive while the links of a hub in `origins_` are not followed.
    int64_t max_ends_ = 0;
  };

  Paths(const SurveyView& view, Job& job);
  Paths(SurveyView view, Tables tables) : view_(std::move(view)), tables_(std::move(tables)) {}

  const SurveyView& view() const { return view_; }
  const Tables& tables() const { return tables_; }

  // The estimated density of ties among the nominees of respondent `w`.
  float clustering(int w) const { return tables_.clustering[w]; }

 private:
  SurveyView view_;
  Tables tables_;
};

}  // namespace netsounder
