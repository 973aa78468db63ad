# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' Estimate the size of a hidden population
#'
#' Uses the multiplier method: if `count` members of the population are marked, and the study
#' estimates the proportion marked as `p`, the size is `count / p`. Being marked can mean having
#' used a service, having received a unique object, or having taken part in an earlier study.
#'
#' The proportion is estimated by successive sampling (Gile, 2011), whose weights depend on the
#' population size. The estimate is therefore the size `N` that solves `N * p(N) = count`. The
#' confidence limits solve the same equation with `p(N)` replaced by its linearised confidence
#' limits (see [referral_estimators]). The standard error is by the delta method. Solving for `N` is
#' this package's extension of the standard multiplier method, which Fearon et al. (2017) describe.
#'
#' Any `population` stored in the sample is ignored. No confidence limit is below `seen`, the number
#' of people known to exist. If no respondent is marked, there is only a lower limit.
#'
#' The marked people need not be a random sample. However, `count` must be exact and refer to the
#' same population, and being marked must not affect the probability of recruitment except through
#' degree. Seeds selected from the service's clients, or from the earlier study, bias the estimated
#' size downwards.
#'
#' @param x A [referral_sample()].
#' @param marked A one-sided formula that is `TRUE` for the marked respondents. For
#'   capture-recapture, an earlier referral sample instead, whose respondents are the marked people.
#' @param count If `marked` is a formula, the number of marked people in the population, up to 1e12.
#'   With several sites, a vector named by site.
#' @param link If `marked` is a referral sample, the name of a column that identifies a person in
#'   both samples.
#' @param level The confidence level.
#' @param ... Must be empty.
#' @return A data frame with a row for each site: `term` (the site), `estimate`, `std.error`,
#'   `conf.low`, `conf.high`, `seen` (the people known to exist), `count` and `cases` (the marked
#'   respondents). [coef()], [vcov()], [confint()] and [plot()] work on it.
#' @references
#' Fearon, E., Chabata, S. T., Thompson, J. A., Cowan, F. M. and Hargreaves, J. R. (2017). Sample
#' size calculations for population size estimation studies using multiplier methods with
#' respondent-driven sampling surveys. *JMIR Public Health and Surveillance* 3, e59.
#'
#' Gile, K. J. (2011). Improved inference for respondent-driven sampling data with application to
#' HIV prevalence estimation. *Journal of the American Statistical Association* 106, 135-146.
#' @examples
#' set.seed(1)
#' g <- example_graph("polblogs")
#' g <- igraph::set_vertex_attr(g, "client", value = 1:1222 %in% sample(1222, 300))
#' study <- draw_referrals(g, 300)
#' estimate_size(study, ~client, count = 300)
#' estimate_size(study, draw_referrals(g, 300), link = "id")
#' @export
estimate_size.netsounder_referral <- function(x, marked, count = NULL, link = NULL, level = 0.95,
                                              ...) {
  check_no_dots(...)
  rlang::check_required(marked)
  check_probability(level)
  call <- environment()
  x <- check_referral(x)
  if (x$revisits) {
    abort_netsounder("argument", c(
      "Cannot estimate a population size from a sample with {.code revisits = TRUE}.",
      i = "Use a referral sample without revisits, or a {.fn crawl}."
    ))
  }
  marking <- if (inherits(marked, "netsounder_referral")) {
    match_recaptures(x, check_referral(marked), link, count, call)
  } else {
    evaluate_marked(x, marked, count, call)
  }
  studies <- Map(function(rows, count) {
    is_marked <- marking$hit[rows]
    cases <- sum(is_marked, na.rm = TRUE)
    if (all(is.na(is_marked))) {
      abort_netsounder("missing", "{.arg marked} is NA for every respondent of a site.", call)
    }
    check_count(count, max = 1e12, arg = "count", call = call)
    if (count < cases) {
      abort_netsounder("argument", c(
        "{.arg count} is {format_count(count)}, but {format_count(cases)} respondents are marked.",
        i = "{.arg count} must be the number of marked people in the population, including
             respondents."
      ), call)
    }
    min_size <- max(length(rows), sum(!is_marked, na.rm = TRUE) + count)
    list(
      sample = subset_sites(x, rows), hit = is_marked, count = count, cases = cases, seen = min_size
    )
  }, split_by_site(x$site, length(x$id)), marking$count)
  report_progress <- new_throttled_progress("Solving for the size")
  table <- bind_pairs(lapply(unname(studies), function(study) {
    c(solve_multiplier_size(study, level, report_progress), study[c("seen", "count", "cases")])
  }))
  structure(
    list2DF(c(list(term = levels(x$site) %||% "population"), table)),
    class = c("netsounder_multiplier", "data.frame"), level = level,
    studies = rlang::set_names(studies, levels(x$site) %||% "population")
  )
}

# nolint end

evaluate_marked <- function(x, marked, count, call) {
  terms <- evaluate_terms(marked, build_respondent_vertices(x), "marked", call)
  is_marked <- terms[[1]]
  if (length(terms) > 1 || is.factor(is_marked) || !all(is_marked %in% c(0, 1, NA))) {
    abort_netsounder("formula", c(
      '{.arg marked} must be one term that is TRUE or FALSE, such as {.code ~ clinic == "yes"}.'
    ), call)
  }
  if (is.null(count)) {
    abort_netsounder("argument", "Supply the number of marked people as {.arg count}.", call)
  }
  report_missing(count_missing(terms))
  list(hit = is_marked == 1, count = order_by_site(count, x$site, "count", call))
}

match_recaptures <- function(x, first, link, count, call) {
  if (is.null(link) || !is.null(count)) {
    abort_netsounder("argument", c(
      "If {.arg marked} is a referral sample, {.arg link} must name the column that identifies a
       person in both samples, and {.arg count} must be NULL."
    ), call)
  }
  if (!identical(levels(x$site), levels(first$site)) && nlevels(x$site) + nlevels(first$site) > 2) {
    abort_netsounder("argument", "{.arg x} and {.arg marked} must have the same sites.", call)
  }
  ids_by_sample <- lapply(list(x, first), function(sample) {
    table <- as.data.frame(sample)
    table <- c(
      table, sample$data[order(sample$row), setdiff(names(sample$data), names(table)), drop = FALSE]
    )
    ids <- clean_ids(table[[find_column(list2DF(table), link, "link", call)]], link, call)
    lapply(split_by_site(sample$site, length(ids)), function(rows) ids[rank(sample$row)][rows])
  })
  earlier <- lapply(ids_by_sample[[2]], function(ids) unique(ids[!is.na(ids)]))
  is_marked <- Map(function(ids, earlier) {
    replace(!is.na(match_labels(ids, earlier, call)), is.na(ids), NA)
  }, ids_by_sample[[1]], earlier)
  list(hit = unlist(is_marked, use.names = FALSE), count = lengths(earlier))
}

# With p(N) the successive-sampling estimate of the proportion marked in a population of N, the size
# solves N p(N) = count. Its limits solve the same equation for the limits of p(N): the upper limit
# of the proportion gives the lower limit of the size. No size is below `study$seen`, the number of
# people known to exist.
solve_multiplier_size <- function(study, level, report_progress) {
  estimate_proportion <- function(size) {
    report_progress()
    site <- build_site_design(study$sample, seq_along(study$hit), size, 1)
    influence <- compute_weighted_mean(
      as.double(study$hit), exclude_missing(NULL, study$hit), site$weights
    )
    design <- list(sites = list(site), weights = site$weights)
    fits <- c(influence["estimate"], compute_referral_error(c(influence, indicator = TRUE), design))
    c(fits, compute_confidence_limits(fits, list(lower = 0, upper = 1, binary = TRUE), level))
  }
  # The size N at which N times this `statistic` of the proportion equals `count`.
  solve_size <- function(statistic) {
    compute_excess <- function(log_size) {
      exp(log_size) * estimate_proportion(exp(log_size))[[statistic]] / study$count - 1
    }
    range <- log(c(study$seen + 0.5, 1e15))
    endpoint_values <- c(compute_excess(range[1]), compute_excess(range[2]))
    if (anyNA(endpoint_values) || endpoint_values[1] >= 0 || endpoint_values[2] <= 0) {
      return(
        if (anyNA(endpoint_values)) NA_real_ else if (endpoint_values[1] >= 0) study$seen else Inf
      )
    }
    compute_log_ratio <- function(log_size) log1p(compute_excess(log_size))
    exp(stats::uniroot(compute_log_ratio, range, tol = 1e-7)$root)
  }
  estimate <- if (study$cases > 0) solve_size("estimate") else NA_real_
  error <- NA_real_
  if (is.finite(estimate)) {
    # By the delta method, se(N) = N se(p) / (d(N p) / dN). The derivative is over a step of 0.1%.
    fits <- lapply(estimate * c(1, 1.001), estimate_proportion)
    slope <- (1.001 * fits[[2]]$estimate - fits[[1]]$estimate) / 0.001
    error <- estimate * fits[[1]]$std.error / slope
  }
  list(
    estimate = estimate, std.error = error, conf.low = floor(solve_size("conf.high")),
    conf.high = ceiling(solve_size("conf.low"))
  )
}
