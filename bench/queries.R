# The efficiency and interval coverage of each method at equal numbers of queries.
#   Rscript bench/queries.R DATA [REPLICATES]

library(netsounder)
source("bench/common.R")
options(width = 130)

reps <- as.numeric(c(commandArgs(trailingOnly = TRUE)[-1], 4000)[1])
fast_mixing <- c("github", "deezer_hu", "blogcatalog")
methods <- c("rds", "stratified", "nonbacktracking", "tours", "frontier", "mh", "rl")

compare_methods <- function(name, g, fractions, methods) {
  formula <- ~ degree + I(degree > 10) + clustering + y
  if (is.null(igraph::V(g)$y)) formula <- ~ degree + I(degree > 10) + clustering
  budgets <- round(fractions * igraph::vcount(g))
  result <- compare_estimators(g, formula, methods, budgets, reps)
  error <- result$mse_se / result$mse
  data.frame(
    network = name, fraction = fractions[match(result$budget, budgets)],
    result[c("method", "term")],
    gain = summary(result)$efficiency, coverage = result$coverage,
    gain_se = sqrt(error^2 + error[result$method == methods[1]]^2),
    width = result$width / (3.92 * sqrt(result$mse))
  )
}

compare_on_network <- function(name) {
  compare_methods(name, with_largest_class(read_network(name), name), c(0.02, 0.1), methods)
}

summarise_cells <- function(cells) {
  rows <- lapply(split(cells, cells[c("method", "fraction")]), function(x) {
    data.frame(
      method = x$method[1], fraction = x$fraction[1],
      gain = exp(mean(log(x$gain))), min_gain = min(x$gain),
      coverage = stats::median(x$coverage), min_coverage = min(x$coverage)
    )
  })
  do.call(rbind, rows)
}

measure_size_error <- function(name) {
  index <- index_graph(read_network(name))
  runs <- replicate(300, unlist(estimate_size(crawl(index, round(index$n / 10), "stratified"))[-1]))
  errors <- abs(runs["estimate", ] / index$n - 1)
  data.frame(
    network = name, median_error = stats::median(replace(errors, is.na(errors), Inf)),
    coverage = mean((runs["conf.low", ] <= index$n & index$n <= runs["part.high", ]) %in% TRUE)
  )
}

# A thousand communities with unequal degrees. A fifth of the ties have a random target community.
make_community_graph <- function(n = 1e6) {
  group <- rep(seq_len(1000), each = n / 1000)
  fitness <- stats::rlnorm(n, stats::rnorm(1000, sd = 0.4)[group], 0.8)
  from <- sample.int(n, 8 * n, TRUE, fitness)
  cumulative <- c(0, cumsum(fitness))
  lower <- cumulative[(group[from] - 1) * n / 1000 + 1]
  to <- findInterval(stats::runif(8 * n, lower, cumulative[group[from] * n / 1000 + 1]), cumulative)
  outside <- stats::runif(8 * n) < 0.2
  to[outside] <- sample.int(n, sum(outside), TRUE, fitness)
  g <- igraph::simplify(igraph::make_graph(c(rbind(from, pmin(to, n))), n, directed = FALSE))
  g <- igraph::set_vertex_attr(g, "y", value = group %% 3 == 0)
  extract_largest_component(g)
}

set.seed(1)
cells <- do.call(rbind, lapply(walk_suite, compare_on_network))
print_results(
  "gain: MSE of RDS over the method's. Targets for stratified: 2.0 and 3.5.", summarise_cells(cells)
)
stratified <- cells[cells$method == "stratified", -3]
print_results(
  "stratified, by cell. gain_se is relative; width is divided by 3.92 root-MSE.", stratified
)
fast <- stratified[stratified$network %in% fast_mixing, ]
print_results("stratified on the fast-mixing networks. Targets: 0.90 and 1.5.", data.frame(
  min_coverage = min(fast$coverage), max_width = max(fast$width)
))
measured <- do.call(rbind, lapply(walk_suite, measure_size_error))
print_results("estimate_size() at 10%. Targets on fast-mixing networks: 0.10 and 0.90.", measured)
g <- make_community_graph()
large <- compare_methods("communities", g, 10^(-4:-2), c("nonbacktracking", "stratified"))
large <- large[large$method == "stratified", -3]
print_results("A million vertices: gain over the non-backtracking walk.", large)
