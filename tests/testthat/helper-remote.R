# A mock API over an igraph. `requested_ids` logs the list requests, and `before(id)` runs before
# each one.
mock_api <- function(g, before = function(id) NULL) {
  index <- index_graph(g)
  ids <- as.character(get_vertex_ids(index))
  pairs <- list_neighbour_pairs(index, seq_len(index$n))
  lists <- list2env(split(ids[pairs$to], factor(ids[pairs$from], ids)))
  api <- new.env()
  api$lists <- lists
  api$requested_ids <- character()
  api$neighbors <- function(id) {
    before(id)
    api$requested_ids <- c(api$requested_ids, id)
    lists[[id]]
  }
  api
}

try_remote_crawl <- function(neighbors, fetch_profiles = NULL, start = "a", budget = 10, ...) {
  graph <- remote_graph(neighbors, fetch_profiles, backoff = 0, ...)
  tryCatch(run_seeded(crawl(graph, budget, start = start)), error = identity)
}

get_triangle_neighbours <- function(id) setdiff(c("a", "b", "c"), id)

# Random follows among accounts 1 to `n`. The first `celebrity_count` accounts each get `n / 2`
# extra followers, drawn with replacement.
simulate_follow_network <- function(n, celebrity_count = 0, seed = 1) {
  withr::local_seed(seed)
  edges <- cbind(sample(n, 4 * n, TRUE), sample(n, 4 * n, TRUE, 1 / sqrt(sample(n))))
  ring <- cbind(seq_len(n), c(2:n, 1))
  celebrity_edges <- cbind(
    sample(n, celebrity_count * n / 2, TRUE), rep(seq_len(celebrity_count), each = n / 2)
  )
  edges <- unique(rbind(edges, edges[seq_len(2 * n), 2:1], ring, ring[, 2:1], celebrity_edges))
  edges <- edges[edges[, 1] != edges[, 2], ]
  reciprocated <- paste(edges[, 1], edges[, 2]) %in% paste(edges[, 2], edges[, 1])
  list(
    edges = edges, follows = tabulate(edges[, 1], n), followers = tabulate(edges[, 2], n),
    mutuals = tabulate(edges[reciprocated, 1], n), label = stats::runif(n) < 0.3
  )
}

# A directed, paginated service. `calls` counts its requests, and `before()` runs before each one.
mock_service <- function(network, page = 20, private = NULL, hidden = NULL, deleted = NULL,
                         before = function() NULL) {
  service <- list2env(list(network = network, calls = 0))
  count_call <- function() {
    before()
    service$calls <- service$calls + 1
  }
  make_profiles <- function(ids) {
    rows <- as.integer(ids)
    list2DF(c(list(id = ids), lapply(network[c("followers", "follows", "label")], `[`, rows)))
  }
  make_page_callback <- function(id_column, profiled) {
    ends <- factor(network$edges[, id_column], seq_along(network$label))
    lists <- split(as.character(network$edges[, 3 - id_column]), ends)
    function(id, cursor) {
      count_call()
      if (id %in% c(private, deleted)) vertex_unavailable()
      ids <- if (id %in% hidden) character() else lists[[as.integer(id)]]
      offset <- max(0, cursor)
      page_ids <- ids[offset + seq_len(min(page, length(ids) - offset))]
      next_offset <- if (offset + page < length(ids)) offset + page
      list_page(if (profiled) make_profiles(page_ids) else page_ids, next_offset)
    }
  }
  fetch_profiles <- function(ids) {
    count_call()
    make_profiles(setdiff(ids, deleted))
  }
  service$graph <- function(..., profiled = FALSE, measured = !profiled) {
    remote_graph(
      make_page_callback(1, profiled), if (measured) fetch_profiles,
      followers = make_page_callback(2, profiled), ...
    )
  }
  service
}
