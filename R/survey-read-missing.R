# Unobserved pairs, encoded as NA in a matrix or as missing edges in a network: the entire rows of
# the unsurveyed vertices or the block among them, and single cells.

list_missing_cells <- function(graph, directed) {
  from <- as.integer(graph$unobserved[, 1])
  to <- as.integer(graph$unobserved[, 2])
  if (graph$directed && !isFALSE(directed)) {
    return(deduplicate_pairs(list(from = from, to = to)))
  }
  deduplicate_pairs(list(from = c(from, to), to = c(to, from)))
}

# The unsurveyed vertices are those with more than half the maximum count of NA, if all pairs among
# them are NA. Otherwise they are the vertices whose entire rows are NA.
infer_respondents <- function(missing, n) {
  counts <- tabulate(missing$from, n)
  has_many_missing <- counts > max(counts) / 2
  is_block <- sum(has_many_missing) > 1 &&
    sum(has_many_missing[missing$from] & has_many_missing[missing$to]) ==
      2 * count_all_pairs(sum(has_many_missing))
  which(if (is_block) !has_many_missing else counts < n - 1)
}

list_unanswered_cells <- function(graph, respondents, directed) {
  missing <- list_missing_cells(graph, directed)
  missing <- subset_pairs(missing, (tabulate(respondents, graph$n) > 0)[missing$from])
  drop_crossing_pairs(missing, graph)
}

check_missing_pattern <- function(missing, respondents, graph, call) {
  surveyed <- tabulate(respondents, graph$n) > 0
  in_respondent_row <- surveyed[missing$from]
  is_empty_column <- tabulate(missing$to[in_respondent_row], graph$n) >=
    pmax(length(respondents) - surveyed, 2)
  if (any(is_empty_column)) {
    invalid <- which(in_respondent_row & is_empty_column[missing$to])
    abort_missing_pattern(
      "fill a column with NA", format_cells(graph, missing$from[invalid], missing$to[invalid]), call
    )
  }
  missing <- subset_pairs(missing, !in_respondent_row)
  nonrespondents <- which(!surveyed)
  full_rows <- mean(c(surveyed[missing$to], 0)) > mean(surveyed) / 2
  columns <- if (full_rows) seq_len(graph$n) else nonrespondents
  missing_counts <- tabulate(missing$from[full_rows | !surveyed[missing$to]], graph$n)
  filled_counts <- length(columns) - 1 - missing_counts[nonrespondents]
  # A table need not list every unobserved pair.
  if (any(filled_counts > 0) && is.null(graph$rows)) {
    row <- nonrespondents[filled_counts > 0][1]
    filled_columns <- setdiff(columns, c(row, missing$to[missing$from == row]))
    cells <- format_cells(
      graph, rep(row, length(filled_columns)), filled_columns, sum(filled_counts)
    )
    abort_missing_pattern("are not NA in an unsurveyed vertex's row", cells, call)
  }
}

abort_missing_pattern <- function(problem, cells, call) {
  abort_netsounder("survey", c(
    "{.arg edges} is not a vertex survey. These cells {problem}: {cells}.",
    i = "An unsurveyed vertex must have NA in its entire row, or only in the columns of the other
         unsurveyed vertices. Its column holds the respondents' answers.",
    i = "Remove any vertex that is not in the network, or fill its row and column with a code and
         pass that code as {.arg absent}."
  ), call)
}
