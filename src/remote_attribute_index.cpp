// An index of ids that is independent of any crawl's vertex numbering. It is in C++ because
// millions of live R strings would slow garbage collection.

#include "core/remote/id_interner.h"
#include "r_convert.h"

using namespace netsounder;
using Rcpp::Named;

namespace {

// The location of a vertex's attributes, and its tie counts. See R/remote-batches.R.
struct Entry {
  int block = NA_INTEGER;
  int row = NA_INTEGER;
  int charged = 0;
  double degree = NA_REAL;
  double followers = NA_REAL;
  double follows = NA_REAL;
};

struct AttributeIndex {
  std::vector<Vertex> intern_ids(const Rcpp::CharacterVector& ids) {
    std::vector<Vertex> numbers = interner.intern_ids(as_c_strings(ids));
    entries.resize(interner.size());
    return numbers;
  }

  IdInterner interner;
  std::vector<Entry> entries;
};

AttributeIndex& as_attribute_index(SEXP handle) { return *Rcpp::XPtr<AttributeIndex>(handle); }

template <int kType, class Field>
Rcpp::Vector<kType> extract_column(const AttributeIndex& index, const std::vector<Vertex>& numbers,
                                   Field field) {
  Rcpp::Vector<kType> values = Rcpp::no_init(numbers.size());
  std::transform(numbers.begin(), numbers.end(), values.begin(),
                 [&](Vertex number) { return index.entries[number].*field; });
  return values;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP cpp_new_attribute_index() { return Rcpp::XPtr<AttributeIndex>(new AttributeIndex()); }

// Adds `ids` to the index, and returns the number of distinct ids that it then holds.
// [[Rcpp::export(rng = false)]]
int cpp_count_distinct_ids(SEXP handle, const Rcpp::CharacterVector& ids) {
  as_attribute_index(handle).intern_ids(ids);
  return as_attribute_index(handle).interner.size();
}

// `columns` holds the block's values. Only the tie counts are copied into the index.
// [[Rcpp::export(rng = false)]]
void cpp_index_attributes(SEXP handle, const Rcpp::CharacterVector& ids, int block,
                          const Rcpp::IntegerVector& rows, SEXP columns) {
  require_valid(rows.size() == ids.size(), "object", "cache");
  AttributeIndex& index = as_attribute_index(handle);
  const std::vector<Vertex> numbers = index.intern_ids(ids);
  for (R_xlen_t i = 0; i < ids.size(); ++i) {
    index.entries[numbers[i]].block = block;
    index.entries[numbers[i]].row = rows[i];
  }
  const auto copy_counts = [&](const char* name, double Entry::*count) {
    SEXP column_values = get_field(columns, name);
    if (TYPEOF(column_values) != REALSXP && TYPEOF(column_values) != INTSXP) return;
    const Rcpp::NumericVector counts(column_values);
    for (R_xlen_t i = 0; i < ids.size(); ++i) {
      if (rows[i] > 0 && rows[i] <= counts.size())
        index.entries[numbers[i]].*count = counts[rows[i] - 1];
    }
  };
  copy_counts("degree", &Entry::degree);
  copy_counts("followers", &Entry::followers);
  copy_counts("follows", &Entry::follows);
}

// [[Rcpp::export(rng = false)]]
void cpp_mark_attributes_charged(SEXP handle, const Rcpp::CharacterVector& ids) {
  AttributeIndex& index = as_attribute_index(handle);
  for (const Vertex number : index.intern_ids(ids)) index.entries[number].charged = 1;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_attribute_entries(SEXP handle, const Rcpp::CharacterVector& ids) {
  AttributeIndex& index = as_attribute_index(handle);
  const std::vector<Vertex> numbers = index.intern_ids(ids);
  return Rcpp::List::create(
      Named("block") = extract_column<INTSXP>(index, numbers, &Entry::block),
      Named("row") = extract_column<INTSXP>(index, numbers, &Entry::row),
      Named("charged") = extract_column<LGLSXP>(index, numbers, &Entry::charged),
      Named("degree") = extract_column<REALSXP>(index, numbers, &Entry::degree),
      Named("followers") = extract_column<REALSXP>(index, numbers, &Entry::followers),
      Named("follows") = extract_column<REALSXP>(index, numbers, &Entry::follows));
}
