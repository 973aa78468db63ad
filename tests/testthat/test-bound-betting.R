test_that("the real load bound fails with probability at most eta over all ordered samples", {
  withr::local_seed(1)
  orders <- enumerate_ordered_samples(7, 4)
  max_failure_ratio <- 0
  for (case in 1:25) {
    loads <- sample(c(0, 1, 1, 2, 6), 7, TRUE)
    real_loads <- if (case %% 2 == 0) {
      loads * stats::rbinom(7, 1, 0.5)
    } else {
      stats::rbinom(7, loads, 0.6)
    }
    for (eta in c(0.1, 0.4)) {
      bounds <- apply(orders, 2, function(order) {
        cpp_bound_real_load_sequential(loads, real_loads, order, log(eta))
      })
      max_failure_ratio <- max(max_failure_ratio, mean(bounds > sum(real_loads)) / eta)
    }
  }
  expect_lte(max_failure_ratio, 1)
  expect_gt(max_failure_ratio, 0.3) # Some samples violate the bound, so this is not vacuous.
})

test_that("the real load bound is valid over all stratified samples, with an unsampled stratum", {
  withr::local_seed(2)
  strata <- rep(1:3, c(7, 5, 2))
  samples <- expand.grid(
    utils::combn(1:7, 4, simplify = FALSE), utils::combn(8:12, 3, simplify = FALSE)
  )
  max_failure_ratio <- 0
  for (case in 1:30) {
    loads <- sample(c(0, 2, 2, 3), 14, TRUE)
    real_loads <- loads * stats::rbinom(14, 1, stats::runif(3)[strata]) * (strata < 3 | case %% 2)
    bounds <- apply(
      samples, 1,
      function(x) cpp_bound_real_load_stratified(loads, real_loads, strata, unlist(x), log(0.4))
    )
    max_failure_ratio <- max(max_failure_ratio, mean(bounds > sum(real_loads)) / 0.4)
  }
  expect_lte(max_failure_ratio, 1)
  expect_gt(max_failure_ratio, 0)
})

test_that("the edge bound is valid for every graph on six vertices", {
  orders <- enumerate_ordered_samples(6, 3)
  failures <- vapply(0:155, function(class) {
    edges <- igraph::as_edgelist(igraph::graph_from_isomorphism_class(6, class, directed = FALSE))
    bounds <- apply(orders, 2, function(order) {
      order_index <- replace(rep(4L, 6), order, 1:3)
      new_edge_counts <- tabulate(pmin(order_index[edges[, 1]], order_index[edges[, 2]]), 3)
      cpp_bound_edge_count(6, list(new_edge_counts), 3, sum(new_edge_counts), log(0.6))
    })
    mean(bounds < nrow(edges))
  }, 0)
  expect_lte(max(failures), 0.6)
  expect_gt(max(failures), 0.1)
})

test_that("the edge bound is valid for a stratified sample, whose order ends early", {
  # In each order of six vertices, the sample is the first of stratum 1 and first two of stratum 2.
  strata <- rep(1:2, each = 3)
  sample_sizes <- c(1, 2)
  draws <- apply(enumerate_ordered_samples(6, 6), 2, simplify = FALSE, function(order) {
    is_sampled <- stats::ave(order, strata[order], FUN = seq_along) <= sample_sizes[strata[order]]
    list(sample = sort(order[is_sampled]), order = order[cumsum(!is_sampled) == 0])
  })
  distinct <- unique(draws)
  probabilities <- tabulate(match(draws, distinct)) / length(draws)
  failures <- vapply(0:155, function(class) {
    edges <- igraph::as_edgelist(igraph::graph_from_isomorphism_class(6, class, directed = FALSE))
    fails <- vapply(distinct, function(draw) {
      order_index <- replace(rep(4L, 6), draw$order, seq_along(draw$order))
      new_edge_counts <- tabulate(
        pmin(order_index[edges[, 1]], order_index[edges[, 2]]), length(draw$order)
      )
      observed <- sum(edges[, 1] %in% draw$sample | edges[, 2] %in% draw$sample)
      cpp_bound_edge_count(6, list(new_edge_counts), 3, observed, log(0.6)) < nrow(edges)
    }, NA)
    sum(probabilities[fails])
  }, 0)
  expect_lte(max(failures), 0.6)
  expect_gt(max(failures), 0.1)
})

test_that("the order of a stratified sample is a prefix of a uniform permutation", {
  strata <- rep(1:2, c(6, 3))
  first_vertices <- run_seeded(replicate(6000, {
    sampled <- c(sample(1:6, 2), sample(7:9, 2))
    sampled[cpp_draw_uniform_order(strata[sampled], c(6L, 3L), draw_seed(), 1)][1:2]
  }))
  counts <- table(factor(first_vertices[1, ], 1:9), factor(first_vertices[2, ], 1:9))
  counts <- counts[row(counts) != col(counts)]
  expect_gt(stats::chisq.test(counts)$p.value, 1e-3)
})

test_that("a capped list respects its load cap and includes each pair that fits", {
  pairs <- run_seeded(list_pairs_by_distance(matrix(stats::runif(60), 30)))
  for (directed in c(FALSE, TRUE)) {
    capped <- cpp_select_capped_pairs(pairs$from, pairs$to, 30, 2, 40, directed)
    loads <- rowsum(
      c(capped$from_weights, 1 - capped$from_weights),
      c(pairs$from[capped$rows], pairs$to[capped$rows])
    )
    expect_lte(max(loads), 2)
    expect_length(capped$rows, 40)
    expect_identical(
      cpp_select_capped_pairs(pairs$from, pairs$to, 30, Inf, 40, directed)$rows, 1:40
    )
  }
  first_two <- which(stats::ave(pairs$from, pairs$from, FUN = seq_along) <= 2)
  expect_identical(capped$rows, first_two[1:40])
})
