#include "core/graph/components.h"
#include "r_convert.h"
#include "r_job.h"

using namespace netsounder;

// [[Rcpp::export(rng = false)]]
bool cpp_are_valid_lists(const Rcpp::List& index, const Rcpp::IntegerVector& positions) {
  const Graph graph = as_graph(index);
  return std::all_of(positions.begin(), positions.end(), [&graph](int position) {
    return position > 0 && is_valid_list(graph, position - 1);
  });
}

// [[Rcpp::export(rng = false)]]
bool cpp_is_valid_graph(const Rcpp::List& index) { return is_valid_graph(as_graph(index)); }

// Whether the pairs `from`, `to` equal the concatenated lists at `positions`. The graph must
// satisfy is_valid_graph() and contain those positions.
// [[Rcpp::export(rng = false)]]
bool cpp_are_listed_pairs(const Rcpp::List& index, const Rcpp::IntegerVector& positions,
                          const Rcpp::IntegerVector& from, const Rcpp::IntegerVector& to) {
  const Graph graph = as_graph(index);
  const Span<int> sources = as_int_span(from);
  const Span<int> targets = as_int_span(to);
  if (sources.size() != targets.size()) return false;
  int64_t pair = 0;
  for (const int position : positions) {
    for (const Vertex w : graph.neighbours(position - 1)) {
      if (pair == sources.size() || sources[pair] != position || targets[pair] != w + 1)
        return false;
      ++pair;
    }
  }
  return pair == sources.size();
}

// The graph must satisfy is_valid_graph().
// [[Rcpp::export(rng = false)]]
int cpp_count_components(const Rcpp::List& index) {
  RJob job("Checking the index");
  return count_components(as_graph(index), job);
}
