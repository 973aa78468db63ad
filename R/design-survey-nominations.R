# The design of a survey of nominations. A respondent's row is fully observed, so a sum over
# nominations requires only that the nominator responded. A statistic that depends on the nominee's
# report requires a pair of respondents. The target network is the nominations that everyone would
# report, so a list that reached the limit is also complete.

# Converts `design`, which may be a census, for a survey of nominations.
as_nominations <- function(design) {
  design$directed <- design$sample$ties == "directed"
  class(design) <- c("design_nominations", class(design))
  design
}

# The respondents' `degree`, `outdegree` and `indegree`, each only if it is observed.
compute_nomination_degrees <- function(survey) {
  if (!is.null(survey$missing)) {
    return(list())
  }
  count_by_respondent <- function(ends) tabulate(ends, survey$n)[survey$respondents]
  degrees <- list(outdegree = count_by_respondent(survey$reports$from))
  if (is_census_survey(survey)) {
    degrees$indegree <- count_by_respondent(survey$reports$to)
    degrees$degree <- count_by_respondent(unlist(list_observed_ties(survey), use.names = FALSE))
  }
  degrees
}

# The nominations between respondents, and whether each is `reciprocated`.
list_respondent_reports <- function(survey) {
  reports <- subset_pairs(survey$reports, !is.na(match_respondents(survey))[survey$reports$to])
  reciprocated <- cpp_has_edges(build_out_lists(reports, survey$n), reports$to, reports$from)
  c(reports, list(reciprocated = reciprocated))
}

# The undirected ties between respondents, as neighbour lists. A directed network is symmetrised by
# the rule "either".
build_respondent_lists <- function(survey) {
  reports <- list_respondent_reports(survey)
  if (survey$ties == "mutual") reports <- subset_pairs(reports, reports$reciprocated)
  index_pairs(reports, survey$n)
}

# Each nomination counts as `fraction` of a tie, and is assigned to its nominator.
sample_row_ties <- function(survey, fraction) {
  unit <- match_respondents(survey)[survey$reports$from]
  tie_weight <- rep(2 * fraction, length(unit))
  c(survey$reports, list(unit = unit, tie_weight = tie_weight, influence_weight = tie_weight))
}

# Ties that are observed because both endpoints responded. Each counts as `fraction` of a tie, half
# at each endpoint. Deleting either endpoint deletes the whole tie, so its influence weight is
# doubled.
sample_paired_ties <- function(design, pairs, fraction = 1) {
  unit <- match_respondents(design$sample)
  units <- unit[c(pairs$from, pairs$to)]
  tie_weight <- rep_len(fraction, length(units)) *
    compute_partner_weights(design, units, unit[c(pairs$to, pairs$from)])
  list(
    from = rep(pairs$from, 2), to = rep(pairs$to, 2), unit = units, tie_weight = tie_weight,
    influence_weight = 2 * tie_weight
  )
}

# The number of ties under the rule "either" has two unbiased estimators. The first is the
# nominations in the respondents' rows, minus the mutual pairs of respondents. The second counts
# only the ties between respondents. The first is more precise, but gives a mutual pair a negative
# weight if fewer than half respond. They are therefore averaged, with the weight min(1, 1 / (2 q))
# on the first, where q is the probability of non-response.
sample_either_ties <- function(design) {
  reports <- list_respondent_reports(design$sample)
  pairs <- subset_pairs(reports, !reports$reciprocated | reports$from < reports$to)
  unit <- match_respondents(design$sample)
  partner_weights <- compute_partner_weights(
    design, unit[c(pairs$from, pairs$to)], unit[c(pairs$to, pairs$from)]
  )
  row_fraction <- min(
    1, 0.5 / (1 - 1 / max(partner_weights, compute_partner_weights(design, 1, 1), 1))
  )
  bind_pairs(list(
    sample_row_ties(design$sample, row_fraction),
    sample_paired_ties(design, pairs, 1 - row_fraction - row_fraction * pairs$reciprocated)
  ))
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
build_tie_design.design_nominations <- function(design, needs_partial, call) {
  survey <- design$sample
  if (!is.null(survey$missing)) {
    abort_netsounder("design", describe_unobserved_degrees(survey), call)
  }
  ties <- if (design$directed && !needs_partial) {
    sample_row_ties(survey, 1)
  } else if (length(design$weights) < min(2, survey$n)) {
    abort_netsounder("design", c(
      "These ties are observed only between two respondents, but the survey has 1 respondent."
    ), call)
  } else if (design$directed) {
    sample_paired_ties(design, list_respondent_reports(survey))
  } else if (survey$ties == "either" && !needs_partial) {
    sample_either_ties(design)
  } else {
    sample_paired_ties(design, cpp_list_ties(build_respondent_lists(survey)))
  }
  design <- with_survey_ties(design, ties, needs_partial)
  if (is.null(design$table$degree)) design$table$tie_terms <- "degree"
  design
}

# A triangle is observed only if all three vertices respond, so triangles and wedges are counted
# among the respondents. Each is weighted by the inverse probability that its three vertices
# respond, and is divided equally among them.
#' @export
count_wedges.design_nominations <- function(design, member, call) {
  survey <- design$sample
  member <- member %||% rep(TRUE, survey$n)
  unit <- match_respondents(survey)
  lists <- build_respondent_lists(survey)
  tied <- cpp_list_ties(lists)
  tied <- subset_pairs(tied, member[tied$from] & member[tied$to])
  units <- unit[c(tied$from, tied$to)]
  partners <- unit[c(tied$to, tied$from)]
  sum_by_unit <- function(values) cpp_sum_by_group(values, units, length(design$weights))
  weight <- compute_sampling_weights(design)
  correction <- compute_nomination_factors(design, units, partners)
  third_weights <- if (is.null(design$response)) {
    weight[1] * cpp_count_common_neighbours(lists, tied$from, tied$to, member)
  } else {
    sum_over_triangles(lists, tied, member, function(from, to, third) {
      third <- unit[third]
      weight[third] * compute_nomination_factors(design, unit[from], third) *
        compute_nomination_factors(design, unit[to], third)
    })
  }
  triangles <- weight[partners] * rep(third_weights, 2) / 2
  partner_weight <- weight[partners] * correction
  degree <- sum_by_unit(partner_weight)
  centre_wedges <- (degree^2 - sum_by_unit(partner_weight^2)) / 2
  end_wedges <- sum_by_unit(partner_weight * (degree[partners] - weight[units] * correction))
  list(
    closed = sum_by_unit(triangles * correction),
    total = (centre_wedges + end_wedges) / 3 + sum_by_unit(triangles * (correction - 1)),
    order = if (is_census_survey(survey)) 1 else 3
  )
}

# nolint end
