#include "core/survey/ensemble/predict.h"
#include "core/survey/ensemble/train.h"
#include "r_job.h"
#include "survey_convert.h"
#include "survey_ensemble_store.h"

using namespace netsounder;
using Rcpp::List;
using Rcpp::Named;

namespace {

// A fitted model from R, ready to predict.
struct LoadedModel {
  LoadedModel(const List& fitted_model, const char* label)
      : job(label, fitted_model["threads"]),
        features(as_features(fitted_model)),
        stack(as_stack(fitted_model)),
        predictor(features, stack, job) {}

  // `search` has the `budget` of each family of candidates, and the extra pairs in `near`.
  Candidates build_candidates(const List& search) {
    return {features, search["budget"], as_graph(search["near"]), job};
  }

  RJob job;
  Features features;
  Stack stack;
  Predictor predictor;
};

// Stored values that are each in range may still have no logarithm, or overflow in combination.
void require_finite(double value) {
  require_valid(std::isfinite(value), "completion", "fitted_model");
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_ensemble(const Rcpp::List& fitted_model, const Rcpp::List& missing,
                            double seed) {
  RJob job("Fitting the ensemble", fitted_model["threads"]);
  const SurveyView view(as_graph(fitted_model["observed"]),
                        as_zero_based(fitted_model["respondents"]));
  Random random(static_cast<uint64_t>(seed), 0);
  const Features features =
      Features::fit_features(view, view, as_covariates(fitted_model), random, job);
  job.report_progress(0.3);
  Validation validation;
  const Stack stack = train_stack(features, as_graph(missing), random.draw_bits(), validation, job);
  return List::create(Named("fitted") = wrap_ensemble(features, stack),
                      Named("validation") = wrap_validation(validation));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_score_ensemble_pairs(const Rcpp::List& fitted_model,
                                             const Rcpp::IntegerVector& from,
                                             const Rcpp::IntegerVector& to) {
  std::vector<double> scores = LoadedModel(fitted_model, "Scoring pairs")
                                   .predictor.score_pairs(as_zero_based(from), as_zero_based(to));
  std::for_each(scores.begin(), scores.end(), require_finite);
  return scores;
}

// [[Rcpp::export(rng = false)]]
double cpp_estimate_ensemble_ties(const Rcpp::List& fitted_model,
                                  const Rcpp::IntegerVector& vertices, double draws) {
  const double expected = LoadedModel(fitted_model, "Counting unobserved edges")
                              .predictor.estimate_expected_ties(as_zero_based(vertices), draws);
  require_finite(expected);
  return expected;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_ensemble_top_pairs(const Rcpp::List& fitted_model,
                                       const Rcpp::IntegerVector& vertices,
                                       const Rcpp::List& search, int count, double threshold) {
  LoadedModel model(fitted_model, "Finding the likeliest pairs");
  return wrap_pairs(model.predictor.find_top_pairs(model.build_candidates(search),
                                                   as_zero_based(vertices), count, threshold),
                    "probability", &LikelyPair::probability);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_ensemble_ties(const Rcpp::List& fitted_model,
                                  const Rcpp::IntegerVector& vertices, const Rcpp::List& search,
                                  const std::vector<double>& scales, double seed) {
  LoadedModel model(fitted_model, "Drawing networks");
  return wrap_sets(model.predictor.draw_ties(model.build_candidates(search),
                                             as_zero_based(vertices), scales,
                                             static_cast<uint64_t>(seed)));
}
