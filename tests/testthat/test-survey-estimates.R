test_that("estimates and their variances are unbiased over all samples", {
  g <- igraph::make_graph(c(1, 2, 1, 3, 1, 4, 1, 5, 2, 3, 5, 6), n = 7, directed = FALSE)
  adjacency <- as_dense_adjacency(index_graph(g))
  truth <- c(6, 12 / 7)
  roster <- data.frame(id = 1:7, age = c(3, 1, 4, 1.5, 9, 2, 6))
  for (m in c(2, 4, 6)) {
    surveys <- utils::combn(7, m, simplify = FALSE, FUN = function(respondents) {
      adjacency[-respondents, ] <- NA
      vertex_survey(adjacency, vertices = roster, uniform = TRUE)
    })
    edges <- vapply(surveys, function(x) coef(estimate_total(x, ~degree))[[1]] / 2, 0)
    expect_equal(mean(edges), truth[1])
    # The summary raises the unbiased estimate to the number of observed ties.
    observed <- vapply(surveys, function(x) igraph::ecount(as.igraph(x)), 0)
    expect_equal(
      sapply(surveys, function(x) tidy(summary(x))$estimate), c(1, 2 / 7) %o% pmax(edges, observed)
    )
    ages <- do.call(rbind, lapply(surveys, function(x) tidy(estimate_mean(x, ~age))))
    expect_equal(mean(ages$estimate), mean(roster$age))
    expect_equal(mean(ages$std.error^2), mean((ages$estimate - mean(roster$age))^2))
  }
  census <- tidy(summary(vertex_survey(g, 1:7)))
  expect_equal(c(census$estimate, census$std.error), c(truth, 0, 0))
  expect_identical(tidy(summary(draw_survey(g, 1)))$std.error, c(NA_real_, NA_real_))
})

test_that("a summary omits estimates that the design does not support", {
  rows <- rbind(c(0, 1, 1, 0), c(1, 0, 0, 0), NA, NA)
  undeclared <- summary(vertex_survey(rows))
  expect_output(print(undeclared), "not declared uniform")
  cut_off <- summary(vertex_survey(rows, uniform = TRUE, limit = 2))
  expect_output(print(cut_off), "truncated")
  for (x in list(undeclared, cut_off)) expect_true(all(is.na(tidy(x)[-1])))
  rows[2, 1] <- 0
  disputed <- summary(suppressMessages(vertex_survey(rows, uniform = TRUE)))
  # Weight 3/4 on the 2 nominations in half of the rows, and 1/4 on the tied pair, which represents
  # 6 pairs.
  edges <- 0.75 * 2 * 2 + 0.25 * 6
  expect_equal(tidy(disputed)$estimate, c(edges, edges / 2, 1))
})

test_that("a plot accounts for every tie, at any size", {
  withr::local_seed(1)
  for (size in list(c(1, 1, 0), c(30, 30, 50), c(30, 5, 0), c(120, 40, 300), c(5e4, 20, 1e5))) {
    survey <- draw_survey(igraph::sample_gnm(size[1], size[3]), size[2])
    expect_silent(ggplot2::ggplot_build(figure <- plot(survey)))
    cells <- figure$data
    widths <- tabulate(build_plot_bands(survey)$band)
    pairs <- widths[cells$row] * (widths[cells$column] - (cells$row == cells$column))
    expect_equal(sum(cells$proportion * pairs), 2 * nrow(tidy(survey)))
  }
})
