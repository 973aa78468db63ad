#include "survey_ensemble_store.h"

#include <cstring>

namespace netsounder {
namespace {

using Rcpp::List;
using Rcpp::Named;

// Items consist of four-byte numbers. They are stored as the bits of R integers, which saveRDS()
// writes portably.
template <class Item>
constexpr int64_t kWords = sizeof(Item) / 4;

template <class Item>
Rcpp::IntegerVector wrap_words(Span<Item> items) {
  Rcpp::IntegerVector words = Rcpp::no_init(items.size() * kWords<Item>);
  if (!items.empty()) std::memcpy(words.begin(), items.begin(), sizeof(Item) * items.size());
  return words;
}

template <class Item>
SharedArray<Item> borrow_words(SEXP words) {
  const Span<int> values = as_int_span(words);
  return SharedArray<Item>(
      {reinterpret_cast<const Item*>(values.begin()), values.size() / kWords<Item>});
}

// Rcpp would coerce any other type to a temporary list, and free it while views point into it.
List as_list(SEXP list) {
  require_valid(TYPEOF(list) == VECSXP, "completion", "fitted_model");
  return list;
}

template <class Item>
List wrap_lists(const Lists<Item>& lists) {
  return List::create(Named("offsets") = wrap_words(lists.offsets),
                      Named("items") = wrap_words(lists.items));
}

template <class Item>
Lists<Item> as_lists(SEXP lists) {
  return {borrow_words<uint32_t>(get_field(lists, "offsets")),
          borrow_words<Item>(get_field(lists, "items"))};
}

List wrap_models(const std::vector<Embedding>& models) {
  List list;
  for (const Embedding& model : models) {
    list.push_back(List::create(Named("points") = wrap_words(model.points),
                                Named("signs") = wrap_words(model.signs)));
  }
  return list;
}

std::vector<Embedding> as_models(SEXP list) {
  std::vector<Embedding> models;
  for (SEXP model : as_list(list)) {
    models.push_back({borrow_words<float>(get_field(model, "points")),
                      borrow_words<float>(get_field(model, "signs"))});
  }
  return models;
}

}  // namespace

Covariates as_covariates(const List& fitted_model) {
  Covariates covariates{as_int_span(fitted_model["labels"]), {}, {}};
  for (SEXP codes : List(fitted_model["categories"]))
    covariates.categories.push_back(as_int_span(codes));
  for (SEXP values : List(fitted_model["measures"]))
    covariates.measures.push_back(as_double_span(values));
  return covariates;
}

List wrap_ensemble(const Features& features, const Stack& stack) {
  const SurveyView::Tables& view = features.view().tables();
  const Paths::Tables& paths = features.paths().tables();
  const Features::Tables& tables = features.tables();
  return List::create(
      Named("respondents") = wrap_words(view.respondents), Named("ranks") = wrap_words(view.ranks),
      Named("nominators") = wrap_lists(view.nominators), Named("links") = wrap_lists(paths.links),
      Named("clustering") = wrap_words(paths.clustering),
      Named("communities") = wrap_models(features.embeddings().communities),
      Named("other_embeddings") = wrap_models(features.embeddings().others),
      Named("vertex_features") = wrap_words(tables.vertices),
      Named("lifts") = wrap_lists(tables.lifts),
      Named("zero_indegree_vertex") = tables.zero_indegree_vertex,
      Named("stack") = wrap_words<float>({stack.weights.data(), stack.weights.size()}));
}

List wrap_validation(const Validation& validation) {
  return List::create(
      Named("source") = validation.source, Named("tied") = validation.tied,
      Named("weight") = validation.weight, Named("probability") = validation.probability,
      Named("allocation") = validation.allocation, Named("degrees") = validation.degrees);
}

Features as_features(const List& fitted_model) {
  const List fitted = as_list(fitted_model["fitted"]);
  const SurveyView view(
      as_graph(fitted_model["observed"]),
      SurveyView::Tables{borrow_words<Vertex>(fitted["respondents"]),
                         borrow_words<int>(fitted["ranks"]), as_lists<int>(fitted["nominators"])});
  const Paths paths(
      view, {as_lists<Paths::Link>(fitted["links"]), borrow_words<float>(fitted["clustering"])});
  return {paths,
          {as_models(fitted["communities"]), as_models(fitted["other_embeddings"])},
          as_covariates(fitted_model),
          {borrow_words<float>(fitted["vertex_features"]), as_lists<float>(fitted["lifts"]),
           fitted["zero_indegree_vertex"]}};
}

Stack as_stack(const List& fitted_model) {
  const SharedArray<float> weights = borrow_words<float>(List(fitted_model["fitted"])["stack"]);
  return {Eigen::MatrixXf::Map(weights.begin(), Stack::kUnits, weights.size() / Stack::kUnits)};
}

}  // namespace netsounder
