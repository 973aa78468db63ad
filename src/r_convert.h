#pragma once

#include <Rcpp/Lightest>

#include <cstring>

#include "core/graph/graph.h"
#include "r_corruption.h"

namespace netsounder {

// The element `name` of `list`, or NULL if there is none or `list` is not a list.
inline SEXP get_field(SEXP list, const char* name) {
  SEXP names = TYPEOF(list) == VECSXP ? Rf_getAttrib(list, R_NamesSymbol) : R_NilValue;
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

// The views below borrow R's memory, so the argument must outlive them.
inline Span<int> as_int_span(SEXP x) {
  require_valid(TYPEOF(x) == INTSXP, "object", "storage mode");
  return {INTEGER(x), Rf_xlength(x)};
}

inline Span<double> as_double_span(SEXP x) {
  require_valid(TYPEOF(x) == REALSXP, "object", "storage mode");
  return {REAL(x), Rf_xlength(x)};
}

// Validates in constant time. The lists themselves are validated by core/graph/checks.h.
inline Graph as_graph(SEXP index) {
  const Span<int> offsets = as_int_span(get_field(index, "offsets"));
  const Span<int> neighbours = as_int_span(get_field(index, "neighbours"));
  require_valid(!offsets.empty() && offsets[0] == 0 && offsets.end()[-1] == neighbours.size(),
                "graph", "offsets");
  return {offsets, neighbours};
}

inline std::vector<const char*> as_c_strings(const Rcpp::CharacterVector& ids) {
  std::vector<const char*> texts(ids.size());
  for (R_xlen_t i = 0; i < ids.size(); ++i) texts[i] = CHAR(STRING_ELT(ids, i));
  return texts;
}

// R counts positions from 1, and the core from 0.
inline std::vector<int> as_zero_based(const Rcpp::IntegerVector& positions) {
  std::vector<int> indices(positions.begin(), positions.end());
  for (int& index : indices) --index;
  return indices;
}

inline Rcpp::IntegerVector as_one_based(Span<int> indices) {
  Rcpp::IntegerVector positions = Rcpp::no_init(indices.size());
  std::transform(indices.begin(), indices.end(), positions.begin(), [](int i) { return i + 1; });
  return positions;
}

}  // namespace netsounder
