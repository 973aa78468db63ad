compute_igraph_structure <- function(population, ties) {
  g <- build_nomination_graph(population$named, ties)
  side <- as.integer(factor(population$roster$side))
  ends <- igraph::as_edgelist(g)
  c(
    igraph::ecount(g), igraph::edge_density(g), igraph::transitivity(g),
    igraph::reciprocity(build_nomination_graph(population$named, "directed")),
    mean(side[ends[, 1]] == side[ends[, 2]]),
    igraph::assortativity_nominal(g, side), igraph::assortativity(g, population$roster$age)
  )
}

all_terms <- ~ edges + density + transitivity + reciprocity + same(side) + assortativity(side) +
  assortativity(age)

test_that("a census of nominations gives igraph's values, capped or not", {
  population <- simulate_nominations(40, 5)
  for (ties in tie_rules) {
    g <- build_nomination_graph(population$named, ties)
    for (limit in c(Inf, max(rowSums(population$named)))) {
      x <- build_nomination_survey(population, 1:40, ties, limit = limit)
      actual <- tidy(estimate_structure(x, all_terms))
      expect_equal(actual$estimate, compute_igraph_structure(population, ties))
      expect_equal(actual$std.error, numeric(7))
      expect_equal(tidy(summary(x))$estimate[1:2], igraph::ecount(g) * c(1, 2 / 40))
      means <- coef(estimate_mean(x, ~ degree + indegree + outdegree, subset = side == "a"))
      degrees <- cbind(igraph::degree(g), colSums(population$named), rowSums(population$named))
      expect_equal(unname(means), colMeans(degrees[population$roster$side == "a", ]))
    }
  }
  mixing <- estimate_structure(
    build_nomination_survey(population, 1:40, "directed"), ~ mixing(side)
  )
  cells <- rowsum(t(rowsum(population$named, population$roster$side)), population$roster$side)
  expect_equal(unname(coef(mixing)), c(cells) / sum(cells))
})

test_that("counts of nominated ties are unbiased over all samples, and never negative", {
  # Any three vertices include an unreciprocated nomination.
  population <- simulate_nominations(7, 3)
  population$named[upper.tri(population$named)] <- 1
  population$named[lower.tri(population$named)] <- 0
  population$named[cbind(c(2, 4), c(1, 3))] <- 1
  for (ties in tie_rules) {
    for (size in c(3, 5)) {
      actual <- utils::combn(7, size, function(respondents) {
        coef(estimate_structure(
          build_nomination_survey(population, respondents, ties, uniform = TRUE), ~edges
        ))
      })
      expect_gte(min(actual), 0)
      expect_equal(mean(actual), igraph::ecount(build_nomination_graph(population$named, ties)))
    }
  }
})

test_that("intervals from nominations have nominal coverage", {
  population <- simulate_nominations(150, 8)
  withr::local_seed(2)
  for (ties in tie_rules) {
    in_domain <- population$roster$side == "a"
    degree <- mean(igraph::degree(build_nomination_graph(population$named, ties))[in_domain])
    truth <- c(compute_igraph_structure(population, ties), degree)
    covered <- replicate(60, {
      x <- build_nomination_survey(population, sample(150, 100), ties, uniform = TRUE)
      limits <- rbind(
        confint(estimate_structure(x, all_terms)),
        confint(estimate_mean(x, ~degree, subset = side == "a"))
      )
      limits[, 1] <= truth & truth <= limits[, 2]
    })
    expect_gt(min(rowMeans(covered)), 0.95 - 3.5 * sqrt(0.95 * 0.05 / 60))
  }
})

test_that("quantities that are not estimable from nominations are errors", {
  population <- simulate_nominations(40, 5)
  x <- build_nomination_survey(population, 1:30, "directed", uniform = TRUE)
  expect_rejected <- function(code) {
    expect_error(code, "estimate_with", class = "netsounder_error_design")
  }
  expect_rejected(estimate_mean(x, ~ degree + I(degree > 3)))
  expect_rejected(estimate_mean(x, ~indegree))
  expect_rejected(estimate_mean(x, ~age, by = ~degree))
  expect_rejected(estimate_quantile(x, ~degree))
  expect_rejected(estimate_ratio(x, ~degree, ~age))
  expect_rejected(estimate_structure(x, ~ assortativity(degree)))
  expect_equal(unname(coef(estimate_mean(x, ~outdegree))), mean(rowSums(population$named[1:30, ])))
  population$named[1, 2] <- NA
  for (respondents in list(1:30, 1:40)) {
    x <- build_nomination_survey(population, respondents, "directed", uniform = TRUE)
    expect_rejected(estimate_structure(x, ~reciprocity))
    expect_rejected(estimate_mean(x, ~outdegree))
    expect_output(print(summary(x)), "estimate_with")
  }
})
