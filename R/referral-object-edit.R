#' Change a referral sample
#'
#' `transform()` adds or replaces variables, and `subset()` selects complete sites or rounds.
#'
#' A sample stores its respondents in tree order, so assignment with `$<-` is an error. In
#' `transform()`, variables and vectors from outside the data are in the row order of
#' `as.data.frame(x)`. The columns that define the sample, such as the id, recruiter and degree,
#' cannot be changed: correct the original table, and call [referral_sample()] again.
#'
#' `subset()` cannot remove only some respondents of a site, because that would disconnect the
#' recruitment trees. To estimate for a subgroup, use the `subset` argument of the estimation
#' function, as in `estimate_mean(x, ~hiv, subset = age < 25)`.
#'
#' @param x,_data A [referral_sample()].
#' @param subset A logical condition that is constant within each site.
#' @param ... For `transform()`, named expressions of the variables.
#' @return A referral sample.
#' @examples
#' set.seed(1)
#' study <- draw_referrals(example_graph("polblogs"), 200)
#' estimate_mean(transform(study, popular = degree > 10), ~popular)
#' @name referral_edits
NULL

# The argument name `_data` is fixed by the generic.
# nolint start: object_name_linter.

#' @rdname referral_edits
#' @export
transform.netsounder_referral <- function(`_data`, ...) {
  x <- check_referral(`_data`, "x")
  changes <- rlang::enquos(...)
  if (!all(nzchar(rlang::names2(changes)))) {
    abort_netsounder("argument", "Each argument in {.arg ...} must be named.")
  }
  table <- as.data.frame(x)
  derived_columns <- c("id", "recruiter", "seed", "wave", "recruits", "degree")
  read_only <- intersect(names(changes), c(derived_columns, unlist(x$columns)))
  if (length(read_only) > 0) {
    abort_netsounder("argument", c(
      "The sample's design is defined by {.field {read_only}}, which cannot change.",
      i = "Use another name, or correct the table and call {.fn referral_sample} again. To limit the
           degrees, use its argument {.arg trim}."
    ))
  }
  data <- x$data
  for (name in names(changes)) {
    values <- rlang::eval_tidy(changes[[name]], table)
    if (!is.null(values) && (!is_atomic_column(values) || !length(values) %in% c(1, nrow(table)))) {
      abort_netsounder("argument", "{.field {name}} must have one value for each respondent.")
    }
    table[[name]] <- clean_column(values)
    data[[name]] <- table[[name]][rank(x$row)]
  }
  replace(x, "data", list(data))
}

# nolint end

#' @rdname referral_edits
#' @export
subset.netsounder_referral <- function(x, subset, ...) {
  check_no_dots(...)
  x <- check_referral(x)
  condition <- as_subset(rlang::enquo(subset))
  check_one_sided(condition, "subset", environment())
  retained <- evaluate_subset(condition, build_respondent_vertices(x), environment())[[1]] %in% TRUE
  site <- get_site_codes(x)
  if (!any(retained) || any(site[retained] %in% site[!retained])) {
    abort_netsounder("argument", c(
      "{.arg subset} must select one or more complete sites, since selecting part of a site would
       disconnect its recruitment trees.",
      i = "Pass the condition to the estimation function, as in
           {.code estimate_mean(x, ~y, subset = age < 25)}."
    ))
  }
  subset_sites(x, which(retained))
}

# The sample restricted to the respondents at `rows`, which must comprise complete sites.
subset_sites <- function(x, rows) {
  if (length(rows) == length(x$id)) {
    return(x)
  }
  fields <- lapply(unclass(x)[c("id", "wave", "degree", "row")], `[`, rows)
  site <- droplevels(x$site[rows])
  rule_matches <- outer(
    x$degree_rule %||% character(), paste0("In ", levels(site), ": "), startsWith
  )
  fields <- c(fields, list(
    parent = match(x$parent[rows], rows), tree = cumsum(fields$wave == 0), site = site,
    time = x$time[rows], data = slice_table(x$data, rows), population = x$population[levels(site)],
    audit = x$audit[x$audit$row %in% fields$row, ],
    degree_rule = if (any(rule_matches)) x$degree_rule[rowSums(rule_matches) > 0]
  ))
  replace(x, names(fields), fields)
}

#' @export
`$<-.netsounder_referral` <- function(x, name, value) { # nolint: object_name_linter.
  abort_netsounder("argument", c(
    "Cannot assign {.field {name}} with {.code $<-}: a referral sample is not a data frame, and does
     not store respondents in the row order of the original table.",
    i = "Add a variable with {.code transform(x, {name} = ...)}."
  ))
}
