# The network package uses about a kilobyte per edge, observed or missing.
max_missing_edges <- 3e5
max_network_ties <- 2e6

# lintr does not know the network package's generic.
# nolint start: object_name_linter, object_length_linter.

#' Convert a survey for the network package and ergm
#'
#' Returns the whole roster as a `network`, with the observed ties as edges and every unobserved
#' pair as a missing edge, which ergm's likelihood accounts for (Handcock and Gile 2010). The
#' network is directed if `ties = "directed"`.
#'
#' For nominations with `ties = "either"`, a pair is observed if one vertex nominated the other, or
#' both responded without doing so. With `ties = "mutual"`, a pair is observed if both nominated
#' each other, or one responded without nominating the other. Nominations are used as reported,
#' subject to any `limit`, so bound the out-degree in the model, for example with ergm's constraint
#' `bd(maxout = )`. A list of undirected ties that may be truncated at `limit` is not evidence that
#' any tie is absent. The survey's `strata` and `response` are not exported.
#'
#' Each edge uses about a kilobyte. It is therefore an error if the survey may have more than
#' 300,000 unobserved pairs, or has more than 2 million observed ties.
#'
#' @param x A result of [vertex_survey()] or [draw_survey()].
#' @param ... Not used.
#' @return A `network`, with the ids as `vertex.names`, the roster's attributes that are atomic
#'   vectors, and the logical `sampled`.
#' @references Handcock, M. S. and Gile, K. J. (2010). Modeling social networks from sampled data.
#'   *Annals of Applied Statistics* 4, 5-25.
#' @examplesIf requireNamespace("network", quietly = TRUE)
#' set.seed(1)
#' net <- network::as.network(draw_survey(example_graph("lesmis"), 60))
#' network::network.naedgecount(net)
#' @exportS3Method network::as.network
as.network.netsounder_survey <- function(x, ...) {
  check_no_dots(...)
  x <- check_survey(x)
  observed <- list_observed_ties(x)
  if (nrow(observed) > max_network_ties) {
    abort_netsounder("limit", c(
      "{.arg x} has {format_count(nrow(observed))} observed ties, above the limit of
       {format_count(max_network_ties)}.",
      i = "Convert the ties with {.fn as.igraph}."
    ))
  }
  unobserved <- drop_crossing_pairs(list_unobserved_pairs(x, environment()), x)
  edges <- bind_pairs(list(as.list(observed), unobserved))
  missing <- seq_along(edges$from) > length(edges$from) - length(unobserved$from)
  net <- network::network.initialize(x$n, directed = x$ties == "directed")
  attributes <- Filter(is_atomic_column, drop_id_attributes(x$attributes, get_vertex_ids(x)))
  # The network package reserves the attribute name `na`.
  names(attributes)[names(attributes) == "na"] <- "na.1"
  attributes[c("sampled", "vertex.names")] <- list(!is.na(match_respondents(x)), get_vertex_ids(x))
  for (name in names(attributes)) {
    values <- as.vector(convert_export_column(attributes[[name]]))
    net <- network::set.vertex.attribute(net, name, values)
  }
  # Edges are added last, because setting an attribute copies the network.
  with_network_edges(net, edges, missing)
}

# nolint end

# Equivalent to network::add.edges() on an empty `net`, up to the order of each vertex's edges, as
# the tests check. That function cannot be interrupted, and takes time quadratic in the degrees,
# which the unobserved pairs make large.
with_network_edges <- function(net, edges, missing) {
  n <- network::network.size(net)
  ids <- rev(seq_along(missing))
  if (length(ids) == 0) {
    return(net)
  }
  from <- as.integer(edges$from)
  to <- as.integer(edges$to)
  split_by_end <- function(end) {
    unname(split(ids, structure(end[ids], levels = as.character(seq_len(n)), class = "factor")))
  }
  edge_attributes <- list(list(na = FALSE), list(na = TRUE))
  advance_progress <- new_throttled_progress("Adding edges", length(ids))
  net$mel <- lapply(seq_along(ids), function(i) {
    advance_progress()
    list(inl = to[i], outl = from[i], atl = edge_attributes[[missing[i] + 1]])
  })
  net$oel <- split_by_end(from)
  net$iel <- split_by_end(to)
  net$gal$mnext <- length(ids) + 1L
  net
}

# The pairs whose value under the rule `survey$ties` is unobserved.
list_unobserved_pairs <- function(survey, call) {
  nominations <- is_nominations(survey)
  complete_rows <- if (nominations) {
    survey$respondents
  } else {
    setdiff(survey$respondents, survey$cut_off)
  }
  incomplete_rows <- which(tabulate(complete_rows, survey$n) == 0)
  # Whether one respondent's report of no tie determines that the pair is untied.
  one_denial_suffices <- !nominations || survey$ties == "mutual"
  within_count <- count_all_pairs(length(incomplete_rows)) * if (survey$ties == "directed") 2 else 1
  across_count <- if (one_denial_suffices) {
    0
  } else {
    prod(length(incomplete_rows), length(complete_rows))
  }
  max_count <- within_count + across_count + length(survey$missing$from)
  if (max_count > max_missing_edges) {
    abort_netsounder("limit", c(
      "{.arg x} has up to {format_count(max_count)} unobserved pairs, above the limit of
       {format_count(max_missing_edges)} missing edges.",
      i = "Fit a model to completed networks with {.fn estimate_with}, or convert only the observed
           ties with {.fn as.igraph}."
    ), call)
  }
  columns <- if (one_denial_suffices) incomplete_rows else seq_len(survey$n)
  rows <- list(
    from = rep(incomplete_rows, each = length(columns)), to = rep(columns, length(incomplete_rows))
  )
  pairs <- bind_pairs(Filter(length, list(rows, survey$missing)))
  if (survey$ties == "directed") {
    return(deduplicate_pairs(pairs))
  }
  if (one_denial_suffices) pairs <- bind_pairs(list(pairs, survey$reports))
  pairs <- deduplicate_pairs(list(
    from = pmin(pairs$from, pairs$to), to = pmax(pairs$from, pairs$to)
  ))
  lists <- build_out_lists(survey$reports, survey$n)
  is_denied <- function(from, to) {
    is_answered(complete_rows, survey$missing, survey$n, from, to) & !cpp_has_edges(lists, from, to)
  }
  denials <- is_denied(pairs$from, pairs$to) + is_denied(pairs$to, pairs$from)
  tied <- cpp_has_edges(index_pairs(list_observed_ties(survey), survey$n), pairs$from, pairs$to)
  subset_pairs(pairs, !tied & denials < 2 - one_denial_suffices)
}
