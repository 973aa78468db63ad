#' Estimate any statistic from completed networks
#'
#' Estimates any statistic or model of the whole network by multiple imputation. It applies a
#' function to networks from [simulate()][simulate.netsounder_completion], and pools the results by
#' Rubin's (1987) rules.
#'
#' The estimate is the mean over the draws. Its variance is `U + (1 + 1 / nsim) * B`, where `B` is
#' the variance between the draws and `U` is the mean of the variances that a model reports within
#' each draw. The interval is a t interval, with the degrees of freedom of Barnard and Rubin (1999).
#' If `statistic` returns numbers, `U` is 0, so the interval is for the value of that statistic in
#' the network of this roster.
#'
#' The interval is symmetric, so on a small survey it can include values that the statistic cannot
#' take. Supply `range` to truncate it, which does not reduce coverage. The interval is only as
#' reliable as the draws: [simulate()][simulate.netsounder_completion] lists the statistics for
#' which they have been checked.
#'
#' @param fit A result of [complete_network()], with the default model.
#' @param statistic A function of one igraph. It returns a vector of numbers, or a model that has
#'   [coef()] and [vcov()], with the same terms each time.
#' @param nsim The number of networks to draw, from 2 to 100,000. The networks are not stored. The
#'   results of `statistic`, including covariances, are limited to 100 million numbers over all
#'   draws. The unsurveyed vertices are limited to about 100 million ties.
#' @param level The confidence level.
#' @param range The minimum and maximum possible values, which apply to every term, such as
#'   `c(0, Inf)` for counts or `c(0, 1)` for proportions. The confidence limits are truncated to it.
#' @return An estimate as from [estimate_mean()], whose `n` is the number of draws. If `statistic`
#'   returns a model, it has p-values. A term that is missing or infinite in any draw is `NA`.
#' @references Rubin, D. B. (1987). *Multiple Imputation for Nonresponse in Surveys*. Wiley.
#'
#'   Barnard, J. and Rubin, D. B. (1999). Small-sample degrees of freedom with multiple imputation.
#'   *Biometrika* 86, 948-955.
#' @examples
#' set.seed(1)
#' fit <- complete_network(draw_survey(example_graph("lesmis"), 40))
#' estimate_with(fit, function(g) c(distance = igraph::mean_distance(g)))
#' estimate_with(fit, function(g) c(isolates = sum(igraph::degree(g) == 0)), range = c(0, Inf))
#' estimate_with(fit, function(g) lm(igraph::coreness(g) ~ igraph::degree(g)))
#' @export
estimate_with <- function(fit, statistic, nsim = 40, level = 0.95, range = c(-Inf, Inf)) {
  call <- environment()
  check_result(fit, "netsounder_completion", "complete_network")
  fit <- check_completion(fit)
  rlang::check_required(statistic)
  if (!is.function(statistic)) {
    abort_netsounder(
      "argument", "{.arg statistic} must be a function of a graph, not {describe_value(statistic)}."
    )
  }
  check_count(nsim, min = 2, max = 1e5)
  check_probability(level)
  if (!is.numeric(range) || length(range) != 2 || !isTRUE(range[1] < range[2])) {
    abort_netsounder("argument", c(
      "{.arg range} must be two increasing numbers, such as {.code c(0, Inf)}, not
       {describe_value(range)}."
    ))
  }
  if (!is_default_model(fit$fitted_model)) {
    abort_netsounder("argument", c(
      "The draws from the model of {.arg fit} omit its estimation error, so intervals would be too
       narrow.",
      i = "Fit the default model: {.code complete_network(survey)}."
    ))
  }
  if (length(fit$survey$cut_off) > 0 && !is_nomination_fit(fit)) {
    abort_netsounder("design", c(
      "Some lists reached {.arg limit}, so the draws would lack the ties that were truncated.",
      i = "To estimate the network of reported nominations, read the survey with
           {.code ties = \"directed\"}."
    ))
  }
  results <- map_draws(fit, nsim, function(g) {
    check_statistic(read_statistic(statistic(g), call), nsim, range, call)
  }, call)
  pool_results(results, fit, level, range, call)
}

max_pooled_values <- 1e8

# Each draw's `result` is checked immediately, so that an error does not wait for the other draws.
check_statistic <- function(result, nsim, range, call) {
  value_count <- length(result$values) + length(result$covariance)
  if (nsim * value_count > max_pooled_values) {
    abort_netsounder("limit", c(
      "{format_count(nsim)} draws of {format_count(value_count)} values exceed the limit of
       {format_count(max_pooled_values)}.",
      i = "Return fewer terms, or lower {.arg nsim}."
    ), call)
  }
  values <- result$values[is.finite(result$values)]
  outside <- values[values < range[1] | values > range[2]]
  if (length(outside) > 0) {
    abort_netsounder("argument", c(
      "{.arg statistic} returned {format_values(unname(outside))}, outside {.arg range}.",
      i = "{.arg range} applies to every term. Use separate calls for terms with other ranges."
    ), call)
  }
  result
}

# The `values` of a statistic or model `x`, their `covariance`, and its complete-data `df`.
read_statistic <- function(x, call) {
  if (is.numeric(x) || is.logical(x)) {
    result <- list(values = rlang::set_names(as.double(x), names(x)), df = Inf)
  } else {
    result <- tryCatch(
      list(values = stats::coef(x), covariance = as.matrix(stats::vcov(x))),
      error = function(cause) NULL
    )
    result$df <- c(tryCatch(stats::df.residual(x), error = function(cause) NULL), Inf)[1]
  }
  count <- length(result$values)
  if (!is.numeric(result$values) || count == 0 || any(dim(result$covariance) != count)) {
    abort_netsounder("argument", c(
      "{.arg statistic} returned {describe_value(x)}.",
      i = "Return numbers, or a model with one {.fn coef} for each row of its {.fn vcov}."
    ), call)
  }
  result
}

pool_results <- function(results, fit, level, range, call) {
  first <- results[[1]]$values
  count <- length(first)
  has_same_terms <- function(x) {
    length(x$values) == count && identical(names(x$values), names(first))
  }
  if (!all(vapply(results, has_same_terms, NA))) {
    abort_netsounder(
      "argument", "{.arg statistic} must return the same terms for every network.", call
    )
  }
  values <- matrix(vapply(results, `[[`, numeric(count), "values"), count)
  values[rowSums(!is.finite(values)) > 0, ] <- NA
  is_model <- !is.null(results[[1]]$covariance)
  root <- if (is_model) {
    compute_matrix_root(Reduce(`+`, lapply(results, `[[`, "covariance")) / length(results))
  }
  design <- build_draws_design(fit, length(results), NCOL(root) * is_model, results[[1]]$df)
  terms <- rlang::names2(first)
  terms[terms == ""] <- paste0("statistic", if (count > 1) which(terms == ""))
  rows <- lapply(seq_len(count), function(i) {
    estimate <- values[i, 1] + mean(values[i, ] - values[i, 1])
    influence <- list(estimate = estimate, residual = c(values[i, ] - estimate, root[i, ]))
    new_row(influence, terms[i], range = range, n = length(results), min_n = 2)
  })
  influences <- lapply(rows, extract_row_influence, design)
  new_estimate(
    "Estimates for the whole network", build_row_labels(rows, list(), rep(1L, count)),
    fit_rows(rows, influences, design, call), influences, design, level,
    tested = is_model
  )
}

# A matrix R with R R' = `covariance`. The non-finite entries of an inestimable coefficient are
# treated as 0.
compute_matrix_root <- function(covariance) {
  decomposition <- eigen(replace(covariance, !is.finite(covariance), 0), symmetric = TRUE)
  decomposition$vectors * rep(sqrt(pmax(decomposition$values, 0)), each = nrow(covariance))
}
