# The interface of completion models.
#
# A constructor returns `new_model()`. `fit_model()` turns the model into a fitted model: plain data
# with its own class, which implements the other generics. A fitted model depends only on a
# `build_survey_view()`, so its predictions are independent of the reports of respondents outside
# the view. It never replaces a prediction with an observed value; its callers do.
#
# Vertices are integer positions. The argument `vertices` is increasing, and may include respondents
# outside the view as well as unsurveyed vertices. A table of pairs is a data frame of `from` <
# `to`, `probability`, and optionally more columns. Its rows are in the fitted model's order: by
# decreasing probability, with equal probabilities ordered by a rule that depends on neither
# `vertices`, `k` nor the random number generator. No method may enumerate all pairs of a large
# graph.

new_model <- function(class, label, ...) {
  structure(list(label = label, ...), class = c(class, "netsounder_model"))
}

# `call` is the user's call, for error messages.
fit_model <- function(model, view, call) UseMethod("fit_model")

# The probability of a tie for each pair of distinct vertices, given in either order.
score_pairs <- function(fitted_model, from, to) UseMethod("score_pairs")

# A table of the first `k` pairs within `vertices`. Callers ensure that `k` is at most `max_pairs`
# and at most the number of pairs; it may be 0.
find_top_pairs <- function(fitted_model, vertices, k) UseMethod("find_top_pairs")

# The number of pairs within `vertices` with probability at least `threshold`, which is above 0.
# Counting may stop at any number above `limit`.
count_pairs <- function(fitted_model, vertices, threshold, limit = Inf) UseMethod("count_pairs")

# For a model that selects one graph from a family fixed before the survey, the log prior of the
# selected graph, whose edges are the pairs of probability 1. Otherwise NULL.
get_graph_log_prior <- function(fitted_model) UseMethod("get_graph_log_prior")

#' @export
get_graph_log_prior.default <- function(fitted_model) NULL

# Sentences that describe the fitted model.
describe_fitted_model <- function(fitted_model) UseMethod("describe_fitted_model")

# The model's additions to `summary()`: a list whose `sentences` are printed. `...` holds the user's
# arguments.
summarise_fitted_model <- function(fitted_model, survey, ..., call) {
  UseMethod("summarise_fitted_model")
}

#' @export
summarise_fitted_model.default <- function(fitted_model, survey, ..., call) {
  check_no_dots(..., call = call)
  list()
}

# The smallest threshold that, with confidence 1 - `delta`, keeps the false discovery rate among the
# unobserved pairs at most `fdr`. Inf if there is none.
compute_fdr_threshold <- function(fitted_model, survey, fdr, delta, call) {
  UseMethod("compute_fdr_threshold")
}

#' @export
compute_fdr_threshold.default <- function(fitted_model, survey, fdr, delta, call) {
  abort_netsounder("argument", c(
    "The fitted model has no error bound on its probabilities, so it cannot control {.arg fdr}.",
    i = "Use {.code model_block(assign = \"minimax\")}, or bound the precision with {.fn certify}."
  ), call)
}

max_pairs <- 2e7

# A table of all pairs within `vertices` with probability at least `threshold`.
find_pairs_above <- function(fitted_model, vertices, threshold, call = caller_env()) {
  UseMethod("find_pairs_above")
}

#' @export
find_pairs_above.default <- function(fitted_model, vertices, threshold, call = caller_env()) {
  count <- count_pairs(fitted_model, vertices, threshold, limit = max_pairs)
  check_predicted_count(count, call)
  find_top_pairs(fitted_model, vertices, count)
}

check_predicted_count <- function(count, call) {
  if (count > max_pairs) {
    abort_netsounder("limit", c(
      "The model predicts more edges than the limit of {format_count(max_pairs)}.",
      i = "List the most probable with {.fn top_edges}, or score specific pairs with {.fn predict}."
    ), call)
  }
}

# `nsim` lists of `from` and `to`: pairs within `vertices`, each drawn with its probability. Their
# order depends only on the seed, and a pair may be repeated.
draw_pairs <- function(fitted_model, vertices, nsim, call) UseMethod("draw_pairs")

#' @export
draw_pairs.default <- function(fitted_model, vertices, nsim, call) {
  pairs <- find_pairs_above(fitted_model, vertices, .Machine$double.xmin, call)
  check_drawn_count(nsim * sum(pairs$probability), call)
  lapply(seq_len(nsim), function(i) draw_from_table(pairs))
}

draw_from_table <- function(pairs) {
  subset_pairs(pairs[c("from", "to")], stats::runif(length(pairs$from)) < pairs$probability)
}

#' @export
print.netsounder_model <- function(x, ...) {
  check_model(x)
  write_text(paste0("Completion model: ", x$label, "."))
  invisible(x)
}
