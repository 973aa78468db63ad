#' A network stored in a database
#'
#' Describes an edge table that is too large for memory. [crawl()] then queries the database for one
#' vertex at a time, as for any [remote_graph()], so memory use grows with the crawl and not with
#' the table. The database is never modified.
#'
#' Each edge can be stored once or in both directions. Loops and duplicate edges are dropped, and
#' other columns are ignored. Ids are text or integers of up to 64 bits. Text ids are
#' case-sensitive. A vertex's neighbours are sorted by id, so the order of the rows does not matter.
#'
#' An id is the same whether it is stored as a number or as text, even within one SQLite column. A
#' database index cannot find other spellings of an id, so it is an error if an id is padded with
#' spaces, if 7 also appears as `"7.0"`, or if the number 7 also appears as `"007"`. `db_graph()`
#' checks the first 100,000 text values in each id column, and the crawl checks the remaining ids
#' when it reads them.
#'
#' Each id column needs an index in which it is the first column; otherwise every query scans the
#' whole table. On SQLite and PostgreSQL, the two databases that are tested, a message reports any
#' missing index.
#'
#' @param con A connection from [DBI::dbConnect()], which must stay open while crawling.
#' @param edges The table or view of edges: its name, or a [DBI::Id()] to specify a schema too.
#' @param vertices An optional table or view with one row for each vertex. Its columns other than
#'   `id` are the attributes. The default crawl draws vertices from this table, so it needs no
#'   `start`, and its population is all rows of the table. Drawing requires SQL window functions,
#'   which SQLite has had since 3.25.
#' @param ties `"either"` keeps a tie that has a row in at least one direction. `"mutual"` keeps
#'   only ties that have a row in both directions.
#' @param ends The names of the two id columns of `edges`. By default they are `from` and `to`,
#'   `source` and `target`, or `ego` and `alter`, in any letter case, or else the columns of a
#'   two-column table.
#' @param id The id column of `vertices`. By default it is `id` or `name`, or else the first column.
#' @param symmetric `TRUE` declares that every edge is stored in both directions. Only the column
#'   `ends[1]` is then searched, and only it needs an index.
#' @param name,retries,... Passed to [remote_graph()], as are `cache` and `replicate`. With a cache,
#'   `name` distinguishes databases whose tables have the same names.
#' @return A [remote_graph()].
#' @examplesIf requireNamespace("RSQLite", quietly = TRUE)
#' con <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
#' ties <- igraph::as_data_frame(example_graph("lesmis"))
#' DBI::dbWriteTable(con, "ties", ties)
#' DBI::dbExecute(con, 'CREATE INDEX ties_from ON ties ("from")')
#' DBI::dbExecute(con, 'CREATE INDEX ties_to ON ties ("to")')
#'
#' set.seed(1)
#' cr <- crawl(db_graph(con, "ties"), budget = 40, start = ties$from[1])
#' estimate_mean(cr, ~degree)
#' DBI::dbDisconnect(con)
#' @export
db_graph <- function(con, edges, vertices = NULL, ties = c("either", "mutual"), ends = NULL,
                     id = NULL, symmetric = FALSE, name = "", retries = 0, ...) {
  call <- rlang::current_env()
  rlang::check_installed("DBI")
  ties <- match_choice(ties, c("either", "mutual"))
  check_flag(symmetric)
  check_source_name(name)
  if (!inherits(con, "DBIConnection")) {
    abort_netsounder(
      "argument", "{.arg con} must come from {.fn DBI::dbConnect}, not {describe_value(con)}."
    )
  }
  edges <- open_db_table(con, edges, "edges", call)
  edges <- add_key_columns(
    edges, resolve_db_ends(edges, ends, call), searched = if (symmetric) 1 else 1:2
  )
  if (!is.null(vertices)) {
    vertices <- open_db_table(con, vertices, "vertices", call)
    vertices <- add_key_columns(vertices, resolve_db_id_column(vertices, id, call), searched = 1)
    report_unindexed(vertices)
  }
  report_unindexed(edges)
  check_no_null_ends(edges, call)
  check_text_ids(edges, call)
  graph <- remote_graph(
    neighbors = function(id) {
      query_db_neighbours(edges, vertices, id, ties == "mutual" && !symmetric)
    },
    attributes = if (!is.null(vertices)) function(id) query_db_attributes(vertices, id),
    retries = retries, ...,
    name = trimws(paste0(
      name, " ", edges$sql, " (", toString(c(edges$keys, ties, if (symmetric) "symmetric")), ")",
      if (!is.null(vertices)) paste(" with", vertices$sql)
    ))
  )
  if (!is.null(vertices) && is.null(graph$draw)) {
    graph$count <- function() count_db_vertices(vertices)
    graph$draw <- new_db_sampler(vertices, graph$count)
  }
  graph$is_database <- TRUE
  graph
}

resolve_db_ends <- function(edges, ends, call) {
  columns <- names(edges$sample)
  ends <- ends %||% columns[match_end_headers(columns) %||% if (length(columns) == 2) 1:2]
  if (!is.character(ends) || length(ends) != 2 || anyDuplicated(ends) > 0) {
    abort_netsounder("argument", c(
      "{.arg ends} must name the two columns of {.arg edges} that hold ids.",
      i = "Its columns are {format_values(columns, 20)}."
    ), call)
  }
  check_db_columns(edges, ends, call)
  ends
}

resolve_db_id_column <- function(vertices, id, call) {
  columns <- names(vertices$sample)
  id <- id %||% c(columns[stats::na.omit(match(c("id", "name"), tolower(columns)))], columns)[1]
  if (!rlang::is_string(id)) {
    abort_netsounder("argument", "{.arg id} must name one column, not {describe_value(id)}.", call)
  }
  check_db_columns(vertices, id, call)
  id
}

check_db_columns <- function(table, required, call) {
  missing_columns <- setdiff(required, names(table$sample))
  if (length(missing_columns) > 0) {
    abort_netsounder("database", c(
      "{.arg {table$arg}} has no column {format_values(missing_columns)}.",
      i = "Its columns are {format_values(names(table$sample), 20)}."
    ), call)
  }
}

query_db_neighbours <- function(edges, vertices, id, mutual) {
  ends <- query_rows_by_id(edges, id)$ids
  if (length(ends[[1]]) == 0 &&
    (is.null(vertices) || nrow(query_rows_by_id(vertices, id)$values) == 0)) {
    abort_netsounder("id", c(
      "The database has no vertex {format_values(id)} in
       {format_values(edges$keys[edges$searched])} of {edges$sql}.",
      i = if (length(edges$searched) == 1) {
        "With {.code symmetric = TRUE}, every edge must be stored in both directions."
      },
      i = "If this id is the {.arg start}, check its spelling."
    ), NULL)
  }
  out_neighbours <- ends[[2]][ends[[1]] %in% id]
  in_neighbours <- ends[[1]][ends[[2]] %in% id]
  check_id_padding(edges, 2, out_neighbours, NULL)
  check_id_padding(edges, 1, in_neighbours, NULL)
  check_id_spellings(edges, id, NULL)
  sort_ids(setdiff(
    if (mutual) intersect(out_neighbours, in_neighbours) else c(out_neighbours, in_neighbours), id
  ))
}

query_db_attributes <- function(vertices, id) {
  row <- query_rows_by_id(vertices, id, all_columns = TRUE)$values
  if (nrow(row) != 1) {
    abort_netsounder("id", c(
      "{.arg vertices} has {format_count_noun(nrow(row), 'row')} for vertex {format_values(id)}.",
      i = "It must have exactly one row for each id in {.arg edges}."
    ), NULL)
  }
  row
}
