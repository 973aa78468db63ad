# Converts the ties from `read_graph()` to each respondent's neighbour list.

# The `reports` and `directed` of `new_survey()`, and the `lengths` of the respondents' lists.
read_reports <- function(graph, respondents, directed, call) {
  surveyed <- tabulate(respondents, graph$n) > 0
  from <- graph$from
  to <- graph$to
  unobserved <- which(!surveyed[from] & !surveyed[to] & from != to)
  if (length(unobserved) > 0) {
    abort_netsounder("survey", c(
      "{.arg edges} has ties between two unsurveyed vertices: {format_ties(graph, unobserved)}.",
      i = "Add the respondents who reported these ties to {.arg surveyed}, or remove the ties."
    ), call)
  }
  mutual <- graph$directed && !isFALSE(directed)
  index <- cpp_build_index(from, to, graph$n, graph$directed, mutual)
  directed <- are_reports(graph, surveyed, cpp_has_edges(index, from, to), directed, call)
  report_simplified(index, graph, "simple")
  reports <- if (directed) {
    deduplicate_pairs(subset_pairs(graph[c("from", "to")], surveyed[from]))
  } else {
    list_neighbour_pairs(if (mutual) index_pairs(graph, graph$n) else index, respondents)
  }
  # Duplicates, self-nominations and names not on the roster all count towards `limit`.
  nominators <- c(if (directed) from else reports$from, graph$unlisted, graph$outside)
  list(reports = reports, directed = directed, lengths = tabulate(nominators, graph$n)[respondents])
}

# Sorts by `from` and then `to`, and removes loops and duplicates.
deduplicate_pairs <- function(pairs) {
  sorted <- subset_pairs(pairs, order(pairs$from, pairs$to))
  repeated <- diff(c(0L, sorted$from)) == 0 & diff(c(0L, sorted$to)) == 0
  subset_pairs(sorted, !repeated & sorted$from != sorted$to)
}

# `two_way` flags the ties that are also listed in the reverse direction.
are_reports <- function(graph, surveyed, two_way, directed, call) {
  if (!graph$directed && isTRUE(directed)) {
    abort_netsounder(
      "argument", "{.arg directed} cannot be TRUE: {.arg edges} is an undirected graph.", call
    )
  }
  if (!graph$directed || isFALSE(directed)) {
    return(FALSE)
  }
  one_way <- !two_way & graph$from != graph$to
  reports <- directed %||% detect_reports(graph, surveyed, one_way, call)
  unsurveyed_rows <- which(one_way & !surveyed[graph$from])
  if (reports && length(unsurveyed_rows) > 0) abort_unsurveyed_reports(graph, unsurveyed_rows, call)
  reports
}

detect_reports <- function(graph, surveyed, one_way, call) {
  rows_missing <- any(surveyed[graph$unobserved[, 2]] & !surveyed[graph$unobserved[, 1]])
  if (rows_missing || any(!one_way & graph$from != graph$to)) {
    return(TRUE)
  }
  from_surveyed <- surveyed[graph$from[one_way]]
  to_surveyed <- surveyed[graph$to[one_way]]
  between_respondents <- which(one_way)[from_surveyed & to_surveyed]
  # If every tie has a respondent at the same end, these may be reports that are all unreciprocated.
  if (length(between_respondents) > 0 && (all(from_surveyed) || all(to_surveyed))) {
    abort_netsounder("ambiguous", c(
      "Each tie between two respondents is listed in only one direction:
       {format_ties(graph, between_respondents)}.",
      i = "If {.arg edges} lists each undirected tie once, set {.code directed = FALSE}.",
      i = "If {.arg edges} holds reports, with the respondent first, and these ties are
           unreciprocated, set {.code directed = TRUE}."
    ), call)
  }
  all(from_surveyed)
}

abort_unsurveyed_reports <- function(graph, unsurveyed_rows, call) {
  abort_netsounder("survey", c(
    "{.arg edges} has reports from vertices that were not surveyed:
     {format_ties(graph, unsurveyed_rows)}.",
    i = "The first end of a report must be the respondent. Check {.arg surveyed}, and the order of
         the ends.",
    i = "If the ties have no direction, set {.code directed = FALSE}."
  ), call)
}

format_ties <- function(graph, ties) {
  if (is.null(graph$rows)) {
    return(format_cells(graph, graph$from[ties], graph$to[ties]))
  }
  paste(if (length(ties) == 1) "row" else "rows", format_values(graph$rows[ties]))
}

# `total` is the number of cells, for callers that pass only the first few.
format_cells <- function(graph, from, to, total = length(from)) {
  shown <- seq_len(min(length(from), 5))
  ends <- lapply(list(from, to), function(end) {
    vapply(get_vertex_ids(graph, end[shown]), format_values, "")
  })
  suffix <- if (total > length(shown)) paste(" and", format_count(total - length(shown)), "more")
  paste0(toString(paste0("[", ends[[1]], ", ", ends[[2]], "]")), suffix)
}
