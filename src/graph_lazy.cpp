// A crawl's clustering coefficients and neighbour lists cost more than the crawl, and most
// estimates use neither. They are returned as ALTREP vectors, which are computed when first read or
// saved and then release the graph.

#include "core/graph/clustering.h"
#include "r_convert.h"
#include "r_job.h"

#include <R_ext/Altrep.h>

using namespace netsounder;

namespace {

R_altrep_class_t lazy_numbers;
R_altrep_class_t lazy_positions;
R_altrep_class_t lazy_names;

// What a lazy vector holds until it is computed.
enum Input : int { kIndex, kPositions, kLength };

SEXP compute_clustering(SEXP inputs) {
  BEGIN_RCPP
  RJob job("Counting triangles");
  const Graph graph = as_graph(VECTOR_ELT(inputs, kIndex));
  const std::vector<Vertex> vertices = as_zero_based(VECTOR_ELT(inputs, kPositions));
  return Rcpp::wrap(
      with_corruption_handler([&] { return compute_local_clustering(graph, vertices, job); }));
  END_RCPP
}

SEXP collect_lists(SEXP inputs) {
  BEGIN_RCPP
  const Graph graph = as_graph(VECTOR_ELT(inputs, kIndex));
  std::vector<Vertex> entries;
  for (const Vertex v : as_zero_based(VECTOR_ELT(inputs, kPositions))) {
    const Neighbours list = with_corruption_handler([&] { return get_valid_list(graph, v); });
    entries.insert(entries.end(), list.begin(), list.end());
  }
  SEXP ids = get_field(VECTOR_ELT(inputs, kIndex), "ids");
  if (ids == R_NilValue) return as_one_based(entries);
  Rcpp::CharacterVector names(entries.size());
  for (R_xlen_t i = 0; i < names.size(); ++i) SET_STRING_ELT(names, i, STRING_ELT(ids, entries[i]));
  return names;
  END_RCPP
}

SEXP materialize_vector(SEXP x) {
  SEXP inputs = R_altrep_data1(x);
  if (inputs != R_NilValue) {
    R_set_altrep_data2(x,
                       TYPEOF(x) == REALSXP ? compute_clustering(inputs) : collect_lists(inputs));
    R_set_altrep_data1(x, R_NilValue);
  }
  return R_altrep_data2(x);
}

R_xlen_t get_lazy_length(SEXP x) {
  SEXP inputs = R_altrep_data1(x);
  if (inputs == R_NilValue) return Rf_xlength(R_altrep_data2(x));
  return static_cast<R_xlen_t>(Rf_asReal(VECTOR_ELT(inputs, kLength)));
}

void* get_lazy_data(SEXP x, Rboolean /*writable*/) {
  return const_cast<void*>(DATAPTR_RO(materialize_vector(x)));
}

SEXP get_lazy_name(SEXP x, R_xlen_t i) { return STRING_ELT(materialize_vector(x), i); }

void set_lazy_name(SEXP x, R_xlen_t i, SEXP name) {
  SET_STRING_ELT(materialize_vector(x), i, name);
}

SEXP new_lazy_vector(R_altrep_class_t type, SEXP index, SEXP positions, double length) {
  return R_new_altrep(type, Rcpp::List::create(index, positions, length), R_NilValue);
}

}  // namespace

// [[Rcpp::init]]
void register_lazy_vectors(DllInfo* dll) {
  lazy_numbers = R_make_altreal_class("lazy_clustering", "netsounder", dll);
  lazy_positions = R_make_altinteger_class("lazy_positions", "netsounder", dll);
  lazy_names = R_make_altstring_class("lazy_names", "netsounder", dll);
  for (const R_altrep_class_t type : {lazy_numbers, lazy_positions, lazy_names}) {
    R_set_altrep_Length_method(type, get_lazy_length);
    R_set_altvec_Dataptr_method(type, get_lazy_data);
  }
  R_set_altstring_Elt_method(lazy_names, get_lazy_name);
  R_set_altstring_Set_elt_method(lazy_names, set_lazy_name);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_new_lazy_clustering(const Rcpp::List& index, const Rcpp::IntegerVector& positions) {
  return new_lazy_vector(lazy_numbers, index, positions, static_cast<double>(positions.size()));
}

// The ids in the concatenated lists at `positions`. `entries` is their total number.
// [[Rcpp::export(rng = false)]]
SEXP cpp_new_lazy_lists(const Rcpp::List& index, const Rcpp::IntegerVector& positions,
                        double entries) {
  const bool named = get_field(index, "ids") != R_NilValue;
  return new_lazy_vector(named ? lazy_names : lazy_positions, index, positions, entries);
}
