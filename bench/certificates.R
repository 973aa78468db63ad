# The failure rate of certificates, and the precision that they certify.
#   Rscript bench/certificates.R DATA

library(netsounder)
bench <- new.env()
sys.source("bench/common.R", bench)

# Resource allocation: the sum of 1 / degree over shared surveyed neighbours.
allocation_model <- model_custom(
  fit = function(survey) {
    ties <- as.data.frame(survey)
    adjacency <- Matrix::sparseMatrix(ties$from, ties$to, x = 1, dims = rep(survey$n, 2))
    rows <- (adjacency + Matrix::t(adjacency))[survey$surveyed, ]
    Matrix::crossprod(rows / sqrt(pmax(1, Matrix::rowSums(rows))))
  },
  candidates = function(scores) Matrix::summary(scores)[1:2],
  predict = function(scores, pairs) {
    score <- scores[cbind(pairs$from, pairs$to)]
    score / (1 + score)
  }
)

# Whether each guarantee failed, and whether each ordinary interval covered.
score_guarantees <- function(min_true_edges, max_edges, max_mistakes, estimates, predicted,
                             true_edges, edges) {
  mistakes <- edges + predicted - 2 * true_edges
  truth <- c(precision = true_edges / predicted, recall = true_edges / edges, mistakes = mistakes)
  rows <- estimates[match(names(truth), estimates$term), ]
  failed <- c(
    precision = true_edges < min_true_edges,
    gain = 2 * true_edges - predicted < 2 * min_true_edges - predicted,
    recall = true_edges * max_edges < min_true_edges * edges, edges = edges > max_edges,
    mistakes = mistakes > max_mistakes
  )
  c(any = any(failed), failed, covers = rows$conf.low <= truth & truth <= rows$conf.high)
}

run_network <- function(name, k, reps = 20) {
  g <- igraph::delete_vertex_attr(bench$read_network(name), "name")
  index <- index_graph(g)
  adjacency <- igraph::as_adjacency_matrix(g)
  results <- replicate(reps, {
    survey <- draw_survey(index, round(0.3 * igraph::vcount(g)))
    x <- certify(complete_network(survey, allocation_model, 0.5), 0.05, k)
    true_edges <- sum(adjacency[as.matrix(x$edges[1:2])])
    outcomes <- score_guarantees(
      round(x$precision * x$predicted), x$no_edges_bound, x$bound, x$estimates, x$predicted,
      true_edges, sum(adjacency[-survey$surveyed, -survey$surveyed]) / 2
    )
    c(outcomes[c(1, 7:9)], precision = true_edges / x$predicted, certified = x$precision)
  })
  data.frame(network = name, t(rowMeans(results, na.rm = TRUE)))
}

# The adversarial graphs have 400 vertices, of which 60 are holdout respondents that test a fixed
# prediction. The mistakes are concentrated on a few vertices, which the sample often misses. In a
# stratified sample, those vertices are in the stratum with the lowest sampling fraction.
n <- 400
stratum_labels <- rep(c("thin", "thick"), c(100, 300))

make_block_mask <- function(rows, columns) {
  outer(seq_len(n) %in% rows, seq_len(n) %in% columns, "&") & !diag(n)
}
ring <- outer(seq_len(n), seq_len(n), function(i, j) (j - i) %% n %in% 1:2)

# A graph without the mistakes and one with them. The mistakes are incident to the `affected`
# vertices.
make_adversarial_graphs <- function(shape, affected) {
  common <- if (shape == "loaded") ring | make_block_mask(affected, 101:110) else ring
  mistake_mask <- switch(shape,
    clique = make_block_mask(affected, affected),
    hubs = make_block_mask(affected, seq_len(n)),
    loaded = make_block_mask(affected, 111:140)
  )
  list(common, common | mistake_mask)
}

compute_failure_rates <- function(count, shape, mistakes, ties, sample, delta = 0.2, reps = 200) {
  directed <- ties == "directed"
  graphs <- make_adversarial_graphs(shape, seq_len(count))
  if (!directed) graphs <- lapply(graphs, function(x) x | t(x))
  if (mistakes == "missed") graphs <- rev(graphs)
  truth <- graphs[[1]]
  g <- igraph::graph_from_adjacency_matrix(truth + 0, ties)
  g <- igraph::set_vertex_attr(g, "side", value = stratum_labels)
  if (!directed) g <- index_graph(g)
  is_pair <- directed | upper.tri(truth)
  listed <- which(graphs[[2]] & is_pair, arr.ind = TRUE)
  pairs <- data.frame(from = listed[, 1], to = listed[, 2])
  log_delta <- log(delta * netsounder:::get_delta_weights(FALSE, directed))
  limit <- max(rowSums(truth))
  stratified <- sample == "stratified"
  results <- replicate(reps, {
    survey <- draw_survey(
      g, if (stratified) c(thin = 10, thick = 50) else 60, if (directed) ties else "either",
      strata = if (stratified) ~side
    )
    if (directed) survey$limit <- limit
    holdout_test <- netsounder:::new_holdout_test(survey, integer(), directed, sample.int(1e9, 1))
    x <- netsounder:::compute_prediction_bounds(holdout_test, survey, pairs, log_delta, 0.95)
    unobserved <- (truth & is_pair)[-survey$surveyed, if (directed) TRUE else -survey$surveyed]
    true_edges <- sum(truth[cbind(x$pairs$from, x$pairs$to)])
    score_guarantees(
      x$real, x$edges, x$mistakes, x$estimates, length(x$pairs$from), true_edges, sum(unobserved)
    )
  })
  rowMeans(results[1:6, ])
}

# A bound fails most often when the probability that the sample misses the affected vertices is
# slightly below its level.
run_adversarial_case <- function(shape, mistakes, ties, sample) {
  rates <- sapply(c(12, 18, 26), compute_failure_rates, shape, mistakes, ties, sample)
  data.frame(shape, kind = mistakes, ties, sample, t(apply(rates, 1, max)))
}

set.seed(1)
options(width = 140)
writeLines("Means over surveys at delta = 0.05. Targets: the failure rate `any` is at most delta;")
writeLines("on ego_facebook, `certified` is at least 0.70. `covers` is for the ordinary intervals.")
print(digits = 3, row.names = FALSE, rbind(
  run_network("ego_facebook", 4412), run_network("polblogs", 800),
  run_network("email_eu_core", 800), run_network("lastfm_asia", 1400)
))

writeLines("\nThe proportion of 200 surveys in which each guarantee fails, at the worst of three")
writeLines("sizes. Target: at most delta = 0.2.")
cases <- expand.grid(
  shape = c("clique", "hubs", "loaded"), mistakes = c("missed", "invented"),
  ties = c("undirected", "directed"), sample = c("uniform", "stratified"), stringsAsFactors = FALSE
)
print(digits = 3, row.names = FALSE, do.call(rbind, do.call(Map, c(run_adversarial_case, cases))))
