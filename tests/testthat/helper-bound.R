# F(T, n, m, t) by enumeration of all graphs on 2 to 10 vertices.
read_exact_tails <- function() {
  exact <- utils::read.csv(testthat::test_path("fixtures", "exact-tail.csv.gz"))
  data.frame(
    total = exact[["T"]], n = exact$n, m = exact$m, observed = exact$t,
    probability = exact$count / exact$total
  )
}

# The bound with `degrees`, for the mistakes `edges` (two columns of positions) and one survey.
bound_mistakes_from_survey <- function(edges, n, surveyed, delta) {
  observed <- sum(edges[, 1] %in% surveyed | edges[, 2] %in% surveyed)
  mistake_bound(n, length(surveyed), observed, delta, degrees = tabulate(edges, n)[surveyed])
}

# The maximum failure probability of the bound with `degrees`, as a multiple of delta, over every
# graph on `n` vertices (at most 7) and every survey size.
compute_max_failure_ratio <- function(n, deltas) {
  atlas <- list(8:18, 19:52, 53:208, 209:1252)[[n - 3]]
  graphs <- lapply(atlas, function(i) igraph::as_edgelist(igraph::graph_from_atlas(i)))
  graphs <- Filter(function(edges) nrow(edges) > 0 && max(edges) <= n, graphs)
  max(vapply(seq_len(n - 1), function(m) {
    surveys <- utils::combn(n, m, simplify = FALSE)
    outcomes <- do.call(rbind, lapply(graphs, function(edges) {
      degrees <- tabulate(edges, n)
      t(vapply(surveys, function(s) {
        c(sum(edges[, 1] %in% s | edges[, 2] %in% s), degrees[s])
      }, numeric(m + 1)))
    }))
    keys <- outcomes[, 1] + 32 * rowSums(8^outcomes[, -1, drop = FALSE])
    distinct <- which(!duplicated(keys))
    totals <- rep(vapply(graphs, nrow, 0L), each = length(surveys))
    max(vapply(deltas, function(delta) {
      bounds <- vapply(distinct, function(i) {
        mistake_bound(n, m, outcomes[i, 1], delta, degrees = outcomes[i, -1])
      }, 0)
      failed <- bounds[match(keys, keys[distinct])] < totals
      max(colMeans(matrix(failed, length(surveys)))) / delta
    }, 0))
  }, 0))
}

# Arrangements of mistakes that a survey is likely to miss, on `n` vertices, with `size` vertices in
# the clique.
build_adversarial_mistakes <- function(n, size) {
  clique <- t(utils::combn(size, 2))
  hubs <- as.matrix(expand.grid(n - 0:2, (size + 1):(n - 3)))
  build_ring <- function(step) cbind(seq_len(n), (seq_len(n) + step - 1) %% n + 1)
  list(
    clique = clique, hubs = hubs, both = rbind(clique, hubs),
    bipartite = as.matrix(expand.grid(seq_len(size / 2), size + seq_len(2 * size))),
    regular = rbind(build_ring(1), build_ring(2), build_ring(3)),
    matching = matrix(seq_len(n), ncol = 2)
  )
}

# Lemma 1: an upper confidence bound, at most `max_total`, on the integer sum of `n` fixed loads in
# [0, max_load], when a uniform sample of `m` sums to `observed_load`.
bound_total_load <- function(n, m, observed_load, max_load, log_delta, max_total) {
  cpp_compute_load_bound(n, m, observed_load, max_load, log_delta, max_total)
}

# Every ordered sample of size `m` from 1 to `n`, one per column.
enumerate_ordered_samples <- function(n, m) {
  samples <- t(as.matrix(expand.grid(rep(list(seq_len(n)), m))))
  unname(samples[, apply(samples, 2, anyDuplicated) == 0, drop = FALSE])
}
