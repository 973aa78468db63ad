#' Covariances of estimates
#'
#' The variances are the squared standard errors of the estimates. The correlations are those of
#' their influence values under the sampling design:
#'
#' * **A survey:** the correlations of the respondents' error terms. The matrix is then the usual
#'   linearisation estimator.
#' * **A crawl:** the correlations over the replicates of [as.svrepdesign()][replicate_weights].
#'   For a walk these are cosines, of which as many are used as the largest `df` in `object`.
#' * **A referral sample:** the correlations of the error terms' quadratic form in `0.9^k`, where
#'   `k` is the distance between two respondents in a recruitment tree.
#'
#' The matrix is positive semidefinite, and [compare_groups()] derives its standard errors from it.
#' For a crawl or a referral sample, the dependence is fitted for each term. The standard error that
#' the matrix gives for a linear combination can therefore differ from that of the combination
#' estimated as one term.
#'
#' @param object The result of [estimate_mean()] or another estimation function, with at most 500
#'   rows.
#' @param ... Not used.
#' @return A matrix. An estimate without a standard error has `NA` in its row and column.
#' @examples
#' set.seed(1)
#' vcov(estimate_mean(crawl(example_graph("polblogs"), 300), ~degree, by = ~leaning))
#' @export
vcov.netsounder_estimate <- function(object, ...) {
  x <- check_estimate(object)
  errors <- x$fits$std.error
  check_length(errors, 500, "object")
  correlation <- crossprod(do.call(cbind, standardise_errors(x)))
  diag(correlation) <- 1
  names <- format_row_names(x$labels)
  structure(correlation * outer(errors, errors), dimnames = list(names, names))
}

# Each row's error components, scaled to length 1, so that their inner products are the
# correlations.
standardise_errors <- function(x) lapply(decompose_errors(x$design, x$influences), normalise_vector)

# The Euclidean norm, without overflow.
compute_norm <- function(x) {
  scale <- max(abs(x %||% 0))
  if (isTRUE(scale > 0)) scale * sqrt(sum((x / scale)^2)) else scale
}

normalise_vector <- function(x) {
  norm <- compute_norm(x)
  if (isTRUE(norm > 0)) x / norm else numeric(length(x))
}

# The `fits` and `influences` of linear combinations of the estimates in `x`. Each of `contrasts`
# has `rows` and their `coefficients`. The variance is c' V c. With v each row's proportion of the
# summed variances, the degrees of freedom are 1 / sum(v / df), which is right if the variances are
# estimated from the same trees or cosines, and otherwise conservative. The skew is sum(v^1.5 skew).
combine_estimates <- function(x, contrasts) {
  fits <- x$fits
  components <- standardise_errors(x)
  # A row with a standard error and no components has unknown correlations.
  fits$std.error[which(fits$std.error > 0 & vapply(components, compute_norm, 0) == 0)] <- NA
  combined <- bind_pairs(lapply(contrasts, function(contrast) {
    rows <- contrast$rows
    errors <- contrast$coefficients * fits$std.error[rows]
    fractions <- normalise_vector(errors)
    list(
      estimate = sum(contrast$coefficients * fits$estimate[rows]),
      std.error = compute_norm(Reduce(`+`, Map(`*`, components[rows], errors))),
      df = 1 / sum(fractions^2 / fits$df[rows]), skew = sum(fractions^3 * fits$skew[rows]),
      wilson_n = NA_real_, status = status_codes[["ok"]],
      bias = sum(contrast$coefficients * (fits$bias[rows] %||% 0)),
      unreached = max(fits$unreached[rows], 0), n = sum(fits$n[rows]), cases = NA_real_,
      lower = -Inf, upper = Inf, binary = FALSE
    )
  }))
  list(
    fits = withhold_unbounded(clear_std_errors(combined, is.na(combined$std.error))),
    influences = lapply(contrasts, combine_influences, x)
  )
}

combine_influences <- function(contrast, x) {
  influences <- as.list(x$influences[contrast$rows])
  combined <- list(total = any(vapply(influences, function(term) isTRUE(term$total), NA)))
  domains <- lapply(influences, `[[`, "in_domain")
  if (!combined$total && all(lengths(domains) > 0)) combined$in_domain <- Reduce(`|`, domains)
  terms <- Map(function(influence, coefficient) {
    coefficient * scale_residuals(influence, x$design)
  }, influences, replace(contrast$coefficients, is.na(contrast$coefficients), 0))
  c(combined, list(residual = Reduce(`+`, terms) * sum_domain_weights(combined, x$design)))
}
