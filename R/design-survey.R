# The design of a vertex survey: a simple random sample of the roster, drawn without replacement, or
# a sample with the weights of design-survey-response.R.

# The respondents' variables. Degrees are observed only if no list is truncated or has a missing
# cell, and each list contains all of its respondent's ties.
build_survey_table <- function(survey) {
  degrees <- if (is_nominations(survey)) {
    compute_nomination_degrees(survey)
  } else if (survey$complete) {
    list(degree = cpp_get_degrees(survey$observed, survey$respondents))
  }
  error_message <- describe_unobserved_degrees(survey)
  unavailable_terms <- list(degree = error_message, clustering = c(
    "A survey does not observe the ties among a respondent's unsurveyed neighbours.",
    i = "For {.field clustering}, use {.code estimate_structure(x, ~transitivity)}."
  ))
  if (is_nominations(survey)) unavailable_terms[c("indegree", "outdegree")] <- list(error_message)
  c(degrees, list(
    n = survey$n, position = survey$respondents, id = survey$surveyed,
    attributes = lapply(survey$attributes, take_rows, survey$respondents),
    unavailable_terms = unavailable_terms
  ))
}

# Expands the respondents' `table` to the whole roster.
expand_to_roster <- function(survey, table) {
  table[c("position", "id")] <- list(seq_len(survey$n), get_vertex_ids(survey))
  table$attributes <- survey$attributes
  degrees <- intersect(c("degree", "indegree", "outdegree"), names(table))
  table[degrees] <- lapply(table[degrees], `[`, match_respondents(survey))
  table
}

describe_unobserved_degrees <- function(survey) {
  if (!is.null(survey$missing)) {
    return(c(
      "Some cells of the respondents' rows are missing, so degrees and ties would be
       underestimated.",
      i = "Impute the cells with {.fn complete_network}, and use {.fn estimate_with}."
    ))
  }
  if (!is_nominations(survey)) {
    return(c(
      "Some lists reached {.arg limit}, so degrees and ties would be underestimated.",
      i = "If no list was truncated, read the survey without {.arg limit}."
    ))
  }
  c(
    "The degree and indegree of individual vertices are unobserved, because the nominations of
     non-respondents are missing.",
    i = "{.field outdegree} is observed, and the mean and total of {.field degree} can be estimated
         within subgroups defined by roster variables. For other statistics, use
         {.fn complete_network} and {.fn estimate_with}."
  )
}

# Each vertex's index among the respondents, or NA for a non-respondent.
match_respondents <- function(survey) {
  replace(rep(NA_integer_, survey$n), survey$respondents, seq_along(survey$respondents))
}

# The standard error of a mean over the n respondents in a subgroup of a simple random sample. With
# residuals e, the variance is (1 - f) sum(e^2) / (n (n - 1)), where 1 - f is the `unsampled`
# fraction (Cochran 1977, chapter 2). `skew` is the estimate's skewness, and `wilson_n` is the
# effective sample size that Wilson's interval uses when a proportion is 0 or 1.
compute_srs_error <- function(influence, unsampled) {
  residual <- if (is.null(influence$in_domain)) {
    influence$residual
  } else {
    influence$residual[influence$in_domain]
  }
  n <- length(residual)
  error <- list(std.error = NA_real_, df = NA_real_, skew = 0, wilson_n = n / unsampled)
  scale <- max(abs(residual), 0)
  if (n < 2 || scale == 0) {
    return(c(error, status = status_codes[[if (n < 2) "too_short" else "no_variation"]]))
  }
  residual <- residual / scale
  squares <- sum(residual^2)
  error$std.error <- scale * sqrt(unsampled * squares / (n * (n - 1)))
  error$df <- compute_kurtosis_df(influence, residual, n, n - 1)
  error$skew <- sqrt(unsampled) * sum(residual^3) / squares^1.5
  c(error, status = status_codes[["ok"]])
}

# The degrees of freedom of a variance estimate that is the sum of n squared `effects`. They equate
# its relative variance, 2 / df + excess kurtosis / n, with the 2 / df of a scaled chi-square. A
# proportion retains the normal-theory `df`, since Wilson's interval accounts for its distribution.
compute_kurtosis_df <- function(influence, effects, n, df) {
  excess <- if (isTRUE(influence$indicator)) 0 else sum(effects^4) / sum(effects^2)^2 - 3 / n
  2 / (2 / df + max(excess, 0))
}

#' @rdname as.igraph.netsounder_crawl
#' @export
as.igraph.netsounder_survey <- function(x, ...) {
  check_no_dots(...)
  x <- check_survey(x)
  x$attributes$sampled <- !is.na(match_respondents(x))
  build_roster_igraph(x, list_observed_ties(x))
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
as_design.netsounder_survey <- function(x, ..., call) {
  check_no_dots(..., call = call)
  x <- check_survey(x, "x", call)
  if (!has_design(x) && !is_census_survey(x)) {
    abort_netsounder("design", c(
      "The survey has no declared sampling design, so its respondents may not represent the
       roster.",
      i = "If they were sampled at random, read the survey with {.code uniform = TRUE} or
           {.arg strata}.",
      i = "If they chose whether to respond, supply a response model, such as
           {.code response = ~ grade + named}."
    ), call)
  }
  count <- length(x$respondents)
  table <- build_survey_table(x)
  design <- new_design("design_survey", x, table, rep(1 / count, count), x$n)
  if (is_census_survey(x)) {
    if (!is.null(table$degree)) {
      lists <- if (is_nominations(x)) build_respondent_lists(x) else x$observed
      design$table$clustering <- cpp_new_lazy_clustering(lists, x$respondents)
    }
    design <- as_census(design)
  } else {
    design$partial <- c("degree", if (is_nominations(x)) "outdegree", x$learned)
    if (!is.null(table$degree) || !is.null(table$outdegree)) design$tie_terms <- "degree"
    if (is_weighted(x)) design <- with_response(design, call)
  }
  if (is_nominations(x)) as_nominations(design) else design
}

#' @export
compute_design_errors.design_survey <- function(design, influences, call) {
  fits <- bind_pairs(if (is.null(design$response)) {
    lapply(influences, compute_srs_error, 1 - length(design$weights) / design$size)
  } else {
    lapply(influences, compute_calibrated_error, design)
  })
  # A survey's weights are known, so the standard error of a proportion that varies suffices.
  fits$wilson_n[fits$status == status_codes[["ok"]]] <- NA
  fits
}

#' @export
decompose_errors.design_survey <- function(design, influences) {
  residuals <- lapply(influences, `[[`, "residual")
  if (is.null(design$response)) {
    residuals
  } else {
    lapply(residuals, compute_response_effects, design = design)
  }
}

#' @export
describe_design.design_survey <- function(design) {
  survey <- design$sample
  count <- format_count(length(design$weights))
  sample_size <- paste(count, "of", format_count_noun(design$size, "vertex", "vertices"))
  text <- list(
    means = "Means over vertices", source = "the survey",
    by = paste("a uniform survey of", sample_size)
  )
  if (!is.null(design$response)) {
    text$by <- paste0("a survey of ", sample_size, ", ", describe_declared_design(survey))
    text$notes <- c(describe_design_assumption(survey), if (length(design$absent) > 0) {
      paste(
        describe_absent_classes(design$absent), "They are assumed to resemble the other vertices."
      )
    })
  }
  text
}

# nolint end
