# Decides which cells and rows are ties, and detects missing-value codes and negative answers.

# Whether each of the `count` rows of `columns` is a tie. In the column named `weight` and in those
# that `tie` uses, a code in `na` gives NA, and a code in `absent` FALSE.
evaluate_tie_status <- function(columns, count, weight, config) {
  supplied <- config$supplied
  tie <- supplied$tie %||% ~TRUE
  used <- intersect(all.vars(tie), names(columns))
  columns <- as.list(columns)[union(used, weight)]
  cells <- lapply(columns, clean_cells)
  find_code_rows <- function(codes) {
    if (length(codes) > 0) unlist(lapply(cells, function(x) which(x %in% stats::na.omit(codes))))
  }
  labelled <- vapply(columns, is_labelled, NA)
  scope <- replace(cells, labelled, columns[labelled])[used]
  prepared <- prepare_labelled_term(tie[[2]], scope)
  evaluate <- function(scope) eval(prepared$term, scope, environment(tie))
  status <- tryCatch(evaluate(prepared$scope), error = identity)
  if (!is.logical(status) || length(status) != if (length(used) > 0) count else 1) {
    abort_netsounder("formula", c(
      "{.arg tie} must evaluate to TRUE or FALSE for each row, or for each {.field value} of a
       matrix.",
      x = if (inherits(status, "error")) "{conditionMessage(status)}"
    ), config$call)
  }
  status <- rep_len(status, count)
  status[find_code_rows(supplied$absent)] <- FALSE
  status[find_code_rows(supplied$na)] <- NA
  check_codes_unused(status, evaluate, prepared, TRUE, config$call)
  status
}

# As `evaluate_tie_status()`, for the rows of a table or the edges of a graph. NULL if all are ties.
evaluate_edge_status <- function(columns, count, weight, config) {
  supplied <- config$supplied
  tie <- supplied$tie
  has_codes <- length(weight) > 0 && length(c(supplied$na, supplied$absent)) > 0
  if (!is.null(tie)) check_comparisons(tie[[2]], columns, config$call)
  status <- if (!is.null(tie) || has_codes) evaluate_tie_status(columns, count, weight, config)
  if (all(!is.null(tie), count > 0, !any(status, na.rm = TRUE))) {
    abort_netsounder("formula", c(
      "{.arg tie} is TRUE for no row of {.arg {config$arg}}.",
      i = "Check {.code {deparse1(tie[[2]])}} against the column values."
    ), config$call)
  }
  for (name in union(weight, intersect(all.vars(tie), names(columns)))) {
    if (is.numeric(columns[[name]])) check_value_codes(columns[[name]], status, name, config)
  }
  status
}

clean_cells <- function(x) clean_column(strip_labels(prepare_values(x)))

# Missing-value codes that questionnaires and SIENA commonly use.
long_codes <- c(77, 88, outer(10^(2:6), 1:3, `-`))
common_codes <- c(7:11, long_codes)
missing_words <- c("NA", "N/A", "n/a", "none", "None", "null", "NULL", "-", ".", "?")

# The distinct `values` that look like codes: negative ones among positive ones, and `common_codes`
# at the top of the range, above a gap of at least 3 and a third of the value.
find_likely_codes <- function(values) {
  values <- sort(values)
  is_trailing_code <- rev(cumprod(rev(values %in% common_codes))) == 1
  follows_gap <- diff(c(0, pmax(values, 0))) >= pmax(3, values / 3)
  values[(values < 0 & any(values > 0)) | cumsum(is_trailing_code & follows_gap) > 0]
}

# Raises an error for `values` of the column `name` that look like codes, but count as ties under
# `status`. A number that `tie` mentions is no code.
check_value_codes <- function(values, status, name, config) {
  supplied <- config$supplied
  values <- parse_numbers(values)
  declared <- c(supplied$na, supplied$absent)
  # Most columns are cleared by their extremes, which is much faster than `unique()`.
  is_clear <- min(values, 0, na.rm = TRUE) == 0 &&
    !max(values, 0, na.rm = TRUE) %in% c(common_codes, declared)
  if (any(is_clear, anyNA(supplied$na), isTRUE(supplied$tie[[2]]))) {
    return(invisible())
  }
  codes <- find_likely_codes(setdiff(values, c(NA, declared)))
  codes <- setdiff(intersect(codes, values[status %||% TRUE]), list_numbers(supplied$tie))
  if (length(codes) == 0) {
    return(invisible())
  }
  has_zero <- is.null(supplied$tie) && name != "value" && 0 %in% setdiff(values, declared)
  if (has_zero) config$supplied$tie <- call("~", call("!=", as.name(name), 0))
  abort_suspected_codes(codes, config, name, if (has_zero) "It also contains 0, which is no tie.")
}

# `name` is the column of values that has the `codes`, or NULL for a column of ids.
abort_suspected_codes <- function(codes, config, name = NULL, note = NULL) {
  supplied <- config$supplied
  declare_codes <- function(na = NULL, absent = NULL) {
    arguments <- list(na = c(supplied$na, na), absent = c(supplied$absent, absent))
    # A value that means no answer is an unobserved pair, which only a survey can have.
    if (!is.null(name) && !all(is.na(na))) attr(arguments, "function_name") <- "vertex_survey"
    arguments
  }
  remedies <- if (length(codes) == 2) {
    list("If the first means no answer, and the second a person outside the network" =
           declare_codes(codes[1], codes[2]))
  } else if (length(codes) <= 5) {
    list(
      "For no answer" = declare_codes(codes),
      "For a person outside the network" = declare_codes(absent = codes)
    )
  }
  remedies[[if (is.null(name)) "For ordinary ids" else "For ordinary ties"]] <- declare_codes(NA)
  abort_ambiguous_input(config, c(
    paste(
      if (isTRUE(name != "value")) "The column {format_values(name)} of",
      "{.arg {config$arg}} contains {format_values(codes)}, which may be",
      if (length(codes) > 1) "codes and not ties." else "a code and not a tie.", note
    ),
    i = if (length(codes) > 1) {
      "List the codes for no answer in {.arg na}, and those for a person outside the network in
       {.arg absent}."
    }
  ), remedies)
}

# Raises an error for `ids` that look like codes for no answer, but are not in `na` or `absent`.
# `is_source` marks the ids that are sources. 0 is an ordinary id unless `has_repeated_zero`: one
# source lists it twice, or it fills a sheet's slots. Ids with value `labels` are codes, unless
# every id has one.
check_id_codes <- function(ids, is_source, has_repeated_zero, labels, config) {
  codes <- ids[ids %in% missing_words]
  targets <- parse_numbers(ids[!is_source])
  if (any(targets < 0 | targets %in% long_codes, na.rm = TRUE)) {
    numbers <- parse_numbers(ids)
    signed <- any(numbers[is_source] < 0, na.rm = TRUE)
    likely <- intersect(find_likely_codes(numbers), targets)
    codes <- c(codes, format_numeric_ids(likely[likely > 11 | (likely < 0 & !signed)]))
  }
  if (0 %in% targets && has_repeated_zero) codes <- c(codes, "0")
  labelled <- has_code(ids, labels)
  if (any(labelled) && !all(labelled | is.na(ids))) codes <- c(codes, ids[labelled])
  if (length(codes) > 0) {
    codes <- utils::type.convert(unique(codes), as.is = TRUE, na.strings = character())
    abort_suspected_codes(codes, config)
  }
}

# Raises an error for any of the `cells`, such as "Bo;Cy", that joins two or more `known_ids`. Names
# contain spaces, so a space is a separator only in a cell without any other.
check_one_id_per_cell <- function(cells, known_ids, config) {
  cells <- cells[cpp_find_irregular_ids(cells, gsub("[;,|&/]", "", visible_ascii))]
  for (sep in if (!anyNA(config$supplied$na)) c(";", ",", "|", "&", "/", "\n", "\t", " ")) {
    has_sep <- grepl(sep, cells, fixed = TRUE, useBytes = TRUE)
    if (!any(has_sep)) next
    tokens <- split_cells(cells[has_sep], sep)
    is_known <- normalize_ids(tokens$ids) %in% stats::na.omit(normalize_ids(known_ids))
    joined <- cells[has_sep][which(tabulate(tokens$rows[is_known]) > 1)]
    if (length(joined) > 0) {
      problem <- "{.arg {config$arg}} has several ids in one cell: {format_values(joined)}."
      abort_ambiguous_input(config, problem, list(
        "To split the cells" = list(sep = sep),
        "If each cell is one id" = list(na = c(config$supplied$na, NA))
      ))
    }
    cells <- cells[!has_sep]
  }
}

is_weight_header <- function(names) {
  normalize_headers(names) %in% c("weight", "tie", "tied", "value")
}

# Without `tie` every row is a tie, so no other column may seem to say that some rows are not. In a
# table of `all_pairs`, any that varies does.
check_rows_are_ties <- function(other_columns, all_pairs, config) {
  for (name in names(Filter(is_atomic_column, other_columns))) {
    column <- other_columns[[name]]
    cells <- clean_cells(
      if (is_weight_header(name) || is.numeric(column)) column else subsample_column(column)
    )
    if (is.numeric(cells)) {
      cells <- c(subsample_column(cells), find_cell_nearest_zero(cells, is_weight_header(name)))
    }
    values <- setdiff(cells, stats::na.omit(c(config$supplied$na, config$supplied$absent)))
    words <- normalize_answers(values, attr(column, "labels", TRUE))
    no <- values[words %in% c("0", "false", "no", "n")]
    yes <- values[words %in% c("1", "true", "yes", "y", "x")]
    has_negatives <- if (is_weight_header(name)) {
      any(values %in% c(no, NA))
    } else {
      is_yes_no_column(cells, yes, no)
    }
    if (any(
      has_negatives, all_pairs && length(values) > 1, is_count_with_zeros(name, column, values)
    )) {
      abort_tie_column(name, column, as.vector(no), as.vector(sort(values)), config)
    }
  }
}

# The value nearest to 0, since a subsample could miss a rare 0. NA if a weight is blank.
find_cell_nearest_zero <- function(cells, weights) {
  if (weights && anyNA(cells)) {
    return(NA)
  }
  min_value <- cells[which.min(cells)]
  if (isTRUE(min_value < 0)) cells[which.min(abs(cells))] else min_value
}

# Normalizes `values` to lower-case words. A label that means yes or no overrides its code.
normalize_answers <- function(values, labels) {
  words <- if (is.numeric(values)) match(values, 0:1) - 1 else normalize_headers(values)
  label_text <- normalize_headers(names(labels))[match(values, labels)]
  words[label_text %in% c("yes", "true")] <- "yes"
  replace(words, grepl("^(no|not|none|never|false)\\b", label_text, useBytes = TRUE), "no")
}

# Header words of columns in which 0 is the first time, type or row, and not a count of zero.
index_words <- c(
  "time", "timestamp", "t", "ts", "date", "year", "month", "week", "day", "hour", "wave", "period",
  "round", "step", "onset", "terminus", "start", "end", "id", "index", "key", "type", "kind",
  "layer", "group", "class", "category", "label", "rank", "order"
)

# The last word says what a column is: "call_day" is an index, and "day_calls" a count.
is_index_header <- function(name) {
  words <- strsplit(gsub("([a-z])([A-Z])", "\\1 \\2", name, useBytes = TRUE), "[^A-Za-z]+")[[1]]
  words <- as_lower_case(words)
  any(utils::tail(words, 1) %in% index_words) && !"per" %in% words
}

# Whether a column with the distinct `values` is a count that is sometimes 0.
is_count_with_zeros <- function(name, column, values) {
  values <- if (is.numeric(values)) values[!is.na(values)]
  if (!0 %in% values || length(values) < 2 || any(values < 0 | values != floor(values))) {
    return(FALSE)
  }
  row_numbers <- isTRUE(all(values == seq_along(values) - 1)) && length(values) == length(column)
  !is_index_header(name) && !row_numbers && !(is_labelled(column) && is_fully_labelled(column))
}

# Whether a column looks like answers: mostly yes and no, or nothing but ticks and blanks.
is_yes_no_column <- function(cells, yes, no) {
  is_recognized <- is.na(cells) | cells %in% yes | cells %in% no
  is_negative <- cells %in% no | (is.na(cells) & all(is_recognized))
  mean(is_recognized) > 0.5 && any(is_negative) && !all(is_negative | is.na(cells))
}

abort_tie_column <- function(name, cells, no, values, config) {
  non_tie_rows <- which(clean_cells(cells) %in% c(no, NA))
  test <- call("!=", as.name(name), no[1])
  if (length(no) > 1) test <- call("!", call("%in%", as.name(name), no))
  if (length(no) == 0) test <- call("%in%", as.name(name), utils::head(values, 1))
  if (length(no) == 0 && length(non_tie_rows) > 0) test <- bquote(!is.na(.(as.name(name))))
  abort_ambiguous_input(config, c(
    "The column {format_values(name)} of {.arg {config$arg}} may indicate which rows are ties.",
    x = if (length(non_tie_rows) > 0) "It is zero, false or blank in {format_rows(non_tie_rows)}."
  ), list(
    "If the ties are where {.code {deparse1(test)}}" = list(tie = call("~", test)),
    "If every row is a tie" = list(tie = ~TRUE)
  ))
}
