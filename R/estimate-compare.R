#' Compare subgroups
#'
#' Compares each subgroup of `by` with the first subgroup, for every row of an estimate, or tests
#' for a trend across the subgroups.
#'
#' @section Differences and ratios:
#' The standard error of a difference comes from the covariance matrix of the estimates,
#' [vcov()][vcov.netsounder_estimate]. Its degrees of freedom are the harmonic mean of those of the
#' two estimates, weighted by their variances.
#'
#' The interval is a t interval, lengthened on the side to which the influence values are skewed.
#' The two-sided `p.value` inverts that interval: it is below 0.05 exactly when the 95% interval
#' excludes a difference of 0, or a ratio of 1. A ratio is computed as a difference of logarithms,
#' so it requires positive estimates.
#'
#' An estimated proportion of 0 or 1 has no standard error. A difference that involves one has the
#' interval of Newcombe (1998, method 10), which combines the two subgroups' Wilson limits, and the
#' corresponding test. A ratio that involves one has that test and no interval.
#'
#' @section The joint test:
#' `p.joint` tests the null hypothesis that all subgroups are equal. It combines the tests of all
#' pairs by the method of Simes (1986). With more than 20 subgroups it uses only the pairs that
#' include the first subgroup. It is `NA` if any pair has no test: exclude the affected subgroup
#' with `subset`, or merge it with another.
#'
#' @section Trends:
#' A trend is the ordinary least-squares slope of the estimates on the last variable of `by`, such
#' as the round of a study, within each subgroup of the other variables. The estimates have equal
#' weights, and a factor's levels are treated as evenly spaced. The slope is a linear contrast,
#' whose standard error and test are computed as for a difference. They therefore reflect only
#' sampling error, and not the scatter of the true values about the line. There is no test if any of
#' the estimates lacks a standard error, and no `p.joint`.
#'
#' @param x An estimate with `by`, from [estimate_mean()] or another estimation function.
#' @param scale `"difference"`, `"ratio"` or `"trend"`.
#' @param level The confidence level. The default is that of `x`.
#' @return An estimate as from [estimate_mean()], with the columns `p.value` and `p.joint`. Its `n`
#'   is the sum over both subgroups. A comparison has no test if either subgroup has no interval.
#' @references Newcombe, R. G. (1998). Interval estimation for the difference between independent
#'   proportions: comparison of eleven methods. *Statistics in Medicine* 17, 873-890.
#'
#'   Simes, R. J. (1986). An improved Bonferroni procedure for multiple tests of
#'   significance. *Biometrika* 73, 751-754.
#' @family estimation functions
#' @examples
#' set.seed(1)
#' fit <- estimate_mean(crawl(example_graph("polblogs"), 400), ~ degree + clustering, by = ~leaning)
#' compare_groups(fit)
#' compare_groups(fit, "ratio")
#'
#' study <- draw_referrals(example_graph("polblogs"), 300)
#' compare_groups(estimate_mean(study, ~leaning, by = ~ cut(degree, c(0, 10, 40, Inf))), "trend")
#' @export
compare_groups <- function(x, scale = c("difference", "ratio", "trend"), level = NULL) {
  call <- rlang::current_env()
  check_result(x, "netsounder_estimate", "estimate_mean")
  x <- check_estimate(x)
  scale <- match_choice(scale, c("difference", "ratio", "trend"))
  logged <- scale == "ratio"
  level <- level %||% x$level
  check_probability(level)
  group_count <- length(unique(x$labels$group))
  if (group_count < 2 || !is.null(x$fits$p.joint)) {
    abort_netsounder(
      "argument", "{.arg x} must be an estimate with two or more subgroups of {.arg by}."
    )
  }
  if (scale == "trend") {
    return(estimate_trend(x, level, call))
  }
  pairs <- list_group_pairs(x$labels, all_pairs = group_count <= 20)
  contrasts <- fit_contrasts(x, pairs, logged)
  contrasts$fits <- with_proportions(contrasts$fits, x$fits, pairs)
  tests <- split(compute_p_values(contrasts$fits), pairs$row)
  reported <- which(pairs$first == pairs$row)
  fits <- subset_pairs(contrasts$fits, reported)
  fits$p.joint <- unname(vapply(tests, compute_simes_p, 0))[pairs$row[reported]]
  labels <- rapply(x$labels, function(column) column[pairs$second[reported]], how = "replace")
  reference <- paste(toString(names(labels$by)), "=", format_subgroup_names(x$labels)[1])
  title <- paste0(x$title, ": ", if (logged) "ratios to " else "differences from ", reference)
  new_estimate(
    title, labels, fits, contrasts$influences[reported], x$design, level,
    missing = x$missing, subset = x$subset, tested = TRUE
  )
}

# The pairs of rows to compare. `first` and `second` are rows of two subgroups that both correspond
# to `row` of the first subgroup.
list_group_pairs <- function(labels, all_pairs = FALSE) {
  group_count <- length(unique(labels$group))
  row_count <- length(labels$group) / group_count
  reference_groups <- if (all_pairs) seq_len(group_count) else 1
  pairs <- expand.grid(
    row = seq_len(row_count), second = seq_len(group_count), first = reference_groups
  )
  pairs <- subset_pairs(pairs, pairs$first < pairs$second)
  ends <- lapply(pairs[c("first", "second")], function(group) (group - 1) * row_count + pairs$row)
  c(ends, pairs["row"])
}

# The second estimate of each pair minus the first or, if `logged`, their ratio. A ratio's standard
# error is by the delta method for the difference of the logarithms.
fit_contrasts <- function(x, pairs, logged) {
  estimate <- x$fits$estimate
  if (logged) estimate[which(estimate <= 0)] <- NA
  ratios <- estimate[pairs$second] / estimate[pairs$first]
  contrasts <- combine_estimates(x, Map(function(first, second, ratio) {
    rows <- c(first, second)
    list(rows = rows, coefficients = c(-1, 1) * if (logged) ratio / estimate[rows] else 1)
  }, pairs$first, pairs$second, ratios))
  if (logged) contrasts$fits$estimate <- x$fits$estimate[pairs$second] / estimate[pairs$first]
  contrasts$fits$logged <- rep(logged, length(ratios))
  contrasts
}

# A contrast without a standard error stores its two `proportions`, if both have Wilson limits.
with_proportions <- function(fits, groups, pairs) {
  is_reached <- (groups$unreached %||% 0) == 0
  groups <- groups[
    names(groups) %in% c(names(new_exact_fits(0)), "bias", "lower", "upper", "binary")
  ]
  limits <- compute_confidence_limits(groups, groups, 0.95)
  usable <- groups$binary & is_reached & !is.na(limits$conf.low + limits$conf.high)
  rows <- which(is.na(fits$std.error) & usable[pairs$first] & usable[pairs$second])
  if (length(rows) > 0) {
    fits$proportions <- vector("list", length(fits$estimate))
    fits$proportions[rows] <- lapply(rows, function(row) {
      subset_pairs(groups, c(pairs$first[row], pairs$second[row]))
    })
  }
  fits
}

# Newcombe (1998), method 10. Each half-width of the difference is the root sum of squares of the
# two Wilson half-widths that change the difference in that direction.
compute_newcombe_limits <- function(proportions, level) {
  limits <- compute_confidence_limits(proportions, proportions, level)
  lower_width <- proportions$estimate - limits$conf.low
  upper_width <- limits$conf.high - proportions$estimate
  diff(proportions$estimate) +
    c(-sqrt(lower_width[2]^2 + upper_width[1]^2), sqrt(upper_width[2]^2 + lower_width[1]^2))
}

# One minus the confidence level at which a limit is 0. Below `min_p`, the level would lose
# precision.
compute_newcombe_p <- function(proportions, min_p = 1e-14) {
  side <- sign(diff(proportions$estimate))
  compute_distance_to_zero <- function(log_p) {
    min(side * compute_newcombe_limits(proportions, 1 - exp(log_p)))
  }
  ends <- c(log(min_p), -1e-9)
  if (compute_distance_to_zero(ends[2]) <= 0) {
    return(1)
  }
  if (compute_distance_to_zero(ends[1]) >= 0) {
    min_p
  } else {
    exp(stats::uniroot(compute_distance_to_zero, ends, tol = 1e-10)$root)
  }
}

# Simes (1986): the minimum of m p / rank(p), over the m p-values.
compute_simes_p <- function(p) if (anyNA(p)) NA_real_ else min(sort(p) * length(p) / seq_along(p))
