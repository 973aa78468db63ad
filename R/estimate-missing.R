#' Missing values in estimates
#'
#' An `NA` in a term, in `by` or in `subset` has two interpretations, which the argument `missing`
#' of every estimation function selects.
#'
#' * `"not_applicable"`: the vertex has no such value. The estimate describes the vertices that have
#'   one, so an `NA` adds 0 to a total, and belongs to no subgroup.
#' * `"nonresponse"`: the value exists but was not recorded. The estimate describes all vertices.
#'   Values are assumed to be missing at random within each subgroup, and within each site of a
#'   referral sample or each of the `strata` of a survey.
#'
#' The two estimates differ for totals and `edges`, and for any estimate that pools sites or strata
#' with different rates of missing values. The default, `missing = NULL`, computes both. It is an
#' error if they differ by more than 0.5 standard errors in any row, and otherwise returns the
#' `"not_applicable"` estimate. For a row without a standard error, this test uses that of a sample
#' of independent vertices with the same weights.
#'
#' If one variable has both kinds of `NA`, exclude the vertices to which it does not apply with
#' `subset`, or give them a value with [ifelse()], and use `"nonresponse"`.
#'
#' @section Adjustment for non-response:
#' This is the weighting-class adjustment (Little and Rubin, 2002, chapter 3). Within a stratum and
#' subgroup, the weights are multiplied by `a`, the total weight divided by the weight of the
#' vertices that have the value. A ratio or regression needs all of its values. Missing values of
#' `subset` and of each variable of `by` are adjusted for first, in the same way, starting with the
#' variable that has the fewest. Each adjustment is within the classes of the earlier variables. The
#' totals of the subgroups therefore include the vertices whose subgroup is unknown.
#'
#' An influence value `u` becomes `m + a c (u - m)` if the value is recorded, and `m` if it is not,
#' where `m` is the weighted mean of the class's recorded `u`. With `c = 1`, this is the
#' linearisation of the adjusted estimate. The factor `c` is the square root of
#' `(1 - f / a) / (1 - f) * r / (r - 1) * (n - 1) / n`, for a class with `r` recorded values among
#' `n`. It excludes non-response from the finite-population correction, and accounts for estimating
#' `m`. The sampling fraction `f` is Kish's effective size of the stratum's sample divided by its
#' population, or 0 if that is unknown. If `f` is 1, as in a census, there is no interval.
#'
#' Suppose that the missing values of one stratum are more than `0.5 / sqrt(k)` of the weight of a
#' subgroup with `k` recorded values, so that a difference of one standard deviation in them would
#' change a mean by 0.5 standard errors. The estimate is then `NA` if the stratum has no recorded
#' value, and has no interval if it has fewer than 5. A smaller stratum without a recorded value is
#' represented by the other strata.
#'
#' In [estimate_structure()], `edges`, `same`, `mixing`, `assortativity` and `homophily` apply the
#' adjustment to ties: a tie is recorded if both endpoints are, and is in the stratum of the vertex
#' from which it was sampled. Their standard errors treat `a` as fixed. `activity` is adjusted as a
#' mean is. The other terms describe the recorded vertices under either interpretation.
#'
#' RDS-I and HCG weight the recorded values of each site up to its population, so they pool sites
#' only as for `"nonresponse"`.
#'
#' @references Little, R. J. A. and Rubin, D. B. (2002). *Statistical Analysis with Missing Data*,
#'   2nd edition. Wiley.
#' @family estimation functions
#' @examples
#' set.seed(1)
#' g <- example_graph("polblogs")
#' igraph::V(g)$posts <- ifelse(runif(1222) < 0.3, NA, rpois(1222, 5))
#' survey <- draw_survey(g, 300)
#' estimate_total(survey, ~posts, missing = "nonresponse")
#' estimate_total(survey, ~posts, missing = "not_applicable")
#' @name missing_values
NULL

# The difference between the two interpretations, in standard errors, that `missing = NULL` accepts.
max_missing_shift <- 0.5

# The `domains` of `split_domains()`, set to adjust for non-response where `design` needs it.
with_nonresponse <- function(domains, design) {
  if (is.null(design$means_only)) domains$strata <- describe_response_strata(design)
  domains
}

# Applies the user's `missing` to the `domains` of an estimate that has missing values.
apply_missing_argument <- function(domains, spec) {
  design <- spec$design
  pools_sites <- !is.null(design$means_only) && !is.null(get_response_strata(design)) &&
    pools_strata(domains, as.integer(get_response_strata(design)))
  if (pools_sites && identical(spec$missing, "not_applicable")) {
    abort_netsounder("missing", c(
      "{design$means_only[1]} cannot pool sites with {.code missing = \"not_applicable\"}.",
      i = "Use {.code method = \"{design$means_only[2]}\"}."
    ), spec$call)
  }
  if (identical(spec$missing, "nonresponse")) with_nonresponse(domains, design) else domains
}

pools_strata <- function(domains, code) {
  group <- domains$index %||% rep(1L, length(code))
  any(group > 0 & code != code[match(group, group)])
}

# Raises an error if the estimate `x`, whose `rows` treat NA as not applicable, depends on that.
check_missing_unambiguous <- function(x, rows, estimand, domains, spec) {
  design <- spec$design
  # Within one stratum the adjustment scales all weights equally, which changes only totals.
  if (is.null(get_response_strata(design)) && !any(vapply(rows, is_total_row, NA))) {
    return(invisible())
  }
  domains <- with_nonresponse(domains, design)
  if (is.null(domains$strata)) {
    return(invisible())
  }
  adjusted <- unlist(lapply(seq_len(domains$count), function(index) {
    vapply(estimand(get_domain(domains, index, design)), function(row) row$influence$estimate, 0)
  }))
  estimate <- x$fits$estimate
  std_error <- x$fits$std.error
  for (i in which(is.na(std_error))) {
    std_error[i] <- compute_independent_error(x$influences[[i]], design)
  }
  tolerance <- max_missing_shift * std_error + 1e-6 * abs(estimate)
  row <- which(!is.na(estimate) & (is.na(adjusted) | abs(adjusted - estimate) > tolerance))[1]
  if (!is.na(row)) abort_missing_ambiguous(x, row, adjusted[row], spec$call)
}

compute_independent_error <- function(influence, design) {
  sqrt(sum((design$weights * influence$residual)^2)) / sum_domain_weights(influence, design)
}

abort_missing_ambiguous <- function(x, row, adjusted, call) {
  abort_netsounder("missing", c(
    "{.arg missing} must be supplied: the estimate of {.code {format_row_names(x$labels)[row]}}
     depends on the meaning of {.code NA}.",
    x = "Values missing: {format_missing_counts(x$missing)}.",
    i = if (is.na(adjusted)) {
      "If the values exist but were not recorded, {.code missing = \"nonresponse\"} gives NA,
       because a site or stratum has no recorded value. Exclude it with {.arg subset}."
    } else {
      "If the values exist but were not recorded, {.code missing = \"nonresponse\"} gives
       {format_number(signif(adjusted, 4))}."
    },
    i = "If there are no such values, {.code missing = \"not_applicable\"} gives
         {format_number(signif(x$fits$estimate[row], 4))}."
  ), call)
}
