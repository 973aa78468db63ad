#include <algorithm>
#include <array>
#include <cstring>

#include "core/rank_map.h"
#include "r_job.h"

using namespace netsounder;

namespace {

constexpr int kProgressInterval = 1 << 16;

// R interns strings, so equal bits imply equal values for every cell type.
template <class Cell>
uint64_t compute_key(const Cell* cell) {
  uint64_t bits = 0;
  std::memcpy(&bits, static_cast<const void*>(cell),
              sizeof(Cell));  // NOLINT(bugprone-sizeof-expression)
  return bits ^ bits >> 32;
}

template <int kType, class Cell>
Rcpp::List encode_columns(const Rcpp::List& columns, const Cell* (*get_cells)(SEXP)) {
  constexpr int kPrefetchDistance = 16;
  RJob job("Reading the ids");
  RankMap<uint64_t> ranks;
  std::vector<Cell> values;
  Rcpp::List indices(columns.size());
  for (R_xlen_t column = 0; column < columns.size(); ++column) {
    const Cell* const cells = get_cells(columns[column]);
    const R_xlen_t rows = Rf_xlength(columns[column]);
    Rcpp::IntegerVector index = Rcpp::no_init(rows);
    for (R_xlen_t row = 0; row < rows; ++row) {
      if (row % kProgressInterval == 0)
        job.report_progress(kProgressInterval / static_cast<double>(rows * columns.size()));
      if (row + kPrefetchDistance < rows)
        ranks.prefetch(compute_key(cells + row + kPrefetchDistance));
      index[row] = ranks.find_or_insert(compute_key(cells + row)) + 1;
      if (ranks.keys().size() > values.size()) values.push_back(cells[row]);
    }
    indices[column] = index;
  }
  Rcpp::Vector<kType> distinct(ranks.size());
  std::copy(values.begin(), values.end(), distinct.begin());
  return Rcpp::List::create(Rcpp::Named("values") = distinct, Rcpp::Named("indices") = indices);
}

}  // namespace

// The distinct `values` in columns that are all integer, all double or all text, and each column's
// `indices` into them. A value with two representations, such as text in two encodings, appears
// twice. R's unique() and match() would hash a long column twice, and cannot be interrupted.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_encode_columns(const Rcpp::List& columns) {
  const int type = TYPEOF(columns[0]);
  if (type == INTSXP) return encode_columns<INTSXP>(columns, INTEGER_RO);
  if (type == REALSXP) return encode_columns<REALSXP>(columns, REAL_RO);
  return encode_columns<STRSXP>(columns, STRING_PTR_RO);
}

// The position in `ids` of each of a few `requested` strings, or NA. R interns strings, so
// comparing addresses suffices, and is much faster than match(), which hashes all the `ids`.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_ids(const Rcpp::CharacterVector& requested,
                                 const Rcpp::CharacterVector& ids) {
  const SEXP* const first = STRING_PTR_RO(ids);
  const SEXP* const last = first + ids.size();
  Rcpp::IntegerVector positions(requested.size(), NA_INTEGER);
  for (R_xlen_t i = 0; i < requested.size(); ++i) {
    const SEXP* const match = std::find(first, last, STRING_ELT(requested, i));
    if (match != last) positions[i] = static_cast<int>(match - first) + 1;
  }
  return positions;
}

// The positions of the `ids` that are empty or have a byte that is not in `allowed`. A regular
// expression would dominate the time to read a table.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_find_irregular_ids(const Rcpp::CharacterVector& ids,
                                        const std::string& allowed) {
  std::array<bool, 256> is_allowed{};
  for (const unsigned char byte : allowed) is_allowed[byte] = true;
  std::vector<int> positions;
  for (int i = 0, count = static_cast<int>(ids.size()); i < count; ++i) {
    if ((i + 1) % kProgressInterval == 0) Rcpp::checkUserInterrupt();
    const char* const text = CHAR(STRING_ELT(ids, i));
    const char* end = text;
    while (is_allowed[static_cast<unsigned char>(*end)]) ++end;
    if (end == text || *end != 0) positions.push_back(i + 1);
  }
  return positions;
}
