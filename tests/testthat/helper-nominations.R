# A school in classes of 25. Each pupil nominates up to `limit` others, with a preference for
# classmates, popular pupils and reciprocation.
simulate_school <- function(n = 200, limit = 8, seed = 1) {
  withr::local_seed(seed)
  class <- (seq_len(n) - 1) %/% 25
  location <- stats::runif(n)
  affinity <- outer(class, class, function(a, b) ifelse(a == b, 1, 0.02)) *
    exp(-4 * abs(outer(location, location, `-`))) * rep(stats::rgamma(n, 3), each = n)
  diag(affinity) <- 0
  adjacency <- matrix(0, n, n)
  for (pupil in sample(n)) {
    weights <- affinity[pupil, ] * (1 + 8 * adjacency[, pupil])
    adjacency[pupil, sample(n, min(limit, stats::rpois(1, 5)), prob = weights)] <- 1
  }
  g <- igraph::graph_from_adjacency_matrix(adjacency)
  igraph::vertex_attr(g) <- list(class = LETTERS[class + 1], sex = sample(c("f", "m"), n, TRUE))
  g
}

as_tie_matrix <- function(g) unname(igraph::as_adjacency_matrix(g, sparse = FALSE))

# The survey of `g` in which only the rows of `respondents` are observed.
build_row_survey <- function(g, respondents, ...) {
  rows <- as_tie_matrix(g)
  rows[-respondents, ] <- NA
  roster <- data.frame(id = seq_len(nrow(rows)), igraph::vertex_attr(g))
  survey <- suppressMessages(vertex_survey(rows, respondents, roster, ...))
  # Use positions as ids, which simplifies indexing.
  replace(survey, c("ids", "surveyed"), list(NULL, survey$respondents))
}

# The matrix of predict() for every ordered pair.
predict_probability_matrix <- function(fit) {
  n <- fit$survey$n
  matrix(predict(fit, expand.grid(from = seq_len(n), to = seq_len(n))), n)
}
