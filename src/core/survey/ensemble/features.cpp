#include "core/survey/ensemble/features.h"

#include <algorithm>
#include <cmath>

namespace netsounder {
namespace {

Lists<float> compute_category_lifts(const std::vector<Span<int>>& categories) {
  return Lists<float>::build_lists(static_cast<int>(categories.size()), [&](const auto& add) {
    for (size_t i = 0; i < categories.size(); ++i) {
      const Span<int> codes = categories[i];
      std::vector<int> sizes(*std::max_element(codes.begin(), codes.end()) + 1);
      for (const int code : codes) {
        if (code >= 0) ++sizes[code];
      }
      for (const int size : sizes) {
        add(static_cast<int>(i),
            static_cast<float>(codes.size()) / static_cast<float>(std::max(size, 1)));
      }
    }
  });
}

Vertex find_interchangeable_vertex(const SurveyView& view, const Covariates& covariates) {
  if (!covariates.categories.empty() || !covariates.measures.empty()) return SurveyView::kNone;
  for (Vertex v = 0; v < view.size(); ++v) {
    if (!view.is_respondent(v) && view.nominators(v).empty()) return v;
  }
  return SurveyView::kNone;
}

float compute_count_scale(const SurveyView& view, const SurveyView& full_view) {
  return static_cast<float>(full_view.sampling_fraction() / view.sampling_fraction());
}

float compute_mean_list_length(const SurveyView& full_view) {
  return 1 + static_cast<float>(full_view.report_count()) /
                 static_cast<float>(full_view.respondent_count());
}

SharedArray<float> compute_vertex_features(const Paths& paths, const SurveyView& full_view,
                                           const std::vector<Embedding>& communities) {
  const SurveyView& view = paths.view();
  const float scale = compute_count_scale(view, full_view);
  std::vector<float> features;
  features.reserve((Features::kBaseVertexFeatures + communities.size()) * view.size());
  for (Vertex v = 0; v < view.size(); ++v) {
    float allocation = 1 / compute_mean_list_length(full_view);
    float clustering = 0.1F;
    for (const int w : view.nominators(v)) {
      allocation += 1 / static_cast<float>(view.nominees(w).degree);
      clustering += paths.clustering(w);
    }
    const float indegree = view.indegree(v);
    features.insert(features.end(), {scale * indegree + 0.5F, allocation / (indegree + 1),
                                     clustering / (indegree + 1)});
    for (const Embedding& model : communities) features.push_back(model.compute_rate(v, v));
  }
  return SharedArray<float>::take_ownership(std::move(features));
}

Embeddings fit_embeddings(const SurveyView& view, const Covariates& covariates, Random& random,
                          Job& job) {
  Embeddings embeddings;
  for (const int groups : {8, 32})
    embeddings.communities.push_back(fit_communities(view, groups, random, job));
  for (const int rank : {4, 16}) embeddings.others.push_back(fit_low_rank(view, rank, random, job));
  if (!covariates.labels.empty()) {
    embeddings.others.push_back(fit_labelled_blocks(view, covariates.labels, job));
  }
  return embeddings;
}

}  // namespace

Features Features::fit_features(const SurveyView& view, const SurveyView& full_view,
                                const Covariates& covariates, Random& random, Job& job) {
  const Embeddings embeddings = fit_embeddings(view, covariates, random, job);
  const Paths paths(view, job);
  return {paths,
          full_view,
          embeddings,
          covariates,
          {compute_vertex_features(paths, full_view, embeddings.communities),
           compute_category_lifts(covariates.categories),
           find_interchangeable_vertex(view, covariates)}};
}

Features::Features(const Paths& paths, Embeddings embeddings, Covariates covariates, Tables tables)
    : Features(paths, paths.view(), std::move(embeddings), std::move(covariates),
               std::move(tables)) {}

Features::Features(const Paths& paths, const SurveyView& full_view, Embeddings embeddings,
                   Covariates covariates, Tables tables)
    : paths_(paths),
      embeddings_(std::move(embeddings)),
      covariates_(std::move(covariates)),
      tables_(std::move(tables)),
      vertex_feature_count_(static_cast<int>(tables_.vertices.size() / full_view.size())) {
  const float scale = compute_count_scale(view(), full_view);
  const float length = compute_mean_list_length(full_view);
  path_scale_.setConstant(scale * scale);
  path_scale_.head<3>().setConstant(scale);
  // The value for no path, which must have a logarithm: somewhat below the value for one path.
  path_floor_ << 0.5F, 0.1F / length, 0.05F, 0.5F, 0.1F / length, 0.03F, 0.03F, 0.003F;
  rate_floor_ = 0.1F * length / static_cast<float>(full_view.size());

  const size_t measures = covariates_.measures.size();
  pair_count_ =
      static_cast<int>(embeddings_.communities.size() + embeddings_.others.size() +
                       2 * covariates_.categories.size() + 2 * measures + (measures > 1 ? 1 : 0));
}

void Features::prefetch_vertex(Vertex v) const {
  constexpr int kFloatsPerCacheLine = 16;
  __builtin_prefetch(view().nominators(v).begin());
  __builtin_prefetch(get_vertex_features(v).begin());
  for (const auto* models : {&embeddings_.communities, &embeddings_.others}) {
    for (const Embedding& model : *models) {
      const auto point = model.point(v);
      for (int i = 0; i < point.size(); i += kFloatsPerCacheLine)
        __builtin_prefetch(point.data() + i);
      __builtin_prefetch(point.data() + point.size() - 1);
    }
  }
}

void Features::write_features(Vertex u, Vertex v, const Paths::Counts& paths, float* out) const {
  float* const end = out + count();
  out = write_path_features(paths, out);
  const auto [lesser, greater] = is_less(v, u) ? std::pair(v, u) : std::pair(u, v);
  for (int i = 0; i < vertex_feature_count_; ++i) {
    *out++ = get_vertex_features(lesser)[i];
    *out++ = get_vertex_features(greater)[i];
  }
  std::fill(write_pair_features(u, v, out), end, 1.0F);
}

float* Features::write_pair_features(Vertex u, Vertex v, float* out) const {
  for (const Embedding& model : embeddings_.communities) *out++ = model.compute_rate(u, v);
  for (const Embedding& model : embeddings_.others)
    *out++ = std::max(model.compute_rate(u, v), 0.0F) + rate_floor_;
  return write_covariate_features(u, v, out);
}

// Each covariate gives two features: its value for the pair, and whether that value is missing.
float* Features::write_covariate_features(Vertex u, Vertex v, float* out) const {
  constexpr double kDistanceOffset = 1e-3;
  for (int i = 0; i < tables_.lifts.count(); ++i) {
    const int a = covariates_.categories[i][u];
    const int b = covariates_.categories[i][v];
    *out++ = a == b && a >= 0 ? 1 + tables_.lifts[i][a] : 1;
    *out++ = a >= 0 && b >= 0 ? 1 : 2;
  }
  double squares = 0;
  for (const Span<double> values : covariates_.measures) {
    const bool is_observed = !std::isnan(values[u] - values[v]);
    const double gap = is_observed ? std::abs(values[u] - values[v]) : 1;
    squares += gap * gap;
    *out++ = static_cast<float>(gap + kDistanceOffset);
    *out++ = is_observed ? 1 : 2;
  }
  if (covariates_.measures.size() > 1)
    *out++ = static_cast<float>(std::sqrt(squares) + kDistanceOffset);
  return out;
}

}  // namespace netsounder
