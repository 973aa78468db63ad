#pragma once

#include <array>
#include <vector>

#include "core/survey/ensemble/features.h"
#include "core/survey/ensemble/stack.h"

namespace netsounder {

struct Score {
  double probability;
  float allocation;  // The pair's Paths::kAllocation count.
};

// Scores the pairs of one origin vertex at a time. The inputs that its pairs have in common, the
// origin's features and the features for no path, pass through the stack only once. Not
// thread-safe.
class Scorer {
 public:
  Scorer(const Features& features, const Stack& stack);

  // `u` owns its pair with each of `partners`. The result is valid until the next call.
  Span<Score> score_pairs(Vertex u, Span<Vertex> partners);

 private:
  void set_origin(Vertex u);
  void score_batch();

  struct Pending {
    Vertex partner;
    Score* score;
    int side = 0;  // 0 if the partner is the lesser.
    bool has_paths = false;
  };

  const Features& features_;
  const Stack& stack_;
  Paths::Traversal traversal_;
  Vertex origin_ = SurveyView::kNone;
  std::array<Stack::Units, 2> origin_units_;  // By the origin's side.
  Stack::Units no_path_units_;
  std::vector<Pending> batch_;
  Eigen::ArrayXf values_;
  std::vector<Score> scores_;
};

}  // namespace netsounder
