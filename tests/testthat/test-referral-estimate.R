# A random forest in which a recruit copies the recruiter's `y` with probability `inheritance`.
simulate_study <- function(size = 150, seeds = 5, inheritance = 0.5) {
  recruiter <- c(rep(NA, seeds), ceiling(seq_len(size - seeds) / 2))
  y <- stats::rbinom(size, 1, 0.4)
  for (i in which(!is.na(recruiter) & stats::runif(size) < inheritance)) y[i] <- y[recruiter[i]]
  data.frame(
    id = seq_len(size), recruiter = recruiter, degree = 3 + stats::rpois(size, 4 + 4 * y), y = y,
    colour = sample(c("blue", "green", "red"), size, TRUE), age = stats::rnorm(size, 40, 9)
  )
}

as_study <- function(data) referral_sample(data, "id", "recruiter", "degree")

compute_tree_distances <- function(parent) {
  recruits <- which(parent >= 0)
  edges <- rbind(parent[recruits] + 1, recruits)
  igraph::distances(igraph::make_graph(edges, n = length(parent), directed = FALSE))
}

test_that("RDS-II is the inverse-degree mean, in subgroups and with missing values", {
  withr::local_seed(1)
  data <- simulate_study()
  data$age[1:20] <- NA
  fit <- suppressMessages(estimate_mean(as_study(data), ~ age + degree, by = ~colour))
  expected <- vapply(split(data, data$colour), function(subgroup) {
    vapply(subgroup[c("age", "degree")], stats::weighted.mean, 0, 1 / subgroup$degree, na.rm = TRUE)
  }, numeric(2))
  expect_equal(unname(coef(fit)), c(expected))
  expect_equal(unname(sqrt(diag(vcov(fit)))), tidy(fit)$std.error)
  expect_gte(min(eigen(vcov(fit))$values), 0)
  expect_equal(unname(confint(fit)[, 2]), tidy(fit)$conf.high)
  expect_named(tidy(fit), c(
    "term", "colour", "estimate", "std.error", "conf.low", "conf.high", "n", "ess", "df", "deff"
  ))
})

test_that("RDS-I is the stationary probability divided by the harmonic mean degree", {
  withr::local_seed(2)
  data <- simulate_study()
  expected <- lapply(data[c("colour", "y")], function(class) {
    transitions <- prop.table(table(class[data$recruiter], class), 1)
    proportion <- Re(eigen(t(transitions))$vectors[, 1]) * tapply(1 / data$degree, class, mean)
    as.vector(proportion / sum(proportion))
  })
  fit <- estimate_mean(as_study(data), ~ colour + y, method = "rds1")
  expect_equal(unname(coef(fit)), c(expected$colour, expected$y[2]))
  expect_equal(sum(weights(fit, term = "y") * data$y), expected$y[2])
  expect_error(weights(fit), class = "netsounder_error_argument")
})

test_that("RDS-I's linearised and bootstrap standard errors match its sampling variation", {
  withr::local_seed(3)
  fits <- replicate(300, {
    unlist(tidy(estimate_mean(as_study(simulate_study(300)), ~y, method = "rds1"))[2:3])
  })
  # The standard deviation of the estimates has a Monte Carlo error of 4%.
  expect_equal(mean(fits[2, ]) / stats::sd(fits[1, ]), 1, tolerance = 0.16)
  fit <- estimate_mean(as_study(simulate_study(300)), ~y, method = "rds1", interval = "bootstrap")
  expect_gt(tidy(fit)$std.error, stats::sd(fits[1, ]))
})

test_that("successive sampling gives the inclusion probabilities of simulated draws", {
  withr::local_seed(4)
  data <- simulate_study(200)
  data$degree <- rep(c(3, 12), c(60, 140))
  weights <- weights(estimate_mean(as_study(data), ~y, population = 400))
  expect_equal(sum(weights), 400)
  low_degree_count <- round(sum(weights[1:60]))
  drawn <- replicate(
    500,
    sum(
      sample(400, 200, prob = rep(c(3, 12), c(low_degree_count, 400 - low_degree_count))) <=
        low_degree_count
    )
  )
  # Rounding `low_degree_count` moves the count by up to 0.25.
  expect_lt(abs(mean(drawn) - 60), 0.25 + 4 * stats::sd(drawn) / sqrt(500))
})

test_that("successive sampling is a census at population = n and tends to RDS-II", {
  withr::local_seed(5)
  data <- simulate_study()
  study <- as_study(data)
  census <- tidy(estimate_mean(study, ~age, population = 150))
  expect_equal(c(census$estimate, census$std.error), c(mean(data$age), 0))
  large_population <- estimate_mean(study, ~age, population = 1e12)
  expect_equal(coef(large_population), coef(estimate_mean(study, ~age)))
})

test_that("estimates are invariant to row order, and weights are in row order", {
  withr::local_seed(6)
  data <- simulate_study()
  shuffled <- data[sample(nrow(data)), ]
  for (method in c("rds1", "rds2", "ss")) {
    for (interval in c("linearised", "bootstrap")) {
      fits <- lapply(list(data, shuffled), function(rows) {
        withr::with_seed(1, estimate_mean(
          as_study(rows), ~y,
          method = method, population = 500, interval = interval, replicates = 100
        ))
      })
      expect_equal(tidy(fits[[1]]), tidy(fits[[2]]))
    }
    expect_equal(stats::weighted.mean(shuffled$y, weights(fits[[2]])), coef(fits[[1]])[[1]])
  }
  outside <- shuffled$age
  expect_equal(diff(unname(coef(estimate_mean(as_study(shuffled), ~ age + outside)))), 0)
})

test_that("the posterior of the tree model agrees with dense algebra", {
  withr::local_seed(7)
  grid <- expand.grid(s = 0.99 * (1:10 / 10)^2, decay = 1 - 0.8 * 10^(-(0:7) / 5))
  for (iteration in 1:5) {
    parent <- c(-1L, 0L, vapply(3:70, function(i) sample.int(i, 1) - 2L, 0L))
    x <- stats::rnorm(70) + parent / 20
    in_domain <- stats::runif(70) < 0.8
    distances <- compute_tree_distances(parent)
    y <- x[in_domain]
    n <- length(y)
    points <- mapply(function(s, decay) {
      omega <- s * decay^distances[in_domain, in_domain] + diag(1 - s, n)
      inverse <- solve(omega)
      rss <- drop(y %*% inverse %*% y) - sum(inverse %*% y)^2 / sum(inverse)
      likelihood <- det(omega)^-0.5 * sum(inverse)^-0.5 * rss^(-(n - 1) / 2)
      c(likelihood, log(n * mean(omega) / (1 - mean(omega))))
    }, grid$s, grid$decay)
    centre <- stats::weighted.mean(points[2, ], points[1, ])
    variance <- stats::weighted.mean((points[2, ] - centre)^2, points[1, ])
    expect_equal(cpp_fit_tree_model(parent, x, in_domain), c(
      posterior = exp(centre), df = 2 / variance, prior = exp(mean(points[2, ]))
    ))
    expect_equal(
      sum(cpp_compute_shock_coefficients(parent, x, 0.7)^2), sum(outer(x, x) * 0.7^distances)
    )
  }
})

test_that("the tree bootstrap has the distribution of its definition", {
  # Two seeds, the first with two recruits. A resample of that seed omits a given recruit with
  # probability 1/4.
  parent <- c(-1L, 0L, 0L, -1L)
  totals <- matrix(cpp_run_tree_bootstrap(parent, rep(1, 4), diag(4), 2e4, 1), 5)
  expect_equal(totals[2, ] + totals[5, ], rep(2, 2e4))
  expect_equal(totals[3, ] + totals[4, ], 2 * totals[2, ])
  expect_lt(abs(mean(totals[3, ]) - 1), 4 / sqrt(2e4))
  expect_lt(abs(mean(totals[3, ] == 0) - (5 / 8)^2), 4 * 0.5 / sqrt(2e4))
})

test_that("intervals cover under weak and strong inheritance", {
  withr::local_seed(8)
  for (inheritance in c(0, 0.85)) {
    covered <- replicate(200, {
      data <- simulate_study(seeds = 10, inheritance = inheritance)
      data$degree <- sample(data$degree)
      limits <- confint(estimate_mean(as_study(data), ~y))
      limits[1] <= 0.4 && 0.4 <= limits[2]
    })
    expect_gt(mean(covered), 0.95 - 3 * sqrt(0.95 * 0.05 / 200))
  }
})

test_that("uninformative samples give wide intervals or none", {
  # Each of four chains has one value. A uniform sample of 400 would have a width of 0.1.
  chains <- data.frame(id = 1:400, recruiter = c(rep(NA, 4), 1:396), degree = 5, y = c(0, 1))
  expect_gt(diff(confint(estimate_mean(as_study(chains), ~y))[1, ]), 0.5)
  halves <- data.frame(id = 1:400, recruiter = c(NA, 1:399), degree = 5, y = rep(0:1, each = 200))
  prior <- cpp_fit_tree_model(c(rep(-1L, 4), 0:395), numeric(400), rep(TRUE, 400))[["prior"]]
  for (interval in c("linearised", "bootstrap")) {
    no_cases <- tidy(estimate_mean(as_study(chains), ~ I(y > 1) + degree, interval = interval))
    expect_equal(no_cases$conf.high[1], 1 / (1 + 400 / prior / stats::qnorm(0.975)^2))
    expect_identical(no_cases$conf.high[2], NA_real_)
    expect_gt(diff(confint(estimate_mean(as_study(halves), ~y, interval = interval))[1, ]), 0.5)
  }
})

test_that("very small samples give a valid interval or none", {
  withr::local_seed(9)
  for (iteration in 1:60) {
    data <- simulate_study(sample(3:9, 1), seeds = sample(2:3, 1))
    fit <- estimate_mean(
      suppressMessages(as_study(data)), ~ I(y == 1) + age,
      by = ~colour, population = if (iteration %% 2 == 0) nrow(data) + 1
    )
    table <- tidy(fit)
    expect_true(all(table$conf.low < table$conf.high, na.rm = TRUE))
    expect_false(any(is.nan(table$std.error)))
    has_interval <- table$n >= ifelse(table$term == "age", 10, 5) | table$n == nrow(data)
    expect_identical(!is.na(table$conf.low), has_interval)
  }
})

test_that("a chain of 100,000 has the design effect of its autoregression", {
  withr::local_seed(10)
  chain <- data.frame(id = 1:1e5, recruiter = c(NA, 1:99999), degree = 4)
  chain$x <- as.vector(stats::filter(stats::rnorm(1e5), 0.5, "recursive"))
  expect_equal(tidy(estimate_mean(as_study(chain), ~x))$deff, 3, tolerance = 0.05)
})

test_that("unsupported combinations of method, term and population are errors", {
  withr::local_seed(11)
  study <- as_study(simulate_study(inheritance = 1, seeds = 20))
  expect_error(estimate_mean(study, ~y, method = "rds1"), class = "netsounder_error_reducible")
  expect_error(estimate_mean(study, ~age, method = "rds1"), "numeric")
  expect_error(estimate_mean(study, ~ factor(age), method = "rds1"), "limit")
  expect_error(estimate_mean(study, ~y, method = "ss"), "population")
  expect_error(estimate_mean(study, ~y, population = 149), "at least 150")
  expect_error(estimate_mean(study, ~clustering), "column")
  study[["revisits"]] <- TRUE
  expect_error(estimate_mean(study, ~y, method = "ss", population = 500), "revisit")
  expect_output(print(summary(estimate_mean(study, ~y, population = 500))), "RDS-II")
})

test_that("the diagnostic plots agree with the estimates", {
  withr::local_seed(12)
  data <- simulate_study()
  fit <- estimate_mean(as_study(data), ~y, population = 400)
  expect_equal(utils::tail(plot(fit)$data$estimate, 1), coef(fit)[[1]])
  trees <- plot(fit, "bottleneck")$data
  expect_setequal(trees$estimate[trees$wave == 0], data$y[1:5])
  sizes <- plot(fit, "population")$data
  expect_equal(sizes$conf.low[sizes$population == 400], confint(fit)[1])
  for (plot_type in c("convergence", "bottleneck", "population")) {
    expect_silent(ggplot2::ggplot_build(plot(fit, plot_type)))
  }
})

test_that("unusable degrees follow missing_degree, and empty rows have weight 0", {
  withr::local_seed(13)
  data <- simulate_study()
  data$degree[c(2, 30)] <- c(0, NA)
  data <- rbind(data[1:9, ], NA, data[-(1:9), ])
  usable <- which(data$degree > 0)
  study <- suppressMessages(
    referral_sample(data, "id", "recruiter", "degree", missing_degree = "drop")
  )
  fit <- suppressMessages(estimate_mean(study, ~ degree + y))
  expect_equal(coef(fit)[["y"]], stats::weighted.mean(data$y[usable], 1 / data$degree[usable]))
  expect_equal(unname(which(weights(fit) > 0)), usable)
  expect_output(print(fit), substr(study$degree_rule, 1, 20), fixed = TRUE)
  expect_equal(sum(weights(estimate_mean(study, ~y, population = 400))), 400)
  expect_gt(tidy(estimate_mean(study, ~y, population = 150))$std.error, 0)
})

test_that("an unrelated column named degree makes the term degree an error", {
  data <- data.frame(id = 1:3, by = c(NA, 1, 1), contacts = 4:6, degree = c("BA", "MA", "BA"))
  expect_error(estimate_mean(referral_sample(data, "id", "by", "contacts"), ~degree), "differ")
})

test_that("an unobserved low-degree class gets a larger upper limit", {
  table <- data.frame(id = 1:200, by = c(rep(NA, 10), 1:190), contacts = c(10, 40), ill = FALSE)
  study <- referral_sample(table, "id", "by", "contacts")
  # Wilson's limit for no cases, in a uniform sample of 200 over the harmonic mean degree, 16.
  limit <- qnorm(0.975)^2 / (200 / 16 + qnorm(0.975)^2)
  get_upper_limit <- function(fit) unname(confint(fit)[1, 2])
  expect_equal(get_upper_limit(estimate_mean(study, ~ I(degree <= 2))), limit)
  expect_equal(get_upper_limit(estimate_mean(study, ~ I(contacts <= 2))), limit)
  expect_equal(get_upper_limit(estimate_mean(study, ~ cut(degree, c(0, 2, 100)))), limit)
  expect_equal(get_upper_limit(estimate_distribution(study, ~degree, at = 2)), limit)
  expect_equal(confint(estimate_mean(study, ~ I(degree > 2)))[1, 1], 1 - limit)
  total <- estimate_total(study, ~ I(degree <= 2), population = 1e4, method = "rds2")
  expect_equal(get_upper_limit(total), 1e4 * limit)

  ordinary <- get_upper_limit(estimate_mean(study, ~ill))
  expect_lt(ordinary, limit / 3)
  expect_equal(get_upper_limit(estimate_mean(study, ~ I(degree > 100))), ordinary)
})

test_that("dropped respondents are excluded from n, and a large seed weight is reported", {
  table <- data.frame(
    id = 1:120, by = c(rep(NA, 40), 1:80), contacts = c(NA, 5, 8, 20), ill = 1:120 %% 3 == 0,
    city = c("a", "b")
  )
  retained <- table[!is.na(table$contacts), ]
  read_sample <- function(...) {
    referral_sample(table, "id", "by", "contacts", missing_degree = "drop", ...)
  }
  studies <- suppressMessages(list(
    read_sample(), read_sample(site = "city", population = c(a = 900, b = 900))
  ))
  for (study in studies) {
    fit <- estimate_mean(study, ~ill)
    expect_equal(
      unlist(tidy(fit)[c("n", "cases")]), c(n = nrow(retained), cases = sum(retained$ill))
    )
    expect_equal(tidy(estimate_quantile(study, ~id, 0.5))$n, nrow(retained))
    expect_equal(tidy(estimate_glm(study, ill ~ 1))$n, nrow(retained))
    expect_output(print(fit), "The seeds have 33%")
  }
})
