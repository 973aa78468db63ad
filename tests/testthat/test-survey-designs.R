test_that("a stratified sample has the survey package's estimates and errors", {
  skip_if_not_installed("survey")
  population <- simulate_nominations(90, 5)
  population$roster$old <- population$roster$age > 0
  respondents <- sort(c(
    seq(1, by = 3, length.out = 12), seq(2, 90, 3), seq(3, by = 3, length.out = 20)
  ))
  data <- cbind(population$roster, size = 30, out = rowSums(population$named))[respondents, ]
  reference_design <- survey::svydesign(~1, strata = ~side, fpc = ~size, data = data)
  expect_same_estimates <- function(actual, expected) {
    expect_equal(unname(coef(actual)), unname(coef(expected)))
    expect_equal(tidy(actual)$std.error, as.vector(survey::SE(expected)))
  }
  build_survey <- function(...) build_nomination_survey(population, respondents, "directed", ...)
  for (x in list(build_survey(strata = ~side), build_survey(response = ~side))) {
    expect_same_estimates(estimate_mean(x, ~age), survey::svymean(~age, reference_design))
    expect_same_estimates(
      estimate_mean(x, ~age, by = ~old),
      survey::svyby(~age, ~old, reference_design, survey::svymean)
    )
    expect_same_estimates(estimate_structure(x, ~edges), survey::svytotal(~out, reference_design))
    expect_equal(
      coef(estimate_glm(x, outdegree ~ age)), coef(survey::svyglm(out ~ age, reference_design))
    )
    exported <- survey::svymean(~ I(age^2), survey::as.svrepdesign(x))
    actual <- tidy(estimate_mean(x, ~ I(age^2)))
    expect_equal(unname(coef(exported)), actual$estimate)
    expect_gte(survey::SE(exported), actual$std.error)
    expect_lt(survey::SE(exported), 1.2 * actual$std.error)
    expect_output(print(estimate_mean(x, ~age)), "This assumes")
    expect_equal(summary(x)$response$rate[1:3], c(12, 30, 20) / 30)
  }
})

test_that("stratified counts of ties are unbiased over all samples", {
  population <- simulate_nominations(8, 3)
  population$roster$side <- rep(c("a", "b"), each = 4)
  population$named[upper.tri(population$named)] <- 1
  population$named[lower.tri(population$named)] <- 0
  population$named[cbind(c(2, 5, 8), c(1, 3, 7))] <- 1
  compute_mean_edges <- function(population, ties) {
    mean(utils::combn(4, 2, function(a) {
      mean(utils::combn(5:8, 3, function(b) {
        # `edges` is half of this total, raised to the number of observed ties.
        survey <- build_nomination_survey(population, c(a, b), ties, strata = ~side)
        coef(estimate_total(survey, ~degree)) / 2
      }))
    }))
  }
  for (ties in c("directed", "mutual")) {
    expect_equal(
      compute_mean_edges(population, ties),
      igraph::ecount(build_nomination_graph(population$named, ties))
    )
  }
  population$named <- population$named * t(population$named)
  expect_equal(compute_mean_edges(population, "either"), 3)
})

test_that("response weights and their replicates reproduce the roster's totals", {
  skip_if_not_installed("survey")
  population <- simulate_nominations(300, 6)
  population$roster$sex <- rep(c("f", "m", NA, "f"), 75)
  respondents <- run_seeded(which(stats::runif(300) < stats::plogis(0.7 + population$roster$age)))
  x <- build_nomination_survey(population, respondents, "directed", response = ~ side + sex + age)
  w <- 300 * weights(estimate_mean(x, ~outdegree))
  columns <- stats::model.matrix(~ side + addNA(sex) + age, population$roster)
  expect_equal(colSums(w * columns[respondents, ]), colSums(columns))
  expect_lt(max(abs(stats::lm.fit(columns[respondents, ], log(w - 1))$residuals)), 1e-8)
  replicates <- weights(survey::as.svrepdesign(x), "analysis")[, seq_along(respondents)]
  expect_lt(max(abs(crossprod(columns[respondents, ], replicates) - colSums(columns))), 1e-6)
})

test_that("`response = ~ named` removes the bias when response increases with in-degree", {
  population <- simulate_nominations(400, 5)
  withr::local_seed(3)
  # Vertices of high in-degree also have high out-degree.
  extra <- matrix(stats::runif(400^2), 400) < tcrossprod(stats::rexp(400)) / 100
  population$named <- pmax(population$named, extra & !diag(400))
  for (ties in c("directed", "either")) {
    if (ties == "either") population$named <- pmax(population$named, t(population$named))
    g <- build_nomination_graph(population$named, ties)
    truth <- c(igraph::ecount(g), igraph::transitivity(g))
    probability <- stats::plogis(0.6 + scale(log1p(colSums(population$named))))
    errors <- replicate(60, {
      x <- build_nomination_survey(
        population, which(stats::runif(400) < probability), ties, response = ~named
      )
      actual <- tidy(estimate_structure(x, ~ edges + transitivity))
      c(actual$estimate - truth, actual$conf.low <= truth & truth <= actual$conf.high)
    })
    expect_lt(abs(mean(errors[1, ])), 3.5 * stats::sd(errors[1, ]) / sqrt(60))
    expect_gt(min(rowMeans(errors[3:4, ])), 0.95 - 3.5 * sqrt(0.95 * 0.05 / 60))
  }
})

test_that("strata are sampled by proportional allocation or with the supplied sizes", {
  g <- igraph::set_vertex_attr(igraph::make_ring(103), "year", value = rep(1:3, c(60, 40, 3)))
  draw_stratum_counts <- function(size) {
    tabulate(igraph::V(g)$year[run_seeded(draw_survey(g, size, strata = ~year))$respondents])
  }
  expect_equal(draw_stratum_counts(22), c(12, 8, 2))
  expect_equal(draw_stratum_counts(6), c(2, 2, 2))
  expect_equal(draw_stratum_counts(103), c(60, 40, 3))
  expect_equal(draw_stratum_counts(c("3" = 3, "1" = 5, "2" = 9)), c(5, 9, 3))
  expect_error(draw_stratum_counts(5), "from 6", class = "netsounder_error_argument")
  expect_error(
    draw_stratum_counts(c(5, 9, 3)), "named for each", class = "netsounder_error_argument"
  )
  expect_error(
    draw_stratum_counts(c("3" = 4, "1" = 5, "2" = 9)), "1 to 3", class = "netsounder_error_argument"
  )
  fit <- complete_network(run_seeded(draw_survey(g, 40, strata = ~year)), holdout = 0.3)
  expect_match(format(certify(fit)), "within each group of year")
})

test_that("designs are plain data, are validated, and are copied to a view", {
  population <- simulate_nominations(60, 5)
  x <- build_nomination_survey(
    population, 1:40, "directed", strata = ~side, response = ~ age + named
  )
  expect_true(all(rapply(x[c("strata", "response")], is.atomic)))
  expect_identical(build_survey_view(x, 1:30)[c("strata", "response")], x[c("strata", "response")])
  expect_identical(with_default_design(x), x)
  expect_corrupt <- function(x) expect_error(print(x), class = "netsounder_error_damaged")
  expect_corrupt(replace(x, "uniform", TRUE))
  expect_corrupt(utils::modifyList(x, list(strata = list(values = x$strata$values[-1]))))
  expect_corrupt(utils::modifyList(x, list(response = list(terms = list(age = rep(Inf, 60))))))
  population$roster$mood <- c(1:40, rep(NA, 20))
  build_survey <- function(...) build_nomination_survey(population, 1:40, "directed", ...)
  expect_error(build_survey(response = ~mood), "only for respondents")
  expect_error(build_survey(response = ~ log(named)), "standalone term")
  expect_error(build_survey(response = ~degree), "named")
  expect_error(build_survey(strata = "side"), "formula")
  expect_error(build_survey(strata = ~side, uniform = TRUE), "Remove `uniform = TRUE`")
})

test_that("the assumed design gives estimates from any survey", {
  withr::local_seed(1)
  graphs <- list(
    igraph::make_empty_graph(12), igraph::make_star(12), igraph::make_star(12, "mutual"),
    igraph::make_full_graph(12, TRUE), igraph::sample_gnm(12, 20, TRUE), igraph::sample_pa(12)
  )
  for (g in graphs) {
    for (respondents in list(1:3, 2:4, 2:12, 1:11, c(3, 5, 8, 9, 11), 1:12)) {
      for (ties in c("directed", "either")) {
        x <- with_default_design(suppressMessages(draw_survey(
          g, surveyed = respondents, ties = ties
        )))
        actual <- tidy(estimate_structure(x, ~ edges + transitivity))
        expect_true(is.finite(actual$estimate[1]) && !any(is.infinite(actual$std.error)))
      }
    }
  }
})

test_that("a class with no respondent is reported, and is not estimated", {
  population <- simulate_nominations(120, 5)
  population$roster$grade <- c(rep(7:8, 48), NA, 10, rep(9, 22))
  respondents <- setdiff(1:97, seq(5, 95, 6))
  build_survey <- function(...) build_nomination_survey(population, respondents, "directed", ...)
  codes <- match(population$roster$grade, 7:10)
  absent <- list(attribute = "grade", level = "9", members = 99:120, codes = codes)
  expect_equal(find_absent_classes(build_survey()), list(absent))
  expect_output(print(build_survey()), "absent.*grade 9 \\(22\\)")
  expect_error(build_survey(uniform = TRUE), "0 of the 22", class = "netsounder_error_contradicted")
  for (x in list(build_survey(strata = ~grade), build_survey(response = ~grade))) {
    expect_error(
      estimate_mean(x, ~age), "there are 0 respondents", class = "netsounder_error_design"
    )
    expect_true(all(is.na(tidy(summary(x))$estimate)))
    expect_output(print(summary(x)), "grade 9")
  }
  x <- build_survey(response = ~side)
  expect_output(print(estimate_mean(x, ~age)), "grade 9")
  estimate_terms <- function(...) coef(suppressMessages(estimate_structure(x, ...)))
  expect_error(estimate_terms(~ same(grade)), "subset", class = "netsounder_error_design")
  expect_true(is.finite(estimate_terms(~ same(grade), subset = grade != 9)))
  expect_true(is.na(estimate_terms(~edges, by = ~grade)[3]))
  # A class of one pupil can lack a respondent through sampling variation.
  x <- build_nomination_survey(
    population, setdiff(1:120, seq(2, 120, 4)), "directed", response = ~grade
  )
  expect_identical(find_absent_classes(x), list())
  expect_true(is.finite(coef(estimate_mean(x, ~age))))
})

test_that("a design that the data contradict is rejected, and a true design is accepted", {
  withr::local_seed(1)
  read_survey <- function(g, respondents, ...) {
    ties <- igraph::as_data_frame(g)[1:2]
    ties <- ties[ties$from %in% respondents | ties$to %in% respondents, ]
    id <- seq_len(igraph::vcount(g))
    roster <- data.frame(id = id, half = 1:2, age = sin(id))
    vertex_survey(ties, respondents, roster, directed = FALSE, ...)
  }
  g <- igraph::delete_vertex_attr(example_graph("polblogs"), "name")
  expect_contradicted <- function(...) expect_error(..., class = "netsounder_error_contradicted")
  popular <- sample(1222, 600, prob = sqrt(igraph::degree(g)))
  expect_contradicted(read_survey(g, popular, uniform = TRUE), "nominated on average")
  expect_contradicted(read_survey(g, popular, strata = ~half), "response = ~ named")
  expect_s3_class(read_survey(g, popular, strata = ~half, response = ~named), "netsounder_survey")
  odd <- sample(1222, 600, prob = rep(2:1, 611))
  expect_contradicted(read_survey(g, odd, uniform = TRUE), "response = ~ half")
  expect_s3_class(read_survey(g, odd, strata = ~half), "netsounder_survey")
  expect_contradicted(
    read_survey(g, sample(1222, 600, prob = 2 + sin(1:1222)), strata = ~half), "age"
  )
  for (g in list(igraph::make_star(200, "undirected"), igraph::make_full_graph(60))) {
    n <- igraph::vcount(g)
    for (respondents in list(1:3, 2:4, 1:(n / 2), 2:n, 1:(n - 1))) {
      expect_s3_class(read_survey(g, respondents, uniform = TRUE), "netsounder_survey")
    }
  }
})

test_that("an attribute associated with response is still treated as known for the roster", {
  population <- simulate_nominations(300, 5)
  respondents <- which(population$roster$side == "a" | seq_len(300) %% 5 == 0)
  population$roster$flag <- seq_len(300) %in% respondents & population$roster$age > 0
  x <- build_nomination_survey(population, respondents, "directed", response = ~side)
  expect_length(coef(estimate_mean(x, ~degree, by = ~side)), 3)
  expect_length(coef(estimate_mean(x, ~degree, subset = side == "a")), 1)
  expect_error(estimate_mean(x, ~degree, by = ~flag), class = "netsounder_error_design")
})

test_that("small, dense strata do not bias the respondents' in-degree downward", {
  g <- igraph::disjoint_union(rep(list(igraph::make_full_graph(6)), 200))
  igraph::V(g)$room <- paste("room", rep(1:200, each = 6))
  expect_silent(check_declared_design(run_seeded(draw_survey(g, 600, strata = ~room)), NULL))
  thirds <- igraph::disjoint_union(rep(list(igraph::make_full_graph(60)), 3))
  expect_s3_class(vertex_survey(
    subgraph_from_edges(thirds, igraph::E(thirds)[.inc(seq(1, 180, 5))]), seq(1, 180, 5),
    uniform = TRUE
  ), "netsounder_survey")
  withr::local_seed(1)
  g <- as_directed(g)
  g <- igraph::delete_edges(g, which(stats::runif(6000) < 0.5))
  errors <- replicate(20, {
    x <- draw_survey(g, 800, "directed", strata = ~room)
    x$response <- list(terms = list(), named = TRUE, assumed = FALSE)
    coef(estimate_structure(x, ~edges)) - igraph::ecount(g)
  })
  expect_lt(abs(mean(errors)), 3.5 * stats::sd(errors) / sqrt(20))
})

test_that("a response model with too many coefficients is an error", {
  roster <- data.frame(id = 1:3000, room = paste(0:2999 %/% 10), seat = paste(0:2999 %% 250))
  respondents <- run_seeded(sample(3000, 2700))
  ties <- data.frame(from = respondents[1], to = respondents[2])
  survey <- vertex_survey(ties, respondents, roster, directed = FALSE, response = ~ room + seat)
  expect_error(estimate_mean(survey, ~degree), "249", class = "netsounder_error_design")
})
