# The ensemble, which implements the interface in survey-model.R. The fitted model holds the view's
# ties, the encoded covariates, the tables `fitted` in C++, and the cross-validated pairs in
# `validation`.

#' Predict ties with a stacked model trained on the survey
#'
#' The default model of [complete_network()]. It is a stacked link predictor: several simple
#' predictors of a tie are combined into one calibrated probability by a classifier that is trained
#' on the respondents. It has no tuning parameters. The fit is random, so use [set.seed()].
#'
#' @section The classifier:
#' For undirected ties and for nominations alike, the log odds of a tie is the mean of three neural
#' networks. Each has one hidden layer of 16 units, of which 15 are rectified and one is linear. The
#' inputs are the logarithms of the features below. The networks minimise the logistic loss with a
#' ridge penalty, by Adam (Kingma and Ba 2015).
#'
#' Training examples come from cross-validation over respondents, with 7 folds for undirected ties
#' and 20 for nominations. A fold is treated as unsurveyed, the features are computed from the other
#' respondents, and the fold's reports are the outcomes. The examples are a case-control sample of
#' up to about 30,000 ties and several times as many untied pairs, with an offset for the sampling
#' rates (Prentice and Pyke 1979). Each neural network is trained without a third of the
#' respondents, whose pairs are used for the accuracy that `summary()` and `plot()` report.
#'
#' Stacking for link prediction is studied by Ghasemian et al. (2020). This set of features, and
#' training by treating respondents as unsurveyed, are original to this package.
#'
#' @section Features for undirected ties:
#' * The respondents who reported a tie to both ends, weighted as in the resource allocation index
#'   (Zhou, Lü and Zhang 2009), and the paths through two respondents who are tied or have similar
#'   neighbour lists.
#' * The number of respondents who reported a tie to each end, and the characteristics of those
#'   respondents.
#' * Degree-corrected block models: of overlapping communities at several resolutions (after Ball,
#'   Karrer and Newman 2011), and of the respondents' `group` labels (Karrer and Newman 2011).
#' * A low-rank Nyström extension of the respondents' rows (Williams and Seeger 2001).
#' * For each of the `covariates`, whether the two ends are in the same category, or the distance
#'   between their values.
#'
#' @section Features for nominations:
#' The probability that A nominates B is predicted from:
#' * Whether B nominated A, and how often B's nominations are reciprocated.
#' * The number of nominations that each received.
#' * The paths between A and B through respondents who nominated A.
#' * Whether respondents who resemble A, in their ties or attributes, nominated B.
#' * The `covariates`, as above. `group` is not used.
#'
#' Nominations between two non-respondents are assumed to be reciprocated at the same rate as those
#' between respondents. The model assumes that non-respondents' rows of the adjacency matrix are
#' missing at random, given these features.
#'
#' @section Special cases:
#' If a class (a level of a categorical attribute) has no respondent, the probabilities of ties
#' within it are raised until its members' expected within-class degree equals that of the
#' respondents. This applies to classes of up to 2,000 vertices.
#'
#' With fewer than 6 respondents, or fewer than about 30 observed ties, no classifier is trained,
#' and every unobserved pair has the observed density as its probability.
#'
#' @section Large networks:
#' [predict()] scores any pair. With more than about 4,000 unsurveyed vertices, [top_edges()] scores
#' only candidates: the pairs that some component of the model ranks highly. So do [as.igraph()],
#' `as.data.frame()` and [certify()] if `threshold >= 0.5`. On the networks tested, the candidates
#' included at least 99% of the pairs above the threshold. If `threshold < 0.5`, every pair is
#' scored, and it is an error to have more than 300 million unobserved pairs, or about 24,500
#' unsurveyed vertices.
#'
#' For nominations, candidates are used if the non-respondents' rows have more than 4 million cells.
#' A non-respondent's candidates are the vertices within two nominations, and a sample of the other
#' vertices. `threshold < 0.5` is an error with more than 100 million cells.
#'
#' @param covariates The names of up to 20 vertex attributes that are also known for unsurveyed
#'   vertices. Numbers are compared by distance, and other types as categories. `NA` is allowed.
#'   With `NULL`, nominations use all such attributes, and undirected ties use none. `character()`
#'   uses none.
#' @param group The respondents' groups, as for [model_block()], with `NA` allowed. With `NULL`, the
#'   first categorical `learned` attribute that has from 2 to `m / 2` distinct values among the `m`
#'   respondents. `FALSE` uses no groups. If there are more than 64 groups, the smallest are merged
#'   to leave 64.
#' @param threads The number of threads, up to 256. The result does not depend on it.
#' @return A model for [complete_network()]. The fit's `summary()` gives its cross-validated
#'   accuracy, that of simple baselines, and the expected number of unobserved edges, which is the
#'   sum of the unobserved pairs' probabilities. The [draws][simulate.netsounder_completion] are
#'   centred on the survey's design-based estimate of the number of edges, which can differ. See
#'   also [plot.netsounder_completion()].
#' @references Ball, B., Karrer, B. and Newman, M. E. J. (2011). Efficient and principled method for
#'   detecting communities in networks. *Physical Review E* 84, 036103.
#'
#'   Ghasemian, A., Hosseinmardi, H., Galstyan, A., Airoldi, E. M. and Clauset, A. (2020). Stacking
#'   models for nearly optimal link prediction in complex networks. *Proceedings of the National
#'   Academy of Sciences* 117, 23393-23400.
#'
#'   Karrer, B. and Newman, M. E. J. (2011). Stochastic blockmodels and community structure in
#'   networks. *Physical Review E* 83, 016107.
#'
#'   Kingma, D. P. and Ba, J. (2015). Adam: a method for stochastic optimization. *International
#'   Conference on Learning Representations*.
#'
#'   Prentice, R. L. and Pyke, R. (1979). Logistic disease incidence models and case-control
#'   studies. *Biometrika* 66, 403-411.
#'
#'   Williams, C. K. I. and Seeger, M. (2001). Using the Nyström method to speed up kernel machines.
#'   *Advances in Neural Information Processing Systems* 13, 682-688.
#'
#'   Zhou, T., Lü, L. and Zhang, Y.-C. (2009). Predicting missing links via local information.
#'   *European Physical Journal B* 71, 623-630.
#' @family completion models
#' @examples
#' set.seed(1)
#' s <- draw_survey(example_graph("polblogs"), 250)
#' fit <- complete_network(s, model_ensemble(covariates = "leaning"))
#' summary(fit)
#' top_edges(fit, 5)
#' @export
model_ensemble <- function(covariates = NULL, group = NULL, threads = 2) {
  if (!is.null(covariates) && (!is.character(covariates) || length(covariates) > max_covariates)) {
    abort_netsounder("argument", paste(
      "{.arg covariates} must be the names of at most {max_covariates} vertex attributes,",
      "not {describe_value(covariates)}."
    ))
  }
  if (!is.null(group)) check_labels(group, environment())
  check_count(threads, max = 256)
  new_model("netsounder_model_ensemble", "ensemble",
    covariates = unique(covariates), group = group, threads = threads
  )
}

# nolint start: object_name_linter, object_length_linter.

#' @export
fit_model.netsounder_model_ensemble <- function(model, view, call) {
  if (is_nominations(view)) {
    return(with_absent_classes(fit_nominations(model, view, call), view))
  }
  fitted_model <- c(
    view[c("observed", "respondents")], threads = model$threads,
    encode_groups(model$group, view, call), encode_covariates(model$covariates, view, call)
  )
  fitted_model <- c(
    fitted_model, cpp_fit_ensemble(fitted_model, build_missing_lists(view), draw_seed())
  )
  with_absent_classes(structure(fitted_model, class = "netsounder_ensemble"), view)
}

#' @export
score_pairs.netsounder_ensemble <- function(fitted_model, from, to) {
  cpp_score_ensemble_pairs(fitted_model, from, to)
}

#' @export
find_top_pairs.netsounder_ensemble <- function(fitted_model, vertices, k) {
  unsurveyed_count <- length(fitted_model$observed$offsets) - 1 - length(fitted_model$respondents)
  requested <- k * count_all_pairs(unsurveyed_count) / max(1, count_all_pairs(length(vertices)))
  search_ensemble_pairs(
    fitted_model, vertices, k, 0, plan_candidate_search(fitted_model, requested)
  )
}

# The candidates do not depend on `vertices`, so a certificate covers the graph from as.igraph().
#' @export
find_pairs_above.netsounder_ensemble <- function(fitted_model, vertices, threshold,
                                                 call = caller_env()) {
  search <- plan_threshold_search(fitted_model, threshold, call)
  # Fail early, before scoring every pair, if the count is almost certainly above the limit.
  if (is.infinite(search$budget) && count_all_pairs(length(vertices)) > max_pairs) {
    check_predicted_count(bound_count_above(fitted_model, vertices, threshold), call)
  }
  pairs <- search_ensemble_pairs(fitted_model, vertices, max_pairs + 1, threshold, search)
  check_predicted_count(nrow(pairs), call)
  pairs
}

#' @export
draw_pairs.netsounder_ensemble <- function(fitted_model, vertices, nsim, call) {
  cpp_draw_ensemble_ties(
    fitted_model, vertices, plan_candidate_search(fitted_model), rep(1, nsim), draw_seed()
  )
}

#' @export
describe_fitted_model.netsounder_ensemble <- function(fitted_model) {
  if (length(fitted_model$validation$tied) == 0) {
    return("The survey is too small to train on, so each unobserved pair has the observed density.")
  }
  covariates <- c(names(fitted_model$categories), names(fitted_model$measures))
  noun <- if (length(covariates) > 1) "the covariates" else "the covariate"
  sources <- c(
    paste("the ties of", format_count_noun(length(fitted_model$respondents), "respondent")),
    fitted_model$label_source,
    if (length(covariates) > 0) paste(noun, format_values(covariates, Inf))
  )
  paste0("The model was trained on ", paste(sources, collapse = ", and on "), ".")
}

# nolint end
