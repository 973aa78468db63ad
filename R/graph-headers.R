# Detects rows of a table that are not data: a title, further header rows and totals.

is_blank_header <- function(header) {
  grepl("^( *|X|X[.][0-9]+|[.]{3}[0-9]+)$", header, useBytes = TRUE)
}

# Under a title, the header is in a later row, whose cells satisfy `is_header`, or else only the
# first column has a name.
check_no_title <- function(x, arg, call, is_header = \(cells) !is.null(match_end_headers(cells))) {
  # Under a title line that is one cell short, `read.csv()` turns the first column into row names.
  head_rows <- as.data.frame(utils::head(x, 20))
  cells <- do.call(cbind, c(list(rownames(head_rows)), lapply(Filter(is_text, head_rows), paste)))
  is_blank <- is_blank_header(names(x)[!vapply(x, is_empty_column, NA)])
  if (any(apply(cells, 1, is_header)) || length(is_blank) > 1 && identical(which(!is_blank), 1L)) {
    abort_netsounder("graph", c(
      "{.arg {arg}} has a title or notes in place of its header: {format_values(names(x))}.",
      i = "Skip the lines above the header when reading the file, with {.arg skip}."
    ), call)
  }
}

# Further header rows are leading rows without a number, above a column that has only numbers from
# there on. Unlike data, none of their cells recurs. Qualtrics marks the last with "ImportId".
check_one_header <- function(x, arg, call) {
  cells <- lapply(Filter(is_atomic_column, x), \(column) clean_cells(utils::head(column, 100)))
  numbers <- lapply(cells, \(column) which(!is.na(parse_numbers(column))))
  first_number <- min(unlist(numbers), Inf)
  last_rows <- Map(function(column, numbers) {
    text_rows <- setdiff(which(!column %in% c(NA, missing_words)), numbers)
    is_above <- length(numbers) > 1 && all(text_rows < first_number)
    c(if (is_above) text_rows, grep("[{].{1,2}ImportId", column, useBytes = TRUE))
  }, cells, numbers)
  rows <- seq_len(max(unlist(last_rows), 0))
  later_cells <- stats::na.omit(unlist(lapply(cells, \(column) as.character(column[-rows]))))
  recurs <- vapply(cells, \(column) any(column[rows] %in% later_cells), NA)
  if (length(rows) > 0 && !any(recurs)) {
    abort_netsounder("graph", c(
      "{.arg {arg}} has a title or further header rows, and not data, in {format_rows(rows)}.",
      i = "Remove them, as in {.code {arg}[-seq_len({length(rows)}), ]}, or skip a title with
           {.arg skip} when reading the file."
    ), call)
  }
}

# Checks the last 10,000 cells of a `column` of ids.
check_no_total_rows <- function(column, call) {
  rows <- utils::tail(seq_along(column), 1e4)
  if (is_text(column)) check_no_totals(clean_column(as.character(column[rows])), rows, call)
}

# A reader takes the first edge of a file without a header for the header. X1 and X2 are also what
# `data.frame()` calls a matrix's columns, which matters only if that edge is not there anyway.
check_header_not_edge <- function(ends, ids, config) {
  header <- names(ends)
  is_edge <- if (identical(header, c("X1", "X2"))) {
    !inherits(ends, "tbl_df") && is.integer(ends[[1]]) && is.integer(ends[[2]]) &&
      !any(ends[[1]] * 1 + ends[[2]] == 3 & ends[[1]] %in% 1:2, na.rm = TRUE)
  } else {
    all(grepl("^X?[.-]?[0-9]+([.]+[0-9]+)?$", header, useBytes = TRUE)) ||
      (!all(vapply(ends, is.numeric, NA)) && any(make.names(header) %in% make.names(ids)))
  }
  if (is_edge) {
    abort_ambiguous_input(config, c(
      "The column names of {.arg {config$arg}} look like an edge: {format_values(header)}.",
      i = "Read a file without a header with {.code header = FALSE} or {.code col_names = FALSE}."
    ), list("If they are a header" = list(ends = header)))
  }
}
