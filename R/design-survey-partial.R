# Detects partial terms: those that a survey observes only for its respondents. A tie can be
# classified by a partial term only if both of its endpoints responded.

# The thresholds at which a variable is treated as partial: a z score, a Bonferroni p-value over all
# its levels, and the p-value of the single level of all non-respondents. These are tuning
# constants. They are lenient because a false positive only reduces precision.
response_test_thresholds <- c(z = 5, any_level = 1e-4, one_level = 0.01)

# Whether `values`, over the roster, distinguish respondents from non-respondents, which suggests
# that the non-respondents' values are placeholders. For a fixed variable in a uniform sample, the
# number of respondents at each level is hypergeometric.
is_response_indicator <- function(values, design) {
  respondents <- design$sample$respondents
  level <- match(values, unique(values))
  roster_counts <- tabulate(level)
  respondent_counts <- tabulate(level[respondents], length(roster_counts))
  compute_tail <- function(q, ...) {
    stats::phyper(q, roster_counts, length(level) - roster_counts, length(respondents), ...)
  }
  p_value <- pmin(
    compute_tail(respondent_counts), compute_tail(respondent_counts - 1, lower.tail = FALSE)
  )
  unsurveyed_levels <- which(roster_counts > respondent_counts)
  if (!is.null(design$response)) {
    # Under a response model, response may depend on a fixed variable. The test therefore compares
    # each level's weighted count of respondents with its count on the roster.
    weight <- compute_sampling_weights(design)
    sum_by_level <- function(x) cpp_sum_by_group(x, level[respondents], length(roster_counts))
    variances <- pmax(sum_by_level(weight * (weight - 1)), roster_counts * mean(weight - 1), 1)
    max_z <- max(abs(sum_by_level(weight) - roster_counts) / sqrt(variances))
    if (max_z < 1e-6 || length(unsurveyed_levels) > 1) {
      return(max_z > response_test_thresholds[["z"]])
    }
  }
  if (length(unsurveyed_levels) > 1) {
    return(min(p_value) * length(roster_counts) < response_test_thresholds[["any_level"]])
  }
  # All non-respondents have the same value, as they would if it replaced a missing value.
  respondent_counts[unsurveyed_levels] == 0 ||
    p_value[unsurveyed_levels] < response_test_thresholds[["one_level"]] ||
    are_all_blank(values[match(unsurveyed_levels, level)])
}

# Which vertices of the roster are in a subgroup, or NULL if that is observed only for respondents.
get_roster_members <- function(design, member) {
  if (is.null(member)) rep(TRUE, design$sample$n) else if (!design$ties$partial) member
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

# `design$partial` names the variables that are observed only for respondents. A term is also
# partial if it uses a table from outside the survey, which need not be valid for non-respondents;
# if it cannot be evaluated on the whole roster; or if its values distinguish the respondents.
#' @export
is_partial_term.design_survey <- function(design, term, env) {
  if (is.null(design$partial)) {
    return(FALSE)
  }
  survey <- design$sample
  env <- env %||% globalenv()
  external_values <- lapply(setdiff(all.vars(term), names(survey$attributes)), get0, env)
  is_external_table <- vapply(external_values, NROW, 0) >= length(survey$respondents)
  if (any(all.vars(term) %in% design$partial) || any(is_external_table)) {
    return(TRUE)
  }
  table <- c(expand_to_roster(survey, design$table), condition = TRUE)
  values <- tryCatch(
    suppressWarnings(evaluate_term(term, table, env, NULL, categories = TRUE)),
    netsounder_error = function(cause) NULL
  )
  is.null(values) || is_response_indicator(unclass(values), design)
}

# nolint end
