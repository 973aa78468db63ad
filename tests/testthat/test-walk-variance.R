# The variance from the dense transition matrix and its fundamental matrix. NA in `f` is missing.
compute_dense_variance <- function(g, f, name, jumps = 0) {
  n <- igraph::vcount(g)
  adjacency <- igraph::as_adjacency_matrix(g, sparse = FALSE) + jumps / n
  weight <- rowSums(adjacency)
  transitions <- adjacency / weight
  if (name == "mh") {
    transitions <- transitions * pmin(1, outer(weight, weight, "/"))
    diag(transitions) <- diag(transitions) + 1 - rowSums(transitions)
    weight[] <- 1
  }
  stationary <- weight / sum(weight)
  centred <- ifelse(is.na(f), 0, f - mean(f, na.rm = TRUE)) / sum(!is.na(f)) / stationary
  solved <- solve(diag(n) - transitions + outer(rep(1, n), stationary), centred)
  sum(stationary * centred * (2 * solved - centred))
}

make_walk <- function(name, jumps) list(mh = walk_mh, rds = walk_rds)[[name]](jumps = jumps)

expect_dense_variance <- function(g, f, jumps = 0) {
  for (name in c("mh", "rds")) {
    testthat::expect_equal(
      suppressMessages(asymptotic_variance(g, ~f, make_walk(name, jumps))),
      c(f = compute_dense_variance(g, f, name, jumps)),
      tolerance = 1e-9
    )
  }
}

test_that("the variances of Les Miserables match the reference values", {
  g <- example_graph("lesmis")
  terms <- ~ I(degree > 10) + I(degree < 4) + degree + clustering
  mh <- c(4.415409057, 14.935086112, 1204.861339499, 11.688821834)
  rds <- c(1.108387971, 3.323982152, 272.764909334, 2.944873375)
  expect_lt(max(abs(asymptotic_variance(g, terms, "mh") - mh)), 1e-8)
  expect_lt(max(abs(asymptotic_variance(g, terms) - rds)), 1e-8)
  expect_named(asymptotic_variance(g, ~ degree + I(degree > 10)), c("degree", "I(degree > 10)"))
})

test_that("random graphs agree with the fundamental matrix", {
  withr::local_seed(1)
  for (i in 1:40) {
    n <- sample(4:40, 1)
    g <- igraph::sample_gnp(n, runif(1, 0.02, 0.5))
    f <- replace(rnorm(n), sample(n, i %% 3), NA)
    expect_dense_variance(g, f, jumps = 10^runif(1, -3, 3))
    if (igraph::is_connected(g)) expect_dense_variance(g, f)
  }
})

test_that("trees, bipartite graphs and barbells agree with the fundamental matrix", {
  withr::local_seed(2)
  barbell <- igraph::disjoint_union(igraph::make_full_graph(40), igraph::make_full_graph(30))
  barbell <- igraph::add_edges(igraph::add_vertices(barbell, 100), c(1, rep(71:170, each = 2), 41))
  graphs <- list(
    barbell, igraph::make_star(12, "undirected"), igraph::make_ring(30),
    igraph::make_full_bipartite_graph(3, 7), igraph::make_lattice(c(2, 100)),
    igraph::sample_pa(80, directed = FALSE)
  )
  for (g in graphs) {
    for (jumps in c(0, 1e-300, 1e-25, 1e-12, 2, 1e12, 1e300)) {
      expect_dense_variance(g, rnorm(igraph::vcount(g)), jumps)
    }
  }
})

test_that("a long path and a long cycle match their closed forms", {
  n <- 1e5
  f <- sqrt(seq_len(n))
  centred <- f - mean(f)
  flow <- cumsum(centred)
  path <- index_graph(igraph::make_ring(n, circular = FALSE))
  squares <- sum(centred^2 / c(1, rep(2, n - 2), 1))
  rds <- 2 * (n - 1) / n^2 * (2 * sum(flow^2) - squares)
  mh <- (4 * sum(flow^2) - sum(centred^2)) / n
  cycle <- (4 * sum((flow - mean(flow))^2) - sum(centred^2)) / n
  expect_equal(asymptotic_variance(path, ~f), c(f = rds), tolerance = 1e-10)
  expect_equal(asymptotic_variance(path, ~f, "mh"), c(f = mh), tolerance = 1e-10)
  expect_equal(asymptotic_variance(igraph::make_ring(n), ~f), c(f = cycle), tolerance = 1e-10)
})

test_that("a small slow-mixing eigencomponent is resolved beside a large fast-mixing one", {
  n <- 2000
  make_cosine <- function(k) cos(2 * pi * k * seq_len(n) / n)
  g <- igraph::connect(igraph::make_ring(n), 2)
  f <- make_cosine(500) + 1e-6 * make_cosine(1)
  gap <- sin(pi * c(500, 1) / n)^2 + sin(2 * pi * c(500, 1) / n)^2
  truth <- sum(c(1, 1e-12) / 2 * (2 - gap) / gap)
  expect_equal(asymptotic_variance(g, ~f), c(f = truth), tolerance = 1e-10)
})

test_that("a disconnected graph jumps by default, isolated vertices included", {
  g <- igraph::disjoint_union(igraph::make_ring(5), igraph::make_full_graph(4))
  g <- igraph::add_vertices(g, 2)
  for (name in c("mh", "rds")) {
    truth <- compute_dense_variance(g, igraph::degree(g), name, jumps = 2)
    expect_equal(asymptotic_variance(g, ~degree, name), c(degree = truth), tolerance = 1e-10)
  }
  with_jumps <- function(jumps) asymptotic_variance(g, ~degree, walk_rds(jumps))
  expect_error(with_jumps(0), class = "netsounder_error_disconnected")
  expect_error(with_jumps(1e-30), class = "netsounder_error_convergence")
  f <- c(1, 2, 6)
  edgeless <- igraph::make_empty_graph(3, directed = FALSE)
  expect_equal(asymptotic_variance(edgeless, ~f), c(f = 14 / 3))
  expect_equal(asymptotic_variance(edgeless, ~f, "mh"), c(f = 14 / 3))
})

test_that("variances that are 0 are exactly 0", {
  for (method in list("mh", "rds", walk_mh(1), walk_rds(1))) {
    single <- igraph::make_empty_graph(1, directed = FALSE)
    expect_identical(asymptotic_variance(single, ~degree, method), c(degree = 0))
    f <- rep(0.1, 34)
    expect_identical(asymptotic_variance(igraph::make_graph("Zachary"), ~f, method), c(f = 0))
  }
  for (n in c(3, 7, 1000, 1e5)) {
    star <- igraph::make_star(n, "undirected")
    terms <- ~ degree + sqrt(degree) + log(degree) + I(degree / 7)
    expect_identical(unname(asymptotic_variance(star, terms)), rep(0, 4))
  }
  bipartite <- igraph::make_full_bipartite_graph(31, 70)
  expect_identical(asymptotic_variance(bipartite, ~type), c(type = 0))
  f <- c(0.3, 7)
  expect_identical(asymptotic_variance(igraph::make_full_graph(2), ~f, "mh"), c(f = 0))
})

test_that("the scale and origin of a variable do not reduce accuracy", {
  g <- igraph::make_graph("Zachary")
  terms <- ~ I(degree * 1e150) + I(degree * 1e-150) + I(degree + 1e15)
  ratios <- asymptotic_variance(g, terms) / compute_dense_variance(g, igraph::degree(g), "rds")
  expect_equal(unname(ratios) / c(1e300, 1e-300, 1), rep(1, 3), tolerance = 1e-10)
  expect_error(asymptotic_variance(g, ~ I(degree * 1e300)), class = "netsounder_error_limit")
})

test_that("factor levels, subgroups and variables with missing values get separate variances", {
  g <- igraph::make_graph("Zachary")
  group <- rep_len(letters[1:11], 34)
  truth <- vapply(
    letters[1:11], function(level) compute_dense_variance(g, group == level, "rds"), 0
  )
  names(truth) <- paste0("group", letters[1:11])
  expect_equal(asymptotic_variance(g, ~group), truth, tolerance = 1e-10)

  f <- replace(sqrt(1:34), group == "b", NA)
  expect_message(asymptotic_variance(g, ~f), class = "netsounder_message_missing")
  graph <- index_graph(g)
  # Each group's mean is over its non-missing values. Group "b" has none.
  influences <- lapply(letters[1:11], function(level) {
    in_domain <- group == level & !is.na(f)
    list(residual = replace(f, !in_domain, 0), in_domain = in_domain)
  })
  means <- stack_influences(influences)
  truth <- vapply(letters[1:11], function(level) {
    if (level == "b") NA else compute_dense_variance(g, replace(f, group != level, NA), "mh")
  }, 0)
  expect_equal(
    compute_asymptotic_variances(graph, means, "mh", 0), unname(truth), tolerance = 1e-10
  )
})

test_that("a variance that cannot be computed is a classed error", {
  graph <- index_graph(igraph::make_lattice(c(20, 20)))
  means <- build_formula_means(~degree, build_vertex_table(graph))
  expect_error(
    compute_asymptotic_variances(graph, means, "rds", 0, max_iterations = 2),
    class = "netsounder_error_convergence"
  )
  expect_null(compute_asymptotic_variances(graph, means, "rl", 0))
  expect_error(asymptotic_variance(graph, ~degree, "rl"), class = "netsounder_error_method")
  expect_error(asymptotic_variance(graph, "degree"), class = "netsounder_error_formula")
  expect_error(asymptotic_variance(graph, ~ I(degree + NA)), class = "netsounder_error_missing")
  empty <- igraph::make_empty_graph(0, directed = FALSE)
  expect_error(asymptotic_variance(empty, ~degree), class = "netsounder_error_graph")
})

test_that("the default method has no variance formula, even on a disconnected graph", {
  g <- make_disconnected_graph()
  compute_variance <- function(method) asymptotic_variance(g, ~x, method)
  expect_error(compute_variance("auto"), "nonbacktracking", class = "netsounder_error_method")
})
