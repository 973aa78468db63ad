#include "core/bound/betting.h"
#include "core/bound/capped_list.h"
#include "core/bound/counts.h"
#include "r_convert.h"
#include "r_job.h"

using namespace netsounder;

namespace {

void add_load(LoadSummary& summary, double load) {
  if (load == 0) return;
  summary = {summary.count + 1, summary.total + load, summary.sum_of_squares + load * load,
             std::max(summary.max_load, load)};
}

}  // namespace

// `loads` and `real_loads` are indexed by vertex. `order` has the positions of the test set.
// [[Rcpp::export(rng = false)]]
double cpp_bound_real_load_sequential(const Rcpp::NumericVector& loads,
                                      const Rcpp::NumericVector& real_loads,
                                      const Rcpp::IntegerVector& order, double log_eta) {
  RJob job("Computing bounds");
  LoadSummary summary;
  for (const double load : loads) add_load(summary, load);
  std::vector<Load> drawn;
  for (const int v : as_zero_based(order)) {
    if (loads[v] > 0) drawn.push_back({loads[v], real_loads[v]});
  }
  return bound_real_load_sequential(summary, drawn, log_eta, job);
}

// [[Rcpp::export(rng = false)]]
double cpp_bound_real_load_stratified(const Rcpp::NumericVector& loads,
                                      const Rcpp::NumericVector& real_loads,
                                      const Rcpp::IntegerVector& strata,
                                      const Rcpp::IntegerVector& sampled, double log_eta) {
  RJob job("Computing bounds");
  std::vector<LoadSummary> summaries(*std::max_element(strata.begin(), strata.end()));
  for (R_xlen_t v = 0; v < loads.size(); ++v) add_load(summaries[strata[v] - 1], loads[v]);
  std::vector<std::vector<Load>> samples(summaries.size());
  for (const int v : as_zero_based(sampled)) {
    if (loads[v] > 0) samples[strata[v] - 1].push_back({loads[v], real_loads[v]});
  }
  return bound_real_load_stratified(summaries, samples, log_eta, job);
}

// `observed` edges have an endpoint among the `sampled` vertices.
// [[Rcpp::export(rng = false)]]
double cpp_bound_edge_count(int n, const Rcpp::List& orders, int sampled, double observed,
                            double log_eta) {
  RJob job("Computing bounds");
  std::vector<Span<int>> new_edge_counts;
  for (SEXP order : orders) new_edge_counts.push_back(as_int_span(order));
  const auto min_total = static_cast<int64_t>(observed);
  return round_up_to_double(bound_edge_count(n, new_edge_counts, sampled, min_total,
                                             min_total + count_pairs(n - sampled), log_eta, job));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_draw_uniform_order(const Rcpp::IntegerVector& sampled,
                                           const Rcpp::IntegerVector& sizes, double seed,
                                           int stream) {
  return as_one_based(draw_uniform_order(as_zero_based(sampled), as_int_span(sizes),
                                         static_cast<uint64_t>(seed), stream));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_select_capped_pairs(const Rcpp::IntegerVector& from, const Rcpp::IntegerVector& to,
                                   int n, double cap, int count, bool directed) {
  const CappedList list =
      select_capped_pairs(as_zero_based(from), as_zero_based(to), n, cap, count, directed);
  return Rcpp::List::create(Rcpp::Named("rows") = as_one_based(list.indices),
                            Rcpp::Named("from_weights") = list.from_weights);
}
