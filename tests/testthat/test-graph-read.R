draw_tie_matrix <- function(n, density) matrix(stats::rbinom(n^2, 1, density), n)

make_simple_adjacency <- function(ties, rule) {
  adjacency <- if (rule == "either") pmax(ties, t(ties)) else pmin(ties, t(ties))
  diag(adjacency) <- 0
  adjacency
}

as_sparse <- function(ties, ...) {
  ends <- which(ties != 0 | is.na(ties), arr.ind = TRUE)
  Matrix::sparseMatrix(ends[, 1], ends[, 2], x = ties[ends], dims = dim(ties), ...)
}

test_that("every directed form gives the same graph as dense matrix operations", {
  skip_if_not_installed("Matrix")
  skip_if_not_installed("network")
  withr::local_seed(1)
  for (n in c(1, 2, 3, 8, 20)) {
    for (density in c(0, 0.3, 1)) {
      ties <- draw_tie_matrix(n, density)
      ends <- which(ties == 1, arr.ind = TRUE)
      statnet <- network::network.initialize(n, loops = TRUE)
      forms <- list(
        dense = ties, logical = ties == 1, weighted = -2.5 * ties, Matrix = Matrix::Matrix(ties),
        sparse = as_sparse(ties), triplet = as_sparse(ties, repr = "T"),
        pattern = Matrix::sparseMatrix(ends[, 1], ends[, 2], dims = c(n, n)),
        igraph = igraph::graph_from_adjacency_matrix(ties),
        network = network::add.edges(statnet, ends[, 1], ends[, 2])
      )
      for (rule in c("either", "mutual")) {
        actual <- lapply(forms, function(form) as_dense_adjacency(index_quietly(form, rule)))
        expect_equal(actual, lapply(forms, function(form) make_simple_adjacency(ties, rule)))
        table <- index_quietly(as.data.frame(ends), rule, vertices = seq_len(n))
        expect_equal(as_dense_adjacency(table), make_simple_adjacency(ties, rule))
      }
    }
  }
})

test_that("undirected forms are read silently, with their names, under either rule", {
  skip_if_not_installed("Matrix")
  skip_if_not_installed("network")
  g <- example_graph("lesmis")
  dense <- igraph::as_adjacency_matrix(g, sparse = FALSE)
  sparse <- as_sparse(dense, dimnames = dimnames(dense))
  forms <- list(
    g, dense, sparse, Matrix::forceSymmetric(sparse, "U"), Matrix::forceSymmetric(sparse, "L"),
    network::network(dense, directed = FALSE),
    structure(g, class = c("tbl_graph", "igraph"), active = "nodes")
  )
  for (form in forms) {
    for (rule in c("either", "mutual")) {
      index <- expect_silent(index_graph(form, rule))
      expect_equal(as_dense_adjacency(index), unname(dense))
      expect_identical(index$ids, igraph::V(g)$name)
    }
  }
})

test_that("one message counts everything that was changed", {
  g <- igraph::make_graph(c(1, 2, 2, 1, 1, 2, 2, 3, 3, 4, 4, 4))
  g <- igraph::set_edge_attr(g, "weight", value = 2)
  collect_messages <- function(...) gsub("\\s+", " ", capture_messages(index_graph(...)))
  expect_length(collect_messages(g), 1)
  expect_match(
    collect_messages(g), "undirected: kept 2 one-way ties.*1 loop.*1 repeated edge.*weights"
  )
  expect_match(collect_messages(g, "mutual"), "dropped 2 one-way ties")
  expect_message(index_graph(g), class = "netsounder_message_simplified")
  expect_match(
    collect_messages(igraph::make_graph(c(1, 2, 2, 1), directed = FALSE)), "1 repeated edge"
  )
  expect_match(collect_messages(matrix(c(0, 3, 3, 0), 2)), "weights")
})

test_that("NA is unobserved, never 0 or 1, except on the diagonal", {
  skip_if_not_installed("Matrix")
  skip_if_not_installed("network")
  ties <- 1 - diag(3)
  diag(ties) <- NA
  expect_equal(as_dense_adjacency(expect_silent(index_graph(ties))), 1 - diag(3))
  ties[1, 3] <- NA
  statnet <- network::network(1 - diag(3))
  statnet[1, 3] <- NA
  for (form in list(ties, ties == 1, as_sparse(ties), statnet)) {
    expect_error(index_graph(form), "1, 3", class = "netsounder_error_unobserved")
  }
})

test_that("a stored zero is no tie, and a large sparse matrix stays sparse", {
  skip_if_not_installed("Matrix")
  sparse <- Matrix::sparseMatrix(c(1, 2), c(2, 3), x = c(1, 0), dims = c(2e5, 2e5))
  expect_equal(count_edges(index_graph(sparse)), 1)
  expect_equal(count_edges(index_graph(Matrix::sparseMatrix(1, 2, dims = c(2e5, 2e5)))), 1)
})

test_that("columns are matched to rows by name", {
  ids <- c("a b", "7", "c")
  path <- matrix(c(0, 1, 0, 1, 0, 1, 0, 1, 0), 3, dimnames = list(ids, ids))
  expect_equal(list_edge_labels(index_graph(path[, c(3, 1, 2)])), c("7-a b", "7-c"))
  expect_equal(list_edge_labels(index_graph(as.matrix(data.frame(path)))), c("7-a b", "7-c"))
  colnames(path)[3] <- "d"
  expect_error(index_graph(path), "different vertices", class = "netsounder_error_graph")
})

test_that("vertex attributes are preserved", {
  skip_if_not_installed("network")
  g <- igraph::set_vertex_attr(igraph::make_ring(3), "age", value = c(30, NA, 50))
  expect_equal(index_graph(g)$attributes, list(age = c(30, NA, 50)))
  statnet <- network::network(1 - diag(3), directed = FALSE)
  statnet <- network::set.vertex.attribute(statnet, "age", c(30, 50), v = c(1, 3))
  expect_equal(index_graph(statnet)$attributes, list(age = c(30, NA, 50)))
})

test_that("a network's deleted edges are omitted, and a two-mode network keeps both modes", {
  skip_if_not_installed("network")
  statnet <- network::network(1 - diag(3), directed = FALSE)
  statnet[1, 2] <- 0
  expect_equal(list_edge_labels(index_graph(statnet)), c("1-3", "2-3"))
  two_mode <- network::network(matrix(c(1, 0, 1, 1, 0, 1), 2), bipartite = 2, directed = FALSE)
  expect_equal(list_edge_labels(index_graph(two_mode)), c("1-3", "1-4", "2-4", "2-5"))
})

test_that("a square matrix of two edges is not silently read as an adjacency matrix", {
  expect_message(index_graph(rbind(c(1, 2), c(2, 3))), "weights")
})

test_that("an input that is not a graph raises a classed error", {
  invalid <- list(
    NULL, "lesmis", 1:3, list(1, 2), matrix(1, 3, 2), matrix("a", 2, 2), matrix(0, 0, 0),
    igraph::make_empty_graph(0)
  )
  for (g in invalid) expect_error(index_graph(g), "`g`", class = "netsounder_error_graph")
  ring <- igraph::make_ring(3)
  expect_error(index_graph(ring, "both"), "`ties`", class = "netsounder_error_argument")
  expect_error(index_graph(ring, vertices = 1:3), "`vertices`", class = "netsounder_error_argument")
})

test_that("a network's deleted edges are omitted, and its weights are reported", {
  skip_if_not_installed("network")
  x <- network::network.initialize(4, directed = FALSE)
  expect_identical(count_edges(index_graph(x)), 0)
  x <- network::add.edges(x, c(1, 2, 3), c(2, 3, 4))
  x <- network::set.edge.attribute(x, "weight", 2, e = 3)
  x <- network::delete.edges(x, 2)
  expect_message(index <- index_graph(x), "ignored the weights")
  expect_identical(index$neighbours + 1L, c(2L, 1L, 4L, 3L))
})

test_that("a network's vertex attributes match those of get.vertex.attribute()", {
  skip_if_not_installed("network")
  net <- network::network(cbind(1:3, 2:4), directed = FALSE)
  network::set.vertex.attribute(net, "age", c(30, 41), v = c(1, 3))
  network::set.vertex.attribute(net, "clubs", list("a", c("a", "b"), "b", "c"))
  expect_identical(index_graph(net)$attributes, list(
    age = network::get.vertex.attribute(net, "age"),
    clubs = network::get.vertex.attribute(net, "clubs", unlist = FALSE)
  ))
  # As the networkLite package stores one.
  lite <- structure(list(el = data.frame(1, 2), gal = net$gal), class = c("networkLite", "network"))
  expect_error(index_graph(lite), "networkLite", class = "netsounder_error_graph")
})
