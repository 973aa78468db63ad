# A nomination matrix, `nominations`, and its `roster`.
simulate_nominations <- function(n, ties, seed = 1) {
  withr::local_seed(seed)
  side <- rep_len(c("a", "b", "c"), n)
  probability <- (1 + 3 * outer(side, side, "==")) * ties / (2 * n)
  nominations <- matrix(stats::runif(n^2) < probability, n)
  nominations <- (nominations | t(nominations) & stats::runif(n^2) < 0.4) & !diag(n)
  list(named = nominations + 0, roster = data.frame(id = 1:n, side = side, age = stats::rnorm(n)))
}

build_nomination_graph <- function(nominations, ties) {
  mode <- c(directed = "directed", either = "max", mutual = "min")[[ties]]
  igraph::graph_from_adjacency_matrix(nominations, mode)
}

build_nomination_survey <- function(population, respondents, ties, ...) {
  population$named[-respondents, ] <- NA
  suppressMessages(vertex_survey(
    population$named, respondents, population$roster, ties = ties, directed = TRUE, ...
  ))
}
