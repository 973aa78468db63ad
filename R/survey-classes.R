# The classes (levels of categorical attributes) of a roster, and their response counts.

# Integer-valued attributes with at most this many distinct values, such as grades, are categorical.
max_integer_categories <- 12

# A factor of the non-blank values that occur, with levels in a locale-independent order.
as_nonblank_factor <- function(values) {
  distinct <- unique(values)
  distinct <- distinct[!is_blank_cell(distinct)]
  distinct <- distinct[order(distinct, method = "radix")]
  labels <- make.unique(as.character(distinct))
  structure(match(values, distinct), levels = labels, class = "factor")
}

# An attribute as a factor, or NULL if it is not categorical. Text with mostly distinct values, such
# as personal names, is not categorical.
as_classes <- function(values) {
  if (!is_atomic_column(values) || typeof(values) %in% c("complex", "raw")) {
    return(NULL)
  }
  values <- convert_values(values, categories = TRUE)
  distinct <- unique(values[!is.na(values)])
  categorical <- if (is.factor(values) || typeof(values) %in% c("character", "logical")) {
    length(distinct) <= max(length(values) / 2, max_integer_categories)
  } else {
    is.numeric(values) && length(distinct) <= max_integer_categories &&
      all(distinct == round(distinct))
  }
  if (categorical) as_nonblank_factor(values)
}

get_roster_attributes <- function(survey) {
  attributes <- survey$attributes[setdiff(names(survey$attributes), survey$learned)]
  drop_id_attributes(attributes, survey$network$ids %||% get_vertex_ids(survey))
}

get_roster_classes <- function(survey) {
  Filter(Negate(is.null), lapply(get_roster_attributes(survey), as_classes))
}

# The number of respondents who nominated each vertex.
count_nominations_received <- function(survey) tabulate(survey$reports$to, survey$n)

# For each vertex, the proportion of the respondents in its `class` who nominated it, weighted by
# their `nonresponse_odds`. Given the number of respondents in a class, a non-respondent has one
# more potential nominator there than a respondent has. Omitting one responding classmate removes
# that difference, and reduces the vertex's count by 1 with the probability returned here.
compute_classmate_proportions <- function(survey, class,
                                          nonresponse_odds = rep(1, length(survey$respondents))) {
  respondent_class <- class[survey$respondents]
  class_totals <- cpp_sum_by_group(nonresponse_odds, respondent_class, max(class))
  weights <- nonresponse_odds / pmax(class_totals, .Machine$double.xmin)[respondent_class]
  reports <- subset_pairs(survey$reports, class[survey$reports$from] == class[survey$reports$to])
  cpp_sum_by_group(weights[match_respondents(survey)[reports$from]], reports$to, survey$n)
}

get_stratum_codes <- function(survey) as.integer(survey$strata$values %||% rep(1L, survey$n))

# The sampling fraction of each vertex's stratum.
compute_sampling_fractions <- function(stratum, responded) {
  (tabulate(stratum[responded], max(stratum)) / tabulate(stratum))[stratum]
}

# For each factor in `classes`, the levels whose lack of respondents is statistically significant:
# over all factors, the expected number of empty levels with an equal or lower probability of being
# empty is below 0.001.
find_absent_levels <- function(classes, survey, stratum = get_stratum_codes(survey)) {
  log_nonresponse <- log(pmax(1 - compute_sampling_fractions(stratum, survey$respondents), 1e-300))
  probabilities <- lapply(classes, function(values) {
    has_value <- !is.na(values)
    exp(cpp_sum_by_group(
      log_nonresponse[has_value], as.integer(values)[has_value], nlevels(values)
    ))
  })
  sorted <- sort(as.double(unlist(probabilities, use.names = FALSE)))
  Map(function(values, probability) {
    empty <- tabulate(values[survey$respondents], nlevels(values)) == 0
    which(empty & c(0, cumsum(sorted))[findInterval(probability, sorted) + 1] < 1e-3)
  }, classes, probabilities)
}

# One entry for each class that is absent from the sample: its `attribute` and `level`, its
# `members`, and the attribute's integer `codes` for all vertices, NA where the value is blank.
find_absent_classes <- function(survey) {
  classes <- if (!is_census_survey(survey)) get_roster_classes(survey)
  # A stratum with no respondent has sampling fraction 0, so its absence would not be significant.
  stratum <- get_stratum_codes(survey)
  if (any(compute_sampling_fractions(stratum, survey$respondents) == 0)) stratum[] <- 1L
  result <- Map(function(values, levels, attribute) {
    codes <- as.integer(values)
    lapply(levels, function(level) {
      list(
        attribute = attribute, level = levels(values)[level], members = which(codes == level),
        codes = codes
      )
    })
  }, classes, find_absent_levels(classes, survey, stratum), names(classes))
  as.list(unlist(unname(result), recursive = FALSE))
}

describe_absent_classes <- function(absent) {
  if (length(absent) > 0) {
    names <- vapply(utils::head(absent, 5), function(class) {
      paste0(class$attribute, " ", class$level, " (", format_count(length(class$members)), ")")
    }, "")
    suffix <- if (length(absent) > 5) paste(" and", format_count(length(absent) - 5), "more")
    paste0("Classes absent from the sample, with roster sizes: ", toString(names), suffix, ".")
  }
}

# Response rates by the design's terms, the roster attributes with few classes, and the number of
# nominations received.
compute_response_rates <- function(survey) {
  groups <- c(
    if (!is.null(survey$strata)) rlang::set_names(list(survey$strata$values), survey$strata$label),
    survey$response$terms,
    Filter(function(values) nlevels(values) <= max_integer_categories, get_roster_classes(survey)),
    list(named = count_nominations_received(survey))
  )
  groups <- groups[!duplicated(names(groups))]
  rates <- bind_pairs(unname(Map(function(values, name) {
    values <- add_blank_level(if (is.factor(values)) values else cut_terciles(values))
    list(
      group = rep(name, nlevels(values)), level = levels(values), vertices = tabulate(values),
      respondents = tabulate(values[survey$respondents], nlevels(values))
    )
  }, groups, names(groups))))
  list2DF(c(rates, list(rate = rates$respondents / rates$vertices)))
}

cut_terciles <- function(values) {
  breaks <- stats::quantile(values, 1:2 / 3, na.rm = TRUE, type = 1)
  tercile <- factor(findInterval(values, breaks, left.open = TRUE))
  levels(tercile) <- vapply(split(values, tercile), function(values) {
    paste(unique(format_number(signif(range(values), 6))), collapse = " to ")
  }, "", USE.NAMES = FALSE)
  tercile
}
