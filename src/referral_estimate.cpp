#include "core/referral/bootstrap.h"
#include "core/referral/class_chain.h"
#include "core/referral/successive.h"
#include "core/referral/tree_model.h"
#include "r_convert.h"
#include "r_job.h"

using namespace netsounder;

// In these bindings `parent` and `classes` are 0-based, with -1 for none.

namespace {

// Validates that `parent` has `size` entries, and that each recruiter precedes their recruits.
Span<int> as_parents(const Rcpp::IntegerVector& parent, int64_t size) {
  const Span<int> parents = as_int_span(parent);
  bool valid = size > 0 && parents.size() == size;
  for (int64_t v = 0; valid && v < size; ++v) valid = parents[v] >= -1 && parents[v] < v;
  require_valid(valid, "referral", "parent");
  return parents;
}

Span<int> as_classes(const Rcpp::IntegerVector& classes, int64_t size) {
  const auto is_class = [size](int code) { return code >= -1 && code < size; };
  require_valid(classes.size() == size && std::all_of(classes.begin(), classes.end(), is_class),
                "referral", "data");
  return as_int_span(classes);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_successive_weights(const Rcpp::NumericVector& degree,
                                                   double population) {
  return compute_successive_weights(as_double_span(degree), population);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_successive_influences(const Rcpp::NumericVector& degree,
                                                      const Rcpp::NumericVector& weights,
                                                      const Rcpp::NumericVector& terms) {
  require_valid(weights.size() == degree.size() && terms.size() == degree.size(), "referral",
                "data");
  return compute_successive_influences(as_double_span(degree), as_double_span(weights),
                                       as_double_span(terms));
}

// RDS-I's weights or, if `terms` is not empty, their influence values. Empty if RDS-I is undefined.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_evaluate_class_chain(const Rcpp::IntegerVector& parent,
                                             const Rcpp::IntegerVector& classes,
                                             const Rcpp::NumericVector& inverse_degree,
                                             const Rcpp::NumericVector& terms) {
  const ClassChain chain(as_parents(parent, inverse_degree.size()),
                         as_classes(classes, parent.size()), as_double_span(inverse_degree));
  require_valid(terms.size() == 0 || terms.size() == parent.size(), "referral", "data");
  if (!chain.is_defined()) return {};
  return terms.size() == 0 ? chain.compute_weights()
                           : chain.compute_influence(as_double_span(terms));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_fit_tree_model(const Rcpp::IntegerVector& parent,
                                       const Rcpp::NumericVector& terms,
                                       const Rcpp::LogicalVector& in_domain) {
  require_valid(in_domain.size() == terms.size(), "referral", "data");
  const TreeFit fit = fit_tree_model(as_parents(parent, terms.size()), as_double_span(terms),
                                     {in_domain.begin(), in_domain.size()});
  using Rcpp::Named;
  return Rcpp::NumericVector::create(Named("posterior") = fit.posterior,
                                     Named("df") = fit.degrees_of_freedom,
                                     Named("prior") = fit.prior);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_shock_coefficients(const Rcpp::IntegerVector& parent,
                                                   const std::vector<double>& x, double decay) {
  return compute_shock_coefficients(as_parents(parent, static_cast<int64_t>(x.size())), x, decay);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_run_tree_bootstrap(const Rcpp::IntegerVector& parent,
                                           const Rcpp::NumericVector& weights,
                                           const Rcpp::NumericVector& values, int replicates,
                                           double seed) {
  RJob job("Resampling trees");
  const Span<int> parents = as_parents(parent, weights.size());
  require_valid(values.size() % parents.size() == 0, "referral", "data");
  return run_tree_bootstrap({parents, as_double_span(weights), as_double_span(values)}, replicates,
                            static_cast<uint64_t>(seed), job);
}
