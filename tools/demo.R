# Installs what is missing, builds and installs the package, and runs both of its jobs.
# Usage, from the top of the checkout: Rscript tools/demo.R

source("tools/setup.R")
install_checkout(tests = FALSE)

library(netsounder)
set.seed(1)

cat("\n== Averages over the characters of Les Miserables, from walks of 10,000 steps ==\n\n")
g <- example_graph("lesmis")
truth <- c(
  mean(igraph::degree(g)),
  mean(igraph::degree(g) > 10),
  mean(igraph::transitivity(g, "local", isolates = "zero"))
)
formula <- ~ degree + I(degree > 10) + clustering
estimates <- lapply(c("mh", "rds", "rl"), function(method) {
  single <- estimate_mean(g, formula, budget = 10000, unit = "steps", method = method)
  simulated <- compare_estimators(g, formula, method, budgets = 10000, reps = 1000, unit = "steps")
  single <- as.data.frame(single)
  simulated <- as.data.frame(simulated)
  data.frame(
    method,
    term = single$term, truth = sprintf("%.3f", truth), estimate = sprintf("%.3f", single$estimate),
    "95% interval" = sprintf("%.3f to %.3f", single$conf.low, single$conf.high),
    coverage = sprintf("%.1f%%", 100 * simulated$coverage[match(single$term, simulated$term)]),
    check.names = FALSE
  )
})
print(do.call(rbind, estimates), row.names = FALSE, right = FALSE)
cat("\nOne walk's intervals can miss. Coverage is how often they held the truth in 1,000 more.\n")

cat("\n== A geometric network of 1,000 vertices, completed from a survey of 200 ==\n\n")
g <- igraph::sample_grg(1000, 0.1, coords = TRUE)
fit <- complete_network(draw_survey(g, 200), model_distance(c("x", "y")))
print(fit)
cat("\n")
print(certify(fit))

format_edge_keys <- function(graph) {
  ends <- igraph::as_edgelist(graph, names = FALSE)
  paste(pmin(ends[, 1], ends[, 2]), pmax(ends[, 1], ends[, 2]))
}
true_edges <- format_edge_keys(g)
completed <- format_edge_keys(igraph::as.igraph(fit))
missed_count <- length(setdiff(true_edges, completed))
false_count <- length(setdiff(completed, true_edges))
cat(sprintf(
  "\nTrue mistakes: %d (%d missed, %d false).\n", missed_count + false_count, missed_count,
  false_count
))
