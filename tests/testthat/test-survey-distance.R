# Equidistant pairs are ordered by one permutation of the vertices, which is recovered here from
# coincident points.
sort_closest_pairs <- function(pairs, n) {
  star <- cpp_find_closest_pairs(matrix(0, 1, n), seq_len(n), n - 1)
  ends <- c(rbind(star$from, star$to))
  index <- order(unique(c(which.max(tabulate(ends)), ends)))
  ends <- list(index[pairs$from], index[pairs$to])
  pairs[order(pairs$squared, do.call(pmin, ends), do.call(pmax, ends)), ]
}

test_that("the threshold and all predictions equal brute force, with ties and noise", {
  withr::local_seed(1)
  for (case in 1:120) {
    n <- sample(c(2:6, 40, 90), 1)
    grid <- sample(c(1, 2, 5, 1000), 1)
    points <- matrix(sample.int(grid, n * sample(4, 1), replace = TRUE), n)
    pairs <- list_pairs_by_distance(points)
    flipped <- stats::runif(nrow(pairs)) < sample(c(0, 0.02, 0.4), 1)
    pairs$tied <- xor(pairs$squared <= stats::quantile(pairs$squared, stats::runif(1)), flipped)
    s <- draw_survey(build_graph_from_pairs(pairs[pairs$tied, ], n), sample(n, 1))
    fit <- complete_network(s, model_distance(points))

    is_observed <- pairs$from %in% s$surveyed | pairs$to %in% s$surveyed
    thresholds <- c(-1, unique(pairs$squared[is_observed & pairs$tied]))
    mistakes <- vapply(
      thresholds, function(x) sum(is_observed & (pairs$squared <= x) != pairs$tied), 0
    )
    best <- thresholds[which.min(mistakes)]
    edge <- ifelse(is_observed, pairs$tied, pairs$squared <= best)
    k <- sample(0:nrow(pairs), 1)
    top <- utils::head(sort_closest_pairs(pairs[!is_observed, ], n), k)
    expect_identical(
      list(
        fit$fitted_model$squared, fit$fitted_model$mistakes, predict(fit, pairs[2:1]),
        as.list(top_edges(fit, k)[1:2]), nrow(tidy(fit))
      ),
      list(best, min(mistakes), as.numeric(edge), as.list(top[1:2]), sum(edge))
    )
  }
})

test_that("coinciding points and one long edge need no pass over all pairs", {
  n <- 1e5
  reports <- list(from = rep(1L, n - 1), to = 2:n)
  s <- new_survey(list(n = n), 1L, reports, uniform = TRUE)
  fit <- complete_network(s, model_distance(rep(0, n)))
  ends <- unlist(top_edges(fit, 1000)[1:2])
  expect_equal(mean(unique(ends)), n / 2, tolerance = 0.1) # not the start of the roster
  expect_equal(summary(fit)$predicted_edges, choose(n - 1, 2))
  expect_error(as.igraph(fit), class = "netsounder_error_limit")

  ring <- draw_survey(igraph::make_ring(n), n)
  fitted_model <- complete_network(ring, model_distance(seq_len(n)))$fitted_model
  expect_equal(c(fitted_model$squared, fitted_model$mistakes), c(1, 1))
})

test_that("a list long enough to be sorted in chunks is in order", {
  x <- withr::with_seed(3, stats::runif(1200))
  expect_equal(
    sqrt(cpp_find_closest_pairs(t(x), 1:1200, 6e5)$squared), sort(c(stats::dist(x)))[1:6e5]
  )
})

test_that("coordinates come by attribute, by position or by row name", {
  withr::local_seed(2)
  g <- igraph::sample_grg(60, 0.3, coords = TRUE)
  igraph::V(g)$name <- paste0("v", 1:60)
  s <- draw_survey(g, 20)
  table <- data.frame(x = igraph::V(g)$x, y = igraph::V(g)$y)
  find_top_edges <- function(coords) top_edges(complete_network(s, model_distance(coords)), 30)
  expect_equal(find_top_edges(table), find_top_edges(c("x", "y")))
  rownames(table) <- igraph::V(g)$name
  expect_equal(find_top_edges(table[60:1, ]), find_top_edges(c("x", "y")))

  expect_error(find_top_edges("z"), "\"z\"", class = "netsounder_error_argument")
  expect_error(find_top_edges("name"), "not numbers", class = "netsounder_error_argument")
  expect_error(find_top_edges(table[-1, ]), "59", class = "netsounder_error_argument")
  expect_error(find_top_edges(NULL), class = "netsounder_error_argument")
  expect_error(find_top_edges(c(1:59, NA)), "v60", class = "netsounder_error_argument")
  expect_error(find_top_edges(c(Inf, 1:59)), "v1", class = "netsounder_error_argument")
  rownames(table)[3] <- "other"
  expect_error(find_top_edges(table), "v3", class = "netsounder_error_id")
})

test_that("integer row names are ids, unless they could be row numbers", {
  build_survey <- function(ids) draw_survey(data.frame(from = ids[1], to = ids[2:3]), 3)
  coords <- data.frame(x = c(9, 1, 2), row.names = c(30L, 10L, 20L))
  fit <- complete_network(build_survey(c(10, 20, 30)), model_distance(coords))
  expect_equal(c(fit$fitted_model$points), c(1, 2, 9))
  rownames(coords) <- c(3L, 1L, 2L)
  expect_error(
    complete_network(build_survey(1:3), model_distance(coords)), "sorting",
    class = "netsounder_error_id"
  )
})
