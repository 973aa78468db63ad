#pragma once

#include <array>
#include <vector>

#include "core/random.h"
#include "core/survey/nominations/reports.h"

namespace netsounder {

// The features of the cells in one person's row, from the other respondents' nominations. That
// person is the origin. Not thread-safe.
class RowFeatures {
 public:
  // The indices of the features that the baseline scores use.
  enum Feature : int { kReciprocated, kAllocation, kIndegree };

  explicit RowFeatures(const Reports& reports);

  void set_origin(Vertex u);

  // The features of a nomination of `v` are positive, and padded to full vector registers.
  static int compute_width(const Reports& reports);
  int width() const { return compute_width(reports_); }
  void write_features(Vertex v, float* out) const;

  // The near vertices are those within a path of two nominations from the origin.
  Span<Vertex> near() const { return near_; }
  bool is_near(Vertex v) const { return paths_[v].near; }

  // Appends about `count` far vertices, with repeats. They are drawn uniformly, in proportion to
  // in-degree, from each of the origin's groups, and from the lists of the origin's co-nominees.
  void draw_far_vertices(double count, Random& random, std::vector<Vertex>& drawn) const;

  // The expected number of times that draw_far_vertices() gives `v`, per unit of `count`.
  double compute_far_intensity(Vertex v) const;

 private:
  // The paths of two nominations between the origin u and one vertex v. Each passes through a
  // nominator of u.
  struct PathCounts {
    float common_nominators = 0;     // Nominators of u who nominate v.
    float allocation = 0;            // The same, each divided by its out-degree.
    float nominated_nominators = 0;  // Nominators of u whom v nominates.
    float nominated_allocation = 0;  // The same, each divided by its in-degree.
    float mutual = 0;                // Nominators of u who have a mutual tie with v.
    float similarity = 0;            // The squared cosine between the ties of u and v.
    bool is_nominator = false;       // Whether v nominated u.
    bool near = false;
  };

  // Sums over the nominators w of v. They measure the paths of three nominations from u.
  struct NominatorSums {
    float walk_weight = 0;           // Of w's `allocation`, over the length of w's list.
    float nominated_allocation = 0;  // The same, of `nominated_allocation`.
    float similarity = 0;            // Of w's `similarity`.
    float squared_similarity = 0;    // Of its square.
    float group_lift = 1;            // The observed over the expected number of w in u's groups.
  };

  PathCounts& mark_near(Vertex v);
  void add_paths_through(Vertex nominator);
  void count_groups(float step);
  NominatorSums sum_over_nominators(Vertex v) const;
  float* write_covariate_features(Vertex v, float* out) const;
  int count_far_sources() const { return 3 + static_cast<int>(reports_.groupings().size()); }

  const Reports& reports_;
  Vertex origin_ = -1;
  std::vector<PathCounts> paths_;
  std::vector<Vertex> near_;
  std::vector<float> walk_sums_;  // Cumulative `allocation` of near vertices with out-degree > 0.
  std::vector<std::vector<float>> nominator_counts_;  // By grouping and level.
  float total_similarity_ = 0;
  float total_squared_similarity_ = 0;
  std::array<float, 5> origin_features_{};
};

}  // namespace netsounder
