#include "r_corruption.h"

namespace netsounder {

void abort_corrupt(const char* kind, const char* field_name) {
  const Rcpp::Function abort_in_r("abort_corrupt", Rcpp::Environment::namespace_env("netsounder"));
  abort_in_r(kind, field_name, Rcpp::Named("call") = R_NilValue);
  throw std::logic_error("abort_corrupt() returned.");
}

}  // namespace netsounder
