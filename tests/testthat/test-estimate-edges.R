list_tie_keys <- function(sample) {
  ends <- igraph::as_edgelist(as.igraph(sample))
  unique(paste(pmin(ends[, 1], ends[, 2]), pmax(ends[, 1], ends[, 2])))
}

test_that("edges and density are never below the observed ties", {
  withr::local_seed(1)
  graph <- index_graph(example_graph("lesmis"))
  samplers <- list(
    function() list(crawl(graph, 40, access = "links")),
    function() list(crawl(graph, 40, access = "draws")),
    function() list(crawl(graph, 25, "nonbacktracking"), crawl(graph, 25, "nonbacktracking")),
    function() list(draw_survey(graph, 65))
  )
  for (draw_samples in samplers) {
    margins <- replicate(15, {
      samples <- draw_samples()
      observed <- length(unique(unlist(lapply(samples, list_tie_keys))))
      sample <- if (length(samples) > 1) do.call(c, samples) else samples[[1]]
      fit <- estimate_structure(sample, ~ edges + density)
      values <- cbind(coef(fit), confint(fit, level = 0.999)) * c(1, choose(77, 2))
      min(values, na.rm = TRUE) - observed
    })
    # The bound is attained, so it is the number of observed ties and no more.
    expect_equal(min(margins), 0)
  }
})

test_that("a subgroup's edges are bounded by its own observed ties", {
  withr::local_seed(2)
  graph <- simulate_people_graph(120)
  samples <- list(
    draw_survey(graph, 110), crawl(graph, 100, access = "profiles"), draw_referrals(graph, 80)
  )
  for (sample in samples) {
    observed <- as.igraph(sample)
    expected <- vapply(c("a", "b", "c"), function(team) {
      igraph::ecount(igraph::induced_subgraph(observed, which(igraph::V(observed)$team == team)))
    }, 0)
    settings <- if (inherits(sample, "netsounder_referral")) list(population = 120)
    fit <- do.call(estimate_structure, c(list(sample, ~edges, by = ~team), settings))
    lower <- confint(fit, level = 1 - 1e-12)[, 1]
    expect_true(all(coef(fit) >= expected & lower >= expected))
    expect_true(all(lower <= vapply(c("a", "b", "c"), function(team) {
      igraph::ecount(igraph::induced_subgraph(graph, which(igraph::V(graph)$team == team)))
    }, 0)))
  }
})
