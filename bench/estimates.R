# Coverage and width of 95% intervals, for every estimation function and kind of sample.
#   Rscript bench/estimates.R DATA [SAMPLES] [NETWORK...]
library(netsounder)
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
samples <- as.integer(c(arguments[-1], 1000)[1])
networks <- arguments[-(1:2)]
if (length(networks) == 0) networks <- c("polblogs", "twitch_ptbr", "github", "facebook_pages")

# `label` indicates the largest class. `age` depends on `label` and on the degree, `partners` is a
# skewed count, and `coin` is independent of everything else.
with_variables <- function(g) {
  n <- igraph::vcount(g)
  classes <- utils::tail(igraph::vertex_attr(g), 1)[[1]]
  label <- classes == names(which.max(table(classes)))
  igraph::vertex_attr(g) <- withr::with_seed(1, list(
    label = label, age = rnorm(n, 35 + 5 * label + log(igraph::degree(g)), 8),
    partners = round(rlnorm(n, 1, 1)), coin = sample(c("a", "b", "c"), n, TRUE, c(0.5, 0.3, 0.2))
  ))
  index_graph(g)
}

estimators <- list(
  mean = function(x, ...) estimate_mean(x, ~ degree + label + age + partners, ...),
  subgroup = function(x, ...) estimate_mean(x, ~ degree + age, by = ~label, ...),
  total = function(x, ...) estimate_total(x, ~ degree + label + partners, ...),
  ratio = function(x, ...) estimate_ratio(x, ~ partners + degree, ~age, ...),
  quantile = function(x, ...) estimate_quantile(x, ~ age + degree, c(0.25, 0.5, 0.9), ...),
  distribution = function(x, ...) estimate_distribution(x, ~degree, c(2, 10, 50), ...),
  linear = function(x, ...) estimate_glm(x, age ~ label + log(degree), ...),
  logistic = function(x, ...) estimate_glm(x, label ~ age + log(degree), binomial, ...),
  difference = function(x, ...) compare_groups(estimate_mean(x, ~ age + degree, by = ~label, ...)),
  count = function(x, ...) estimate_structure(x, ~ edges + density, ...),
  ties = function(x, ...) {
    estimate_structure(x, ~ same(label) + assortativity(age) + assortativity(degree), ...)
  },
  transitivity = function(x, ...) estimate_structure(x, ~transitivity, ...)
)

estimate_with_survey <- function(x, ...) {
  design <- survey::as.svrepdesign(x, ...)
  means <- survey::svymean(~ degree + as.numeric(label) + age + partners, design)
  linear <- survey::svyglm(age ~ label + log(degree), design)
  rbind(
    build_cells("svymean", coef(means), confint(means)),
    build_cells("svyglm", coef(linear), confint(linear))
  )
}

build_cells <- function(estimator, estimate, limits) {
  data.frame(estimator, term = names(estimate), estimate, low = limits[, 1], high = limits[, 2])
}

compute_all_estimates <- function(x, ...) {
  tables <- lapply(names(estimators), function(name) {
    fit <- tryCatch(estimators[[name]](x, ...), netsounder_error_design = function(error) NULL)
    if (!is.null(fit)) build_cells(name, coef(fit), confint(fit))
  })
  do.call(rbind, c(tables, list(estimate_with_survey(x, ...))))
}

# The variables are centred within each level of `coin` in the population, so the null hypotheses
# are true.
compute_null_p_values <- function(x, index, ...) {
  centre_by_coin <- function(y) y - ave(y, index$attributes$coin)
  centred <- lapply(index$attributes[c("age", "partners")], centre_by_coin)
  age0 <- centred$age
  partners0 <- centred$partners
  if (inherits(x, "netsounder_referral")) {
    age0 <- age0[as.integer(as.data.frame(x)$id)]
    partners0 <- partners0[as.integer(as.data.frame(x)$id)]
  }
  tests <- tidy(compare_groups(estimate_mean(x, ~ age0 + partners0, by = ~coin, ...)))
  c(tests$p.value, tests$p.joint[1:2])
}

kinds <- list(
  crawl = function(g) list(crawl(g, 300)),
  links = function(g) list(crawl(g, 300, access = "links")),
  walk = function(g) list(crawl(g, 300, "nonbacktracking")),
  referral = function(g) list(draw_referrals(g, 300), population = g$n),
  survey = function(g) list(draw_survey(g, 300))
)

score_runs <- function(runs, truth) {
  runs <- merge(do.call(rbind, runs), truth[c("estimator", "term", "estimate")], by = 1:2)
  do.call(rbind, lapply(split(runs, ~ estimator + term, drop = TRUE), function(cell) {
    target <- cell$estimate.y
    data.frame(
      cell[1, 1:2],
      coverage = mean((cell$low <= target + 1e-9 & target - 1e-9 <= cell$high) %in% TRUE),
      none = mean(is.na(cell$low + cell$high)),
      too_low = mean(cell$high < target - 1e-9, na.rm = TRUE),
      width = median(cell$high - cell$low, na.rm = TRUE) /
        (3.92 * sqrt(mean((cell$estimate.x - target)^2, na.rm = TRUE)))
    )
  }))
}

RNGkind("L'Ecuyer-CMRG")
results <- rejections <- NULL
for (network in networks) {
  index <- with_variables(read_network(network))
  truth <- compute_all_estimates(crawl(index, index$n))
  for (kind in names(kinds)) {
    runs <- parallel::mclapply(seq_len(samples), mc.cores = 2, function(seed) {
      set.seed(seed)
      inputs <- kinds[[kind]](index)
      list(
        do.call(compute_all_estimates, inputs),
        do.call(compute_null_p_values, append(inputs, list(index), 1))
      )
    })
    results <- rbind(results, cbind(network, kind, score_runs(lapply(runs, `[[`, 1), truth)))
    rejected <- rowMeans(sapply(runs, `[[`, 2) < 0.05, na.rm = TRUE)
    rejections <- rbind(rejections, data.frame(network, kind, t(rejected)))
  }
}

options(width = 120)
print(digits = 3, row.names = FALSE, do.call(rbind, lapply(
  split(results, ~ estimator + kind, drop = TRUE),
  function(rows) {
    data.frame(
      rows[1, c("kind", "estimator")],
      median = median(rows$coverage), min = min(rows$coverage), width = median(rows$width)
    )
  }
)))
cat("\nCells below 0.90\n")
print(results[results$coverage < 0.9, ], digits = 3, row.names = FALSE)
cat("\nTrue nulls rejected: age and partners for two contrasts, then their joint tests\n")
print(rejections, digits = 2, row.names = FALSE)
