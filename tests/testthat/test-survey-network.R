test_that("a network has the observed ties as edges, and unobserved pairs as missing edges", {
  skip_if_not_installed("network")
  population <- simulate_nominations(30, 6)
  population$named[cbind(c(1, 2, 3, 4), c(2, 1, 9, 25))] <- NA
  observed <- replace(population$named > 0, row(population$named) > 20 & !diag(30), NA)
  truths <- list(
    directed = observed, either = observed | t(observed), mutual = observed & t(observed)
  )
  for (ties in tie_rules) {
    net <- network::as.network(build_nomination_survey(population, 1:20, ties, limit = 6))
    expect_equal(unname(network::as.sociomatrix(net)), truths[[ties]] + 0)
    expect_identical(network::is.directed(net), ties == "directed")
    expect_identical(network::get.vertex.attribute(net, "side"), population$roster$side)
    expect_identical(network::get.vertex.attribute(net, "sampled"), 1:30 <= 20)
  }
})

test_that("undirected ties are missing among unsurveyed vertices and those with truncated lists", {
  skip_if_not_installed("network")
  g <- igraph::make_graph("Zachary")
  ties <- unname(as.matrix(igraph::as_adjacency_matrix(g)))
  ties[21:34, 21:34] <- NA
  diag(ties) <- 0
  build_sociomatrix <- function(...) {
    unname(network::as.sociomatrix(network::as.network(vertex_survey(...))))
  }
  expect_equal(build_sociomatrix(ties), ties)
  is_incomplete <- 1:34 %in% c(1, 3, 21:34)
  unobserved <- outer(is_incomplete, is_incomplete) & ties == 0 & !diag(34)
  expect_equal(build_sociomatrix(ties, limit = 10), replace(ties, unobserved, NA))
  expect_equal(build_sociomatrix(igraph::make_empty_graph(3, FALSE), 1:3), matrix(0, 3, 3))
  large <- run_seeded(draw_survey(igraph::make_ring(1e5), 10))
  expect_error(network::as.network(large), "300,000", class = "netsounder_error_limit")
})

test_that("the edges are stored as the network package would store them", {
  skip_if_not_installed("network")
  edges <- run_seeded(list_pairs_by_distance(matrix(stats::runif(12)))[1:40, ])
  missing <- 1:40 > 25
  sort_edge_lists <- function(net) {
    for (lists in c("iel", "oel")) net[[lists]] <- lapply(net[[lists]], sort)
    net
  }
  for (directed in c(FALSE, TRUE)) {
    net <- network::network.initialize(13, directed = directed)
    built <- with_network_edges(net, edges, missing)
    names <- rep(list("na"), 40)
    net <- network::add.edges(net, edges$from, edges$to, names, lapply(missing, list))
    expect_identical(sort_edge_lists(built), sort_edge_lists(net))
  }
})
