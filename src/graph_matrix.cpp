#include <Rcpp/Lightest>

#include <algorithm>
#include <vector>

namespace {

// NA differs from 0 in each of R's types.
template <class Cell>
std::vector<double> find_nonzero_cells(const Cell* cells, R_xlen_t count) {
  constexpr R_xlen_t kInterruptInterval = 1 << 24;
  std::vector<double> positions;
  for (R_xlen_t start = 0; start < count; start += kInterruptInterval) {
    if (start > 0) Rcpp::checkUserInterrupt();
    const R_xlen_t end = std::min(start + kInterruptInterval, count);
    for (R_xlen_t index = start; index < end; ++index) {
      if (cells[index] != 0) positions.push_back(static_cast<double>(index + 1));
    }
  }
  return positions;
}

}  // namespace

// The positions of the cells of a numeric or logical matrix that are not 0, or are NA. In R that
// would take several copies of the matrix.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_find_nonzero_cells(SEXP cells) {
  if (TYPEOF(cells) == REALSXP) return find_nonzero_cells(REAL_RO(cells), Rf_xlength(cells));
  return find_nonzero_cells(INTEGER_RO(cells), Rf_xlength(cells));
}
