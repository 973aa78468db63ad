#include "core/variance/variance.h"
#include "r_job.h"
#include "walk_convert.h"

using namespace netsounder;

// NULL if a solve does not converge.
// [[Rcpp::export(rng = false)]]
SEXP cpp_compute_asymptotic_variances(const Rcpp::List& index, const Rcpp::List& means,
                                      const std::string& method, double jumps, int max_iterations) {
  RJob job("Solving for the variances");
  const Means ratios = as_means(means);
  const Graph graph = as_graph(index);
  const auto variances =
      method == "nonbacktracking"
          ? compute_nonbacktracking_variances(graph, jumps, ratios, max_iterations, job)
          : compute_asymptotic_variances(graph, {method == "mh", jumps}, ratios, max_iterations,
                                         job);
  return variances ? Rcpp::wrap(*variances) : R_NilValue;
}
