# The networks, score and baselines of the completion benchmarks. The baselines use none of the
# default model's code. Needs Matrix and RSpectra.

label_columns <- c(
  football = "conference", email_eu_core = "department", polblogs = "leaning",
  twitch_ptbr = "mature", lastfm_asia = "target", facebook_pages = "page_type", github = "ml_target"
)
suite_networks <- c("email_eu_core", "polblogs", "twitch_ptbr", "ego_facebook", "lastfm_asia")
outside_networks <- c("football", "blogcatalog", "facebook_pages", "github", "deezer_hu")
low_ranks <- c(1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)

# The connected subgraph on the first `size` vertices that a random walk from vertex 1 visits.
sample_subgraph <- function(g, size) {
  if (igraph::vcount(g) <= size) {
    return(g)
  }
  walk <- withr::with_seed(1, as.integer(igraph::random_walk(g, 1, 100 * size)))
  igraph::induced_subgraph(g, utils::head(unique(walk), size))
}

# An index without names, whose only attribute is `label`, where network `name` has one.
build_labelled_index <- function(g, name) {
  unnamed <- igraph::graph_from_edgelist(igraph::as_edgelist(g, names = FALSE), directed = FALSE)
  if (name %in% names(label_columns)) {
    label <- as.character(igraph::vertex_attr(g, label_columns[[name]]))
    unnamed <- igraph::set_vertex_attr(unnamed, "label", value = label)
  }
  netsounder::index_graph(unnamed)
}

draw_seeded_survey <- function(graph, fraction, seed) {
  set.seed(seed)
  netsounder::draw_survey(graph, round(fraction * graph$n), learned = names(graph$attributes))
}

build_adjacency_matrix <- function(graph) {
  Matrix::sparseMatrix(graph$neighbours + 1L, p = graph$offsets, x = 1, dims = rep(graph$n, 2))
}

# Every pair of `vertices`, in the order of a matrix's upper triangle, and which of them are edges.
enumerate_pairs <- function(adjacency, vertices) {
  preceding_counts <- seq_along(vertices) - 1L
  ties <- Matrix::summary(Matrix::triu(adjacency[vertices, vertices], 1))
  list(
    pairs = data.frame(
      from = vertices[sequence(preceding_counts)], to = rep(vertices, preceding_counts)
    ),
    cells = sequence(preceding_counts, preceding_counts * length(vertices) + 1L),
    edges = choose(ties$j - 1, 2) + ties$i
  )
}

# The mean over the edges of the precision among all pairs that score at least as high, so that tied
# pairs pass a threshold together. `edges` indexes `scores`. Pairs that score zero may be left out
# of both, and counted in `zero_pairs` and `zero_edges`.
compute_average_precision <- function(scores, edges, zero_pairs = 0, zero_edges = 0) {
  edge_scores <- c(scores[edges], numeric(zero_edges))
  thresholds <- sort(unique(edge_scores))
  count_at_or_above <- function(x) {
    rev(cumsum(rev(tabulate(findInterval(x, thresholds), length(thresholds)))))
  }
  precision <- count_at_or_above(edge_scores) /
    (count_at_or_above(scores) + zero_pairs * (thresholds <= 0))
  mean(precision[match(edge_scores, thresholds)])
}

# A fit's average precision, and the sum of its probabilities over the unobserved pairs divided by
# the number of unobserved edges.
score_fit <- function(fit, unobserved) {
  probability <- stats::predict(fit, unobserved$pairs)
  c(
    precision = compute_average_precision(probability, unobserved$edges),
    total = sum(probability) / length(unobserved$edges)
  )
}

# Sums 1 / degree over the respondents that two of `vertices` share. `rows` are the surveyed rows.
score_resource_allocation <- function(rows, vertices) {
  columns <- rows[, vertices]
  as.matrix(Matrix::crossprod(columns, columns / pmax(Matrix::rowSums(rows), 1)))
}

# Truncates the surveyed rows to [W C] = U D V' and gives C' W^+ C, made symmetric (Wu, Levina and
# Zhu 2018). With V split as the columns are, that is V_C (V_W^+ U D) V_C'.
score_low_rank_extension <- function(decomposition, rank, respondents, vertices) {
  retained <- seq_len(rank)
  inner <- svd(decomposition$v[respondents, retained, drop = FALSE])
  inverse <- inner$v %*% (t(inner$u) * ifelse(inner$d > 1e-8, 1 / inner$d, 0))
  core <- inverse %*% decomposition$u[, retained, drop = FALSE] %*%
    diag(decomposition$d[retained], rank)
  loadings <- decomposition$v[vertices, retained, drop = FALSE]
  loadings %*% ((core + t(core)) / 2) %*% t(loadings)
}

# The average precision of resource allocation, of each rank, and of Figure 2 of Hanneke and Xing.
score_baselines <- function(adjacency, survey, unobserved) {
  respondents <- survey$surveyed
  rows <- adjacency[respondents, ]
  # Both scores are zero at a vertex that no respondent nominated.
  nominated <- setdiff(which(Matrix::colSums(rows) > 0), respondents)
  scored <- enumerate_pairs(adjacency, nominated)
  compute_precision <- function(scores) {
    compute_average_precision(
      scores[scored$cells], scored$edges,
      nrow(unobserved$pairs) - nrow(scored$pairs), length(unobserved$edges) - length(scored$edges)
    )
  }
  ranks <- low_ranks[low_ranks < length(respondents)]
  decomposition <- RSpectra::svds(rows, max(ranks))
  figure2 <- if ("label" %in% survey$learned) {
    model <- netsounder::model_block("label", assign = "minimax")
    score_fit(netsounder::complete_network(survey, model), unobserved)[["precision"]]
  } else {
    NA
  }
  c(
    ra = compute_precision(score_resource_allocation(rows, nominated)), figure2 = figure2,
    vapply(stats::setNames(ranks, paste0("rank", ranks)), function(rank) {
      compute_precision(score_low_rank_extension(decomposition, rank, respondents, nominated))
    }, 0)
  )
}

list_unobserved_pairs <- function(adjacency, survey) {
  enumerate_pairs(adjacency, setdiff(seq_len(nrow(adjacency)), survey$surveyed))
}

# The means of `scores`, which has a column for each survey. The low-rank baseline uses the rank
# with the highest mean.
summarise_baselines <- function(scores) {
  means <- rowMeans(scores)
  by_rank <- means[startsWith(names(means), "rank")]
  c(
    ra = means[["ra"]], lowrank = max(by_rank), figure2 = means[["figure2"]],
    rank = low_ranks[which.max(by_rank)]
  )
}

fit_default_model <- function(survey) netsounder::complete_network(survey)
