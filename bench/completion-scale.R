# The default completion model at scale, and the recall of its candidate search.
#   Rscript bench/completion-scale.R DATA

library(netsounder)
source("bench/common.R")

measure_size <- function(n) {
  # igraph orders the hubs first, which would give unrealistically good cache locality.
  g <- igraph::permute(draw_preferential_graph(n), sample.int(n))
  survey <- draw_survey(g, n / 20)
  run <- measure_peak_memory(top_edges(complete_network(survey), 1e5), list(survey = survey))
  is_edge <- igraph::as_adjacency_matrix(g)[as.matrix(run$value[1:2])]
  data.frame(
    vertices = n, seconds = run$seconds, peak_mb = run$megabytes, precision = mean(is_edge)
  )
}

# Processor seconds when each of `hubs` vertices is tied to a random `fraction` of `n` other
# vertices.
measure_hubs <- function(hubs, fraction, n) {
  neighbours <- hubs + replicate(hubs, sample.int(n, fraction * n))
  ends <- rbind(c(col(neighbours)), c(neighbours))
  g <- igraph::make_graph(ends, n = hubs + n, directed = FALSE)
  survey <- draw_survey(g, n / 5)
  pairs <- matrix(sample.int(n, 2e6, replace = TRUE), ncol = 2)
  measure_seconds <- function(expr) sum(system.time(expr)[c("user.self", "sys.self")])
  data.frame(
    hubs = hubs, responding = sum(survey$surveyed <= hubs), fraction = fraction, vertices = n,
    fit = measure_seconds(fit <- complete_network(survey)),
    top_edges = measure_seconds(top_edges(fit, 100)),
    predict = measure_seconds(predict(fit, pairs)), simulate = measure_seconds(simulate(fit, 1))
  )
}

# The proportion of the pairs with a probability of at least 0.5 that the search lists, in the
# disjoint union of `copies` copies of `g`. Every pair is scored among 8,000 vertices of the first
# copy.
measure_threshold_recall <- function(name, g, fraction, copies = 1) {
  n <- igraph::vcount(g)
  ends <- c(t(igraph::as_edgelist(g, names = FALSE)))
  g <- igraph::make_graph(c(outer(ends, n * (seq_len(copies) - 1), "+")), directed = FALSE)
  survey <- draw_survey(g, round(fraction * n * copies))
  fitted_model <- complete_network(survey)$fitted_model
  vertices <- setdiff(seq_len(n), survey$respondents)
  vertices <- sort(utils::head(sample(vertices), 8000))
  exhaustive_search <- netsounder:::plan_candidate_search(fitted_model, budget = Inf)
  expected_count <- nrow(netsounder:::search_ensemble_pairs(
    fitted_model, vertices, 2e7, 0.5, exhaustive_search
  ))
  listed_count <- nrow(netsounder:::find_pairs_above(fitted_model, vertices, 0.5))
  data.frame(
    network = name, vertices = n * copies, above = expected_count,
    listed = listed_count / expected_count
  )
}

# The proportion of the k highest-scoring pairs that the candidate search finds, where k is a tenth
# of the unobserved edges. `default` is top_edges(). `lean` omits the minimum number of candidates,
# so that a small graph has as few candidates per edge as a large one.
measure_top_recall <- function(name, g, fraction) {
  survey <- draw_survey(g, round(fraction * igraph::vcount(g)))
  fit <- complete_network(survey)
  non_respondents <- setdiff(seq_len(survey$n), survey$respondents)
  k <- round(igraph::ecount(igraph::induced_subgraph(g, non_respondents)) / 10)
  search_probabilities <- function(budget) {
    candidates <- netsounder:::plan_candidate_search(fit$fitted_model, budget = budget)
    netsounder:::search_ensemble_pairs(
      fit$fitted_model, non_respondents, k, 0, candidates
    )$probability
  }
  threshold <- min(search_probabilities(1e15))
  data.frame(
    network = name, surveyed = fraction, k = k,
    default = mean(top_edges(fit, k)$probability >= threshold),
    lean = mean(search_probabilities(igraph::ecount(g)) >= threshold)
  )
}

set.seed(1)
writeLines("Fit and top_edges(fit, 1e5), 10 edges per vertex, 5% surveyed. Limit: 4,000 MB.")
print(rbind(measure_size(1e5), measure_size(1e6)), digits = 3, row.names = FALSE)
writeLines("\nRecall of the best-scoring pairs. Target: 0.95.")
print(digits = 3, row.names = FALSE, rbind(
  measure_top_recall("ego_facebook", read_network("ego_facebook"), 0.1),
  measure_top_recall("lastfm_asia", read_network("lastfm_asia"), 0.1),
  measure_top_recall("lastfm_asia", read_network("lastfm_asia"), 0.2),
  measure_top_recall("blogcatalog", read_network("blogcatalog"), 0.05),
  measure_top_recall("facebook_pages", read_network("facebook_pages"), 0.05),
  measure_top_recall("preferential", draw_preferential_graph(2e4), 0.05)
))
writeLines("\nPairs listed at a threshold of 0.5. Target: 0.99.")
print(digits = 3, row.names = FALSE, rbind(
  measure_threshold_recall("blogcatalog", read_network("blogcatalog"), 0.1),
  measure_threshold_recall("facebook_pages", read_network("facebook_pages"), 0.2),
  measure_threshold_recall("12 facebook_pages", read_network("facebook_pages"), 0.2, copies = 12)
))
writeLines("\nProcessor seconds with hubs; predict() scores 1e6 pairs. None may be quadratic.")
print(digits = 3, row.names = FALSE, do.call(rbind, Map(
  measure_hubs,
  hubs = rep(c(20, 20, 300), each = 2), fraction = rep(c(1, 0.5, 0.5), each = 2),
  n = c(5e4, 2e5, 5e4, 2e5, 1e4, 4e4)
)))
