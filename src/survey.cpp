#include <algorithm>

#include "core/survey/first_occurrences.h"
#include "core/survey/likely_pair.h"
#include "r_job.h"
#include "survey_convert.h"

using namespace netsounder;

namespace {

bool has_edge(const Graph& graph, Vertex u, Vertex v) { return graph.neighbours(u).contains(v); }

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_has_edges(const Rcpp::List& index, const Rcpp::IntegerVector& from,
                                  const Rcpp::IntegerVector& to) {
  const Graph graph = as_graph(index);
  return map_pairs<Rcpp::LogicalVector>(from, to,
                                        [&](Vertex u, Vertex v) { return has_edge(graph, u, v); });
}

// Each tie once, the lower position first.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_list_ties(const Rcpp::List& index) {
  const Graph graph = as_graph(index);
  require_valid(is_valid_graph(graph), "graph", "neighbours");
  Rcpp::IntegerVector from = Rcpp::no_init(graph.degree_sum() / 2);
  Rcpp::IntegerVector to = Rcpp::no_init(from.size());
  int* next_from = from.begin();
  int* next_to = to.begin();
  for (Vertex u = 0; u < graph.size(); ++u) {
    for (const Vertex v : graph.neighbours(u)) {
      if (v <= u) continue;
      *next_from++ = u + 1;
      *next_to++ = v + 1;
    }
  }
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_hash_gaps(const Rcpp::IntegerVector& from,
                                          const Rcpp::IntegerVector& to) {
  return map_pairs<Rcpp::NumericVector>(from, to, compute_hash_gap);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_first_occurrences(const Rcpp::IntegerVector& from,
                                               const Rcpp::IntegerVector& to, int n) {
  RJob job("Merging pairs");
  return as_one_based(find_first_occurrences(as_zero_based(from), as_zero_based(to), n, job));
}
