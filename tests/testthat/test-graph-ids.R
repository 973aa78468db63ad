test_that("numbers become ids with all their digits", {
  expect_identical(
    as_id(c(100000, 1e15, 2^53, -3, -0, 2.5, NA)),
    c("100000", "1000000000000000", "9007199254740992", "-3", "0", "2.5", NA)
  )
  expect_identical(as_id(100000L), "100000")
  expect_identical(as_id(factor(c("b", "a"))), c("b", "a"))
  withr::local_options(scipen = -9, OutDec = ",")
  expect_identical(as_id(c(100000, 2.5)), c("100000", "2.5"))
  expect_identical(as_id(100000L), "100000")
})

test_that("distinct numbers never share an id", {
  close_numbers <- c(0.3, 0.1 + 0.2, 1e15 + 0.5, 1e15)
  expect_length(unique(as_id(close_numbers)), 4)
})

test_that("numbers that have lost precision, and values of other types, are rejected as ids", {
  for (invalid in list(2^53 + 2, -2^60, Inf, TRUE, list("a"), Sys.Date())) {
    expect_error(as_id(invalid), class = "netsounder_error_id")
  }
  expect_error(index_graph(data.frame(from = 1, to = 2^60)), "as text")
})

test_that("ids are names where there are names, even names that look like positions", {
  g <- igraph::set_vertex_attr(igraph::make_ring(3), "name", value = c(100000, 1, 2))
  index <- index_graph(g)
  expect_identical(get_vertex_ids(index), c("100000", "1", "2"))
  expect_identical(find_vertex_positions(index, c(1, 1e5)), c(2L, 1L))
  expect_identical(find_vertex_positions(index, factor("2")), 3L)
  expect_error(
    find_vertex_positions(index, 3), "not in the graph: 3", class = "netsounder_error_id"
  )
})

test_that("ids are positions where there are no names", {
  index <- index_graph(igraph::make_ring(5))
  expect_identical(get_vertex_ids(index), 1:5)
  expect_identical(find_vertex_positions(index, c("5", "1")), c(5L, 1L))
  expect_identical(find_vertex_positions(index, factor(c(4, 2))), c(4L, 2L))
  for (invalid in list(0, 6, -1, 1.5, NA, Inf, "a")) {
    expect_error(
      find_vertex_positions(index, invalid), "positions 1 to 5", class = "netsounder_error_id"
    )
  }
})

test_that("an igraph vertex sequence is accepted as ids", {
  for (g in list(example_graph("lesmis"), igraph::make_ring(9))) {
    expect_identical(find_vertex_positions(index_graph(g), igraph::V(g)[c(7, 2)]), c(7L, 2L))
  }
})

test_that("missing and repeated names are errors, and braces in them are not interpolated", {
  build_named_ring <- function(...) {
    igraph::set_vertex_attr(igraph::make_ring(3), "name", value = c(...))
  }
  expect_error(
    index_graph(build_named_ring("a", NA, "c")), "vertices 2", class = "netsounder_error_id"
  )
  expect_error(
    index_graph(build_named_ring("{x}", "{x}", "c")), "[{]x[}]", class = "netsounder_error_id"
  )
})

test_that("an index finds names as match() does, also after saving and in another encoding", {
  withr::local_seed(1)
  zoe <- "Zo\u00eb"
  for (n in c(1, 2, 7, 500)) {
    names <- c(zoe, paste0("v", sample(1000, n - 1), recycle0 = TRUE))
    g <- igraph::make_empty_graph(n, directed = FALSE)
    index <- index_graph(igraph::set_vertex_attr(g, "name", value = names))
    requested <- c(sample(names), "nobody", "", NA, iconv(zoe, "UTF-8", "latin1"))
    expect_identical(match_ids(index, requested), match(requested, names))
    saved <- unserialize(serialize(index, NULL))
    expect_identical(cpp_find_ids(names, saved$ids), seq_len(n))
    expect_identical(match_ids(saved, rev(names)), rev(seq_len(n)))
    expect_identical(match_ids(saved, requested), match(requested, names))
  }
})
