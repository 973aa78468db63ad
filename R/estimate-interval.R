# The values of the C++ `Estimate::Status`.
status_codes <- c(
  ok = 0L, too_short = 1L, no_variation = 2L, diverged = 3L, schedule_short = 4L, undercoverage = 5L
)

# The confidence limits for `fits`, which has `estimate` and the columns of
# `compute_design_errors()`. `ranges` has `lower`, `upper` and `binary`, and `range_index` is each
# row's index in it.
compute_confidence_limits <- function(fits, ranges, level, range_index = seq_along(ranges$binary)) {
  df <- unique(fits$df)
  critical <- stats::qt((1 + level) / 2, df)[match(fits$df, df)]
  lower <- ranges$lower[range_index]
  upper <- ranges$upper[range_index]
  is_proportion <- ranges$binary[range_index] & !fits$std.error %in% 0
  compute_limit <- function(side, bound) {
    limit <- fits$estimate + side * fits$std.error * adjust_for_skew(critical, side * fits$skew)
    rows <- which(is_proportion)
    limit[rows] <- compute_wilson_limit(
      subset_pairs(fits, rows), upper[rows], critical[rows], side, level
    )
    for (i in which(lengths(fits$resamples) > 0)) {
      limit[i] <- fits$estimate[i] + find_percentile(fits$resamples[[i]], (1 + side * level) / 2)
    }
    # With no cases among n, Wilson's upper limit is z^2 / (n + z^2). Whatever the number of cases,
    # a limit allows for that fraction of the population being at the bound.
    fraction <- 1 / (1 + fits$wilson_n[rows] / stats::qnorm((1 + level) / 2)^2)
    floor <- fits$estimate[rows] + fraction * (bound[rows] - fits$estimate[rows])
    limit[rows] <- ifelse(side * (floor - limit[rows]) > 0 & !is.na(floor), floor, limit[rows])
    limit <- limit + side * pmax.int(side * (fits$bias %||% 0), 0)
    limit <- pmin.int(pmax.int(limit, lower), upper)
    # The unreached fraction of the population may be at the bound.
    rows <- which(fits$unreached > 0)
    limit[rows] <- limit[rows] + fits$unreached[rows] * (bound[rows] - limit[rows])
    replace(limit, rows[!is.finite(upper[rows] - lower[rows])], NA)
  }
  list(conf.low = compute_limit(-1, lower), conf.high = compute_limit(1, upper))
}

# A sample that lacks the largest values underestimates both the mean and its standard error. The
# Cornish-Fisher expansion of the t statistic (Hall 1992) adds skew (2 t^2 + 1) / 6 to the critical
# value t on that side. It also shortens the other side. That is omitted, because a sample skewness
# caused by one large value would then exclude the true value.
adjust_for_skew <- function(critical, skew) critical + pmax.int(skew, 0) * (2 * critical^2 + 1) / 6

# Wilson's (1927) limit for a proportion p of `scale`, at the effective sample size p (1 - p) /
# std.error^2, or at `wilson_n` if the values did not vary. `shrink` is critical^2 over that size.
compute_wilson_limit <- function(fits, scale, critical, side, level) {
  p <- pmin.int(pmax.int(fits$estimate / scale, 0), 1)
  margin <- critical * fits$std.error / scale
  is_extreme <- p == 0 | p == 1
  shrink <- ifelse(is_extreme, 2 * margin, margin^2 / (p * (1 - p)))
  constant <- which(is.na(margin) & (is_extreme | fits$status == status_codes[["no_variation"]]))
  shrink[constant] <- stats::qnorm((1 + level) / 2)^2 / fits$wilson_n[constant]
  limit <- (p + shrink / 2 + side * sqrt(shrink * p * (1 - p) + shrink^2 / 4)) / (1 + shrink)
  # Rounding must not move a limit at 0 or 1 past the estimate.
  scale * side * pmax.int(side * limit, side * p)
}

# No standard error covers an unreached part in which a variable is unbounded.
withhold_unbounded <- function(fits) {
  rows <- fits$unreached > 0 & !is.finite(fits$upper - fits$lower)
  clear_std_errors(fits, rows, "undercoverage")
}

# The confidence limits of the estimate `x`. They are computed on the log scale for ratios, through
# the distribution function for quantiles, and by Newcombe's method for contrasts that store their
# two proportions.
compute_estimate_limits <- function(x, level = x$level) {
  fits <- x$fits
  if (identical(level, x$released$level)) {
    return(x$released$limits)
  }
  limits <- compute_confidence_limits(fits, fits, level)
  is_logged <- fits$logged %||% fits$log_scale
  if (any(is_logged)) {
    logs <- compute_confidence_limits(as_log_scale(fits), as_log_scale(fits), level)
    limits <- Map(function(linear, log) ifelse(is_logged, exp(log), linear), limits, logs)
  }
  for (i in which(lengths(fits[["inverse"]] %||% fits$proportions) > 0)) {
    ends <- if (is.null(fits$inverse)) {
      compute_newcombe_limits(fits$proportions[[i]], level)
    } else {
      compute_woodruff_limits(fits$inverse[[i]], fits$df[i], level, fits$lower[i])
    }
    if (isTRUE(is_logged[i])) ends <- c(NA, NA)
    limits$conf.low[i] <- ends[1]
    limits$conf.high[i] <- ends[2]
  }
  limits
}

as_log_scale <- function(fits) {
  fits$std.error <- fits$std.error / fits$estimate
  fits$bias <- (fits$bias %||% 0) / fits$estimate
  fits$resamples <- NULL
  fits$estimate <- log(replace(fits$estimate, which(fits$estimate <= 0), NA))
  fits$lower[] <- -Inf
  fits
}

# Two-sided p-values for a value of 0 or a ratio of 1: one minus the confidence level at which a
# limit equals that value. They invert `adjust_for_skew()`, which is quadratic in t.
compute_p_values <- function(fits) {
  if (isTRUE(fits$logged[1])) fits <- as_log_scale(fits)
  side <- -sign(fits$estimate)
  skew <- pmax.int(side * fits$skew, 0)
  distance <- (abs(fits$estimate) - pmax.int(side * (fits$bias %||% 0), 0)) / fits$std.error
  distance[which(fits$estimate == 0 & fits$std.error == 0)] <- 0
  excess <- pmin.int(pmax.int(distance - skew / 6, 0), 1e100)
  p <- 2 * stats::pt(-2 * excess / (1 + sqrt(1 + 4 * skew * excess / 3)), fits$df)
  newcombe_rows <- which(lengths(fits$proportions) > 0)
  replace(p, newcombe_rows, vapply(fits$proportions[newcombe_rows], compute_newcombe_p, 0))
}

# Resamples differ in size, so each is weighted by its total weight.
find_percentile <- function(resamples, probability) {
  order <- order(resamples$error)
  cumulative <- cumsum(resamples$weight[order]) / sum(resamples$weight)
  resamples$error[order][findInterval(probability, utils::head(cumulative, -1)) + 1]
}

# The first index at which `curve$proportions` reaches `prob`, within a rounding tolerance.
find_quantile_index <- function(curve, prob) findInterval(prob - 1e-12, curve$proportions) + 1

# A side has no limit if all sampled values could plausibly lie on the other side of the quantile.
compute_woodruff_limits <- function(inverse, df, level, lower) {
  margin <- stats::qt((1 + level) / 2, df) * inverse$std.error
  logits <- stats::qlogis(inverse$prob) + c(-1, 1) * margin / (inverse$prob * (1 - inverse$prob))
  # A `bias` that raises the distribution function lowers the quantile.
  probabilities <- stats::plogis(logits) + range(0, -(inverse$bias %||% 0))
  limits <- inverse$values[find_quantile_index(inverse, probabilities)]
  unbounded <- c(1 - inverse$prob, inverse$prob)^inverse$count > (1 - level) / 2
  replace(limits, unbounded, c(if (is.finite(lower)) lower else NA, NA)[unbounded])
}

new_exact_fits <- function(values) {
  zeros <- ifelse(is.na(values), NA, 0)
  list(
    estimate = ifelse(is.na(values), NA, values), std.error = zeros, df = zeros + Inf,
    skew = zeros, wilson_n = zeros, status = as.integer(is.na(values))
  )
}

check_converged <- function(fits, call) {
  diverged <- fits$status == status_codes[["diverged"]]
  if (any(diverged)) {
    abort_netsounder("diverged", c(
      "The reinforcement-learning update diverged: the step size times the tour length was too
       large.",
      i = "Use the default {.arg step}, a smaller {.arg step}, or a larger {.arg super_node}."
    ), call)
  }
}
