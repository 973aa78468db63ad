#pragma once

#include <Eigen/Core>
#include <vector>

#include "core/job.h"
#include "core/random.h"
#include "core/survey/ensemble/view.h"

namespace netsounder {

// A model whose expected ties between u and v are the sum of signs * point(u) * point(v).
struct Embedding {
  SharedArray<float> points;  // Each vertex's coordinates are contiguous.
  SharedArray<float> signs;

  Eigen::Map<const Eigen::VectorXf> point(Vertex v) const {
    return {points.begin() + v * signs.size(), signs.size()};
  }

  EIGEN_ALWAYS_INLINE float compute_rate(Vertex u, Vertex v) const {
    return point(u).cwiseProduct(point(v)).dot(Eigen::VectorXf::Map(signs.begin(), signs.size()));
  }

  // The embedding of x(u)' form x(v), where `form` is symmetric, to at most `rank` dimensions.
  static Embedding factor_form(const Eigen::MatrixXf& x, const Eigen::MatrixXf& form, int rank);
};

// A degree-corrected block model in which each tie, not each vertex, belongs to one of `groups`.
Embedding fit_communities(const SurveyView& view, int groups, Random& random, Job& job);

// A degree-corrected block model on the respondents' `labels`, which are indexed by vertex, start
// at 0, and are negative where missing.
Embedding fit_labelled_blocks(const SurveyView& view, Span<int> labels, Job& job);

// The Nystroem extension of the respondents' rows, truncated to `rank`.
Embedding fit_low_rank(const SurveyView& view, int rank, Random& random, Job& job);

}  // namespace netsounder
