# Rejects a declared uniform or stratified design that the data contradict. The type I error rate is
# at most 0.001. The test on in-degree gets the larger part of that rate, because its tail bound is
# looser.
design_test_levels <- c(named = 5e-4, attributes = 2e-4)

check_declared_design <- function(survey, call) {
  declared <- survey$uniform || !is.null(survey$strata) && is.null(survey$response)
  if (!declared || is_census_survey(survey)) {
    return(invisible())
  }
  stratum <- get_stratum_codes(survey)
  responded <- !is.na(match_respondents(survey))
  attributes <- get_roster_attributes(survey)
  alpha <- design_test_levels[["attributes"]] / length(attributes)
  violations <- c(
    lapply(attributes, test_attribute_balance, stratum, responded, alpha),
    list(named = test_indegree_balance(survey, stratum, responded, design_test_levels[["named"]]))
  )
  violations <- unlist(violations)
  if (length(violations) > 0) abort_contradicted_design(survey, violations, responded, call)
}

abort_contradicted_design <- function(survey, violations, responded, call) {
  indices <- seq_along(violations)
  evidence <- paste0("{.field {names(violations)[", indices, "]}}: {violations[", indices, "]}")
  abort_netsounder(c("contradicted", "design"), c(
    if (survey$uniform) {
      "The respondents are not a uniform sample of the roster, as {.code uniform = TRUE} declares."
    } else {
      "The respondents are not a uniform sample within the {.arg strata}."
    },
    rlang::set_names(evidence, "x"),
    i = if ("named" %in% names(violations) &&
      all(count_nominations_received(survey)[!responded] > 0)) {
      "Every unsurveyed vertex was nominated. Check that the roster also includes the people whom
       no respondent nominated."
    },
    i = paste0(
      "Model the response probability with ",
      "{.code response = ~ {format_formula_terms(names(violations))}}",
      if (survey$uniform) ", in place of {.arg uniform}", "."
    ),
    i = if (any(names(violations) != "named")) {
      "List any attributes that the survey itself recorded in {.arg learned}."
    },
    i = if (!survey$directed && "named" %in% names(violations)) {
      "If the ties are nominations, keep their direction and set {.code directed = TRUE}."
    }
  ), call)
}

format_formula_terms <- function(names) {
  paste(ifelse(make.names(names) == names, names, paste0("`", names, "`")), collapse = " + ")
}

# A two-sided bound, by Bernstein's inequality, on the probability that the respondents' total of
# `scores` deviates this far from their strata's means. Scores that depend on which other vertices
# responded add `extra_variance`.
bound_score_p_value <- function(scores, stratum, responded, extra_variance = 0) {
  sizes <- tabulate(stratum)
  centred <- scores - (cpp_sum_by_group(scores, stratum, length(sizes)) / sizes)[stratum]
  p <- compute_sampling_fractions(stratum, responded)
  variance <- sum(p * (1 - p) * centred^2 * (sizes / pmax(sizes - 1, 1))[stratum]) + extra_variance
  deviation <- abs(sum(centred[responded]))
  max_deviation <- max(abs(centred) * pmax(p, 1 - p))
  if (deviation < 1e-6) {
    1
  } else {
    2 * exp(-deviation^2 / (2 * (variance + max_deviation * deviation / 3)))
  }
}

# A description of the imbalance in in-degree, or NULL if it is not significant at level `alpha`.
# The test uses ranks, so that no hub dominates. Two respondents who nominate each other raise each
# other's rank. For each of them, that adds to the variance (1 - p)^2 times the product of the two
# rank increments.
test_indegree_balance <- function(survey, stratum, responded, alpha) {
  indegrees <- count_nominations_received(survey)
  counts <- tabulate(indegrees + 1)
  ranks <- (cumsum(counts) - counts / 2) / survey$n
  rank_decrement <- c(0, diff(ranks))[indegrees + 1]
  rank_step <- pmax(rank_decrement, c(diff(ranks), 0)[indegrees + 1]) *
    (1 - compute_sampling_fractions(stratum, responded))
  reports <- list_respondent_reports(survey)
  extra_variance <- sum(rank_step[reports$from] * rank_step[reports$to] * reports$reciprocated)
  scores <- ranks[indegrees + 1] -
    rank_decrement * compute_classmate_proportions(survey, stratum) * !responded
  if (bound_score_p_value(scores, stratum, responded, extra_variance) < alpha) {
    paste(
      "respondents are nominated on average", format_mean_contrast(indegrees, responded, " times")
    )
  }
}

format_mean_contrast <- function(values, responded, unit = "") {
  means <- c(mean(values[responded]), mean(values[!responded]))
  digits <- min(max(3, 2 + ceiling(log10(max(abs(means)) / abs(diff(means)))), na.rm = TRUE), 10)
  means <- format_number(signif(means, digits))
  paste0(means[1], unit, ", against ", means[2], " for non-respondents.")
}

# As `test_indegree_balance()`, for an attribute. Vertices with a missing value are excluded.
test_attribute_balance <- function(values, stratum, responded, alpha) {
  classes <- as_classes(values)
  if (is.null(classes) && !(is_atomic_column(values) && is.numeric(values))) {
    return(NULL)
  }
  values <- classes %||% parse_numbers(values)
  has_value <- !is.na(values)
  if (length(unique(responded[has_value])) < 2) {
    return(NULL)
  }
  if (!is.null(classes)) {
    return(test_class_balance(values[has_value], stratum[has_value], responded[has_value], alpha))
  }
  ranks <- rank(values[has_value]) / sum(has_value)
  if (bound_score_p_value(ranks, stratum[has_value], responded[has_value]) < alpha) {
    paste("the respondents' mean is", format_mean_contrast(values[has_value], responded[has_value]))
  }
}

# A class's respondent count is hypergeometric. With strata it is a sum of hypergeometric counts,
# whose tails are bounded by the binomial's (Hoeffding 1956, theorem 4).
test_class_balance <- function(values, stratum, responded, alpha) {
  class_sizes <- tabulate(values)
  respondent_counts <- tabulate(values[responded], length(class_sizes))
  expected <- cpp_sum_by_group(
    compute_sampling_fractions(stratum, responded), as.integer(values), length(class_sizes)
  )
  compute_tail <- if (all(stratum == stratum[1])) {
    function(q, ...) {
      stats::phyper(q, class_sizes, length(values) - class_sizes, sum(responded), ...)
    }
  } else {
    function(q, ...) stats::pbinom(q, class_sizes, pmin(expected / class_sizes, 1), ...)
  }
  p_values <- pmin(
    compute_tail(respondent_counts), compute_tail(respondent_counts - 1, lower.tail = FALSE)
  )
  min_index <- which.min(p_values)
  if (2 * length(class_sizes) * p_values[min_index] < alpha) {
    paste0(
      format_count(respondent_counts[min_index]), " of the ", format_count(class_sizes[min_index]),
      " vertices with value ", format_values(levels(values)[min_index]),
      " responded, against about ", format_count(expected[min_index]), " expected."
    )
  }
}
