#pragma once

#include "core/survey/ensemble/features.h"
#include "core/survey/ensemble/validation.h"
#include "r_convert.h"

// Stores an ensemble as ordinary R data, which is read in place, without rebuilding or copying.
namespace netsounder {

Covariates as_covariates(const Rcpp::List& fitted_model);

Rcpp::List wrap_ensemble(const Features& features, const Stack& stack);

Rcpp::List wrap_validation(const Validation& validation);

// Both read `fitted_model$fitted`, the result of wrap_ensemble().
Features as_features(const Rcpp::List& fitted_model);
Stack as_stack(const Rcpp::List& fitted_model);

}  // namespace netsounder
