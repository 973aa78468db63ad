# Tables of pairs: lists or data frames of the positions `from` and `to`, and optionally more
# columns.

count_all_pairs <- function(vertex_count) vertex_count * pmax(vertex_count - 1, 0) / 2

subset_pairs <- function(pairs, rows) {
  if (is.logical(rows)) rows <- which(rows)
  lapply(pairs, `[`, rows)
}

bind_pairs <- function(tables) do.call(Map, c(list(c), tables))

with_ids <- function(pairs, roster) {
  pairs$from <- get_vertex_ids(roster, pairs$from)
  pairs$to <- get_vertex_ids(roster, pairs$to)
  pairs
}

# The order of `LikelyPair` in C++, for pairs with the lower position first.
order_by_probability <- function(pairs) {
  order(-pairs$probability, cpp_compute_hash_gaps(pairs$from, pairs$to), pairs$from, pairs$to)
}

index_pairs <- function(pairs, n) {
  cpp_build_index(pairs$from, pairs$to, n, FALSE, FALSE)[c("offsets", "neighbours")]
}

list_neighbour_pairs <- function(graph, positions) {
  degrees <- cpp_get_degrees(graph, positions)
  list(
    from = rep(positions, degrees),
    to = graph$neighbours[sequence(degrees, graph$offsets[positions] + 1L)] + 1L
  )
}

# The number of pairs passed to a user's function in one call.
pair_batch_size <- 1e6

# Splits 1 to `count` into consecutive runs of length at most `size`.
split_batches <- function(count, size = pair_batch_size) {
  starts <- seq(1, by = size, length.out = ceiling(count / size))
  lapply(starts, function(start) start:min(start + size - 1, count))
}

# The pairs within `vertices`. Batches are functions, so that only one is in memory at a time.
build_pair_batches <- function(vertices) {
  later_counts <- rev(seq_along(vertices[-1]))
  lapply(
    split(seq_along(later_counts), cumsum(as.numeric(later_counts)) %/% pair_batch_size),
    function(rows) {
      function() {
        list(
          from = rep(vertices[rows], later_counts[rows]),
          to = vertices[sequence(later_counts[rows], rows + 1L)]
        )
      }
    }
  )
}
