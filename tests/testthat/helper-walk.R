lesmis <- netsounder::example_graph("lesmis")
lesmis_terms <- ~ degree + I(degree > 10) + I(degree < 4) + clustering
walk_names <- c("stratified", "rds", "mh", "rl", "nonbacktracking", "tours", "frontier")

expect_within_se <- function(value, truth, std_error, n_errors = 4) {
  testthat::expect_lt(max(abs(value - truth) / std_error), n_errors)
}

# Expects the mean of independent `values` to equal `truth` within Monte Carlo error.
expect_mean <- function(values, truth, n_errors = 4) {
  expect_within_se(mean(values), truth, stats::sd(values) / sqrt(length(values)), n_errors)
}

expect_near_truth <- function(estimate, truth) {
  table <- as.data.frame(estimate)
  expect_within_se(table$estimate, truth, table$std.error + 1e-9, n_errors = 5)
}

# The data of the first layer of `plot` with this `geom`.
get_geom_data <- function(plot, geom) {
  ggplot2::layer_data(plot, Position(function(layer) inherits(layer$geom, geom), plot$layers))
}

run_seeded <- function(code, seed = 1) withr::with_seed(seed, code)

# A star, a ring and three isolated vertices, with a variable that differs between them.
make_disconnected_graph <- function() {
  g <- igraph::disjoint_union(
    igraph::make_star(20, "undirected"), igraph::make_ring(7), igraph::make_empty_graph(3, FALSE)
  )
  igraph::set_vertex_attr(g, "x", value = rep(c(1, 5, 20), c(20, 7, 3)))
}

expect_coverage <- function(covered, level = 0.95) {
  testthat::expect_gt(mean(covered %in% TRUE), level - 4 * sqrt(0.95 * 0.05 / length(covered)))
}

# Two communities with different mean degrees, of 1,200 and 800 vertices, joined by one edge.
make_barbell_graph <- function() {
  make_community <- function(n, m) igraph::sample_pa(n, m = m, directed = FALSE)
  g <- run_seeded(make_community(1200, 3) + make_community(800, 6))
  g <- igraph::add_edges(g, c(1200, 2000))
  igraph::set_vertex_attr(g, "small", value = seq_len(2000) > 1200)
}

access_cases <- list(
  links = list(access = "links"), draws = list(access = "draws"),
  costly_draws = list(access = "draws", draw_cost = 10), profiles = list(access = "profiles"),
  all = list(access = c("draws", "profiles"), draw_cost = 2)
)

crawl_with_access <- function(g, budget, access, ...) {
  do.call(netsounder::crawl, c(list(g, budget, ...), access_cases[[access]]))
}
