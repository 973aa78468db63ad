#include "core/graph/build.h"
#include "core/graph/components.h"
#include "r_convert.h"
#include "r_job.h"

using namespace netsounder;

namespace {

template <class End>
Rcpp::List build_index(Span<End> from, Span<End> to, int n, bool directed, bool mutual,
                       bool with_components) {
  RJob job("Indexing the graph");
  const TieRule rule = mutual ? TieRule::kMutual : TieRule::kEither;
  Rcpp::IntegerVector offsets(n + 1);
  Rcpp::IntegerVector neighbours = Rcpp::no_init(2 * from.size());
  const GraphChanges changes = build_graph(from, to, directed ? rule : TieRule::kUndirected,
                                           {n, offsets.begin(), neighbours.begin()}, job);
  if (offsets[n] < neighbours.size()) {
    neighbours = Rcpp::IntegerVector(neighbours.begin(), neighbours.begin() + offsets[n]);
  }
  const int components =
      with_components ? count_components({as_int_span(offsets), as_int_span(neighbours)}, job)
                      : NA_INTEGER;
  using Rcpp::Named;
  return Rcpp::List::create(Named("components") = components, Named("offsets") = offsets,
                            Named("neighbours") = neighbours, Named("loops") = changes.loops,
                            Named("repeats") = changes.repeats, Named("one_way") = changes.one_way,
                            Named("two_way") = changes.two_way);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_build_index(const Rcpp::IntegerVector& from, const Rcpp::IntegerVector& to, int n,
                           bool directed, bool mutual, bool with_components = false) {
  return build_index(as_int_span(from), as_int_span(to), n, directed, mutual, with_components);
}

// `ends` is a matrix of two columns, read in place.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_index_edge_matrix(const Rcpp::NumericVector& ends, int n, bool directed,
                                 bool mutual) {
  const int64_t edges = ends.size() / 2;
  return build_index<double>({ends.begin(), edges}, {ends.begin() + edges, edges}, n, directed,
                             mutual, true);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_get_degrees(const Rcpp::List& index, const Rcpp::IntegerVector& positions) {
  const Graph graph = as_graph(index);
  Rcpp::NumericVector degrees = Rcpp::no_init(positions.size());
  std::transform(positions.begin(), positions.end(), degrees.begin(), [&graph](int position) {
    require_valid(position > 0 && graph.has_list_in_bounds(position - 1), "graph", "offsets");
    return graph.degree(position - 1);
  });
  return degrees;
}
