// A stored ensemble is read in place, so its tables must be consistent with each other and with the
// survey.

#include <algorithm>
#include <cmath>

#include "survey_ensemble_store.h"

using namespace netsounder;

namespace {

template <class Item>
bool are_equal(Span<Item> a, Span<Item> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

template <class Item, class Test>
bool are_all(const Item& items, const Test& test) {
  return std::all_of(items.begin(), items.end(), test);
}

bool are_finite(Span<float> values) {
  return are_all(values, [](float value) { return std::isfinite(value); });
}

bool is_nonnegative(float value) { return value >= 0 && std::isfinite(value); }

// For features, whose logarithms are taken.
bool is_positive(float value) { return value > 0 && std::isfinite(value); }

template <class Item>
bool has_lists(const Lists<Item>& lists, int64_t count) {
  const Span<uint32_t> offsets = lists.offsets;
  return offsets.size() == count + 1 && offsets[0] == 0 && offsets[count] == lists.items.size() &&
         std::is_sorted(offsets.begin(), offsets.end());
}

bool is_view_of(const SurveyView& view, const std::vector<Vertex>& respondents) {
  const SurveyView rebuilt(view.observed(), respondents);
  const SurveyView::Tables& a = view.tables();
  const SurveyView::Tables& b = rebuilt.tables();
  return are_equal(a.respondents, b.respondents) && are_equal(a.ranks, b.ranks) &&
         are_equal(a.nominators.offsets, b.nominators.offsets) &&
         are_equal(a.nominators.items, b.nominators.items);
}

bool has_valid_paths(const Paths& paths) {
  const int count = paths.view().respondent_count();
  const Paths::Tables& tables = paths.tables();
  const auto is_link = [count](const Paths::Link& link) {
    return link.other >= 0 && link.other < count && is_nonnegative(link.similarity) &&
           is_nonnegative(link.tie);
  };
  return has_lists(tables.links, count) && are_all(tables.links.items, is_link) &&
         tables.clustering.size() == count && are_all(tables.clustering, is_nonnegative);
}

bool has_valid_embeddings(const Features& features) {
  const int64_t size = features.view().size();
  const auto is_valid_model = [size](const Embedding& model) {
    return model.points.size() == size * model.signs.size() && are_finite(model.points) &&
           are_finite(model.signs);
  };
  const auto has_groups = [&is_valid_model](const Embedding& model) {
    return is_valid_model(model) && !model.signs.empty() && are_all(model.signs, is_positive) &&
           are_all(model.points, is_nonnegative);
  };
  const Embeddings& models = features.embeddings();
  const auto vertex_feature_count =
      static_cast<int64_t>(Features::kBaseVertexFeatures + models.communities.size());
  return are_all(models.communities, has_groups) && are_all(models.others, is_valid_model) &&
         features.tables().vertices.size() == size * vertex_feature_count &&
         are_all(features.tables().vertices, is_positive);
}

bool has_valid_covariates(const Features& features) {
  const SurveyView& view = features.view();
  const Covariates& covariates = features.covariates();
  const Lists<float>& lifts = features.tables().lifts;
  if (!has_lists(lifts, static_cast<int64_t>(covariates.categories.size()))) return false;
  for (int i = 0; i < lifts.count(); ++i) {
    const int64_t count = std::min<int64_t>(lifts[i].size(), view.size());
    const auto is_code = [count](int code) { return code >= -1 && code < count; };
    const Span<int> codes = covariates.categories[i];
    if (codes.size() != view.size() || !are_all(codes, is_code)) return false;
  }
  // The absolute value of a standardised value cannot exceed the number of values.
  const auto is_measure = [&view](Span<double> values) {
    return values.size() == view.size() &&
           are_all(values, [&view](double value) { return !(std::abs(value) > view.size()); });
  };
  return are_all(lifts.items, is_nonnegative) && are_all(covariates.measures, is_measure);
}

bool has_valid_zero_indegree_vertex(const Features& features) {
  const SurveyView& view = features.view();
  const Vertex v = features.tables().zero_indegree_vertex;
  return v == SurveyView::kNone ||
         (v >= 0 && v < view.size() && !view.is_respondent(v) && view.nominators(v).empty());
}

}  // namespace

// R has already checked the model's `observed` and `respondents`.
// [[Rcpp::export(rng = false)]]
bool cpp_is_valid_ensemble(const Rcpp::List& fitted_model) {
  const Features features = as_features(fitted_model);
  const Stack stack = as_stack(fitted_model);
  return is_view_of(features.view(), as_zero_based(fitted_model["respondents"])) &&
         has_valid_paths(features.paths()) && has_valid_embeddings(features) &&
         has_valid_covariates(features) && has_valid_zero_indegree_vertex(features) &&
         stack.weights.cols() == features.count() + 2 && stack.weights.allFinite();
}
