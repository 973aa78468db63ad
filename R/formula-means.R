# Converts the terms of a formula to numeric columns, and to the matrix that the C++ core takes.

max_cells <- 2e8

check_cell_count <- function(count, table, call) {
  if (2 * count * length(table$id) > max_cells) {
    abort_netsounder("limit", c(
      "{format_count(count)} estimates on {format_count(length(table$id))} {get_unit_noun(table, 2)}
       exceed the limit of {format_count(max_cells)} stored values (two per estimate and
       {get_unit_noun(table)}).",
      i = "Request fewer terms, levels or subgroups in one call."
    ), call)
  }
}

# One column for each numeric term and for each level of a categorical term. A column has its
# `values`, the values (`term_values`) and text (`term`) of its term, a `label`, a `name`,
# the `range` of its mean, and whether it is `binary`.
build_term_columns <- function(terms, table, call) {
  columns <- list()
  for (i in seq_along(terms)) {
    values <- clean_term(terms[[i]], names(terms)[i], table, call)
    check_cell_count(length(columns) + length(levels(values)), table, call)
    columns <- c(columns, expand_term(values, names(terms)[i]))
  }
  columns
}

expand_term <- function(term_values, term) {
  label <- format_term_label(term, term_values)
  new_column <- function(values, label, name, binary, range = c(0, 1)) {
    list(
      values = values, term_values = term_values, term = term, label = label, name = name,
      binary = binary, range = range
    )
  }
  if (is.factor(term_values)) {
    codes <- as.integer(term_values)
    return(lapply(seq_len(nlevels(term_values)), function(code) {
      level <- levels(term_values)[code]
      new_column(as.double(codes == code), paste(label, "=", level), paste0(term, level), TRUE)
    }))
  }
  values <- as.double(term_values)
  if (is.logical(term_values) || is_zero_one(values)) {
    return(list(new_column(values, label, term, TRUE)))
  }
  list(new_column(values, label, term, FALSE, infer_mean_range(values, term)))
}

# The text of `term` without an outer `I()` or `factor()`, followed by its time unit if it has one.
format_term_label <- function(term, values = NULL) {
  if (endsWith(term, ")")) {
    expr <- tryCatch(str2lang(term), error = function(cause) NULL)
    wrapped <- rlang::is_call(expr, c("I", "factor"), n = 1)
    if (wrapped) term <- substr(term, nchar(expr[[1]]) + 2, nchar(term) - 1)
  }
  unit <- attr(values, "unit", TRUE)
  if (is.null(unit)) term else paste0(term, " (", unit, ")")
}

clean_term <- function(values, name, table, call) {
  if (anyNA(values) && all(is.na(values))) {
    abort_netsounder(
      "missing", "{.code {name}} is missing for every observed {get_unit_noun(table)}.", call
    )
  }
  if (is.double(values) && any(is.infinite(values))) {
    abort_netsounder("formula", c(
      "{.code {name}} is infinite for ids {format_values(table$id[is.infinite(values)])}."
    ), call)
  }
  if (!is.character(values)) {
    return(values)
  }
  values <- factor(unclass(values))
  is_text_level <- !grepl("^[-+.0-9eE]+$", levels(values), useBytes = TRUE)
  if (any(is_text_level) && !all(is_text_level) &&
    mean(is_text_level[values], na.rm = TRUE) < 0.5) {
    inform_netsounder("stray_text", c(
      "{.code {name}} is treated as categorical, because it has text among its numbers:
       {format_values(levels(values)[is_text_level])}.",
      i = "For the mean of the numbers, use {.code as.numeric({name})}."
    ))
  }
  values
}

# A variable with no negative value in the sample, such as a count, is assumed to have a
# non-negative mean.
infer_mean_range <- function(values, name) {
  bounded <- name == "clustering" && max(values, na.rm = TRUE) <= 1
  c(if (min(values, na.rm = TRUE) >= 0) 0 else -Inf, if (bounded) 1 else Inf)
}

is_zero_one <- function(x) {
  max(x, na.rm = TRUE) == 1 && min(x, na.rm = TRUE) == 0 && all(x == floor(x), na.rm = TRUE)
}

# Converts `influences` to the layout of the C++ core. `values` has one row per variable and one
# column per vertex. `numerator` and `denominator` give each estimate's rows in `values`; 0 denotes
# the constant 1, and -1 requests a total.
stack_influences <- function(influences) {
  rows <- lapply(influences, `[[`, "residual")
  denominator <- integer(length(influences))
  previous_domain <- NULL
  for (i in seq_along(influences)) {
    in_domain <- influences[[i]]$in_domain
    if (!is.null(in_domain) && !identical(in_domain, previous_domain)) {
      rows[[length(rows) + 1]] <- previous_domain <- in_domain
    }
    denominator[i] <- if (!is.null(in_domain)) length(rows) else -isTRUE(influences[[i]]$total)
  }
  list(values = do.call(rbind, rows), numerator = seq_along(influences), denominator = denominator)
}

# The means of `formula` over an entire graph, in the layout of `stack_influences()`. Each mean also
# has its `term`, its range from `lower` to `upper`, and whether it is `binary`.
build_formula_means <- function(formula, table, call = caller_env()) {
  terms <- evaluate_terms(formula, table, call = call)
  columns <- build_term_columns(terms, table, call)
  report_missing(count_missing(terms))
  influences <- lapply(columns, function(column) {
    values <- column$values
    list(residual = replace(values, is.na(values), 0), in_domain = exclude_missing(NULL, values))
  })
  ranges <- vapply(columns, `[[`, c(0, 0), "range")
  c(stack_influences(influences), list(
    term = vapply(columns, `[[`, "", "name"), label = vapply(columns, `[[`, "", "label"),
    binary = vapply(columns, `[[`, NA, "binary"), lower = ranges[1, ], upper = ranges[2, ]
  ))
}

# The means over the table's vertices, equally weighted unless `weights` is supplied.
compute_exact_means <- function(means, weights = NULL) {
  weights <- weights %||% rep(1, ncol(means$values))
  totals <- c(sum(weights), means$values %*% weights)
  totals[means$numerator + 1] / totals[means$denominator + 1]
}

# For each of the `terms` with missing values, the number of vertices in `rows` where it is missing.
count_missing <- function(terms, rows = NULL) {
  incomplete_terms <- terms[vapply(terms, anyNA, NA)]
  count_incomplete <- function(x) sum(!stats::complete.cases(take_rows(x, rows %||% TRUE)))
  counts <- vapply(incomplete_terms, count_incomplete, 0)
  counts[counts > 0]
}

report_missing <- function(missing) {
  if (length(missing) > 0) inform_netsounder("missing", "{format_missing_note(missing)}")
}

format_missing_note <- function(missing) {
  treatment <- if (isTRUE(attr(missing, "adjusted"))) {
    "Results treat missing values as non-response."
  } else {
    "Results exclude missing values."
  }
  paste0(treatment, " Values missing: ", format_missing_counts(missing), ".")
}

format_missing_counts <- function(missing) {
  toString(paste0(names(missing), " (", format_count(as.vector(missing)), ")"))
}
