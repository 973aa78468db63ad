# The default completion against the baselines, on the suite and on networks outside it:
#   Rscript bench/completion.R DATA [NETWORK...]

bench <- new.env()
sys.source("bench/common.R", bench)
sys.source("bench/completion-baselines.R", bench)
library(netsounder)

seeds <- 101:105
outside_vertices <- 3000
requested_networks <- commandArgs(trailingOnly = TRUE)[-1]

run_survey <- function(seed, graph, adjacency, fraction) {
  survey <- bench$draw_seeded_survey(graph, fraction, seed)
  unobserved <- bench$list_unobserved_pairs(adjacency, survey)
  seconds <- system.time(fit <- bench$fit_default_model(survey))[["elapsed"]]
  c(
    bench$score_fit(fit, unobserved),
    seconds = seconds, bench$score_baselines(adjacency, survey, unobserved)
  )
}

run_network <- function(name, fractions, vertices) {
  graph <- bench$build_labelled_index(
    bench$sample_subgraph(bench$read_network(name), vertices), name
  )
  adjacency <- bench$build_adjacency_matrix(graph)
  do.call(rbind, lapply(fractions, function(fraction) {
    scores <- sapply(seeds, run_survey, graph, adjacency, fraction)
    baselines <- bench$summarise_baselines(scores)
    default <- mean(scores["precision", ])
    data.frame(
      network = name, vertices = graph$n, fraction, default, as.list(baselines),
      ratio = default / max(baselines[c("ra", "lowrank")]),
      total = stats::median(scores["total", ]), seconds = stats::median(scores["seconds", ])
    )
  }))
}

print_results <- function(title, networks, fractions, vertices = Inf) {
  if (length(requested_networks) > 0) networks <- intersect(networks, requested_networks)
  if (length(networks) == 0) {
    return(invisible())
  }
  cells <- do.call(rbind, lapply(networks, run_network, fractions, vertices))
  writeLines(c("", title))
  cells[-1] <- round(cells[-1], 3)
  print(cells, row.names = FALSE)
  writeLines(c(
    sprintf(
      "ratio: geometric mean %.3f (target at least 1.10), minimum %.3f (at least 0.97)",
      exp(mean(log(cells$ratio))), min(cells$ratio)
    ),
    sprintf("total: %.2f to %.2f (target 0.80 to 1.20)", min(cells$total), max(cells$total))
  ))
}

options(width = 120)
writeLines(c(
  sprintf("Average precision over all unobserved pairs, the mean of %d surveys.", length(seeds)),
  "ra: resource allocation. lowrank: the low-rank extension, at the rank with the best score.",
  "ratio: the default divided by the better baseline. seconds: the median time of the fit.",
  "total: the expected number of unobserved edges divided by the true number, median of surveys."
))
print_results("The suite", bench$suite_networks, c(0.1, 0.2))
print_results(
  "Outside the suite; a large network is reduced to the first vertices that a random walk visits",
  bench$outside_networks, 0.2, outside_vertices
)
