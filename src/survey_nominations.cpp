#include "core/survey/nominations/predict.h"
#include "core/survey/nominations/row.h"
#include "core/survey/nominations/train.h"
#include "r_job.h"
#include "survey_convert.h"
#include "survey_ensemble_store.h"

using namespace netsounder;
using Rcpp::List;
using Rcpp::Named;

namespace {

// A fitted model from R, ready to predict.
struct LoadedModel {
  LoadedModel(const List& fitted_model, const char* label, bool exhaustive = false)
      : job(label, fitted_model["threads"]),
        reports(as_graph(fitted_model["sent"]), as_zero_based(fitted_model["respondents"]),
                as_covariates(fitted_model)),
        predictor(reports, stack, exhaustive, job) {
    const Span<double> weights = as_double_span(fitted_model["stack"]);
    const int columns = RowFeatures::compute_width(reports) + 2;
    require_valid(weights.size() == int64_t{Stack::kUnits} * columns, "completion", "fitted_model");
    stack.weights = Eigen::MatrixXd::Map(weights.begin(), Stack::kUnits, columns).cast<float>();
  }

  RJob job;
  Reports reports;
  Stack stack;
  NominationPredictor predictor;
};

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_nominations(const Rcpp::List& fitted_model, const Rcpp::List& missing,
                               double seed) {
  RJob job("Fitting the ensemble", fitted_model["threads"]);
  const NominationFit fit = train_nominations(
      as_graph(fitted_model["sent"]), as_graph(missing), as_zero_based(fitted_model["respondents"]),
      as_covariates(fitted_model), static_cast<uint64_t>(seed), job);
  const float* weights = fit.stack.weights.data();
  return List::create(
      Named("stack") = Rcpp::NumericVector(weights, weights + fit.stack.weights.size()),
      Named("validation") = wrap_validation(fit.validation),
      Named("activity") = List::create(Named("expected") = fit.activity.expected,
                                       Named("sent") = fit.activity.sent));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_score_nominations(const Rcpp::List& fitted_model,
                                          const Rcpp::IntegerVector& from,
                                          const Rcpp::IntegerVector& to) {
  return LoadedModel(fitted_model, "Scoring pairs")
      .predictor.score_pairs(as_zero_based(from), as_zero_based(to));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_top_nominations(const Rcpp::List& fitted_model, const Rcpp::IntegerVector& rows,
                                    bool exhaustive, int count, double threshold) {
  const LoadedModel model(fitted_model, "Finding the likeliest pairs", exhaustive);
  return wrap_pairs(model.predictor.find_top_pairs(as_zero_based(rows), count, threshold),
                    "probability", &LikelyPair::probability);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_nominations(const Rcpp::List& fitted_model, const Rcpp::IntegerVector& rows,
                                bool exhaustive, int sets, double seed) {
  const LoadedModel model(fitted_model, "Drawing networks", exhaustive);
  return wrap_sets(
      model.predictor.draw_ties(as_zero_based(rows), sets, static_cast<uint64_t>(seed)));
}
