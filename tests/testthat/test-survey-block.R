simulate_block_graph <- function(sizes, blocks) {
  g <- igraph::sample_sbm(sum(sizes), blocks, sizes)
  igraph::set_vertex_attr(g, "team", value = rep(letters[seq_along(sizes)], sizes))
}

draw_block_matrix <- function(groups, max_probability = 1) {
  blocks <- matrix(stats::runif(groups^2, 0, max_probability), groups)
  pmin(blocks, t(blocks))
}

# Every pair's probability, from the dense matrices.
fit_dense_block_model <- function(g, surveyed, allowed, assign) {
  n <- igraph::vcount(g)
  eligible <- outer(1:n, 1:n, allowed %||% function(a, b) a > 0) * (1 - diag(n))
  ties <- igraph::as_adjacency_matrix(g, sparse = FALSE) * eligible
  team <- igraph::V(g)$team
  sizes <- sort(-table(team[surveyed]))
  member <- outer(team, names(sizes), "==") * (1:n %in% surveyed)
  sum_by_block <- function(x) crossprod(member, x %*% member) / (1 + diag(length(sizes)))
  sum_observed <- function(x) (sum(x) - sum(x[-surveyed, -surveyed])) / 2
  tie_counts <- ties %*% member
  eligible_counts <- eligible %*% member
  if (assign == "minimax") {
    blocks <- sum_by_block(ties) / sum_by_block(eligible)
    memberships <- t(vapply(1:n, function(i) {
      gaps <- apply(abs(blocks - tie_counts[i, ] / eligible_counts[i, ]), 2, max, -1, na.rm = TRUE)
      seq_along(sizes) == which.min(round(ifelse(gaps < 0, 2, gaps), 10))
    }, logical(length(sizes))))
    blocks[is.nan(blocks)] <- sum_observed(ties) / sum_observed(eligible)
  } else {
    density <- (sum_observed(ties) + 0.5) / (sum_observed(eligible) + 1)
    prior <- c(density, 1 - density) / (2 * min(density, 1 - density))
    a <- sum_by_block(ties) + prior[1]
    b <- sum_by_block(eligible - ties) + prior[2]
    blocks <- a / (a + b)
    memberships <- t(vapply(1:n, function(i) {
      posterior <- -c(sizes) *
        exp(colSums(
          lbeta(a + tie_counts[i, ], b + eligible_counts[i, ] - tie_counts[i, ]) - lbeta(a, b)
        ))
      posterior / sum(posterior)
    }, numeric(length(sizes))))
  }
  memberships %*% blocks %*% t(memberships) * eligible
}

test_that("probabilities, top edges and counts agree with dense algebra", {
  set.seed(1)
  for (run in 1:32) {
    groups <- sample(2:7, 1)
    g <- simulate_block_graph(sample(8:40, groups), draw_block_matrix(groups, sample(c(0.1, 1), 1)))
    s <- draw_survey(g, sample(9:15, 1))
    allowed <- if (run %% 4 < 2) function(a, b) (a + b) %% 3 != 0
    assign <- c("posterior", "minimax")[run %% 2 + 1]
    fit <- complete_network(s, model_block("team", allowed, assign))
    pairs <- t(utils::combn(list_unsurveyed(s), 2))
    p <- predict(fit, pairs[, 2:1])
    expect_equal(p, fit_dense_block_model(g, s$surveyed, allowed, assign)[pairs], tolerance = 1e-7)
    rows <- order(-p, cpp_compute_hash_gaps(pairs[, 1], pairs[, 2]))
    all_pairs <- data.frame(from = pairs[rows, 1], to = pairs[rows, 2], probability = p[rows])
    for (k in c(0, 1, 50, 1e5)) expect_identical(top_edges(fit, k), utils::head(all_pairs, k))
    threshold <- max(sample(p, 1), 0.01)
    expect_equal(sum(!as.data.frame(fit, threshold = threshold)$observed), sum(p >= threshold))
  }
})

test_that("`allowed` receives ids in batches, and allowing every pair changes no prediction", {
  set.seed(2)
  g <- simulate_block_graph(c(1000, 700), diag(0.02, 2) + 0.002)
  igraph::V(g)$name <- paste0("v", 1:1700)
  s <- draw_survey(g, 200)
  check_batch <- function(a, b) rep(is.character(a) && length(a) <= 1e6, length(a))
  expect_identical(
    top_edges(complete_network(s, model_block("team", check_batch)), 500),
    top_edges(complete_network(s, model_block("team")), 500)
  )
})

test_that("only the respondents' labels are read", {
  set.seed(3)
  g <- simulate_block_graph(c(40, 30), draw_block_matrix(2))
  s <- draw_survey(g, 20)
  team <- igraph::V(g)$team
  fit_groups <- function(group) complete_network(s, model_block(group))$fitted_model
  expect_identical(fit_groups(replace(team, -s$surveyed, c(NA, "z"))), fit_groups("team"))
  expect_identical(fit_groups(rev(stats::setNames(team, 1:70)[s$surveyed])), fit_groups("team"))
})

test_that("one group predicts the density, and distributes its top edges over the roster", {
  set.seed(4)
  g <- simulate_block_graph(1000, matrix(0.05))
  s <- draw_survey(g, 100)
  top <- top_edges(complete_network(s, model_block("team", assign = "minimax")), 900)
  density <- igraph::edge_density(igraph::induced_subgraph(g, s$surveyed))
  expect_equal(unique(top$probability), density)
  expect_lt(max(table(c(top$from, top$to))), 12)
  expect_lt(abs(mean(top$to - top$from) - 1000 / 3), 4 * 236 / sqrt(900))
})

test_that("surveys of one vertex, all but one and all vertices can be fitted", {
  g <- simulate_block_graph(c(5, 5), diag(2))
  for (assign in c("posterior", "minimax")) {
    for (size in c(1, 9, 10)) {
      for (allowed in list(NULL, function(a, b) a != b)) {
        fit <- complete_network(draw_survey(g, size), model_block("team", allowed, assign))
        expect_equal(nrow(top_edges(fit, 100)), choose(10 - size, 2))
        expect_output(print(summary(fit)), "vacuous|no bound")
      }
    }
  }
})

test_that("an invalid `group` or `allowed` is an error that names the problem", {
  s <- draw_survey(simulate_block_graph(c(5, 5), diag(2)), 10)
  expect_rejected <- function(pattern, ...) {
    expect_error(complete_network(s, model_block(...)), pattern, class = "netsounder_error")
  }
  expect_rejected("no label for respondents 2, 3", c("a", NA, " ", rep("b", 7)))
  expect_rejected("distinct label for each", 1:10)
  expect_rejected("3 labels", 1:3)
  expect_rejected("do not have", "tema")
  expect_rejected("several labels", c("1" = "a", "1" = "b"))
  expect_rejected("symmetric", "team", function(a, b) a < b)
  expect_rejected("for each pair", "team", function(a, b) TRUE)
  expect_rejected("returned NA", "team", function(a, b) a + NA)
  s <- draw_survey(igraph::make_ring(20001), 5)
  expect_rejected("20,000", rep(1, 20001), function(a, b) a != b)
})

test_that("with two equal groups of 5,000 the bounds first fall below 1 at 1,437 and 244", {
  m <- 4:2000
  expect_equal(m[match(TRUE, vapply(m, compute_theorem4_bound, 0,
    n = 1e4, groups = 2, f_bar = 0.5, delta = 0.1
  ) < 1)], 1437)
  expect_equal(
    m[match(TRUE, compute_block_error_bound(1e4, 2, m / 2, choose(m / 2, 2), 0.1) < 1)], 244
  )
})

test_that("the error bound covers the true probabilities, and `fdr` is controlled", {
  set.seed(5)
  blocks <- matrix(c(0.97, 0.02, 0.02, 0.1), 2)
  g <- simulate_block_graph(c(700, 700), blocks)
  s <- draw_survey(g, 1300)
  fit <- complete_network(s, model_block("team", assign = "minimax"))
  actual <- summary(fit, f_bar = 0.5)
  min_size <- min(table(s$surveyed > 700))
  expect_equal(
    actual$error_bound, compute_block_error_bound(1400, 2, min_size, choose(min_size, 2), 0.05)
  )
  expect_equal(actual$theorem4, compute_theorem4_bound(1400, 2, 1300, 0.5, 0.05))
  all_pairs <- top_edges(fit, 1e4)
  truth <- blocks[cbind(all_pairs$from > 700, all_pairs$to > 700) + 1]
  expect_lt(max(abs(all_pairs$probability - truth)), actual$error_bound)
  expect_equal(sum(!tidy(fit, fdr = 0.5)$observed), sum(truth == 0.97))
  expect_message(none <- as.data.frame(fit, fdr = 0.1), class = "netsounder_message_fdr")
  expect_true(all(none$observed))
})

test_that("the threshold for a false discovery rate averages the lower bounds", {
  find_threshold <- function(fdr) {
    find_min_fdr_threshold(c(0.5, 1, 0.8, 1), c(20, 4, 10, 6), 0.1, fdr)
  }
  expect_equal(vapply(c(0.05, 0.15, 0.25, 0.45), find_threshold, 0), c(Inf, 1, 0.8, 0.5))
})

test_that("a vacuous or unavailable error bound is reported", {
  set.seed(6)
  g <- simulate_block_graph(c(30, 30), diag(0.5, 2) + 0.1)
  s <- draw_survey(g, 20)
  fit_minimax <- function(...) complete_network(s, model_block(..., assign = "minimax"))
  expect_message(as.igraph(fit_minimax("team"), fdr = 0.2), "vacuous")
  expect_error(as.igraph(fit_minimax("team"), 0.5, 0.2), "not both")
  expect_error(summary(fit_minimax("team"), f_bar = 0.6), "at most 1/2")
  expect_error(as.igraph(complete_network(s, model_block("team")), fdr = 0.2), "cannot control")
  expect_error(
    tidy(fit_minimax(factor(igraph::V(g)$team, letters[1:3])), fdr = 0.2), "no respondent"
  )
  expect_identical(summary(fit_minimax("team", function(a, b) a + b > 50))$error_bound, NA_real_)
})

test_that("draws follow the probabilities, without a pass over all pairs", {
  withr::local_seed(11)
  rates <- matrix(c(1, 0.05, 0.3, 0.05, 0.45, 0, 0.3, 0, 0.7), 3)
  survey <- draw_survey(igraph::sample_sbm(45, rates, c(15, 15, 15)), 15)
  team <- rep(1:3, each = 15)
  vertices <- list_unsurveyed(survey)
  pairs <- build_pair_batches(vertices)[[1]]()
  models <- list(
    model_block(team), model_block(team, assign = "minimax"),
    model_block(team, allowed = function(a, b) (a + b) %% 3 > 0)
  )
  for (model in models) {
    fitted_model <- complete_network(survey, model)$fitted_model
    p <- score_pairs(fitted_model, pairs$from, pairs$to)
    proportion <- rowMeans(vapply(draw_pairs(fitted_model, vertices, 600, NULL), function(drawn) {
      cpp_has_edges(index_pairs(drawn, 45), pairs$from, pairs$to)
    }, p > 0))
    variance <- p * (1 - p) / 600
    expect_true(all(abs(proportion - p) <= 5 * sqrt(variance) + (variance > 0) / 300))
    expect_lt(abs(sum(proportion - p)), 4 * sqrt(sum(variance)))
  }

  # 800 million unobserved pairs, each with a positive tie probability.
  sparse <- draw_survey(igraph::sample_gnm(5e4, 1e5), 1e4)
  drawn <- simulate(complete_network(sparse, model_block(rep(1:2, 25000))))[[1]]
  expect_equal(igraph::ecount(drawn), 1e5, tolerance = 0.05)
  expect_true(igraph::is_simple(drawn))
})
