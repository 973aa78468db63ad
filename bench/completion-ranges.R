# How often the middle 90% of simulate()'s draws covers the truth, on both suites.
#   Rscript bench/completion-ranges.R DATA [SURVEYS] [NETWORK...]
# `width` is the width of a normal 90% range of the draws divided by that of estimate_structure()'s
# 90% interval. `degrees` is the coverage of the 95% intervals of the uncertain degrees.

library(netsounder)
source("bench/common.R")
source("bench/nominations-suite.R")

survey_count <- as.integer(c(commandArgs(TRUE)[-1], 20)[1])
requested_networks <- commandArgs(TRUE)[-(1:2)]
labels <- c(
  email_eu_core = "department", polblogs = "leaning", twitch_ptbr = "mature", ego_facebook = NA,
  lastfm_asia = "target"
)

compute_statistics <- function(g, label) {
  c(
    edges = igraph::ecount(g), transitivity = igraph::transitivity(g),
    assortativity = if (!is.null(label)) {
      labelled <- which(!is.na(label))
      igraph::assortativity_nominal(igraph::induced_subgraph(g, labelled), label[labelled])
    } else {
      NA
    },
    reciprocity = if (igraph::is_directed(g)) igraph::reciprocity(g) else NA,
    sd_degree = stats::sd(igraph::degree(g))
  )
}

run_survey <- function(seed, g, label, fraction) {
  set.seed(seed)
  directed <- igraph::is_directed(g)
  codes <- if (!is.na(label)) as.integer(factor(igraph::vertex_attr(g, label)))
  survey <- draw_survey(
    g, round(fraction * igraph::vcount(g)), if (directed) "directed" else "either"
  )
  fit <- complete_network(survey)
  seconds <- system.time(draws <- simulate(fit, 19))[["elapsed"]]
  draws <- sapply(draws, compute_statistics, codes)
  # The minimum and maximum of 19 draws leave 5% on each side.
  limits <- apply(draws, 1, range)
  terms <- c(
    "edges", "transitivity", if (!is.na(label)) sprintf("assortativity(factor(%s))", label)
  )
  terms <- c(terms, if (directed) "reciprocity")
  design_intervals <- suppressMessages(
    confint(estimate_structure(survey, stats::reformulate(terms)), level = 0.9)
  )
  widths <- c(design_intervals[, 2] - design_intervals[, 1], NA, NA)[1:4]
  vertices <- as.data.frame(fit, what = "vertices")
  degrees <- igraph::degree(g)
  covered <- vertices$conf.low <= degrees & degrees <= vertices$conf.high
  truth <- compute_statistics(g, codes)
  c(
    limits[1, ] <= truth & truth <= limits[2, ],
    degrees = mean(covered[vertices$conf.low < vertices$conf.high]),
    width = unname(2 * stats::qnorm(0.95) * apply(draws, 1, stats::sd)[1:4] / widths),
    seconds = seconds
  )
}

print_coverage <- function(name, g, label, fractions) {
  for (fraction in fractions[length(requested_networks) == 0 || name %in% requested_networks]) {
    results <- sapply(seq_len(survey_count), run_survey, g, label, fraction)
    row <- data.frame(network = name, fraction, t(round(rowMeans(results), 2)))
    print(row, row.names = FALSE)
  }
}

options(width = 160, cli.progress_show_after = Inf)
suite <- load_nomination_suite(get_data_directory())
for (name in names(suite)) print_coverage(name, suite[[name]], suite[[name]]$label, c(0.7, 0.5))
for (name in names(labels)) {
  print_coverage(paste0(name, "_undirected"), read_network(name), labels[[name]], c(0.1, 0.2))
}
cat("Targets: coverage at least 0.80, degrees at least 0.90, and widths at most 1.25.\n")
