#include "core/bound/degrees.h"
#include "core/bound/even_split.h"
#include "core/bound/loads.h"
#include "core/bound/tail.h"
#include "r_convert.h"
#include "r_job.h"

using namespace netsounder;

namespace {

// Above 2^53, a count that R has checked may still exceed its limit by a rounding error.
int64_t as_count(double count, int64_t max_count) {
  return std::min(static_cast<int64_t>(count), max_count);
}

template <class ComputeBound>
Rcpp::NumericVector compute_bounds(R_xlen_t count, const ComputeBound& compute_bound) {
  RJob job("Computing bounds");
  Rcpp::NumericVector result(count);
  for (R_xlen_t i = 0; i < count; ++i) {
    result[i] = compute_bound(i, job);
    job.report_progress(1 / static_cast<double>(count));
  }
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_log_tail(const Rcpp::NumericVector& total,
                                         const Rcpp::IntegerVector& n, const Rcpp::IntegerVector& m,
                                         const Rcpp::NumericVector& observed, int method) {
  return compute_bounds(n.size(), [&](R_xlen_t i, Job& job) {
    const int64_t pairs = count_pairs(n[i]);
    return compute_log_tail(static_cast<BoundMethod>(method), {n[i], m[i]},
                            as_count(total[i], pairs), as_count(observed[i], pairs), job);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_mistake_bound(const Rcpp::IntegerVector& n,
                                              const Rcpp::IntegerVector& m,
                                              const Rcpp::NumericVector& observed,
                                              const Rcpp::NumericVector& log_eta, int method) {
  return compute_bounds(n.size(), [&](R_xlen_t i, Job& job) {
    const SurveySize size{n[i], m[i]};
    return round_up_to_double(
        compute_mistake_bound(static_cast<BoundMethod>(method), size,
                              as_count(observed[i], count_observed_pairs(size)), log_eta[i], job));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_find_survey_size(const Rcpp::IntegerVector& n,
                                         const Rcpp::NumericVector& tolerance,
                                         const Rcpp::NumericVector& mistake_rate,
                                         const Rcpp::NumericVector& log_eta, int method) {
  return compute_bounds(n.size(), [&](R_xlen_t i, Job& job) {
    return round_up_to_double(find_survey_size(static_cast<BoundMethod>(method), n[i],
                                               static_cast<int64_t>(tolerance[i]), mistake_rate[i],
                                               log_eta[i], job));
  });
}

// [[Rcpp::export(rng = false)]]
double cpp_compute_degree_bound(int n, const Rcpp::IntegerVector& degrees, double observed,
                                double log_eta) {
  RJob job("Computing bounds");
  return round_up_to_double(
      compute_degree_bound(n, as_int_span(degrees), static_cast<int64_t>(observed), log_eta, job));
}

// [[Rcpp::export(rng = false)]]
double cpp_compute_load_bound(int n, int m, double observed, double max_load, double log_eta,
                              double max_total) {
  return round_up_to_double(
      compute_load_bound({n, m}, observed, max_load, log_eta, static_cast<int64_t>(max_total)));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_split_edge_weights(const Rcpp::IntegerVector& from,
                                           const Rcpp::IntegerVector& to, int n) {
  RJob job("Splitting edges");
  return split_edge_weights(as_zero_based(from), as_zero_based(to), n, job);
}
