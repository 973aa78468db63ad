# Converts between the user's ids and a graph's positions. `graph` needs only `n` and `ids`.

# The vertex names if `graph` has them, and otherwise the positions.
get_vertex_ids <- function(graph, positions = seq_len(graph$n)) {
  if (is.null(graph$ids)) positions else graph$ids[positions]
}

# For up to this many ids, a linear search of the graph's ids for each is faster than hashing them
# all. Measured on a million ids.
max_scanned_ids <- 50

# The positions of `ids`, with NA for an unknown one.
match_ids <- function(graph, ids, arg = caller_arg(ids), call = caller_env()) {
  if (inherits(ids, "igraph.vs")) {
    return(if (is.null(names(ids))) as.integer(ids) else match_ids(graph, names(ids), arg, call))
  }
  if (is.null(graph$ids)) {
    if (!is.numeric(ids) || is.object(ids)) ids <- parse_numbers(clean_ids(ids, arg, call))
    return(as.integer(replace(ids, ids < 1 | ids > graph$n | ids != floor(ids), NA)))
  }
  text <- as_id(ids, arg, call)
  positions <- if (length(text) <= max_scanned_ids) cpp_find_ids(text, graph$ids) else NA
  if (anyNA(positions)) find_ids(text, graph$ids, call) else positions
}

find_vertex_positions <- function(graph, ids, arg = caller_arg(ids), call = caller_env()) {
  check_length(ids, max_vertices, arg, call)
  positions <- match_ids(graph, ids, arg, call)
  unknown <- is.na(positions) | positions > graph$n
  if (any(unknown)) {
    abort_netsounder("id", c(
      "{.arg {arg}} has ids that are not in the graph: {format_values(ids[unknown])}.",
      i = if (is.null(graph$ids)) {
        "The graph has no names, so its ids are the positions 1 to {format_count(graph$n)}."
      } else {
        "The graph's ids are vertex names, such as {format_values(utils::head(graph$ids, 3))}."
      }
    ), call)
  }
  positions
}

check_vertex_names <- function(ids, arg, call, rows = seq_along(ids)) {
  if (anyNA(ids)) {
    abort_netsounder(
      "id", "{.arg {arg}} has no id for vertices {format_values(rows[is.na(ids)])}.", call
    )
  }
  if (anyDuplicated(ids) > 0) {
    abort_netsounder("id", c(
      "{.arg {arg}} gives the same id to several vertices:
       {format_values(unique(ids[duplicated(ids)]))}.",
      i = "Give each vertex a unique id. If ids restart in separate networks, name the column or
           attribute of the networks in {.arg network}."
    ), call)
  }
}

check_no_totals <- function(ids, rows, call) {
  totals <- find_labels(ids, "(grand |sub)?totals?:?")
  if (length(totals) > 0) {
    abort_netsounder("id", c(
      "The id in {format_rows(rows[totals])} is {format_values(ids[totals])}. Remove total rows."
    ), call)
  }
}
