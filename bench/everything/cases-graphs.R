# Reads each form of a network, and compares with igraph's reader for that form.

estimate_with_igraph <- function(g, degree, steps) {
  1 / mean(1 / degree[as.integer(igraph::random_walk(g, 1, steps))])
}

as_igraph <- alist(
  g = g, edges = igraph::graph_from_data_frame(edges, FALSE),
  named = igraph::graph_from_data_frame(named, FALSE),
  sparse = igraph::graph_from_adjacency_matrix(sparse, "undirected"),
  dense = igraph::graph_from_adjacency_matrix(dense, "undirected"),
  statnet = igraph::graph_from_edgelist(network::as.edgelist(statnet), FALSE)
)
forms <- c(
  g = "igraph", edges = "table of numbers", named = "table of names", sparse = "sparse matrix",
  dense = "dense matrix", statnet = "network"
)
for (form in names(forms)) {
  graph <- as.name(form)
  peer <- as_igraph[[form]]
  indexing <- bquote(index_graph(.(graph)))
  if (form == "g") {
    add_reference_case(
      "index_graph: igraph", indexing, quote(igraph::as_edgelist(g)), "as_edgelist"
    )
  } else {
    add_peer_case(paste("index_graph:", forms[form]), indexing, peer, "igraph")
  }
  add_peer_case(
    paste("estimate_mean:", forms[form]),
    bquote(estimate_mean(.(graph), ~degree, budget = budget, method = "rds", unit = "steps")),
    bquote(with(list(h = .(peer)), estimate_with_igraph(h, igraph::degree(h), budget))),
    "random_walk"
  )
  add_reference_case(
    paste("draw_survey:", forms[form]), bquote(draw_survey(.(graph), 50)),
    bquote(igraph::adjacent_vertices(.(peer), 1:50)), "50 lists"
  )
}
add_peer_case(
  "index_graph: other columns", quote(index_graph(wide, ends = 2:3, tie = ~ friend == 1)),
  quote(igraph::graph_from_data_frame(wide[wide$friend == 1, 2:3], FALSE)), "igraph"
)
add_peer_case(
  "index_graph: sheet", quote(index_graph(sheet, ends = 1:6, na = -1)),
  quote(with(list(long = data.frame(sheet$pupil, to = unlist(sheet[-1], use.names = FALSE))), {
    igraph::graph_from_data_frame(long[long$to != -1, ], FALSE)
  })), "igraph"
)
add_peer_case(
  "index_graph: all pairs", quote(index_graph(all_pairs, tie = ~ tied == 1)),
  quote(with(all_pairs, {
    igraph::graph_from_data_frame(
      all_pairs[tied == 1, 1:2], FALSE, unique(c(from, to))
    )
  })), "igraph"
)
add_peer_case(
  "index_graph: matrix in a table", quote(index_graph(dense_frame)),
  quote(igraph::graph_from_adjacency_matrix(as.matrix(dense_frame), "undirected")), "igraph"
)
add_reference_case(
  "example_graph", quote(example_graph("polblogs")), quote(igraph::make_ring(16714)), "a ring"
)
