test_that("degrees, components and clustering agree with igraph", {
  withr::local_seed(1)
  graphs <- c(
    lapply(c(0, 0.01, 0.05, 0.5, 1), function(p) igraph::sample_gnp(60, p)),
    list(
      example_graph("polblogs"), igraph::sample_pa(2000, m = 3, directed = FALSE),
      igraph::make_star(50, "undirected"), igraph::make_empty_graph(1, directed = FALSE)
    )
  )
  for (g in graphs) {
    index <- index_graph(g)
    vertices <- build_vertex_table(index)
    expect_equal(vertices$degree, unname(igraph::degree(g)))
    expect_equal(index$components, igraph::components(g)$no)
    clustering <- unname(igraph::transitivity(g, "local", isolates = "zero"))
    expect_equal(vertices$clustering, clustering)
    positions <- c(which.max(vertices$degree), sample.int(index$n, 2, TRUE))
    expect_equal(build_vertex_table(index, positions)$clustering, clustering[positions])
  }
})

test_that("neighbour lists are strictly increasing, whatever the order of the edges", {
  withr::local_seed(2)
  index <- index_quietly(data.frame(from = sample(30, 400, TRUE), to = sample(30, 400, TRUE)))
  lists <- split(index$neighbours, rep(seq_len(index$n), diff(index$offsets)))
  expect_false(any(vapply(lists, is.unsorted, NA, strictly = TRUE)))
})

# Sorts `edges` by the column `end`, in random order within each group.
group_edges_by_end <- function(edges, end) edges[order(edges[, end], stats::runif(nrow(edges))), ]

test_that("an igraph gives the same lists with sorted, grouped, shuffled or repeated edges", {
  withr::local_seed(4)
  for (density in rep(c(0.01, 0.04, 0.3, 0.9), 10)) {
    ties <- matrix(stats::rbinom(40^2, 1, density), 40) * upper.tri(diag(40))
    by_higher <- which(ties == 1, arr.ind = TRUE)
    by_lower <- by_higher[order(by_higher[, 1]), ]
    last <- nrow(by_lower)
    orders <- list(
      by_higher, by_lower, by_lower[sample(last), ], by_lower[c(seq_len(last), last), ],
      by_higher[c(2:last, 1), ], rbind(by_lower, c(40, 40)), group_edges_by_end(by_lower, 1),
      group_edges_by_end(by_higher, 2), group_edges_by_end(rbind(by_higher, by_higher), 2)
    )
    for (edges in orders) {
      g <- igraph::make_graph(t(edges), 40, directed = FALSE)
      index <- index_quietly(g)
      expect_identical(index$neighbours, unname(which(ties + t(ties) == 1, TRUE)[, 1]) - 1L)
      expect_equal(diff(index$offsets), colSums(ties + t(ties)))
      expect_equal(index$components, igraph::components(g)$no)
    }
  }
})

test_that("graphs too large for the cache give the same lists in every order", {
  withr::local_seed(5)
  n <- 70000
  for (edges in c(50, 6e5)) {
    ends <- igraph::as_edgelist(igraph::sample_gnm(n, edges))
    both <- rbind(ends, ends[, 2:1])
    expected <- list(
      offsets = c(0L, cumsum(tabulate(both, n)) %/% 2L),
      neighbours = as.integer(both[order(both[, 1], both[, 2]), 2] - 1)
    )
    shuffled <- ends[sample(edges), ]
    orders <- list(
      ends[order(ends[, 1], ends[, 2]), ], ends[order(ends[, 2], ends[, 1]), ], shuffled,
      group_edges_by_end(ends, 1), group_edges_by_end(ends, 2),
      group_edges_by_end(rbind(ends, ends[1:9, ]), 1)
    )
    graphs <- lapply(orders, function(order) igraph::make_graph(t(order), n, directed = FALSE))
    for (g in c(graphs, list(igraph::make_graph(t(shuffled[, 2:1]), n, directed = TRUE)))) {
      expect_true(identical(unclass(index_quietly(g))[names(expected)], expected))
    }
  }
})

test_that("a vertex table of some positions is a subset of the full table, also after saving", {
  index <- index_graph(example_graph("polblogs"))
  full_table <- build_vertex_table(index)
  positions <- c(900L, 3L, 3L, 127L)
  saved <- serialize(build_vertex_table(index, positions), NULL)
  expect_lt(length(saved), 2000)
  subset_table <- unserialize(saved)
  for (name in c("id", "degree", "clustering")) {
    expect_equal(subset_table[[name]], full_table[[name]][positions])
  }
  expect_equal(subset_table$attributes$leaning, full_table$attributes$leaning[positions])
})

test_that("an index uses at most 12 bytes per edge and 32 per vertex", {
  withr::local_seed(3)
  for (edges in c(0, 1e5)) {
    index <- index_graph(igraph::sample_gnm(1e4, edges))
    expect_lte(as.numeric(utils::object.size(index)), 12 * edges + 32 * 1e4)
  }
})

test_that("an index survives serialization, and is returned unchanged", {
  index <- index_graph(example_graph("lesmis"))
  expect_identical(index_graph(unserialize(serialize(index, NULL))), index)
  expect_output(print(index), "77 vertices, 254 edges, 1 component")
  index$neighbours <- index$neighbours[-1]
  expect_error(index_graph(index), "corrupt", class = "netsounder_error_graph")
})

test_that("a graph that exceeds the size limit is an error", {
  expect_error(check_graph_size(2e9, 0, "g", NULL), class = "netsounder_error_limit")
  expect_error(check_graph_size(0, 2e9, "g", NULL), class = "netsounder_error_limit")
})
