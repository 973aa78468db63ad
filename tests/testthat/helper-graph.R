# An index as a dense 0/1 matrix, read straight from its compressed rows.
as_dense_adjacency <- function(index) {
  adjacency <- matrix(0, index$n, index$n)
  adjacency[cbind(rep(seq_len(index$n), diff(index$offsets)), index$neighbours + 1)] <- 1
  adjacency
}

# Each edge once, as "a-b" in the user's ids, sorted.
list_edge_labels <- function(index) {
  ends <- which(as_dense_adjacency(index) == 1, arr.ind = TRUE)
  from <- get_vertex_ids(index, ends[, 1])
  to <- get_vertex_ids(index, ends[, 2])
  sort(paste(from, to, sep = "-")[from < to], method = "radix")
}

index_quietly <- function(...) suppressMessages(index_graph(...))

# igraph 2.1 renamed these, and deprecated the old names.
get_igraph_function <- function(new, old) {
  getExportedValue("igraph", if (new %in% getNamespaceExports("igraph")) new else old)
}
as_undirected <- get_igraph_function("as_undirected", "as.undirected")
as_directed <- get_igraph_function("as_directed", "as.directed")
subgraph_from_edges <- get_igraph_function("subgraph_from_edges", "subgraph.edges")

# Versions of testthat and cli format conditions differently, so these snapshots hold only the text
# of a message, with one line per bullet.
format_condition_lines <- function(condition) {
  bullets <- strsplit(conditionMessage(condition), "\n(?=[ix!] |Caused by)", perl = TRUE)[[1]]
  strwrap(gsub("\\s+", " ", bullets), 90, exdent = 2)
}

expect_lines_snapshot <- function(code, lines) {
  expect_snapshot_output(writeLines(c(paste(">", deparse1(code)), lines)))
}

# Snapshots the messages of `code`, followed by its printed value.
expect_printed <- function(code) {
  local_reproducible_output()
  messages <- character()
  value <- withCallingHandlers(run_seeded(code), message = function(condition) {
    messages <<- c(messages, format_condition_lines(condition))
    invokeRestart("muffleMessage")
  })
  expect_lines_snapshot(substitute(code), c(messages, utils::capture.output(print(value))))
}

expect_error_snapshot <- function(code) {
  local_reproducible_output()
  error <- expect_error(suppressMessages(run_seeded(code)), class = "netsounder_error")
  # The parent error comes from user code, and versions of rlang format it differently.
  error$parent <- NULL
  expect_lines_snapshot(substitute(code), format_condition_lines(error))
}
