build_graph_forms <- function(tables) {
  g <- build_graph_from_tables(tables)
  list(
    g, igraph::as_adjacency_matrix(g, sparse = FALSE), igraph::as_adjacency_matrix(g),
    tables$edges, index_quietly(tables$edges, vertices = tables$vertices)
  )
}

test_that("variances, plans and censuses are invariant to ids, row order and input form", {
  skip_if_not_installed("Matrix")
  terms <- ~ degree + clustering + I(degree > 5)
  compute_results <- function(g) {
    suppressMessages(list(
      lapply(c("rds", "mh", "nonbacktracking"), asymptotic_variance, g = g, formula = terms),
      plan_budget(g, terms, 0.05, "rds", "steps"),
      coef(estimate_mean(g, terms, budget = 1000))
    ))
  }
  run_with_seeds(1:3, function() {
    tables <- draw_network_tables()
    expected <- compute_results(build_graph_from_tables(tables))
    for (g in build_graph_forms(permute_tables(tables))) {
      expect_equal(compute_results(g), expected, tolerance = 1e-6)
    }
  })
})

test_that("with a fixed vertex order, a seed gives the same estimate for every input form", {
  skip_if_not_installed("Matrix")
  run_with_seeds(1:2, function() {
    tables <- draw_network_tables()
    shuffled <- list(edges = shuffle_rows(tables$edges), vertices = tables$vertices)
    for (method in walk_names) {
      compute_result <- function(g) {
        tidy(run_seeded(estimate_mean(g, ~degree, budget = 25, method = method)))
      }
      expected <- compute_result(build_graph_from_tables(tables))
      for (g in build_graph_forms(shuffled)[-4]) expect_identical(compute_result(g), expected)
    }
  })
})

test_that("survey estimates, predictions and certificates are invariant to ids and row order", {
  compute_results <- function(tables, surveyed, pairs) {
    survey <- build_survey_from_tables(tables, surveyed)
    g <- build_graph_from_tables(tables)
    perturbed <- igraph::delete_edges(g, igraph::incident(g, pairs$from[1]))
    models <- list(
      model_distance(c("x", "y")), model_block("team"), model_candidates(list(g, perturbed))
    )
    fits <- lapply(models, complete_network, survey = survey)
    list(tidy(summary(survey)), lapply(fits, predict, pairs), tidy(certify(fits[[3]])))
  }
  run_with_seeds(1:5, function() {
    tables <- draw_network_tables()
    surveyed <- sample(tables$vertices$id, 15)
    pairs <- t(utils::combn(setdiff(tables$vertices$id, surveyed), 2))
    pairs <- data.frame(from = pairs[, 1], to = pairs[, 2])
    permuted <- permute_tables(tables)
    expect_equal(
      compute_results(
        permuted, permuted$rename(sample(surveyed)), data.frame(lapply(pairs, permuted$rename))
      ),
      compute_results(tables, surveyed, pairs)
    )
  })
})

test_that("referral estimates are invariant to ids, row order and column types", {
  compute_results <- function(table) {
    study <- referral_sample(table, "id", "by", "contacts")
    lapply(c("rds1", "rds2"), function(method) coef(estimate_mean(study, ~smokes, method = method)))
  }
  run_with_seeds(1:5, function() {
    table <- draw_referral_table()
    numbers <- 1e5 * sample(nrow(table))
    numbered <- transform(table, id = numbers, by = numbers[match(by, id)])
    factors <- transform(table, id = factor(id), by = factor(by))
    expected <- compute_results(table)
    expect_equal(compute_results(shuffle_rows(numbered)), expected)
    expect_equal(compute_results(shuffle_rows(factors)), expected)
  })
})

test_that("bounds are monotone in each argument", {
  expect_nondecreasing <- function(values) expect_false(is.unsorted(values))
  run_with_seeds(1:10, function() {
    n <- sample(40:400, 1)
    m <- sample(5:(n / 2), 1)
    observed <- sample(0:30, 1)
    for (method in c("best", "theorem2")) {
      compute_bounds <- function(argument, values) {
        arguments <- list(n = n, m = m, mistakes = observed, method = method)
        vapply(values, function(x) do.call(mistake_bound, replace(arguments, argument, x)), 0)
      }
      expect_nondecreasing(compute_bounds("mistakes", observed + 0:8))
      expect_nondecreasing(compute_bounds("m", m + 8:0))
      expect_nondecreasing(compute_bounds("delta", c(0.5, 0.1, 0.05, 0.049, 1e-6)))
      expect_nondecreasing(compute_bounds("log_prior", -c(0, 0.1, 1, 10, 100)))
      expect_nondecreasing(tail_bound(
        sort(sample(observed:choose(n, 2), 20), TRUE), n, m, observed, method
      ))
      expect_nondecreasing(plan_survey(n, c(500, 100, 99, 10), mistake_rate = 0, method = method))
    }
  })
})

test_that("several networks give the union of their graphs, whether or not their ids restart", {
  run_with_seeds(1:4, function() {
    sizes <- sample(5:9, 3)
    roster <- data.frame(class = rep(c("x", "y", "z"), sizes), pupil = sequence(sizes))
    n <- nrow(roster)
    is_possible <- outer(roster$class, roster$class, "==") & diag(n) == 0
    adjacency <- is_possible * stats::rbinom(n^2, 1, 0.4)
    ends <- which(adjacency == 1, arr.ind = TRUE)
    for (ids in list(roster$pupil, sample(100 + seq_len(n)))) {
      roster$pupil <- ids
      edges <- data.frame(class = roster$class[ends[, 1]], u = ids[ends[, 1]], v = ids[ends[, 2]])
      sheet <- cbind(roster, friend = t(apply(adjacency == 1, 1, \(row) ids[row][1:8])))
      joined <- cbind(roster, friends = apply(adjacency == 1, 1, \(row) toString(ids[row])))
      for (layout in list(list(edges), list(sheet), list(joined, sep = ","))) {
        layout <- c(list(shuffle_rows(layout[[1]])), layout[-1], network = "class")
        index <- do.call(index_quietly, c(layout, list(vertices = roster)))
        expect_equal(as_dense_adjacency(index), pmax(adjacency, t(adjacency)))
        expect_identical(list_edge_labels(do.call(index_quietly, layout)), list_edge_labels(index))
      }
    }
  })
})
