# For a simple graph on the positions 1 to `n`, the part of each edge's unit weight that goes to
# `from`, such that the maximum vertex load is nearly minimal. The edges are sorted first, so that
# the split depends only on the graph and not on the order of its edges.
split_edge_weights <- function(from, to, n) {
  low <- pmin(from, to)
  high <- pmax(from, to)
  edge_order <- order(low, high, method = "radix")
  from_weights <- numeric(length(from))
  from_weights[edge_order] <- cpp_split_edge_weights(low[edge_order], high[edge_order], n)
  is_reversed <- from > to
  from_weights[is_reversed] <- 1 - from_weights[is_reversed]
  from_weights
}
