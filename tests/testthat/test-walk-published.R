# The asymptotic variance of the Markov chain on (vertex, previous vertex), by dense linear algebra.
# The previous vertex is 0 after a jump.
compute_edge_chain_variance <- function(g, f, jumps) {
  n <- igraph::vcount(g)
  d <- igraph::degree(g)
  edges <- igraph::as_edgelist(g, names = FALSE)
  from <- c(edges[, 1], edges[, 2], rep(0, n * (jumps > 0)))
  current <- c(edges[, 2], edges[, 1], seq_len(n * (jumps > 0)))
  transitions <- t(vapply(seq_along(current), function(s) {
    allowed <- from == current[s] & (current != from[s] | d[current[s]] == 1)
    (d[current[s]] * allowed / max(1, sum(allowed)) + jumps * (from == 0) / n) /
      (d[current[s]] + jumps)
  }, numeric(length(current))))
  weight <- ifelse(from == 0, jumps, 1)
  stationary <- weight / sum(weight)
  centred <- (f - mean(f))[current] / (d[current] + jumps)
  h <- solve(diag(length(current)) - transitions + rep(stationary, each = length(current)), centred)
  sum(stationary * centred * (2 * h - centred)) * (sum(weight) / n)^2
}

test_that("the non-backtracking variances of Les Miserables match the reference values", {
  variances <- asymptotic_variance(lesmis, lesmis_terms, "nonbacktracking")
  expected <- c(199.312055946, 0.861599851, 2.453493970, 2.113429696)
  expect_lt(max(abs(variances / expected - 1)), 1e-8)
})

test_that("the non-backtracking variance is that of the chain on directed edges", {
  withr::local_seed(1)
  graphs <- c(
    list(
      igraph::make_star(7, "undirected"), igraph::make_tree(15, 2, "undirected"),
      igraph::make_full_bipartite_graph(2, 5), igraph::make_lattice(c(3, 4)),
      igraph::make_ring(6, circular = FALSE), igraph::make_full_graph(2), make_disconnected_graph(),
      igraph::make_graph(c(1, 2, 2, 3, 3, 4, 4, 1, 1, 5, 5, 6, 6, 7), directed = FALSE)
    ),
    replicate(20, igraph::sample_gnm(12, sample(10:20, 1)), simplify = FALSE)
  )
  for (g in graphs) {
    f <- rnorm(igraph::vcount(g))
    for (jumps in c(if (igraph::is_connected(g)) 0, 0.01, 3)) {
      actual <- asymptotic_variance(g, ~f, walk_nonbacktracking(jumps))
      expect_equal(unname(actual), compute_edge_chain_variance(g, f, jumps), tolerance = 1e-8)
      expect_lte(actual, asymptotic_variance(g, ~f, walk_rds(jumps)) * (1 + 1e-9))
    }
  }
})

test_that("the non-backtracking walk is exact on a cycle", {
  f <- (1:9)^2
  ring <- igraph::make_ring(9)
  expect_identical(unname(asymptotic_variance(ring, ~f, "nonbacktracking")), 0)
  cr <- run_seeded(crawl(ring, 900, "nonbacktracking", "steps"))
  expect_equal(unname(coef(estimate_mean(cr, ~f))), mean(f))
})

test_that("the non-backtracking walk backtracks only at a leaf", {
  cr <- run_seeded(crawl(lesmis, 5000, "nonbacktracking", "steps"))
  path <- cr$trace$vertex + 1
  expect_identical(path[1:4998] == path[3:5000], cr$vertices$degree[path[2:4999]] == 1)
})

test_that("the walks need neither sorted lists nor uniform draws", {
  withr::local_seed(1)
  index <- index_graph(lesmis)
  lists <- lapply(igraph::as_adj_list(lesmis), function(v) as.integer(v)[sample.int(length(v))])
  for (method in c("nonbacktracking", "tours", "frontier")) {
    cr <- crawl(index, 50, method, "steps", start = "Cosette")
    cr$settings$population <- 0
    remote <- cpp_start_remote(cr$settings, 7)
    while (!is.na(v <- cpp_run_remote(remote, "steps", 2e5))) {
      cpp_add_remote_list(remote, v, lists[[v]])
    }
    cr$trace <- cpp_get_remote_trace(remote)
    cr$lists <- NULL
    cr[c("steps", "queries", "vertices")] <- list(
      2e5, 77, build_vertex_table(index, cr$trace$queried)
    )
    cr$weights <- compute_crawl_weights(cr)
    expect_near_truth(estimate_mean(cr, ~degree), 508 / 77)
  }
})

test_that("tours with a super-node of every vertex give the exact mean", {
  cr <- run_seeded(crawl(lesmis, 770, walk_tours(77), "steps"))
  expect_equal(unname(coef(estimate_mean(cr, ~degree))), 508 / 77)
})

test_that("frontier intervals cover when the walkers cannot leave their communities", {
  g <- igraph::disjoint_union(igraph::make_full_graph(60), igraph::make_full_graph(60))
  g <- igraph::add_edges(g, c(1, 61))
  side <- rep(c(0, 2), each = 60)
  result <- run_seeded(compare_estimators(g, ~side, "frontier", 1000, 500, "steps"))
  expect_gt(result$coverage, 0.92)
  expect_lt(result$width, 1.3 * 3.92 * sqrt(result$mse))
})

test_that("a frontier prints its size, and a size above the budget is an error", {
  expect_output(print(run_seeded(crawl(lesmis, 30, "frontier", walkers = 7))), "7\\s+walkers")
  expect_error(crawl(lesmis, 10, walk_frontier(20)), class = "netsounder_error_budget")
  expect_error(walk_frontier(1), class = "netsounder_error_argument")
})

test_that("budgets can be planned for the non-backtracking, tours and frontier methods", {
  for (method in c("nonbacktracking", "tours", "frontier")) {
    budget <- run_seeded(plan_budget(lesmis, ~degree, 2, method, "steps"))$budget
    simulated <- run_seeded(compare_estimators(lesmis, ~degree, method, budget, 1000, "steps"), 2)
    # The plan has Monte Carlo error too, from its 400 crawls.
    expect_within_se(
      simulated$mse, (2 / 1.96)^2, simulated$mse_se * sqrt(1 + 1000 / 400), n_errors = 3
    )
  }
})
