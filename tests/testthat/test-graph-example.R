test_that("the examples are simple, undirected, unweighted and connected", {
  for (name in c("lesmis", "polblogs")) {
    g <- expect_silent(example_graph(name))
    expect_true(igraph::is_simple(g) && igraph::is_connected(g))
    expect_false(igraph::is_directed(g))
    expect_length(igraph::edge_attr_names(g), 0)
    expect_silent(index_graph(g))
  }
})

test_that("the examples have their published sizes and labels", {
  lesmis <- example_graph("lesmis")
  expect_equal(c(igraph::vcount(lesmis), igraph::ecount(lesmis)), c(77, 254))
  expect_equal(igraph::degree(lesmis)[["Valjean"]], 36)

  blogs <- example_graph("polblogs")
  expect_equal(c(igraph::vcount(blogs), igraph::ecount(blogs)), c(1222, 16714))
  expect_equal(c(table(igraph::V(blogs)$leaning)), c(conservative = 636, liberal = 586))
  expect_equal(igraph::vertex_attr(blogs, "leaning", "dailykos.com"), "liberal")
})

test_that("the error for an unknown example lists the available names", {
  expect_error(example_graph("karate"), "polblogs", class = "netsounder_error_argument")
})
