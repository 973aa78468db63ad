# A connected network whose vertices have numeric, count, categorical and logical attributes.
simulate_people_graph <- function(n = 120) {
  g <- igraph::sample_pa(n, m = 3, directed = FALSE)
  g <- igraph::simplify(igraph::union(g, igraph::sample_smallworld(1, n, 2, 0.05)))
  igraph::vertex_attr(g) <- list(
    age = stats::rnorm(n, 30 + sqrt(igraph::degree(g)), 5), visits = stats::rpois(n, 3),
    team = sample(c("a", "b", "c"), n, TRUE), smokes = stats::runif(n) < 0.4
  )
  g
}

build_people_table <- function(g) {
  data.frame(id = seq_len(igraph::vcount(g)), degree = igraph::degree(g), igraph::vertex_attr(g))
}

# A census from each kind of sample that has neighbour lists.
build_censuses <- function(g) {
  n <- igraph::vcount(g)
  api <- remote_graph(
    function(id) as.integer(igraph::neighbors(g, as.integer(id))),
    function(id) igraph::vertex_attr(g, index = as.integer(id))
  )
  list(crawl = crawl(g, n), remote = crawl(api, n, start = 1), survey = draw_survey(g, n))
}

expect_estimates <- function(fit, truth) {
  testthat::expect_equal(unname(coef(fit)), unname(c(truth)), tolerance = 1e-10)
}

# For each row, the proportion of `samples` whose interval contains `truth`.
compute_coverage <- function(samples, estimator, truth) {
  covered <- vapply(samples, function(sample) {
    limits <- confint(estimator(sample))
    (limits[, 1] <= truth & truth <= limits[, 2]) %in% TRUE
  }, logical(length(truth)))
  rowMeans(rbind(covered))
}

expect_covers <- function(coverage, samples, min_coverage = 0.95) {
  testthat::expect_gt(min(coverage), min_coverage - 4 * sqrt(0.95 * 0.05 / length(samples)))
}
