#' Plan the size of a referral study
#'
#' Computes the number of respondents needed for a confidence interval of half-width `margin`, from
#' an assumed design effect or from a pilot study.
#'
#' A simple random sample needs `z^2 s^2 / margin^2` people, where `s^2` is the population variance
#' of the outcome and `z` is the normal quantile for `level`. A referral study needs `deff` times as
#' many (Salganik, 2006). If that number is `m`, the finite-population correction for a population
#' of size `N` reduces it to `m N / (m + N)`.
#'
#' With `pilot`, `s^2` and the design effect are derived from the pilot's standard error (see
#' [referral_estimators]). The calculation assumes that the number of seeds grows in proportion to
#' the sample size. Longer chains from the same seeds can reduce the variance by less.
#'
#' @param margin The required half-width: one number, or one for each row of the result.
#' @param pilot An estimate of means from a referral sample. To plan a sample size for each site,
#'   estimate it with the site's column in `by`. The size planned for a subgroup counts all
#'   respondents of the sites in which the subgroup has members.
#' @param share,deff If `pilot` is `NULL`, the expected proportion and design effect. Design effects
#'   of 2 to 4 are typical, and they are much larger if recruiters and recruits tend to have the
#'   same outcome.
#' @param population If `pilot` is `NULL`, the population size, if known.
#' @param level The confidence level.
#' @return A data frame with the columns `term`, `margin`, `deff` and `respondents`. With `pilot`,
#'   the column `respondents_high` accounts for the sampling error of the pilot's variance. It uses
#'   the one-sided upper confidence limit of that variance at `level`, from the chi-squared
#'   distribution with the pilot's degrees of freedom.
#' @references Salganik, M. J. (2006). Variance estimation, design effects, and sample size
#'   calculations for respondent-driven sampling. *Journal of Urban Health* 83, 98-112.
#' @examples
#' plan_referrals(margin = 0.05, share = 0.2, deff = 3)
#'
#' set.seed(1)
#' pilot <- draw_referrals(example_graph("polblogs"), 100)
#' plan_referrals(0.05, estimate_mean(pilot, ~ I(degree > 10)))
#' @export
plan_referrals <- function(margin, pilot = NULL, share = 0.5, deff = 2, population = NULL,
                           level = 0.95) {
  rlang::check_required(margin)
  check_probability(level)
  call <- environment()
  if (is.null(pilot)) {
    # The margin of a share is itself a proportion.
    if (length(margin) == 0) check_probability(margin)
    for (value in margin) check_probability(value, "margin")
    check_probability(share)
    check_number(deff, min = 0.01)
    if (!is.null(population)) check_number(population, min = 1)
    rows <- list(term = rep("share", length(margin)), deff = deff, population = population %||% Inf)
    rows$variance <- deff * share * (1 - share)
  } else if (missing(share) && missing(deff) && is.null(population)) {
    rows <- extract_pilot_variances(pilot, call)
  } else {
    abort_netsounder("argument", c(
      "{.arg share}, {.arg deff} and {.arg population} cannot be supplied together with
       {.arg pilot}, which determines them."
    ))
  }
  plan <- new_plan(rows$term, margin, "respondents", call)[c("term", "margin")]
  compute_size <- function(inflation) {
    uncorrected_size <- inflation * rows$variance * (stats::qnorm((1 + level) / 2) / plan$margin)^2
    ceiling(uncorrected_size / (1 + uncorrected_size / rows$population))
  }
  plan$deff <- rows$deff
  plan$respondents <- compute_size(1)
  if (!is.null(pilot)) {
    plan$respondents_high <- compute_size(rows$df / stats::qchisq(1 - level, rows$df))
  }
  plan
}

# Models each estimate's squared standard error as `variance` * (1 / respondents - 1 /
# `population`).
extract_pilot_variances <- function(pilot, call) {
  if (!inherits(pilot, "netsounder_estimate") || !inherits(pilot$design, "design_referral")) {
    abort_netsounder("argument", c(
      "{.arg pilot} must be an estimate from a referral sample, such as
       {.code estimate_mean(study, ~hiv)}, not {describe_value(pilot)}."
    ), call)
  }
  pilot <- check_estimate(pilot, call = call)
  terms <- format_row_names(pilot$labels)
  lacks_error <- !(pilot$fits$std.error > 0) %in% TRUE
  if (any(lacks_error)) {
    abort_netsounder(
      "pilot",
      "{.arg pilot} has no positive standard error for {format_values(terms[lacks_error])}.", call
    )
  }
  sizes <- sum_stratum_sizes(pilot)
  df <- pilot$fits$df
  # Bootstrap percentile limits have no degrees of freedom, so use those of the linearised interval.
  if (any(is.infinite(df))) {
    df <- bind_pairs(map_influences(pilot$influences, compute_referral_error, pilot$design))$df
  }
  list(
    term = terms, variance = pilot$fits$std.error^2 / (1 / sizes[1, ] - 1 / sizes[2, ]),
    population = sizes[2, ], deff = build_estimate_table(pilot)$deff, df = df
  )
}
