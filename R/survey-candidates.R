#' Choose among candidate graphs
#'
#' From a list of graphs specified before the survey, selects the graph with the smallest upper
#' bound on the number of misclassified unobserved pairs (Hanneke and Xing 2009, Theorem 1). The
#' bound increases with the number of observed pairs that the graph misclassifies, and decreases
#' with its prior weight. [certify()] needs no holdout for this model.
#'
#' @param graphs A list of graphs, in any form that [index_graph()] takes. Named vertices are
#'   matched to the survey's by name, and may be a subset of them. Unnamed graphs need all the
#'   vertices, in the survey's order.
#' @param prior A prior weight for each graph, equal by default. Weights that sum to more than 1 are
#'   rescaled to sum to 1.
#' @param log Whether `prior` holds the logarithms of the weights, which very small weights require.
#' @param delta The failure probability at which the bounds are compared. The selected graph can be
#'   certified at any `delta`.
#' @return A model for [complete_network()]. Its probabilities are 0 or 1, and [top_edges()] lists
#'   only the chosen graph's edges.
#' @family completion models
#' @references Hanneke, S. and Xing, E. P. (2009). Network completion and survey sampling.
#'   *Proceedings of the 12th International Conference on Artificial Intelligence and Statistics*,
#'   JMLR W&CP 5.
#' @examples
#' set.seed(1)
#' g <- example_graph("polblogs")
#' last_year <- igraph::delete_edges(g, sample(igraph::ecount(g), 300))
#' rewired <- igraph::rewire(g, igraph::keeping_degseq(niter = 2000))
#' model <- model_candidates(list(last_year = last_year, rewired = rewired))
#' fit <- complete_network(draw_survey(g, 300), model)
#' fit
#' certify(fit)
#' @export
model_candidates <- function(graphs, prior = NULL, log = FALSE, delta = 0.05) {
  rlang::check_required(graphs)
  call <- environment()
  if (!is.list(graphs) || is.object(graphs) || length(graphs) == 0) {
    abort_netsounder("argument", c(
      "{.arg graphs} must be a list of graphs, not {describe_value(graphs)}.",
      i = "Supply a single graph as {.code list(graph)}."
    ))
  }
  check_flag(log)
  check_probability(delta)
  indices <- lapply(seq_along(graphs), function(i) {
    as_index(graphs[[i]], arg = paste0("graphs[[", i, "]]"), call = call)
  })
  named <- nzchar(rlang::names2(graphs))
  new_model("netsounder_model_candidates", "best of the candidates",
    graphs = indices, log_prior = compute_log_priors(prior, log, length(graphs), call),
    delta = delta,
    names = ifelse(named, encodeString(rlang::names2(graphs), quote = '"'), seq_along(graphs))
  )
}

compute_log_priors <- function(prior, is_log, graph_count, call) {
  if (is.null(prior)) {
    return(rep(-log(graph_count), graph_count))
  }
  has_valid_length <- is.numeric(prior) && length(prior) == graph_count
  if (!has_valid_length) {
    abort_netsounder("argument", paste(
      "{.arg prior} must have one numeric weight per graph, {graph_count} in total,",
      "not {describe_value(prior)}."
    ), call)
  }
  logs <- if (is_log) prior else suppressWarnings(log(prior))
  if (!is.finite(max(logs))) {
    abort_netsounder("argument", paste(
      "The weights in {.arg prior} must be finite, non-negative and not all 0.",
      if (is_log) "Their logarithms are" else "They are", "{format_values(prior)}."
    ), call)
  }
  unname(logs) - max(0, max(logs) + log(sum(exp(logs - max(logs)))))
}

extract_candidate_pairs <- function(graph, view, call) {
  if (is.null(graph$ids) && graph$n != view$n) {
    abort_netsounder("argument", paste(
      "A graph in {.arg graphs} has no names for its {format_count(graph$n)} vertices, so they",
      "cannot be matched by order to the survey's {format_count(view$n)} vertices."
    ), call)
  }
  positions <- seq_len(view$n)
  if (!is.null(graph$ids)) positions <- find_vertex_positions(view, graph$ids, "graphs", call)
  ties <- cpp_list_ties(graph)
  ends <- lapply(ties, function(end) positions[end])
  list(
    from = pmin(ends$from, ends$to), to = pmax(ends$from, ends$to),
    probability = rep(1, length(ends$from))
  )
}

# nolint start: object_name_linter, object_length_linter.

#' @export
fit_model.netsounder_model_candidates <- function(model, view, call) {
  holdout_test <- new_holdout_test(view, fitting = integer())
  scores <- vapply(which(model$log_prior > -Inf), function(i) {
    observed_mistakes <- find_observed_mistakes(
      holdout_test, extract_candidate_pairs(model$graphs[[i]], view, call)
    )$mistakes
    log_delta <- log(model$delta) + log(get_delta_weights(FALSE)[["mistakes"]]) + model$log_prior[i]
    c(
      graph = i, mistakes = length(observed_mistakes$from),
      bound = bound_unobserved_edges(holdout_test, observed_mistakes, log_delta)
    )
  }, numeric(3))
  best <- scores[, order(scores["bound", ], scores["mistakes", ])[1]]
  i <- best[["graph"]]
  description <- paste0(
    "Of ", format_count_noun(length(model$graphs), "graph"), ", graph ", model$names[i],
    " has the smallest bound. It misclassifies ",
    format_count_noun(best[["mistakes"]], "observed pair"), "."
  )
  pairs <- extract_candidate_pairs(model$graphs[[i]], view, call)
  new_fitted_pair_table(pairs, view, description, model$log_prior[i], call)
}

# nolint end
