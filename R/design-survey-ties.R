# The ties and triangles of a survey with undirected lists, as totals over its respondents.

# Adds `ties` to the design. `partial` is TRUE if they join only respondents, as partial terms
# require.
with_survey_ties <- function(design, ties, partial) {
  survey <- design$sample
  design$ties <- c(ties, list(
    order = 1, partial = partial, table = expand_to_roster(survey, design$table),
    row = survey$respondents
  ))
  design
}

# Respondent i is allocated the fraction (k_j + 1) / (k_i + k_j + 2) of its tie to j, where k is the
# number of respondents other than i and j who listed a vertex. The fractions of the two endpoints
# sum to 1, so totals are unbiased. Most of a tie is allocated to the endpoint of lower degree, so
# the estimate depends little on whether a high-degree vertex was sampled. This estimator is
# specific to this package.
allocate_survey_ties <- function(survey) {
  ties <- survey$reports
  listings <- tabulate(ties$to, survey$n)
  unit <- match_respondents(survey)
  from_listings <- listings[ties$from] - !is.na(unit[ties$to])
  to_listings <- listings[ties$to] - 1
  tie_weight <- 2 * (to_listings + 1) / (from_listings + to_listings + 2)
  c(ties, list(unit = unit[ties$from], tie_weight = tie_weight))
}

# For each `tied` pair of respondents, its allocation of the triangles that it forms with a
# `member`. A triangle closes 3 wedges. They are allocated among its three pairs in proportion to
# (k + 1)^2, where k counts the `listings` of the opposite vertex from outside the triangle. With
# equal allocation, much of the count would depend on the few ties between high-degree vertices,
# which most samples miss. The exponent 2 was tuned by simulation.
allocate_triangles <- function(survey, tied, member, listings) {
  surveyed <- !is.na(match_respondents(survey))
  sum_over_triangles(survey$observed, tied, member, function(from, to, third) {
    third_score <- (listings[third] - 1)^2
    score_corner <- function(end) (listings[end] - surveyed[third])^2
    3 * third_score / (third_score + score_corner(from) + score_corner(to))
  })
}

# For each `tied` pair, the sum of `compute_value(from, to, third)` over the triangles that it forms
# with a `member`. Pairs are processed in batches, since there can be far more wedges than ties.
sum_over_triangles <- function(lists, tied, member, compute_value) {
  degrees <- lapply(tied[c("from", "to")], function(end) cpp_get_degrees(lists, end))
  low_end <- ifelse(degrees$from <= degrees$to, tied$from, tied$to)
  high_end <- tied$from + tied$to - low_end
  sizes <- pmin(degrees$from, degrees$to)
  batches <- split(seq_along(low_end), as.integer(cumsum(as.double(sizes)) %/% 1e6))
  advance_progress <- new_throttled_progress("Counting triangles", length(batches))
  batch_sums <- lapply(seq_along(batches), function(batch) {
    advance_progress()
    rows <- batches[[batch]]
    pair <- rep(seq_along(rows), sizes[rows])
    third <- list_neighbour_pairs(lists, low_end[rows])$to
    closes <- member[third] & cpp_has_edges(lists, high_end[rows][pair], third)
    pair <- pair[closes]
    cpp_sum_by_group(
      compute_value(low_end[rows][pair], high_end[rows][pair], third[closes]), pair, length(rows)
    )
  })
  as.double(unlist(batch_sums, use.names = FALSE))
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
get_sample_lists.netsounder_survey <- function(x, call) {
  if (!x$complete) abort_netsounder("design", describe_unobserved_degrees(x), call)
  c(x$observed, count = x$n)
}

# If values at both endpoints are required, only ties between respondents can be used.
#' @export
build_tie_design.design_survey <- function(design, needs_partial, call) {
  survey <- design$sample
  get_sample_lists(survey, call)
  ties <- if (needs_partial) {
    sample_paired_ties(design, cpp_list_ties(build_respondent_lists(survey)))
  } else if (!is.null(design$response$odds_ratio)) {
    # Weights calibrated on `named` already adjust for high-degree vertices, so each endpoint is
    # allocated half of a tie.
    sample_row_ties(survey, 1 / 2)
  } else {
    allocate_survey_ties(survey)
  }
  with_survey_ties(design, ties, needs_partial)
}

# Transitivity is sum(cn(a, b)) over tied pairs, divided by that sum over all pairs, where cn counts
# common neighbours. It is observed for any two respondents, so both sums are estimated from pairs
# of respondents, and the first is allocated by `allocate_triangles()`.
#' @export
count_wedges.design_survey <- function(design, member, call) {
  survey <- design$sample
  member <- get_roster_members(design, member) %||% abort_netsounder("design", c(
    "Cannot estimate {.field transitivity} within these subgroups: a triangle's third vertex may be
     a non-respondent, whose subgroup is unobserved.",
    i = "In {.arg by} and {.arg subset}, use only variables that the roster has for every vertex."
  ), call)
  ties <- subset_pairs(survey$reports, member[survey$reports$from] & member[survey$reports$to])
  unit <- match_respondents(survey)
  tied <- subset_pairs(ties, !is.na(unit[ties$to]) & ties$from < ties$to)
  listings <- tabulate(ties$to, survey$n)
  closed <- allocate_triangles(survey, tied, member, listings)
  count <- length(design$weights)
  weight <- compute_sampling_weights(design)
  ends <- unit[c(tied$from, tied$to)]
  nominator <- unit[ties$from]
  common_neighbours <- cpp_sum_by_group(weight[nominator], ties$to, survey$n)[ties$to] -
    weight[nominator]
  list(
    closed = cpp_sum_by_group(rep(closed, 2) * weight[unit[c(tied$to, tied$from)]], ends, count),
    total = cpp_sum_by_group(common_neighbours, nominator, count), order = 2
  )
}

# Reciprocity is estimated from the reports between respondents, for which both directions are
# observed.
#' @export
count_reciprocated.design_survey <- function(design, member, call) {
  survey <- design$sample
  if (!survey$directed) NextMethod()
  member <- member[design$ties$row] %||% rep(TRUE, length(design$weights))
  unit <- match_respondents(survey)
  reports <- list_respondent_reports(survey)
  reports <- subset_pairs(reports, member[unit[reports$from]] & member[unit[reports$to]])
  # A pair's reports are divided equally between its endpoints, regardless of direction.
  ties <- sample_paired_ties(design, reports)
  sum_by_unit <- function(values) cpp_sum_by_group(values, ties$unit, length(member))
  list(
    reciprocated = sum_by_unit(ties$tie_weight * rep(reports$reciprocated, 2)),
    sent = sum_by_unit(ties$tie_weight), order = 2, n = length(reports$from),
    cases = sum(reports$reciprocated)
  )
}

# nolint end
