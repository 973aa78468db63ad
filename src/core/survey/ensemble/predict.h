#pragma once

#include <vector>

#include "core/survey/ensemble/candidates.h"
#include "core/survey/ensemble/stack.h"
#include "core/survey/likely_pair.h"

namespace netsounder {

using TieList = std::vector<Tie>;

// Predictions of a fitted ensemble. No pair has a respondent as an endpoint, and `vertices` is
// increasing. Results do not depend on the number of threads.
class Predictor {
 public:
  Predictor(const Features& features, const Stack& stack, Job& job)
      : features_(features), stack_(stack), job_(job) {}

  std::vector<double> score_pairs(Span<Vertex> from, Span<Vertex> to) const;

  // The `count` likeliest candidates with probability at least `threshold`, likeliest first.
  std::vector<LikelyPair> find_top_pairs(const Candidates& candidates, Span<Vertex> vertices,
                                         int64_t count, double threshold) const;

  // An unbiased estimate of the sum of the probabilities, from about `draws` pairs.
  double estimate_expected_ties(Span<Vertex> vertices, double draws) const;

  // For each of `scales`, independent ties drawn at that multiple of their probabilities, row by
  // row and possibly repeated. Candidates are drawn exactly. The other pairs are drawn by thinning
  // a sample, which undersamples a pair only if its probability is high relative to its sampling
  // intensity.
  std::vector<TieList> draw_ties(const Candidates& candidates, Span<Vertex> vertices,
                                 Span<double> scales, uint64_t seed) const;

 private:
  class Worker;

  const SurveyView& view() const { return features_.view(); }

  template <class Visit>
  void for_each_row(Span<Vertex> vertices, const Visit& visit_row) const;

  const Features& features_;
  const Stack& stack_;
  Job& job_;
};

}  // namespace netsounder
