max_covariates <- 20
max_ensemble_groups <- 64L

is_category <- function(values) {
  is.character(values) || is.factor(values) || is.logical(values) ||
    (is_labelled(values) && is_fully_labelled(values))
}

# 0-based codes, by decreasing frequency and then by first appearance. A blank has code -1.
encode_categories <- function(values) {
  values <- clean_column(as.character(convert_values(values, categories = TRUE)))
  categories <- setdiff(values, NA)
  categories <- categories[order(-tabulate(match(values, categories), length(categories)))]
  match(values, categories, nomatch = 0L) - 1L
}

# `labels` has one code per vertex, and is empty if no grouping is used.
encode_groups <- function(group, view, call) {
  group <- group %||% choose_default_group(view)
  if (isFALSE(group)) {
    return(list(labels = integer()))
  }
  codes <- encode_categories(get_respondent_labels(group, view, call))
  list(
    labels = replace(rep(-1L, view$n), view$respondents, pmin(codes, max_ensemble_groups - 1L)),
    label_source = if (rlang::is_string(group)) {
      paste("their", format_values(group))
    } else {
      "their groups"
    }
  )
}

choose_default_group <- function(view) {
  for (name in view$learned) {
    values <- view$attributes[[name]]
    group_count <- if (is_category(values) && is.null(dim(values))) {
      max(encode_categories(take_rows(values, view$respondents))) + 1
    }
    if (isTRUE(group_count > 1 & group_count <= length(view$respondents) / 2)) {
      return(name)
    }
  }
  FALSE
}

encode_covariates <- function(names, view, call) {
  check_attributes(names, view, "covariates", call)
  # The model would learn from held-out respondents' values, which no unsurveyed vertex has.
  if (any(names %in% view$learned)) {
    abort_netsounder("argument", c(
      "{.arg covariates} has {format_values(intersect(names, view$learned))}, known only for
       respondents.",
      i = "A covariate must also be known for unsurveyed vertices. Pass a label that only
           respondents have as {.arg group}."
    ), call)
  }
  columns <- view$attributes[names]
  unusable <- !vapply(columns, function(x) is.atomic(x) && is.null(dim(x)), NA)
  if (any(unusable)) {
    abort_netsounder("argument", paste(
      "Each attribute in {.arg covariates} must be an atomic vector with one value per vertex,",
      "unlike {format_values(names[unusable])}."
    ), call)
  }
  columns <- Map(convert_values, columns, names, MoreArgs = list(call = call))
  categorical <- vapply(columns, is_category, NA)
  list(
    categories = lapply(columns[categorical], encode_categories),
    measures = lapply(columns[!categorical], standardise_values)
  )
}

standardise_values <- function(values) {
  values <- as.numeric(values)
  values[!is.finite(values)] <- NA
  values <- values / max(abs(values), .Machine$double.xmin, na.rm = TRUE)
  values <- values - mean(values, na.rm = TRUE)
  values / max(stats::sd(values, na.rm = TRUE), 1e-12, na.rm = TRUE)
}

# The attributes that a model uses when `covariates` is NULL. An attribute that is constant among
# respondents, or blank mostly for non-respondents, is excluded: it would only indicate response
# status.
select_default_covariates <- function(survey) {
  is_usable <- function(values) {
    all(is.atomic(values), is.null(dim(values)), !is.complex(values)) &&
      length(unique(take_rows(values, survey$respondents))) > 1 &&
      !has_unbalanced_blanks(values, survey$respondents) && is_comparable(values)
  }
  names <- setdiff(names(survey$attributes), c(survey$learned, "id", "name"))
  attributes <- survey$attributes[names]
  as.character(names(Filter(is_usable, attributes)))
}

# FALSE for mostly distinct text, such as personal names, and for numbers with some labelled codes.
is_comparable <- function(values) {
  if (is_category(values)) length(unique(values)) <= length(values) / 2 else !is_labelled(values)
}

# The `encode_categories()` of the attributes in `names` that partition the vertices into groups:
# categories, and numbers with few distinct values.
encode_grouping_attributes <- function(survey, names) {
  has_few_values <- function(values) {
    length(unique(values)) <= min(max_ensemble_groups, survey$n / 5)
  }
  lapply(
    Filter(function(x) is_category(x) || has_few_values(x), survey$attributes[names]),
    encode_categories
  )
}
