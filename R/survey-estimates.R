#' Estimate the number of edges and the mean degree from a survey
#'
#' The number of edges is estimated as by [estimate_structure()], and the mean degree is twice that
#' estimate divided by the number of vertices. Each is a weighted total over the respondents, with
#' the weights of the survey's design, and is unbiased for a simple random sample, except that the
#' number of ties is raised to the number observed if it is below that. Standard errors are by
#' linearisation, with the finite-population correction (Cochran 1977).
#'
#' An undirected tie between respondent `i` and vertex `j` contributes the fraction
#' `(k_j + 1) / (k_i + k_j + 2)` to the value of `i`, where `k_i` and `k_j` are the numbers of other
#' respondents who reported a tie to each. This estimator is original to this package. It has a
#' lower variance than the respondents' mean degree, because it depends little on whether a hub was
#' sampled. If `response` has the term `named`, the fraction is one half.
#'
#' The estimates are `NA` if a survey other than a census declares no design, if single cells are
#' missing, or if a list of undirected ties may be truncated at `limit`. For nominations, the
#' estimand is the network that the whole roster would report, subject to any `limit`. In a directed
#' network, degree is in-degree plus out-degree. A census gives exact values.
#'
#' @param object A result of [vertex_survey()] or [draw_survey()].
#' @param ... Not used.
#' @return A list of the counts `vertices`, `surveyed`, `observed_ties`, `hidden_pairs`,
#'   `disagreements` and `cut_off`, and of `estimates`: a data frame of `term`, `estimate`,
#'   `std.error` and the 95% limits, which `as.data.frame()` and `tidy()` also give. Its terms are
#'   `edges` and `mean_degree`, `NA` where they cannot be estimated, and `mean_names_given` (the
#'   mean out-degree) if the reports are nominations. `response` is a data frame of each `group` and
#'   `level`, with its numbers of `vertices` and `respondents` and its response `rate`. The groups
#'   are the terms of the design, the attributes with at most 12 categories, and `named`, the number
#'   of nominations received from respondents. Numeric variables are cut into terciles.
#' @references Cochran, W. G. (1977). *Sampling Techniques*, 3rd edition. Wiley.
#' @examples
#' set.seed(1)
#' summary(draw_survey(igraph::sample_gnm(1000, 5000), 200))
#' @export
summary.netsounder_survey <- function(object, ...) {
  check_no_dots(...)
  object <- check_survey(object)
  reason <- describe_inestimable_reason(object)
  structure(
    list(
      vertices = object$n, surveyed = length(object$respondents),
      observed_ties = nrow(list_observed_ties(object)),
      hidden_pairs = count_unobserved_pairs(object), disagreements = object$disagreements,
      cut_off = length(object$cut_off),
      estimates = compute_survey_estimates(object, is.null(reason)),
      response = compute_response_rates(object), description = describe_survey(object),
      note = format_survey_note(object, reason)
    ),
    class = "netsounder_survey_summary"
  )
}

is_census_survey <- function(survey) length(survey$respondents) == survey$n

compute_survey_estimates <- function(survey, estimable) {
  columns <- c("estimate", "std.error", "conf.low", "conf.high")
  extract_row <- function(estimate) {
    if (estimable) unlist(tidy(estimate)[columns]) else rep(NA_real_, 4)
  }
  edges <- extract_row(estimate_structure(survey, ~edges))
  survey$attributes <- list(nomination_count = tabulate(survey$reports$from, survey$n))
  rows <- rbind(
    edges = edges, mean_degree = 2 * edges / survey$n,
    mean_names_given = if (is_nominations(survey)) {
      extract_row(estimate_mean(survey, ~nomination_count))
    }
  )
  colnames(rows) <- columns
  data.frame(term = rownames(rows), rows, row.names = NULL)
}

describe_inestimable_reason <- function(survey) {
  if (!is.null(survey$missing)) {
    "Missing cells would bias both downward. Use `complete_network()` and `estimate_with()`."
  } else if (!survey$complete && !is_nominations(survey)) {
    "Lists truncated at `limit` would bias both downward."
  } else if (is_census_survey(survey)) {
    NULL
  } else if (!has_design(survey)) {
    "Declare the sampling design with `uniform = TRUE`, `strata` or `response`."
  } else if (is_weighted(survey)) {
    fit_response(survey)$error_message
  }
}

format_survey_note <- function(survey, reason) {
  if (!is.null(reason)) {
    paste(c("Edges and mean degree are not estimated.", reason), collapse = " ")
  } else if (is_census_survey(survey)) {
    "The survey is a census, so there is no sampling error."
  } else if (length(survey$respondents) == 1) {
    "Standard errors cannot be estimated from one respondent."
  } else {
    paste0(
      "Estimates are for the whole network",
      if (is_nominations(survey)) " as it would be reported under full response",
      if (survey$uniform) ", from a simple random sample", ", with 95% intervals.",
      if (!survey$uniform) paste0(" ", describe_design_assumption(survey))
    )
  }
}

#' @export
print.netsounder_survey_summary <- function(x, ...) {
  write_text(x$description, "")
  estimated <- x$estimates[!is.na(x$estimates$estimate), ]
  if (nrow(estimated) > 0) {
    print_table(estimated)
    write_text("")
  }
  write_text(x$note)
  if (!is.null(x$response) && x$surveyed < x$vertices) {
    write_text("", "Response rates:", "")
    print_table(utils::head(x$response, 50))
    if (nrow(x$response) > 50) write_text("The remaining rows are in `$response`.")
  }
  invisible(x)
}

#' @export
as.data.frame.netsounder_survey_summary <- function(x, ...) x$estimates

#' @export
tidy.netsounder_survey_summary <- function(x, ...) x$estimates
