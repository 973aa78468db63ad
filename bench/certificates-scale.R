# The time and memory of certify() and of the fit, on power-law graphs with 10 edges per vertex.
#   Rscript bench/certificates-scale.R
# One edge is predicted for every ten vertices. `megabytes` is the peak of R's heap in certify().
library(netsounder)
options(cli.progress_show_after = Inf)
set.seed(1)

rows <- lapply(c(1e5, 1e6), function(n) {
  survey <- draw_survey(igraph::sample_fitness_pl(n, 10 * n, 2.5), n / 20)
  fit_seconds <- system.time(fit <- complete_network(survey, holdout = 0.5))[["elapsed"]]
  top_edges_seconds <- system.time(top_edges(fit, n / 10))[["elapsed"]]
  initial_megabytes <- sum(gc(reset = TRUE)[, 2])
  certify_seconds <- system.time(certify(fit, k = n / 10))[["elapsed"]]
  data.frame(
    n, fit_seconds, top_edges_seconds, certify_seconds,
    megabytes = sum(gc()[, 6]) - initial_megabytes
  )
})
print(do.call(rbind, rows), row.names = FALSE)
