# Checks that the design of a fit's survey supports a certificate.

abort_uncertifiable <- function(reason, remedy, call) {
  abort_netsounder(
    "uncertifiable", c(paste("{.arg fit} cannot be certified:", reason), i = remedy), call
  )
}

check_certifiable_design <- function(survey, nominations, trust_resolved, call) {
  check_certifiable_sampling(survey, call)
  if (!is.null(survey$missing)) {
    abort_uncertifiable(
      "some respondents have missing answers.",
      "A certificate needs each respondent's answer about every other vertex.", call
    )
  }
  if (!nominations && !survey$complete) {
    abort_uncertifiable(
      "some respondents' lists of ties were truncated.",
      "To certify nominations instead of ties, read the survey with {.code ties = \"directed\"}.",
      call
    )
  }
  if (!nominations && survey$disagreements > 0 && !trust_resolved) {
    abort_uncertifiable(
      "respondents disagree about their ties, and the fitted model is undirected.", paste(
        "Read the survey with {.code ties = \"directed\"}, and fit the default model. Or, if the",
        "resolved ties are the true ties, set {.code trust_resolved = TRUE}."
      ), call
    )
  }
  check_roster_independence(survey, call)
  if (!is.null(survey$response)) check_random_response(survey, call)
}

# `vertex_survey()` applies this test to `uniform` and `strata`, but not to `response`.
check_random_response <- function(survey, call) {
  responded <- !is.na(match_respondents(survey))
  evidence <- test_indegree_balance(
    survey, compute_response_strata(survey), responded, design_test_levels[["named"]]
  )
  if (!is.null(evidence)) {
    abort_uncertifiable(paste("response is not random within its groups:", evidence), paste(
      "Check that {.arg vertices} has everyone who could have been surveyed. If it does, the term",
      "{.code named} in {.arg response} adjusts estimates for this, but not a certificate."
    ), call)
  }
}

check_certifiable_sampling <- function(survey, call) {
  if (!has_design(survey)) {
    abort_uncertifiable("the respondents are not declared to be a uniform sample.", paste(
      "If they were drawn uniformly and all responded, read the survey with",
      "{.code uniform = TRUE} or {.arg strata}. If response was random within groups, declare the",
      "groups in {.arg response}."
    ), call)
  }
  response <- survey$response
  if (isTRUE(response$named) || !all(vapply(response$terms, is.factor, NA))) {
    abort_uncertifiable(
      "its {.arg response} has a term that is not categorical, so is not random within strata.",
      "Use only categorical roster attributes in {.arg response}, if that model is correct.", call
    )
  }
}

# Codes of the groups within which the respondents are declared to be a uniform sample: the
# combinations of `strata` and the terms of `response`.
compute_response_strata <- function(survey) {
  Reduce(function(codes, term) {
    key <- codes * (nlevels(term) + 1) + as.integer(term)
    match(key, unique(key))
  }, survey$response$terms, get_stratum_codes(survey))
}

# The p-values below which a roster's membership, or one of its attributes, is taken to be derived
# from the reports. A false positive withholds a certificate, and cannot invalidate one.
roster_test_levels <- c(members = 1e-3, attribute = 1e-6)

# A roster must be fixed before the survey. Two violations are detectable: every vertex of in-degree
# 0 is a respondent, which has a hypergeometric probability; or an attribute is a function of a
# count of the reports.
check_roster_independence <- function(survey, call) {
  indegrees <- count_nominations_received(survey)
  responded <- !is.na(match_respondents(survey))
  unnominated_count <- sum(indegrees == 0)
  p_value <- stats::dhyper(unnominated_count, sum(responded), sum(!responded), unnominated_count)
  if (all(indegrees[!responded] > 0) && p_value < roster_test_levels[["members"]]) {
    abort_uncertifiable(paste(
      "its roster seems to be derived from the reports. All",
      format_count(sum(!responded)), "unsurveyed vertices were nominated, although",
      format_count(unnominated_count), "of the respondents were not."
    ), "{.arg vertices} must list everyone who could have been surveyed, nominated or not.", call)
  }
  counts <- list(
    indegrees, indegrees + tabulate(survey$reports$from, survey$n), diff(survey$observed$offsets)
  )
  is_derived <- function(values) any(vapply(counts, is_function_of, NA, values))
  leaked <- names(Filter(is_derived, get_roster_attributes(survey)))
  if (length(leaked) > 0 && !all(responded)) {
    abort_netsounder("uncertifiable", c(
      "{.arg fit} cannot be certified: {.field {leaked}} was computed from the reports.",
      i = "It leaks the held-out respondents' ties to the model. Remove it from the roster."
    ), call)
  }
}

# Whether vertices with equal `counts` always have equal `values`, and this would be very improbable
# for independent values with the same frequencies.
is_function_of <- function(counts, values) {
  if (!is_atomic_column(values)) {
    return(FALSE)
  }
  codes <- match(values, values)
  is_repeat <- duplicated(counts)
  all(codes == codes[match(counts, counts)]) &&
    sum(log(tabulate(codes)[codes[is_repeat]] / length(codes))) <
      log(roster_test_levels[["attribute"]])
}
