#include "core/bound/counts.h"
#include "core/survey/block_assign.h"
#include "core/survey/block_pairs.h"
#include "r_job.h"
#include "survey_convert.h"

using namespace netsounder;
using Rcpp::Named;

namespace {

BlockTypes as_types(const Rcpp::List& fitted_model) {
  const int groups = Rf_nrows(fitted_model["memberships"]);
  return {{as_double_span(fitted_model["memberships"]), groups},
          {as_double_span(fitted_model["rates"]), groups}};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_assign_groups(const Rcpp::List& counts, bool minimax, int max_values) {
  RJob job("Assigning vertices to groups");
  const std::vector<int> labels = as_zero_based(counts["labels"]);
  const BlockSurvey survey{as_graph(counts["observed"]),   labels,
                           as_int_span(counts["sizes"]),   as_int_span(counts["eligible"]),
                           as_double_span(counts["tied"]), as_double_span(counts["untied"])};
  const Assignment rule = minimax ? Assignment::kMinimax : Assignment::kPosterior;
  const GroupAssignment result = assign_groups(survey, rule, max_values, job);
  return Rcpp::List::create(Named("types") = as_one_based(result.types),
                            Named("memberships") = result.memberships);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_predict_block_probabilities(const Rcpp::List& fitted_model,
                                                    const Rcpp::IntegerVector& from,
                                                    const Rcpp::IntegerVector& to) {
  const BlockTypes types = as_types(fitted_model);
  const Span<int> vertex_types = as_int_span(fitted_model["types"]);
  return map_pairs<Rcpp::NumericVector>(from, to, [&](Vertex u, Vertex v) {
    return types.compute_probability(vertex_types[u] - 1, vertex_types[v] - 1);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_likeliest_pairs(const Rcpp::List& fitted_model,
                                    const Rcpp::IntegerVector& vertices, int count) {
  RJob job("Finding the likeliest pairs");
  const std::vector<LikelyPair> pairs =
      find_likeliest_pairs(as_types(fitted_model), as_zero_based(fitted_model["types"]),
                           as_zero_based(vertices), count, job);
  return wrap_pairs(pairs, "probability", &LikelyPair::probability);
}

// [[Rcpp::export(rng = false)]]
double cpp_count_likely_pairs(const Rcpp::List& fitted_model, const Rcpp::IntegerVector& vertices,
                              double threshold, double limit) {
  RJob job("Counting the likely pairs");
  const BlockTypes types = as_types(fitted_model);
  const std::vector<int> counts =
      count_types(types, as_zero_based(fitted_model["types"]), as_zero_based(vertices));
  const auto max_count =
      static_cast<int64_t>(std::min(limit, round_up_to_double(count_pairs(vertices.size()))));
  return static_cast<double>(count_likely_pairs(types, counts, threshold, max_count, job));
}
