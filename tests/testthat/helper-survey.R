# Every pair of the rows of `points`, the closest first.
list_pairs_by_distance <- function(points) {
  pairs <- stats::setNames(as.data.frame(t(utils::combn(nrow(points), 2))), c("from", "to"))
  differences <- points[pairs$from, , drop = FALSE] - points[pairs$to, , drop = FALSE]
  pairs$squared <- rowSums(differences^2)
  pairs[order(pairs$squared, pairs$from, pairs$to), ]
}

build_graph_from_pairs <- function(pairs, n) {
  igraph::make_graph(c(rbind(pairs$from, pairs$to)), n = n, directed = FALSE)
}

fit_geometric_graph <- function(n = 200, radius = 0.15, size = 80) {
  g <- igraph::sample_grg(n, radius, coords = TRUE)
  complete_network(draw_survey(g, size), model_distance(c("x", "y")))
}

# Resource allocation: the sum of 1 / degree over shared surveyed neighbours.
new_allocation_model <- function() {
  model_custom(
    fit = function(survey) {
      ties <- list_neighbour_pairs(survey$observed, survey$respondents)
      adjacency <- matrix(0, survey$n, survey$n)
      adjacency[cbind(ties$from, ties$to)] <- 1
      list(
        ids = get_vertex_ids(survey),
        scores = crossprod(adjacency / sqrt(pmax(1, rowSums(adjacency))))
      )
    },
    predict = function(state, pairs) {
      score <- state$scores[cbind(match(pairs$from, state$ids), match(pairs$to, state$ids))]
      score / (1 + score)
    }
  )
}

# A model that predicts `graph` regardless of the survey.
new_fixed_model <- function(graph) {
  model_custom(
    function(survey) NULL, function(state, pairs) rep(1, nrow(pairs)),
    function(state) igraph::as_edgelist(graph)
  )
}

# The true values of the quantities that a certificate bounds, computed from the full `graph`.
compute_certified_truth <- function(certificate, fit, graph) {
  adjacency <- igraph::as_adjacency_matrix(graph, sparse = FALSE)
  unobserved <- list_unsurveyed(fit$survey)
  edges <- if (certificate$nominations) {
    sum(adjacency[unobserved, ])
  } else {
    sum(adjacency[unobserved, unobserved]) / 2
  }
  true_positives <- sum(adjacency[cbind(certificate$edges$from, certificate$edges$to)])
  predicted <- nrow(certificate$edges)
  list(
    mistakes = edges + predicted - 2 * true_positives, precision = true_positives / predicted,
    edges = edges, recall = true_positives / edges, gain = 2 * true_positives - predicted
  )
}

is_certificate_violated <- function(certificate, fit, graph) {
  truth <- compute_certified_truth(certificate, fit, graph)
  lower_bounded <- c("precision", "recall", "gain")
  truth$mistakes > certificate$bound || truth$edges > certificate$no_edges_bound ||
    any(
      unlist(truth[lower_bounded]) < unlist(tidy(certificate)[lower_bounded]) - 1e-12, na.rm = TRUE
    )
}
