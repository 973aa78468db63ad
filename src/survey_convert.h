#pragma once

#include <algorithm>
#include <functional>

#include "r_convert.h"

namespace netsounder {

// The columns `from` and `to`, as positions.
template <class Pair>
Rcpp::List wrap_pairs(const std::vector<Pair>& pairs) {
  Rcpp::IntegerVector from = Rcpp::no_init(pairs.size());
  Rcpp::IntegerVector to = Rcpp::no_init(pairs.size());
  std::transform(pairs.begin(), pairs.end(), from.begin(), [](Pair pair) { return pair.from + 1; });
  std::transform(pairs.begin(), pairs.end(), to.begin(), [](Pair pair) { return pair.to + 1; });
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to);
}

// The columns `from` and `to`, and the pairs' `score` in the column `name`.
template <class Pair>
Rcpp::List wrap_pairs(const std::vector<Pair>& pairs, const char* name, double Pair::*score) {
  Rcpp::NumericVector scores = Rcpp::no_init(pairs.size());
  std::transform(pairs.begin(), pairs.end(), scores.begin(), std::mem_fn(score));
  Rcpp::List columns = wrap_pairs(pairs);
  columns.push_back(scores, name);
  return columns;
}

template <class Pair>
Rcpp::List wrap_sets(const std::vector<std::vector<Pair>>& sets) {
  Rcpp::List result(sets.size());
  std::transform(sets.begin(), sets.end(), result.begin(),
                 [](const std::vector<Pair>& pairs) { return wrap_pairs(pairs); });
  return result;
}

// `value(u, v)` for each pair of positions.
template <class Vector, class Value>
Vector map_pairs(const Rcpp::IntegerVector& from, const Rcpp::IntegerVector& to,
                 const Value& value) {
  Vector values = Rcpp::no_init(from.size());
  std::transform(from.begin(), from.end(), to.begin(), values.begin(),
                 [&value](int a, int b) { return value(a - 1, b - 1); });
  return values;
}

}  // namespace netsounder
