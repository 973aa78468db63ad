# The certified precision of the default model's predicted edges, in the median survey, at
# delta = 0.05.
#   Rscript bench/certificates-precision.R DATA [SURVEYS]
# `relative` is the true precision with `spread = TRUE` divided by that with `spread = FALSE`,
# `mistakes` is the bound divided by the true count, and `time` is the time of certify() divided by
# that of the fit.

library(netsounder)
source("bench/common.R")
source("bench/nominations-suite.R")

survey_count <- as.integer(c(commandArgs(TRUE)[-1], 15)[1])

run_survey <- function(seed, g, fraction, holdout, k) {
  set.seed(seed)
  directed <- igraph::is_directed(g)
  survey <- draw_survey(
    g, round(fraction * igraph::vcount(g)), if (directed) "directed" else "either"
  )
  fit_seconds <- system.time(fit <- complete_network(survey, holdout = holdout))[["elapsed"]]
  certify_seconds <- system.time(certificate <- certify(fit, k = k))[["elapsed"]]
  truth <- igraph::as_adjacency_matrix(g)
  count_true_edges <- function(x) sum(truth[as.matrix(x$edges[1:2])])
  unspread <- certify(fit, k = k, spread = FALSE)
  non_respondents <- -survey$surveyed
  unobserved_edges <- if (directed) {
    sum(truth[non_respondents, ])
  } else {
    sum(truth[non_respondents, non_respondents]) / 2
  }
  precision <- count_true_edges(certificate) / certificate$predicted
  c(
    listed = certificate$predicted, certified = certificate$precision, true = precision,
    estimate = certificate$estimates$estimate[1], unspread = unspread$precision,
    relative = precision / (count_true_edges(unspread) / unspread$predicted),
    mistakes = certificate$bound /
      (unobserved_edges + certificate$predicted - 2 * count_true_edges(certificate)),
    time = certify_seconds / fit_seconds
  )
}

summarise_surveys <- function(name, g, fraction, holdout, k, target) {
  medians <- apply(
    sapply(seq_len(survey_count), run_survey, g, fraction, holdout, k), 1, stats::median
  )
  data.frame(network = name, fraction, holdout, target, t(round(medians, 3)))
}

summarise_undirected <- function(name, ...) {
  summarise_surveys(name, igraph::delete_vertex_attr(read_network(name), "name"), ...)
}
suite <- load_nomination_suite(get_data_directory())
options(width = 140, cli.progress_show_after = Inf)
print(row.names = FALSE, rbind(
  summarise_undirected("polblogs", 0.1, 0.5, 500, 0.40),
  summarise_undirected("polblogs", 0.3, 0.5, 800, 0.62),
  summarise_undirected("email_eu_core", 0.3, 0.5, 800, 0.67),
  summarise_undirected("lastfm_asia", 0.3, 0.5, 1400, 0.56),
  summarise_undirected("ego_facebook", 0.3, 0.5, 4412, 0.91),
  summarise_undirected("polblogs", 500 / 1222, 0.6, 500, NA),
  summarise_surveys("addhealthc9", suite$addhealthc9, 0.7, 0.4, 100, 0.25),
  summarise_surveys("faux.dixon.high", suite$faux.dixon.high, 0.7, 0.4, 100, NA)
))
cat(
  "Targets: certified at least `target`; relative at least 0.9; time below 1;",
  "and mistakes at most 2.1\n"
)
cat("for polblogs with 500 surveyed.\n")
