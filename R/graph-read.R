# Converts every kind of input to one form: `n`, `ids` (NULL without names), `attributes`, the
# positions `from` and `to`, `directed`, `weighted`, and `unobserved`, a two-column matrix of
# positions. For an igraph, the matrix `ends` replaces `from` and `to`, to avoid a copy.
read_graph <- function(x, vertices, config) {
  check_not_remote(x, config$arg, config$call)
  if (is.matrix(x) && (!is.null(config$supplied$ends) || ncol(x) - nrow(x) == 1)) {
    x <- as.data.frame(x)
  }
  if (is.data.frame(x)) x <- extract_adjacency(x, config) %||% x
  graph <- if (is.data.frame(x)) {
    read_tie_table(x, vertices, config)
  } else if (is.matrix(x) || inherits(x, "Matrix")) {
    read_adjacency(x, config)
  } else {
    read_graph_object(x, config)
  }
  if (!is.data.frame(x)) graph <- finish_vertices(graph, vertices, config)
  if (is.null(config$network)) graph else with_network(with_pairs(graph), config)
}

# Checks the ids of a matrix or a graph object, and replaces its vertices by any roster.
finish_vertices <- function(graph, vertices, config) {
  if (!is.null(config$supplied$sep)) {
    abort_netsounder("argument", "{.arg sep} needs a table with columns of ids.", config$call)
  }
  column <- find_network_column(graph$attributes, config)
  if (!is.null(column)) {
    graph$groups <- read_network_labels(
      graph$attributes[[column]], seq_len(graph$n), config$arg, config$call
    )
  }
  if (!is.null(graph$ids)) {
    check_vertex_names(qualify_ids(graph$ids, graph$groups), config$arg, config$call)
  }
  if (is.null(vertices)) graph else align_with_roster(with_pairs(graph), vertices, config)
}

with_pairs <- function(graph) {
  if (!is.null(graph$ends)) {
    graph[c("from", "to")] <- list(as.integer(graph$ends[, 1]), as.integer(graph$ends[, 2]))
    graph$ends <- NULL
  }
  graph
}

read_graph_object <- function(x, config) {
  arg <- config$arg
  call <- config$call
  if (!inherits(x, c("igraph", "network", "netsounder_graph"))) {
    abort_netsounder("graph", paste(
      "{.arg {arg}} must be an igraph, a network, an adjacency matrix or an edge data frame,",
      "not {describe_value(x)}."
    ), call)
  }
  if (!is.null(config$supplied$ends)) {
    abort_netsounder("argument", "{.arg ends} needs a table, and {.arg {arg}} is a graph.", call)
  }
  graph <- if (inherits(x, "netsounder_graph")) {
    read_index(check_index(x, arg, call), config)
  } else if (inherits(x, "igraph")) {
    read_igraph(x, arg, call)
  } else {
    read_network(x, arg, call)
  }
  select_graph_edges(graph, config)
}

# `network` replaces the index's own networks, if it has any.
read_index <- function(x, config) {
  if (!is.null(config$network) && !is.null(x$network)) x$ids <- as_id(x$network$ids)
  fields <- intersect(c("n", "ids", "attributes", "network"), names(x))
  c(x[fields], cpp_list_ties(x), directed = FALSE, weighted = FALSE)
}

# Applies `tie`, `na` and `absent` to the graph's `edge_values`, as to the columns of a table.
select_graph_edges <- function(graph, config) {
  values <- graph$edge_values
  weight <- intersect("weight", names(values))
  supplied <- config$supplied
  if (length(c(supplied$na, supplied$absent)) > 0 && is.null(supplied$tie) && length(weight) == 0) {
    abort_netsounder("argument", c(
      "{.arg na} and {.arg absent} need {.arg tie}, as {.arg {config$arg}} has no edge weights."
    ), config$call)
  }
  status <- evaluate_edge_status(values, NROW(graph$ends %||% graph$from), weight, config)
  if (is.null(supplied$tie)) check_rows_are_ties(values[weight], FALSE, config)
  if (is.null(status)) {
    return(graph)
  }
  graph <- with_pairs(graph)
  ends <- graph[c("from", "to")]
  graph$unobserved <- rbind(graph$unobserved, do.call(cbind, subset_pairs(ends, is.na(status))))
  replace(graph, c("from", "to"), subset_pairs(ends, status))
}

max_vertices <- 1e9
max_edges <- 1e9

check_graph_size <- function(vertex_count, edge_count, arg, call) {
  if (vertex_count > max_vertices || edge_count > max_edges) {
    abort_netsounder("limit", paste(
      "{.arg {arg}} exceeds the limit of {format_count(max_vertices)} vertices or",
      "{format_count(max_edges)} edges."
    ), call)
  }
}

read_igraph <- function(x, arg, call) {
  n <- igraph::vcount(x)
  check_graph_size(n, igraph::ecount(x), arg, call)
  attributes <- igraph::vertex_attr(x)
  edge_values <- if (length(igraph::edge_attr_names(x)) > 0) igraph::edge_attr(x)
  # GraphML and GML files keep their ids in `id`.
  id <- attributes[["id"]]
  ids <- attributes[["name"]] %||% if (is_unique_id_column(id) && !anyNA(id)) id
  list(
    n = as.integer(n), ids = if (!is.null(ids)) as_id(ids, arg, call),
    attributes = attributes, directed = igraph::is_directed(x),
    weighted = "weight" %in% names(edge_values), edge_values = edge_values,
    # Evaluated last, since copying the edges evicts everything else from the CPU cache.
    ends = igraph::as_edgelist(x, names = FALSE)
  )
}

read_network <- function(x, arg, call) {
  rlang::check_installed("network", call = call)
  if (network::is.hyper(x)) {
    abort_netsounder(
      "graph", "{.arg {arg}} is a hypergraph; its ties must each join two vertices.", call
    )
  }
  if (!is.list(x[["mel"]]) || !is.list(x[["val"]])) {
    abort_netsounder("graph", c(
      "{.arg {arg}} is a {.cls {class(x)[1]}}, which does not store its ties as a network does.",
      i = "Convert it to an ordinary {.cls network}, or pass its edge list."
    ), call)
  }
  n <- as.integer(network::network.size(x))
  edges <- read_network_edges(x)
  unobserved <- edges$unobserved
  attributes <- read_network_attributes(x)
  ids <- attributes[["vertex.names"]] %||% seq_len(n)
  ids <- if (!identical(ids, seq_len(n))) as_id(ids, arg, call)
  list(
    n = n, ids = if (!identical(ids, as.character(seq_len(n)))) ids,
    attributes = attributes[setdiff(names(attributes), c("na", "vertex.names"))],
    from = edges$from[!unobserved], to = edges$to[!unobserved],
    directed = network::is.directed(x), weighted = !is.null(edges$weight),
    edge_values = if (!is.null(edges$weight)) list(weight = edges$weight[!unobserved]),
    unobserved = cbind(edges$from[unobserved], edges$to[unobserved])
  )
}

# A network's `mel` has a list for each edge, with its tail `outl`, head `inl` and attributes `atl`,
# or NULL for a deleted edge. The network package's accessors would traverse these lists several
# times.
read_network_edges <- function(x) {
  elements <- unlist(unname(x$mel), recursive = FALSE)
  get_elements <- function(name) unname(elements[names(elements) == name])
  attributes <- get_elements("atl")
  flags <- lapply(attributes, .subset2, "na")
  weights <- lapply(attributes, .subset2, "weight")
  list(
    from = as.integer(unlist(get_elements("outl"))), to = as.integer(unlist(get_elements("inl"))),
    unobserved = as.logical(unlist(replace(flags, lengths(flags) != 1, FALSE))) %in% TRUE,
    weight = if (any(lengths(weights) > 0)) unlist(replace(weights, lengths(weights) != 1, 1))
  )
}

# A network's `val` has a list of attributes for each vertex. A missing attribute becomes NA.
read_network_attributes <- function(x) {
  elements <- unlist(unname(x$val), recursive = FALSE)
  element_vertices <- rep(seq_along(x$val), lengths(x$val))
  lapply(split(seq_along(elements), names(elements) %||% character()), function(indices) {
    values <- replace(rep(list(NA), length(x$val)), element_vertices[indices], elements[indices])
    if (all(lengths(values) == 1)) unlist(values) else values
  })
}
