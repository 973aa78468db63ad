// A crawl refers to its source, so that it can be continued, but a saved crawl must contain no
// graph, callback or credential. So the source is attached to an ALTREP integer, of which R
// serialises and compares only the value.

#include <Rcpp.h>

#include <R_ext/Altrep.h>

namespace {

R_altrep_class_t source_handle_class;

R_xlen_t get_handle_length(SEXP /*x*/) { return 1; }

void* get_handle_data(SEXP x, Rboolean /*writable*/) { return INTEGER(R_altrep_data2(x)); }

}  // namespace

// [[Rcpp::init]]
void register_source_handle_class(DllInfo* dll) {
  source_handle_class = R_make_altinteger_class("source_handle", "netsounder", dll);
  R_set_altrep_Length_method(source_handle_class, get_handle_length);
  R_set_altvec_Dataptr_method(source_handle_class, get_handle_data);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_wrap_source(SEXP source) {
  return R_new_altrep(source_handle_class, source, Rcpp::IntegerVector(1));
}

// NULL if `x` has no attached source, as after serialisation.
// [[Rcpp::export(rng = false)]]
SEXP cpp_unwrap_source(SEXP x) {
  return R_altrep_inherits(x, source_handle_class) != 0 ? R_altrep_data1(x) : R_NilValue;
}
