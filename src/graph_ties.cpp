#include "core/graph/common_neighbours.h"
#include "r_convert.h"
#include "r_job.h"

using namespace netsounder;

// For each pair, the number of common neighbours that are `in_domain`, or -1 if it is not a tie.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_count_common_neighbours(const Rcpp::List& lists,
                                             const Rcpp::IntegerVector& from,
                                             const Rcpp::IntegerVector& to,
                                             const Rcpp::LogicalVector& in_domain) {
  RJob job("Comparing lists");
  const Graph graph = as_graph(lists);
  const std::vector<Vertex> first = as_zero_based(from);
  const std::vector<Vertex> second = as_zero_based(to);
  const auto are_all_below = [](Span<int> values, int64_t limit) {
    return std::all_of(values.begin(), values.end(), [=](int v) { return v >= 0 && v < limit; });
  };
  const Span<int> offsets = as_int_span(get_field(lists, "offsets"));
  require_valid(first.size() == second.size() && graph.size() <= in_domain.size() &&
                    are_all_below(first, graph.size()) && are_all_below(second, graph.size()) &&
                    are_all_below(as_int_span(get_field(lists, "neighbours")), in_domain.size()) &&
                    std::is_sorted(offsets.begin(), offsets.end()),
                "object", "lists");
  return count_common_neighbours(graph, first, second, {in_domain.begin(), in_domain.size()}, job);
}

// The sum of the `values` in each of `count` groups, numbered from 1. rowsum() would sort them.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sum_by_group(const Rcpp::NumericVector& values,
                                     const Rcpp::IntegerVector& group, int count) {
  const Span<double> terms = as_double_span(values);
  const Span<int> groups = as_int_span(group);
  require_valid(terms.size() == groups.size() && count >= 0, "object", "ties");
  Rcpp::NumericVector result(count);
  double* const sums = result.begin();
  for (int64_t i = 0; i < terms.size(); ++i) {
    require_valid(groups[i] >= 1 && groups[i] <= count, "object", "ties");
    sums[groups[i] - 1] += terms[i];
  }
  return result;
}
