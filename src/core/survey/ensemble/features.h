#pragma once

#include <algorithm>
#include <vector>

#include "core/survey/ensemble/embedding.h"
#include "core/survey/ensemble/paths.h"

namespace netsounder {

// The vertex attributes that the model uses.
struct Covariates {
  Span<int> labels;                    // Read for respondents only; empty if there are none.
  std::vector<Span<int>> categories;   // From 0, and negative where missing.
  std::vector<Span<double>> measures;  // Standardised, and NaN where missing.
};

struct Embeddings {
  std::vector<Embedding> communities;  // From coarse to fine.
  std::vector<Embedding> others;
};

// Computes the features of pairs of non-respondents. The features are positive, and symmetric in
// the two vertices.
class Features {
 public:
  // The number of features per vertex, excluding its rate with itself in each community model.
  static constexpr int kBaseVertexFeatures = 3;

  // The indices of the features that the baseline scores use.
  static constexpr int kAllocation = Paths::kAllocation;
  static constexpr int kLowerDegree = Paths::kKindCount;
  static constexpr int kHigherDegree = kLowerDegree + 1;

  struct Tables {
    SharedArray<float> vertices;  // Each vertex's features, stored contiguously.
    Lists<float> lifts;           // For each categorical covariate, 1 / each category's proportion.
    Vertex zero_indegree_vertex;  // Any interchangeable vertex, or SurveyView::kNone.
  };

  // Counts from the respondents of `view` are scaled up to the sample size of `full_view`.
  static Features fit_features(const SurveyView& view, const SurveyView& full_view,
                               const Covariates& covariates, Random& random, Job& job);

  // Reassembles the features of a full survey from their stored components.
  Features(const Paths& paths, Embeddings embeddings, Covariates covariates, Tables tables);

  // The number of features, padded to a multiple of the vector register width.
  int count() const {
    return (Paths::kKindCount + 2 * vertex_feature_count_ + pair_count_ + 3) / 4 * 4;
  }
  const SurveyView& view() const { return paths_.view(); }
  const Paths& paths() const { return paths_; }
  const Embeddings& embeddings() const { return embeddings_; }
  const Covariates& covariates() const { return covariates_; }
  const Tables& tables() const { return tables_; }

  // Without covariates, all non-respondents of in-degree 0 have the same features.
  bool is_interchangeable(Vertex v) const {
    return tables_.zero_indegree_vertex != SurveyView::kNone && view().nominators(v).empty();
  }

  // Writes, in order: the path features; the vertex features of the lesser and the greater vertex,
  // interleaved; the pair features; and ones as padding.
  void write_features(Vertex u, Vertex v, const Paths::Counts& paths, float* out) const;

  // The steps of write_features(). Each write function returns the end of its output.
  float* write_path_features(const Paths::Counts& paths, float* out) const {
    Eigen::Map<Paths::Counts>{out} = paths * path_scale_ + path_floor_;
    return out + Paths::kKindCount;
  }
  int vertex_feature_count() const { return vertex_feature_count_; }
  Span<float> get_vertex_features(Vertex v) const {
    return {tables_.vertices.begin() + int64_t{v} * vertex_feature_count_, vertex_feature_count_};
  }
  bool is_less(Vertex u, Vertex v) const {
    const float* a = get_vertex_features(u).begin();
    const float* b = get_vertex_features(v).begin();
    return std::lexicographical_compare(a, a + kBaseVertexFeatures, b, b + kBaseVertexFeatures);
  }
  int pair_count() const { return pair_count_; }
  float* write_pair_features(Vertex u, Vertex v, float* out) const;

  void prefetch_vertex(Vertex v) const;

 private:
  Features(const Paths& paths, const SurveyView& full_view, Embeddings embeddings,
           Covariates covariates, Tables tables);

  float* write_covariate_features(Vertex u, Vertex v, float* out) const;

  Paths paths_;
  Embeddings embeddings_;
  Covariates covariates_;
  Tables tables_;
  Paths::Counts path_scale_;
  Paths::Counts path_floor_;
  float rate_floor_;
  int vertex_feature_count_;
  int pair_count_;
};

}  // namespace netsounder
