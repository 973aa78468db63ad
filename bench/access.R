# The efficiency of the default method under each access, compared with the published methods.
#   Rscript bench/access.R DATA [REPLICATES]

library(netsounder)
source("bench/common.R")
options(width = 130)

reps <- as.numeric(c(commandArgs(trailingOnly = TRUE)[-1], 2000)[1])
untuned <- c("polblogs", "twitch_ptbr", "email_eu_core")
fractions <- c(0.02, 0.1)
candidates <- c(
  lapply(accesses, c, methods = "auto"),
  list(nonbacktracking = list(methods = "nonbacktracking"), frontier = list(methods = "frontier"))
)

compute_cells <- function(name) {
  g <- with_largest_class(read_network(name), name)
  values <- list(
    degree = igraph::degree(g), high = igraph::degree(g) > 10,
    local = igraph::transitivity(g, "local", isolates = "zero"), y = igraph::V(g)$y
  )
  formula <- if (is.null(values$y)) ~ degree + I(degree > 10) + clustering else full_formula
  index <- index_graph(g)
  budgets <- round(fractions * index$n)
  run_comparison <- function(...) {
    compare_estimators(index, formula, budgets = budgets, reps = reps, ...)
  }
  rds <- run_comparison(methods = "rds")
  variances <- vapply(Filter(length, values), stats::var, 0)
  uniform <- rep(variances, 2) * (1 / rds$budget - 1 / index$n)
  rows <- Map(function(candidate, label) {
    result <- do.call(run_comparison, candidate)
    data.frame(
      network = name, access = label, fraction = fractions[match(result$budget, budgets)],
      gain = rds$mse / result$mse, of_uniform = uniform / result$mse, coverage = result$coverage
    )
  }, candidates, names(candidates))
  sampled <- replace(rows[[1]], c("access", "gain", "of_uniform", "coverage"), list(
    "uniform sample", rds$mse / uniform, 1, NA
  ))
  do.call(rbind, c(rows, list(sampled)))
}

full_formula <- ~ degree + I(degree > 10) + clustering + y

summarise_networks <- function(networks) {
  cells <- do.call(rbind, lapply(networks, compute_cells))
  do.call(rbind, lapply(split(cells, cells[c("fraction", "access")]), function(x) {
    data.frame(
      x[1, c("access", "fraction")],
      gain = exp(mean(log(x$gain))), min_of_uniform = min(x$of_uniform),
      coverage = stats::median(x$coverage), min_coverage = min(x$coverage)
    )
  }))
}

# Profiles with an unknown number of vertices, as for most remote sources. The path of a crawl with
# profiles does not depend on that number, so it is removed from an in-memory crawl afterwards.
measure_unknown_size <- function(name, fraction, runs = reps / 5) {
  g <- with_largest_class(read_network(name), name)
  formula <- if (is.null(igraph::V(g)$y)) ~ degree + I(degree > 10) + clustering else full_formula
  index <- index_graph(g)
  budget <- round(fraction * index$n)
  truth <- coef(estimate_mean(index, formula, budget = index$n))
  results <- replicate(runs, {
    cr <- crawl(index, budget, access = "profiles")
    cr$settings$population <- 0
    cr$weights <- asNamespace("netsounder")$compute_crawl_weights(cr)
    fit <- estimate_mean(cr, formula)
    limits <- confint(fit)
    rbind((coef(fit) - truth)^2, (limits[, 1] <= truth & truth <= limits[, 2]) %in% TRUE)
  })
  rds <- compare_estimators(index, formula, "rds", budget, reps)
  data.frame(
    fraction, gain = rds$mse / rowMeans(results[1, , ]), coverage = rowMeans(results[2, , ])
  )
}

# Profiles from a remote source, where a fifth of the counts are up to 20% too high.
measure_count_bias <- function(name, runs = 100) {
  g <- with_largest_class(read_network(name), name)
  lists <- lapply(igraph::as_adj_list(g), as.integer)
  degree <- lengths(lists)
  y <- igraph::V(g)$y
  is_inflated <- stats::runif(length(y)) < 0.2
  counts <- round(degree * (1 + is_inflated * stats::runif(length(y), 0, 0.2)))
  get_profiles <- function(id) {
    listed <- lists[[as.integer(id)]]
    list2DF(list(id = listed, degree = counts[listed], y = y[listed]))
  }
  means <- replicate(runs, {
    cr <- crawl(remote_graph(get_profiles), length(y) %/% 10, start = sample.int(length(y), 1))
    c(coef(estimate_mean(cr, ~degree)), coef(estimate_mean(cr, ~y)))
  })
  data.frame(
    network = name, term = c("degree", "y"), truth = c(mean(degree), mean(y)),
    bias = rowMeans(means) - c(mean(degree), mean(y)),
    bias_se = apply(means, 1, stats::sd) / sqrt(runs)
  )
}

measure_tie_errors <- function(name, fraction, runs = reps / 10) {
  index <- index_graph(with_largest_class(read_network(name), name))
  formula <- ~ same(y) + transitivity
  truth <- coef(estimate_structure(index, formula, budget = index$n))
  scores <- lapply(c(list(walk = list(method = "nonbacktracking")), accesses), function(access) {
    results <- replicate(runs, {
      cr <- do.call(crawl, c(list(index, round(fraction * index$n)), access))
      fit <- estimate_structure(cr, formula)
      c((coef(fit) - truth)^2, confint(fit)[, 1] > truth | confint(fit)[, 2] < truth)
    })
    c(rowMeans(results[1:2, ], na.rm = TRUE), misses = max(rowSums(results[3:4, ], TRUE)) / runs)
  })
  scores <- do.call(rbind, scores)
  data.frame(
    network = name, fraction, access = rownames(scores), same = scores[, 1] / scores[1, 1],
    transitivity = scores[, 2] / scores[1, 2], misses = scores[, 3]
  )[-1, ]
}

set.seed(1)
print_results(
  "The walk suite. gain: the MSE of RDS divided by the method's.", summarise_networks(walk_suite)
)
print_results("Networks not used for tuning.", summarise_networks(untuned))
miscounted <- lapply(c("lastfm_asia", "polblogs"), measure_count_bias)
print_results("Counts that are too high.", do.call(rbind, miscounted))
cases <- expand.grid(fraction = fractions, name = c("lastfm_asia", "facebook_pages", "github"))
print_results(
  "MSE relative to the non-backtracking walk. Target: at most 1.",
  do.call(rbind, Map(measure_tie_errors, as.character(cases$name), cases$fraction))
)
unknown <- do.call(rbind, Map(measure_unknown_size, rep(walk_suite, each = 2), fractions))
print_results(
  "Profiles, with the number of vertices unknown.",
  do.call(rbind, lapply(fractions, function(current) {
    with(unknown[unknown$fraction == current, ], data.frame(
      fraction = current, gain = exp(mean(log(gain))), coverage = stats::median(coverage),
      min_coverage = min(coverage)
    ))
  }))
)
