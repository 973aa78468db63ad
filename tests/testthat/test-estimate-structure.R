g <- run_seeded(simulate_people_graph())
terms <- ~ edges + density + transitivity + same(team) + assortativity(team) + assortativity(age)

compute_true_structure <- function(g) {
  ends <- igraph::as_edgelist(g, names = FALSE)
  team <- igraph::V(g)$team
  c(
    igraph::ecount(g), igraph::edge_density(g), igraph::transitivity(g),
    mean(team[ends[, 1]] == team[ends[, 2]]),
    igraph::assortativity_nominal(g, as.integer(factor(team)), directed = FALSE),
    igraph::assortativity(g, igraph::V(g)$age, directed = FALSE)
  )
}

test_that("on a census the structure matches igraph, also within subgroups", {
  by_subgroup <- lapply(c(FALSE, TRUE), function(side) {
    compute_true_structure(igraph::induced_subgraph(g, igraph::V(g)$smokes == side))
  })
  ends <- matrix(igraph::V(g)$team[igraph::as_edgelist(g)], ncol = 2)
  mixing <- table(paste(pmin(ends[, 1], ends[, 2]), pmax(ends[, 1], ends[, 2]))) / nrow(ends)
  for (x in build_censuses(g)) {
    expect_estimates(estimate_structure(x, terms), compute_true_structure(g))
    expect_estimates(estimate_structure(x, terms, by = ~smokes), unlist(by_subgroup))
    expect_estimates(estimate_structure(x, ~ mixing(team)), as.vector(mixing))
    by_degree <- estimate_structure(x, ~ assortativity(degree))
    expect_estimates(by_degree, igraph::assortativity_degree(g))
    local <- igraph::transitivity(g, "local", isolates = "zero")
    expect_estimates(estimate_mean(x, ~clustering), mean(local))
    expect_equal(tidy(estimate_structure(x, ~ same(team)))$n, igraph::ecount(g))
  }
})

test_that("each walk's ties converge to the structure, with or without jumps", {
  # The frontier's standard error has one degree of freedom fewer than it has walkers.
  methods <- list(
    "rds", "mh", "nonbacktracking", walk_frontier(32), walk_rds(8), walk_mh(8),
    walk_nonbacktracking(8)
  )
  for (method in methods) {
    x <- run_seeded(crawl(g, 2e5, method, "steps", walkers = 2))
    expect_near_truth(estimate_structure(x, terms), compute_true_structure(g))
    subgraph <- igraph::induced_subgraph(g, igraph::V(g)$smokes)
    expect_near_truth(
      estimate_structure(x, ~ edges + density, subset = smokes),
      compute_true_structure(subgraph)[1:2]
    )
  }
})

test_that("a remote walk estimates the mean of clustering, and no other statistic of it", {
  api <- remote_graph(mock_api(g)$neighbors)
  x <- run_seeded(crawl(api, 1e5, "nonbacktracking", "steps", start = 1))
  local <- igraph::transitivity(g, "local", isolates = "zero")
  high <- igraph::degree(g) > 8
  fit <- estimate_mean(x, ~clustering, by = ~ I(degree > 8))
  expect_near_truth(fit, c(tapply(local, high, mean)))
  expect_identical(tidy(fit)$n, as.numeric(table(high)))
  expect_error(estimate_mean(x, ~ I(clustering > 0.1)), "only\\sits\\smean")
  expect_error(estimate_quantile(x, ~clustering), "only\\sits\\smean")
})

test_that("a survey's counts of ties are unbiased over all samples", {
  small <- igraph::make_graph(c(1, 2, 1, 3, 1, 4, 1, 5, 2, 3, 5, 6), n = 7, directed = FALSE)
  adjacency <- as_dense_adjacency(index_graph(small))
  roster <- data.frame(id = 1:7, early = 1:7 <= 5)
  for (m in c(3, 4, 6)) {
    estimates <- utils::combn(7, m, function(respondents) {
      adjacency[-respondents, ] <- NA
      x <- vertex_survey(adjacency, vertices = roster, uniform = TRUE)
      learned <- replace(x, "learned", "early")
      c(
        coef(estimate_total(x, ~degree)) / 2, coef(estimate_total(x, ~degree, subset = ~early)),
        coef(estimate_structure(learned, ~edges, subset = ~early)),
        coef(estimate_structure(x, ~edges)), igraph::ecount(as.igraph(x))
      )
    })
    expect_equal(rowMeans(estimates[1:3, ]), c(6, 11, 5))
    # `edges` is the unbiased estimate, unless that is below the number of observed ties.
    expect_equal(estimates[4, ], pmax(estimates[1, ], estimates[5, ]))
  }
})

test_that("structure intervals have nominal coverage for surveys, walks and referrals", {
  blogs <- index_graph(example_graph("polblogs"))
  estimate_terms <- function(x) {
    estimate_structure(x, ~ density + same(leaning) + assortativity(degree))
  }
  truth <- coef(estimate_terms(crawl(blogs, 1222)))
  samplers <- list(
    function() draw_survey(blogs, 300), function() crawl(blogs, 300, "nonbacktracking"),
    function() replace(draw_referrals(blogs, 200), "population", 1222)
  )
  for (draw_sample in samplers) {
    samples <- run_seeded(replicate(150, draw_sample(), simplify = FALSE))
    expect_covers(compute_coverage(samples, estimate_terms, truth), samples)
  }
})

test_that("reciprocity is estimated from directed reports, and is an error without them", {
  follows <- run_seeded(igraph::sample_gnp(150, 0.1, directed = TRUE))
  reversed <- run_seeded(igraph::as_edgelist(follows)[sample(igraph::ecount(follows), 700), 2:1])
  follows <- igraph::simplify(igraph::add_edges(follows, t(reversed)))
  reports <- as.data.frame(igraph::as_edgelist(follows))
  build_survey <- function(respondents) {
    suppressMessages(vertex_survey(
      reports[reports$V1 %in% respondents, ], respondents, 1:150, uniform = TRUE
    ))
  }
  expect_estimates(
    estimate_structure(build_survey(1:150), ~reciprocity), igraph::reciprocity(follows)
  )
  samples <- run_seeded(replicate(100, build_survey(sample(150, 60)), simplify = FALSE))
  truth <- c(igraph::reciprocity(follows), count_edges(index_quietly(follows)))
  estimate_terms <- function(x) estimate_structure(x, ~ reciprocity + edges)
  expect_covers(compute_coverage(samples, estimate_terms, truth), samples)
  expect_error(
    estimate_quantile(samples[[1]], ~degree), "indegree of individual vertices",
    class = "netsounder_error_design"
  )
  for (x in build_censuses(g)) expect_error(estimate_structure(x, ~reciprocity), "no\\sdirection")
})

test_that("a sample that lacks the ties for a statistic gives an error with an alternative", {
  withr::local_seed(1)
  expect_error(estimate_structure(crawl(g, 60, "tours"), ~ same(team)), "auto")
  expect_error(estimate_structure(draw_referrals(g, 60), ~transitivity), "crawl")
  expect_error(estimate_structure(crawl(g, 60, "rds"), ~transitivity, by = ~team), "clustering")
  expect_error(estimate_structure(crawl(g, 60), ~ triangles + same()), "not a statistic")
})

test_that("a sample's graph has exactly the observed ties", {
  withr::local_seed(1)
  named <- igraph::set_vertex_attr(g, "name", value = paste0("v", 1:120))
  api <- remote_graph(mock_api(named)$neighbors)
  format_pairs <- function(x) {
    ends <- igraph::as_edgelist(x)
    paste(pmin(ends[, 1], ends[, 2]), pmax(ends[, 1], ends[, 2]))
  }
  for (x in list(crawl(named, 15), crawl(api, 15, start = "v9"), draw_survey(named, 15))) {
    observed <- as.igraph(unserialize(serialize(x, NULL)))
    sampled <- igraph::V(observed)$name[igraph::V(observed)$sampled]
    expect_length(sampled, 15)
    touched <- matrix(igraph::as_edgelist(named) %in% sampled, ncol = 2)
    expect_identical(sort(format_pairs(observed)), sort(format_pairs(named)[rowSums(touched) > 0]))
  }
  recruited <- as.igraph(draw_referrals(named, 30, seeds = 2))
  expect_length(intersect(format_pairs(recruited), format_pairs(named)), 28)
})

test_that("a variable observed only for respondents is never evaluated at a non-respondent", {
  g <- run_seeded(simulate_people_graph(400))
  igraph::V(g)$name <- as.character(1:400)
  people <- build_people_table(g)
  survey <- run_seeded(draw_survey(g, 150))
  responded <- seq_len(400) %in% survey$respondents
  respondent_means <- tapply(people$degree[responded], people$smokes[responded], mean)
  adjacency <- igraph::as_adjacency_matrix(g)
  count_ties_among <- function(in_group) {
    sum(adjacency[responded & in_group, responded & in_group]) / 2
  }
  pair_weight <- choose(400, 2) / choose(150, 2)
  edges <- pair_weight * c(count_ties_among(!people$smokes), count_ties_among(people$smokes))

  smokes_observed <- replace(people$smokes, !responded, NA)
  respondents <- people[responded, ]
  smokers <- respondents$name[respondents$smokes]
  lookup_smokes <- function(name) respondents$smokes[match(name, respondents$name)]
  survey$attributes$flag <- people$smokes & responded
  survey$attributes$word <- ifelse(responded, people$smokes, "no answer")
  groups <- c(
    ~smokes_observed, ~ respondents$smokes[match(name, respondents$name)], ~ I(name %in% smokers),
    ~ lookup_smokes(name), ~flag, ~word
  )
  for (by in groups) {
    expect_estimates(estimate_mean(survey, ~degree, by = by), respondent_means)
    expect_estimates(estimate_structure(survey, ~edges, by = by), edges)
    expect_error(estimate_structure(survey, ~transitivity, by), class = "netsounder_error_design")
    same <- estimate_structure(survey, eval(bquote(~ same(.(by[[2]])))))
    expect_estimates(same, sum(edges) / (pair_weight * count_ties_among(TRUE)))
  }
  total <- sum(respondents$degree[respondents$smokes]) * 400 / 150
  expect_estimates(estimate_total(survey, ~degree, subset = flag), total)
  # Roster variables do not restrict the sample to ties between respondents.
  limit <- 33
  expect_length(coef(estimate_structure(survey, ~transitivity, by = ~ smokes + I(age > limit))), 4)
})

test_that("a survey's transitivity does not depend on sampling two high-degree vertices", {
  g <- run_seeded(igraph::sample_fitness(2e4, (1:3000)^-0.9))
  index <- index_graph(g)
  samples <- run_seeded(replicate(300, draw_survey(index, 200), simplify = FALSE))
  truth <- igraph::transitivity(g)
  estimator <- function(x) estimate_structure(x, ~transitivity)
  expect_covers(compute_coverage(samples, estimator, truth), samples)
  estimates <- vapply(samples, function(x) coef(estimator(x)), 0)
  expect_lt(abs(mean(estimates) - truth), 4 * stats::sd(estimates) / sqrt(300))
  # If all three vertices of a triangle respond, its allocations sum to the whole triangle.
  near_census <- vertex_survey(igraph::add_vertices(g, 1), 1:3000, uniform = TRUE)
  expect_estimates(estimator(near_census), truth)
  ring <- run_seeded(draw_survey(igraph::make_ring(200), 40))
  expect_true(anyNA(confint(estimator(ring))))
})

test_that("mixing has no interval if the sample has no tie within a rare level", {
  # On a ring, every 20th vertex is rare. In `paired`, so is the vertex after every 40th.
  ring <- igraph::make_ring(400)
  igraph::vertex_attr(ring) <- list(
    apart = 1:400 %% 20 == 0, paired = 1:400 %% 20 == 0 | 1:400 %% 40 == 1,
    alternate = 1:400 %% 3 == 0
  )
  get_lower_limits <- function(x, formula) unname(confint(estimate_structure(x, formula))[, 1])
  survey <- run_seeded(draw_survey(ring, 200))
  expect_true(all(is.na(get_lower_limits(survey, ~ assortativity(apart) + homophily(apart)))))
  expect_false(anyNA(get_lower_limits(survey, ~ assortativity(paired) + homophily(paired))))
  # Random mixing would give many such ties here, so their absence is informative.
  expect_false(anyNA(get_lower_limits(survey, ~ assortativity(alternate) + homophily(alternate))))
  expect_false(anyNA(get_lower_limits(
    draw_survey(ring, 400), ~ assortativity(apart) + homophily(apart)
  )))
  study <- run_seeded(draw_referrals(ring, 300))
  expect_true(all(is.na(get_lower_limits(
    study, ~ assortativity(apart) + recruitment_homophily(apart)
  ))))
  expect_false(anyNA(get_lower_limits(
    study, ~ assortativity(paired) + recruitment_homophily(paired)
  )))
})

test_that("the count of edges does not depend on the other terms", {
  g <- example_graph("polblogs")
  samples <- run_seeded(list(
    crawl(g, 200), crawl(g, 200, access = "links"), crawl(g, 200, "nonbacktracking"),
    draw_survey(g, 200), draw_referrals(g, 200)
  ))
  for (x in samples) {
    separate <- tidy(estimate_structure(x, ~ edges + density))
    joint <- tidy(estimate_structure(x, ~ edges + density + same(leaning)))
    columns <- c("estimate", "std.error", "conf.low", "conf.high")
    expect_equal(joint[1:2, columns], separate[columns])
  }
})
