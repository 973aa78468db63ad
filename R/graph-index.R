#' Convert a graph once, for reuse
#'
#' Every function that takes a graph first converts it to a compact index. Call `index_graph()`
#' directly to convert a graph only once, or to choose how directed ties are made undirected.
#'
#' The index is a simple undirected graph: loops, repeated edges and weights are dropped, and one
#' message reports the changes. It uses 8 bytes per edge and 4 bytes per vertex, in addition to the
#' names and attributes. The limit is a billion vertices and a billion edges.
#'
#' @section Tables and matrices:
#' The first of these rules that applies gives a table's layout.
#'
#' 1. `ends` names the columns of ids. So does one conventional pair of headers, wherever it stands:
#'    from and to, source and target, sender and receiver or recipient, ego and alter, nominator and
#'    nominee, follower and followee, origin and destination, src and dst, tail and head, node1 and
#'    node2, or startNode and endNode. Case, punctuation and a suffix `id` or `node` are ignored.
#' 2. A column of ids, with a column for each id under a common prefix, is a roster question, as
#'    REDCap and Qualtrics export it. A blank is no tie.
#' 3. A square table, with or without a column of names, is an adjacency matrix, valued or not. A
#'    blank is unobserved. Rules 4 and 5 precede this one if the cells could be ids.
#' 4. A column of ids with numbered columns of ids, such as `friend1` and `friend2`, is a nomination
#'    sheet, whatever stands beside them. Some nominees must occur in the column of ids.
#' 5. Two columns are an edge list. So are two followed by a weight, or by columns that `tie` uses,
#'    unless the third could hold ids too.
#'
#' Any other table is an error, and needs `ends`. Title lines, further header rows and total rows
#' are errors too.
#'
#' A person whose nomination columns contain only blanks or codes from `na` or `absent` gets no ties
#' from that row, but is still a vertex. A logical column `na` marks unobserved pairs, as in
#' statnet's edge lists.
#'
#' A yes/no column may indicate which rows are ties, so a table that has one requires `tie`. A table
#' with a count column that contains 0 also requires `tie`, unless the column's name shows that it
#' is not a count, as `wave`, `time` and `type` do.
#'
#' @section Missing-value codes:
#' The cells of a matrix, the weights of a graph or an edge list, and the columns that `tie` uses
#' are checked for codes that would count as ties. These are negative values among positive ones,
#' and the values 7 to 11, 77, 88, 97 to 99, 997 to 999 and so on, where they lie at the top of the
#' range, above a gap of at least 3 and a third of the value. Declare them in `na` or `absent`, or
#' use `na = NA` if they are ordinary values.
#'
#' @section Several networks:
#' With `network`, each village, class or ego is a separate network, and a tie between two networks
#' is an error. A roster must have that column, and the ties must have it if ids restart. Vertices
#' whose ids restart are called `"network:id"`, such as `"north:3"`, wherever one id is needed.
#'
#' Without `network`, it is an error if a source has two rows in a nomination sheet, or if a pair
#' occurs in two levels of another column. A column has levels if its values are discrete and occur
#' twice on average, unless it is a weight or a `rank`. If the rows are waves or relations, select
#' one with `tie`, or merge them with `network = NA`. In a longer table, only the sources of about
#' 200,000 ties are checked.
#'
#' @section Ids:
#' A vertex's id is its name. An igraph without names uses its vertex attribute `id`, which GraphML
#' files have, and a graph with neither uses the vertices' positions. White space around the ids in
#' a table is removed; letter case and all other bytes are preserved. An id with no exact match is
#' matched as a number, so 7 matches `"007"`.
#'
#' @param g An igraph (or tidygraph), a statnet `network`, a dense or sparse adjacency matrix, or a
#'   data frame. `NA` in a matrix means unobserved, and is an error here.
#' @param ties How directed ties become undirected edges: `"either"` (the default) keeps an edge if
#'   either vertex nominates the other, and `"mutual"` only if both do. The ties in a data frame or
#'   a matrix are treated as directed.
#' @param vertices The complete set of vertices, if `g` is a table or matrix: a vector of ids, or a
#'   data frame of ids and attributes. In a data frame, the ids are taken from the column that
#'   matches the ids in `g`, with `id` or `name` preferred, or else from the row names. If
#'   `vertices` is `NULL`, a table's vertices are the ids that occur in it, sorted by id. White
#'   space around a roster's names and values is removed.
#' @param ends The names of a table's id columns: first the column of sources, then one or more
#'   columns of targets.
#' @param tie A one-sided formula in a table's columns, or in an igraph's edge attributes, that
#'   evaluates to `TRUE` for the rows that are ties. For a matrix, refer to the cell as `value`.
#'   `NA` means that the pair is unobserved. `~ TRUE` keeps every row. A labelled column can be
#'   compared with a label or a code. It is an error if no row of a table is a tie.
#' @param na Codes that mean no answer. In a matrix, a weight or a column that `tie` uses, they mark
#'   an unobserved pair. In an id column they are treated as blanks. Include `NA` among the codes to
#'   declare that every other value is data, even if it looks like a code, several ids, a header or
#'   a total.
#' @param absent Codes that mean a person who is not in the network. They produce no tie. A vertex
#'   whose entire row or column of a matrix consists of these codes is removed, and the remaining
#'   vertices keep their ids.
#' @param network The name of the column, or of a graph's vertex attribute, that identifies separate
#'   networks. Ids may restart in each. `NA` merges all rows into one network.
#' @param sep The separator of several ids in one cell, such as `" "` or `";"`. Without it, a cell
#'   that joins two known ids is an error.
#' @param unlisted `"drop"` drops the ties of ids that are not in `vertices`.
#' @return A `netsounder_graph`, which every function that takes a graph accepts.
#' @examples
#' follows <- data.frame(from = c("a", "b", "b", "c"), to = c("b", "a", "c", "a"))
#' index_graph(follows, ties = "mutual")
#'
#' sheet <- data.frame(pupil = 1:4, age = 9, best = c(2, 1, 4, -1), other = c(3, NA, NA, -1))
#' index_graph(sheet, ends = c("pupil", "best", "other"), na = -1)
#'
#' villages <- data.frame(village = c("a", "a", "b"), id = c(1, 2, 1), friends = c("2 3", "1", "2"))
#' index_graph(villages, network = "village", sep = " ")
#' @export
index_graph <- function(g, ties = c("either", "mutual"), vertices = NULL, ends = NULL, tie = NULL,
                        na = NULL, absent = NULL, network = NULL, sep = NULL,
                        unlisted = c("error", "drop")) {
  if (!is.null(vertices) && is.null(dim(g))) {
    abort_netsounder(
      "argument", "{.arg vertices} can be supplied only if {.arg g} is a table or a matrix."
    )
  }
  config <- new_reader_config(
    "g", environment(), ends, tie, na, absent, network, sep,
    drop_unlisted = if (match_choice(unlisted, c("error", "drop")) == "drop") c("from", "to"),
    has_dots = !is.null(vertices) || !missing(ties)
  )
  as_index(g, ties, vertices, config, arg = "g")
}

as_index <- function(g, ties = "either", vertices = NULL, config = new_reader_config(arg, call),
                     arg = caller_arg(g), call = caller_env()) {
  ties <- match_choice(ties, c("either", "mutual"), call = call)
  if (inherits(g, "netsounder_graph") && (missing(config) || all(lengths(config$supplied) == 0))) {
    check_index(g, arg, call)
    return(g)
  }
  graph <- drop_absent_vertices(read_graph(g, vertices, config))
  if (length(graph$unobserved) > 0) {
    abort_netsounder("unobserved", c(
      "{.arg {arg}} has unobserved (NA) pairs, at vertices
       {format_values(get_vertex_ids(graph, sort(unique(c(graph$unobserved)))))}.",
      i = "An unobserved pair may or may not be a tie, and this function needs every pair.",
      i = "If these are the pairs that a survey did not observe, use {.fn vertex_survey}."
    ), call)
  }
  if (graph$n == 0) abort_netsounder("graph", "{.arg {arg}} has no vertices.", call)
  built <- if (is.null(graph$ends)) {
    cpp_build_index(graph$from, graph$to, graph$n, graph$directed, ties == "mutual", TRUE)
  } else {
    cpp_index_edge_matrix(graph$ends, graph$n, graph$directed, ties == "mutual")
  }
  report_changes(built, graph, ties)
  new_index(built, graph)
}

# `offsets` and `neighbours` are 0-based compressed sparse rows, with each neighbour list sorted.
new_index <- function(built, graph) {
  index <- list(
    format = object_format, n = graph$n, offsets = built$offsets, neighbours = built$neighbours,
    components = built$components, ids = graph$ids, attributes = graph$attributes
  )
  index$network <- graph$network
  class(index) <- "netsounder_graph"
  index
}

report_changes <- function(built, graph, ties) {
  # A table that lists each edge once, or a symmetric matrix, represents an undirected graph.
  is_undirected_layout <- isTRUE(graph$both_ways) &&
    (built$one_way == 0 || (built$two_way == 0 && ties == "either"))
  report_simplified(
    built, graph, "simple and undirected",
    if (graph$directed && !is_undirected_layout) {
      paste(
        if (ties == "mutual") "dropped" else "kept",
        format_count_noun(built$one_way, "one-way tie"), paste0("(ties = \"", ties, "\")")
      )
    },
    if (length(graph$unlisted) > 0) {
      paste("dropped", format_count_noun(length(graph$unlisted), "tie"), "to ids not on the roster")
    }
  )
}

# `...` are further changes that made the graph `result`.
report_simplified <- function(built, graph, result, ...) {
  changes <- c(
    ...,
    if (built$loops > 0) paste("dropped", format_count_noun(built$loops, "loop")),
    if (built$repeats > 0) paste("dropped", format_count_noun(built$repeats, "repeated edge")),
    if (graph$weighted) "ignored the weights"
  )
  if (length(changes) > 0) {
    inform_netsounder("simplified", "Made the graph {result}: {paste(changes, collapse = '; ')}.")
  }
}

count_edges <- function(graph) length(graph$neighbours) / 2

compute_mean_degree <- function(graph) length(graph$neighbours) / graph$n

# The variables available to a formula, for the vertices at `positions` (all vertices if NULL).
build_vertex_table <- function(graph, positions = NULL) {
  is_all_vertices <- is.null(positions)
  if (is_all_vertices) positions <- seq_len(graph$n)
  list(
    n = graph$n, position = positions,
    id = if (is_all_vertices) get_vertex_ids(graph) else get_vertex_ids(graph, positions),
    degree = cpp_get_degrees(graph, positions),
    clustering = cpp_new_lazy_clustering(graph[c("offsets", "neighbours")], positions),
    attributes = if (is_all_vertices) {
      graph$attributes
    } else {
      lapply(graph$attributes, take_rows, positions)
    }
  )
}

#' @export
print.netsounder_graph <- function(x, ...) {
  write_text(
    paste0(
      "Indexed graph: ", format_count_noun(x$n, "vertex", "vertices"), ", ",
      format_count_noun(count_edges(x), "edge"), ", ", format_count_noun(x$components, "component")
    ),
    describe_networks(x$network),
    if (length(x$attributes) > 0) paste("Attributes:", toString(names(x$attributes)))
  )
  invisible(x)
}

# Drops a `name` or `id` attribute that only duplicates the `ids`.
drop_id_attributes <- function(attributes, ids) {
  for (name in intersect(c("name", "id"), names(attributes))) {
    if (identical(normalize_ids(attributes[[name]]), normalize_ids(ids))) attributes[[name]] <- NULL
  }
  attributes
}
