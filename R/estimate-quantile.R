#' Estimate quantiles
#'
#' A quantile is the smallest value at which the weighted distribution function reaches the
#' probability. That is `type = 1` in [quantile()], and the default of `survey::svyquantile()`.
#'
#' The interval is Woodruff's (1952). The proportion at or below the estimate has a linearised
#' standard error, as in [estimate_mean()], and a t interval on the logit scale. The limits of that
#' interval are then mapped through the inverse of the distribution function. A limit outside the
#' range of the sample is `NA`, except that the lower limit is 0 for a variable with no negative
#' value.
#'
#' The standard error is derived from the 95% interval: it is the mean of the two half-widths,
#' divided by the t quantile. If several sampled values equal the estimate, the larger half-width is
#' used.
#'
#' @param formula A one-sided formula of numeric terms.
#' @param probs The probabilities, from 0 to 1.
#' @inheritParams estimate_mean
#' @return An estimate as from [estimate_mean()], with the column `prob`.
#' @references Woodruff, R. S. (1952). Confidence intervals for medians and other position measures.
#'   *Journal of the American Statistical Association* 47, 635-646.
#' @family estimation functions
#' @examples
#' set.seed(1)
#' estimate_quantile(crawl(example_graph("polblogs"), 300), ~degree, probs = c(0.5, 0.9))
#' @export
estimate_quantile <- function(x, formula, probs = c(0.25, 0.5, 0.75), by = NULL, level = 0.95, ...,
                              subset = NULL, missing = NULL) {
  if (length(probs) == 0 || !are_in_range(probs, 0, 1)) {
    abort_netsounder(
      "argument", "{.arg probs} must be numbers from 0 to 1, not {describe_value(probs)}."
    )
  }
  spec <- new_estimation_spec(
    x, ...,
    .by = by, .subset = rlang::enquo(subset), .level = level, .terms = formula, .missing = missing
  )
  columns <- build_numeric_columns(spec, formula)
  check_cell_count(length(columns) * length(probs), spec$design$table, spec$call)
  estimand <- function(domain) {
    build_column_rows(columns, domain, spec, function(column, domain, spec) {
      build_quantile_rows(column, probs, domain, spec$design)
    })
  }
  compute_estimates(
    spec, "Quantiles", estimand, attr(columns, "missing"),
    finalize = rescale_quantile_errors
  )
}

build_numeric_columns <- function(spec, formula) {
  columns <- build_formula_columns(spec, formula)
  for (column in columns) {
    if (is.factor(column$term_values)) {
      abort_netsounder("formula", c(
        "{.code {column$term}} is categorical, but the terms of {.arg formula} must be numeric.",
        i = "For the proportion in each category, use {.fn estimate_mean}."
      ), spec$call)
    }
  }
  columns
}

# The influence values are initially those of a proportion: the proportion at or below the estimate,
# or strictly below it if that is closer to `prob`.
build_quantile_rows <- function(column, probs, domain, design) {
  in_domain <- exclude_missing(domain$member, column$values)
  retained <- which(design$weights * (in_domain %||% 1) > 0)
  retained <- retained[order(column$values[retained])]
  values <- column$values[retained]
  last <- values != c(values[-1], Inf)
  curve <- list(values = values[last], proportions = cumsum(design$weights[retained])[last])
  curve$proportions <- curve$proportions / max(curve$proportions, 0)
  advance_progress <- new_throttled_progress("Estimating quantiles", length(probs))
  lapply(probs, function(prob) {
    advance_progress()
    index <- find_quantile_index(curve, prob)
    proportions <- c(0, curve$proportions)[index + 0:1]
    is_strict <- isTRUE(proportions[2] == 1 || (proportions[1] > 0 && prob < mean(proportions)))
    indicator <- if (is_strict) {
      column$values < curve$values[index]
    } else {
      column$values <= curve$values[index]
    }
    influence <- compute_weighted_mean(as.double(indicator), in_domain, design$weights)
    inverse <- c(curve, list(
      prob = prob, proportion = influence$estimate, count = length(retained),
      tied = sum(values == curve$values[index]) > 1
    ))
    influence$estimate <- curve$values[index]
    new_row(
      influence, column$label, paste0(column$name, ":", 100 * prob, "%"),
      range = column$range, detail = list(prob = prob), inverse = inverse
    )
  })
}

# Converts the standard errors of the proportions to those of the quantiles, by the slope of
# Woodruff's interval.
rescale_quantile_errors <- function(x) {
  fits <- x$fits
  fits$resamples <- NULL
  for (i in seq_along(fits$estimate)) {
    inverse <- fits$inverse[[i]]
    # The standard error of a proportion equal to `prob`, with the same design effect.
    compute_bernoulli_sd <- function(p) sqrt(p * (1 - p))
    inverse$std.error <- fits$std.error[i] * compute_bernoulli_sd(inverse$prob) /
      compute_bernoulli_sd(inverse$proportion)
    if (!isTRUE(fits$std.error[i] > 0)) {
      fits$inverse[i] <- list(NULL)
      next
    }
    fits$inverse[[i]] <- inverse
    half_widths <- abs(
      compute_woodruff_limits(inverse, fits$df[i], 0.95, fits$lower[i]) - fits$estimate[i]
    )
    error <- (if (inverse$tied) max(half_widths) else mean(half_widths)) /
      stats::qt(0.975, fits$df[i])
    slope <- if (is.na(error)) 0 else error / fits$std.error[i]
    x$influences[[i]]$residual <- -slope * x$influences[[i]]$residual
    recorded <- x$influences[[i]]$class_weighted
    if (!is.null(recorded)) x$influences[[i]]$class_weighted$residual <- -slope * recorded$residual
    if (!is.null(fits$bias)) {
      fits$inverse[[i]]$bias <- fits$bias[i]
      fits$bias[i] <- -slope * fits$bias[i]
    }
    fits$std.error[i] <- error
    fits$skew[i] <- 0
  }
  replace(x, "fits", list(fits))
}
