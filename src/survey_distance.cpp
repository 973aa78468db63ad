#include "core/bound/counts.h"
#include "core/survey/close_pairs.h"
#include "core/survey/threshold.h"
#include "r_job.h"
#include "survey_convert.h"

using namespace netsounder;
using Rcpp::Named;

namespace {

// A matrix with one column for each vertex.
Points as_points(SEXP points) { return {as_double_span(points), Rf_nrows(points)}; }

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_threshold(SEXP points, const Rcpp::List& observed,
                             const Rcpp::IntegerVector& respondents) {
  RJob job("Fitting the distance threshold");
  const Threshold best =
      fit_threshold(as_points(points), as_graph(observed), as_zero_based(respondents), job);
  return Rcpp::List::create(Named("squared") = best.squared,
                            Named("mistakes") = round_up_to_double(best.mistakes));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_squared_distances(SEXP points, const Rcpp::IntegerVector& from,
                                                  const Rcpp::IntegerVector& to) {
  const Points coordinates = as_points(points);
  return map_pairs<Rcpp::NumericVector>(from, to, [&coordinates](Vertex u, Vertex v) {
    return coordinates.compute_squared_distance(u, v);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_closest_pairs(SEXP points, const Rcpp::IntegerVector& vertices, int count) {
  RJob job("Finding the closest pairs");
  return wrap_pairs(find_closest_pairs(as_points(points), as_zero_based(vertices), count, job),
                    "squared", &ClosePair::squared);
}

// [[Rcpp::export(rng = false)]]
double cpp_count_close_pairs(SEXP points, const Rcpp::IntegerVector& vertices, double squared,
                             double limit) {
  RJob job("Counting the close pairs");
  const KdTree tree(as_points(points), as_zero_based(vertices), job);
  const auto max_count =
      static_cast<int64_t>(std::min(limit, round_up_to_double(count_pairs(tree.size()))));
  return static_cast<double>(count_close_pairs(tree, squared, max_count, job));
}
