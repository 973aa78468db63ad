# Tightness, validity and speed of mistake_bound(), and the maximum load of the edge split of a
# known graph.
#   Rscript bench/bounds.R DATA
library(netsounder)
bench <- new.env()
sys.source("bench/common.R", bench)
sys.source("tests/testthat/helper-bound.R", bench)
set.seed(1)
options(width = 100, cli.progress_show_after = Inf)

print_table <- function(title, table) {
  cat("\n", title, "\n", sep = "")
  print(format(table, digits = 3, big.mark = ",", scientific = FALSE), row.names = FALSE)
}

cases <- data.frame(
  n = rep(c(1000, 1e5), c(4, 2)), m = rep(c(100, 2000), c(4, 2)),
  seen = c(0, 10, 100, 1000, 100, 1000)
)
for (method in c("theorem2", "theorem3", "best")) {
  cases[[method]] <- mistake_bound(cases$n, cases$m, cases$seen, method = method)
}
compute_bound_with_degrees <- function(n, m, observed, vertex_count) {
  mistake_bound(n, m, observed, degrees = tabulate(rep_len(seq_len(vertex_count), observed), m))
}
cases$even_degrees <- mapply(compute_bound_with_degrees, cases$n, cases$m, cases$seen, cases$m)
cases$five_vertices <- mapply(compute_bound_with_degrees, cases$n, cases$m, cases$seen, 5)
cases$target <- c(378, 619, 2721, 16588, 27760, 120303)
cases$attained <- c(378, 421, 1425, 10395, 14706, 64676)
print_table(paste(
  "T_max at delta = 0.05. Target: best <= target. No bound from the count alone can be below",
  "attained.\neven_degrees and five_vertices supply degrees: equal, or concentrated on 5 vertices."
), cases)

networks <- c("email_eu_core", "polblogs", "ego_facebook", "lastfm_asia", "github")
graphs <- lapply(stats::setNames(nm = networks), bench$read_network)
summarise_surveys <- function(edges, n, fraction, survey_count) {
  m <- round(fraction * n)
  bounds <- replicate(survey_count, {
    surveyed <- sample(n, m)
    observed <- sum(edges[, 1] %in% surveyed | edges[, 2] %in% surveyed)
    c(mistake_bound(n, m, observed), bench$bound_mistakes_from_survey(edges, n, surveyed, 0.05))
  }) / nrow(edges)
  data.frame(
    fraction = fraction, count = mean(bounds[1, ]), degrees = mean(bounds[2, ]),
    count_fails = mean(bounds[1, ] < 1), degrees_fails = mean(bounds[2, ] < 1)
  )
}
tabulate_surveys <- function(mistakes, n, fractions, survey_count) {
  do.call(rbind, Map(function(name, edges, n) {
    rows <- lapply(fractions, summarise_surveys, edges = edges, n = n, survey_count = survey_count)
    cbind(mistakes = name, do.call(rbind, rows))
  }, names(mistakes), mistakes, n))
}
print_table(
  "Mean ratio of the bound to the truth with no predicted edges, 20 surveys",
  tabulate_surveys(
    lapply(graphs, igraph::as_edgelist, names = FALSE), sapply(graphs, igraph::vcount),
    c(0.03, 0.15, 0.3, 0.5), 20
  )
)
print_table(
  "Adversarial mistakes, n = 500, 1,000 surveys. Target: a failure rate of at most 0.05",
  tabulate_surveys(bench$build_adversarial_mistakes(500, 30), 500, 0.1, 1000)
)
cat(
  "\nMaximum failure rate divided by delta, all graphs on 7 vertices (target: at most 1):",
  bench$compute_max_failure_ratio(7, c(0.03, 0.05, 0.1, 0.15, 0.3, 0.5, 0.8)), "\n"
)

sizes <- expand.grid(m = c(1e3, 1e6, 5e8), seen = c(1e3, 1e11), log_prior = c(0, -1e5))
for (method in c("best", "theorem3")) {
  sizes[[method]] <- 1000 * mapply(function(m, observed, log_prior) {
    bench$measure_median_seconds(mistake_bound(1e9, m, observed, 0.05, log_prior, method), 1)
  }, sizes$m, sizes$seen, sizes$log_prior)
}
print_table("Milliseconds for one bound at a billion vertices", sizes)

# The density of the subgraph on the vertices of highest load is a lower bound on the maximum load
# of any split.
graphs$preferential <- bench$draw_preferential_graph(2e5)
print_table("The split's maximum load, and its lower bound", do.call(rbind, Map(function(name, g) {
  edges <- igraph::as_edgelist(g, names = FALSE)
  n <- igraph::vcount(g)
  seconds <- system.time(
    split <- netsounder:::split_edge_weights(edges[, 1], edges[, 2], n)
  )[["elapsed"]]
  loads <- rowsum(c(split, 1 - split), c(edges))
  load_rank <- rank(-loads, ties.method = "first")
  subgraph_edges <- cumsum(tabulate(pmax(load_rank[edges[, 1]], load_rank[edges[, 2]]), n))
  max_density <- max(subgraph_edges / seq_len(n))
  data.frame(name, edges = nrow(edges), load = max(loads), floor = max_density, seconds)
}, names(graphs), graphs)))
