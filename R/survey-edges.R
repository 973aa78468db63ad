# A completed network as a graph or a table of edges.

# The edges at `threshold`, or at the threshold that meets `fdr` if that is not NULL. `is_supplied`
# is FALSE if `threshold` is the default.
select_edges <- function(fit, threshold, is_supplied, fdr, delta, call = caller_env()) {
  if (is.null(fdr)) {
    return(list_completed_edges(fit, threshold, call))
  }
  if (is_supplied && !is.null(threshold)) {
    abort_netsounder("argument", "Supply {.arg threshold} or {.arg fdr}, not both.", call)
  }
  check_probability(fdr, call = call)
  check_probability(delta, call = call)
  list_edges_above(fit, compute_fdr_threshold(fit$fitted_model, fit$survey, fdr, delta, call), call)
}

# The observed edges followed by the predicted edges, with positions as ends.
list_completed_edges <- function(fit, threshold, call = caller_env()) {
  check_threshold(threshold, call)
  list_edges_above(fit, threshold, call)
}

list_edges_above <- function(fit, threshold, call) {
  predicted <- find_top_ties(fit, Inf, threshold, call)
  observed <- get_fit_observed_ties(fit)
  data.frame(
    from = c(observed$from, predicted$from), to = c(observed$to, predicted$to),
    probability = c(rep(1, nrow(observed)), predicted$probability),
    observed = rep(c(TRUE, FALSE), c(nrow(observed), nrow(predicted)))
  )
}

# `edges` has the positions `from` and `to`; its other columns become edge attributes.
build_roster_igraph <- function(roster, edges) {
  directed <- identical(roster$ties, "directed")
  graph <- igraph::make_graph(c(rbind(edges$from, edges$to)), n = roster$n, directed = directed)
  # Set before the vertex names, or igraph would construct a name for each edge.
  igraph::edge_attr(graph) <- as.list(edges[setdiff(names(edges), c("from", "to"))])
  attributes <- roster$attributes
  name_attribute <- drop_id_attributes(attributes, roster$ids)[["name"]]
  if (!is.null(name_attribute)) attributes[["name.1"]] <- name_attribute
  attributes[["name"]] <- roster$ids
  if (length(attributes) > 0) igraph::vertex_attr(graph) <- attributes
  graph
}

#' @importFrom igraph as.igraph
#' @export
igraph::as.igraph

#' @rdname top_edges
#' @export
as.igraph.netsounder_completion <- function(x, threshold = 0.5, fdr = NULL, delta = 0.05, ...) {
  check_no_dots(...)
  x <- check_completion(x)
  edges <- select_edges(x, threshold, !missing(threshold), fdr, delta)
  build_roster_igraph(x$survey, edges)
}

#' @rdname top_edges
#' @export
as.data.frame.netsounder_completion <- function(x, ..., threshold = 0.5, fdr = NULL,
                                                delta = 0.05, what = c("edges", "vertices"),
                                                level = 0.95) {
  x <- check_completion(x)
  # data.frame() and related functions pass these arguments to as.data.frame().
  ignored_arguments <- c("row.names", "optional", "stringsAsFactors", "check.names")
  dots <- list(...)
  do.call(check_no_dots, c(dots[!rlang::names2(dots) %in% ignored_arguments], call = environment()))
  if (match_choice(what, c("edges", "vertices")) == "vertices") {
    check_probability(level)
    return(predict_vertex_degrees(x, level, environment()))
  }
  edges <- select_edges(x, threshold, !missing(threshold), fdr, delta)
  with_ids(edges, x$survey)
}

#' @rdname top_edges
#' @export
tidy.netsounder_completion <- function(x, threshold = 0.5, fdr = NULL, delta = 0.05, ...) {
  check_no_dots(...)
  x <- check_completion(x)
  edges <- select_edges(x, threshold, !missing(threshold), fdr, delta)
  with_ids(edges, x$survey)
}
