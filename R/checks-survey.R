# Validation of surveys and certificates. See checks-objects.R.

# A survey may have `complete = FALSE`, or more `disagreements`, than its reports imply. Either only
# disables results, so it is not an error.
check_survey <- function(x, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  x <- migrate_object(x, "survey", arg, call)
  check_fields(
    n = is_count(x[["n"]], 1),
    observed = has_neighbour_lists(x$observed, x$n) && cpp_is_valid_graph(x$observed),
    ids = are_ids(x$ids, x$n),
    attributes = are_columns(x$attributes, x$n),
    network = is_network_field(x$network, x$n),
    learned = is_character_or_null(x$learned),
    respondents = is_position_set(x$respondents, x$n),
    surveyed = is.atomic(x$surveyed) && length(x$surveyed) == length(x$respondents),
    uniform = rlang::is_bool(x$uniform),
    strata = is.null(x$strata) ||
      !x$uniform && rlang::is_string(x$strata$label) && is_complete_factor(x$strata$values, x$n),
    response = is.null(x$response) || !x$uniform && is_response_model(x$response, x$n),
    directed = rlang::is_bool(x$directed),
    cut_off = are_positions(x$cut_off, x$n),
    complete = rlang::is_bool(x$complete) && (!x$complete || length(x$cut_off) == 0),
    ties = is_choice(x$ties, tie_rules) && (x$directed || x$ties != "directed"),
    disagreements = is_count(x$disagreements),
    unreciprocated = is_count(x$unreciprocated %||% 0),
    limit = are_in_range(x$limit %||% Inf, 1, Inf, 1),
    missing = is.null(x$missing) || !x$complete && are_cells_of(x$missing, x),
    reports = are_reports_of(x$reports, x),
    .kind = "survey", .arg = arg, .call = call
  )
  invisible(x)
}

is_response_model <- function(model, n) {
  is_term <- function(x) is_complete_factor(x, n) || is.vector(x, "double") && !any(is.infinite(x))
  is.list(model$terms) && are_columns(model$terms, n) && all(vapply(model$terms, is_term, NA)) &&
    rlang::is_bool(model$named) && rlang::is_bool(model$assumed)
}

# Whether `cells` are distinct off-diagonal cells in respondents' rows, sorted by `from`, then `to`.
are_cells_of <- function(cells, survey) {
  from <- cells$from
  is_pair_table <- all(
    identical(names(cells), c("from", "to")), are_positions(from, survey$n),
    are_positions(cells$to, survey$n, length(from))
  )
  is_pair_table && !is.unsorted(from * as.double(survey$n) + cells$to, strictly = TRUE) &&
    sum(tabulate(from, survey$n)[survey$respondents]) == length(from) && all(from != cells$to)
}

# In a complete survey without disagreements, a respondent's reports equal its observed ties.
are_reports_of <- function(reports, survey) {
  if (survey$complete && survey$disagreements == 0) {
    is_pair_table <- identical(names(reports), c("from", "to")) &&
      all(vapply(reports, is.integer, NA))
    return(
      is_pair_table &&
        cpp_are_listed_pairs(survey$observed, survey$respondents, reports$from, reports$to)
    )
  }
  if (!are_cells_of(reports, survey)) {
    return(FALSE)
  }
  disputed <- flag_disputed_reports(
    reports, survey$respondents, survey$cut_off, survey$n, survey$missing
  )
  survey$disagreements >= sum(disputed)
}

interval_columns <- c("estimate", "conf.low", "conf.high")

check_certificate <- function(x, arg = caller_arg(x), call = caller_env()) {
  force(arg)
  x <- migrate_object(x, "certificate", arg, call)
  check_fields(
    vertices = is_count(x$vertices, 1),
    surveyed = is_count(x$surveyed, 0, x$vertices),
    held_out = is_count(x$held_out, 0, x$surveyed),
    hidden_pairs = are_finite(x$hidden_pairs, 0, 1) &&
      x$hidden_pairs == count_certified_pairs(x$vertices, x$surveyed, x$nominations %||% FALSE),
    strata = is_character_or_null(x$strata),
    response = is_character_or_null(x$response),
    estimates = is.null(x$estimates) || is_table(x$estimates, c("term", interval_columns), 5) &&
      identical(x$estimates$term[1:3], c("precision", "recall", "gain")) &&
      all(vapply(x$estimates[interval_columns], is.numeric, NA)),
    observed = are_finite(x$observed, 0, 1),
    bound = are_finite(x$bound, 0, 1),
    no_edges_bound = are_finite(x$no_edges_bound, 0, 1),
    edges = is_table(x$edges),
    predicted = is_count(x$predicted) && x$predicted == nrow(x$edges),
    precision = if (x$predicted > 0) are_in_range(x$precision, 0, 1, 1) else is.na(x$precision),
    delta = is_number(x$delta) && x$delta > 0 && x$delta < 1,
    log_prior = are_in_range(x$log_prior, -Inf, 0, 1),
    listed = rlang::is_bool(x$listed),
    disagreements = is_count(x$disagreements),
    .kind = "certificate", .arg = arg, .call = call
  )
  invisible(x)
}
