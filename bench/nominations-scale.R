# Time and memory for nominations: twenty draws for 1,000 people, and a million vertices.
#   Rscript bench/nominations-scale.R [VERTICES]
source("bench/common.R")

# Classes of 30, in which each pupil nominates about five others, mostly within the class. 40% of
# the nominations are reciprocated.
simulate_school <- function(n) {
  class <- (seq_len(n) - 1) %/% 30
  from <- rep(seq_len(n), stats::rpois(n, 4))
  to <- pmin(30 * class[from] + sample.int(30, length(from), TRUE), n)
  is_outside_class <- stats::runif(length(from)) < 0.2
  to[is_outside_class] <- sample.int(n, sum(is_outside_class), TRUE, 1 / sqrt(seq_len(n)))
  is_reciprocated <- stats::runif(length(from)) < 0.25
  g <- igraph::make_graph(c(rbind(c(from, to[is_reciprocated]), c(to, from[is_reciprocated]))), n)
  igraph::vertex_attr(g) <- list(class = factor(class), sex = sample(c("f", "m"), n, TRUE))
  netsounder::draw_survey(g, 0.7 * n, "directed")
}

set.seed(1)
for (n in c(1000, as.numeric(c(commandArgs(TRUE), 1e6)[1]))) {
  inputs <- list(survey = simulate_school(n), draws = if (n > 1000) 1 else 20)
  fitted <- measure_peak_memory(complete_network(survey), inputs)
  drawn <- measure_peak_memory(
    length(simulate(fit, draws)), c(inputs["draws"], list(fit = fitted$value))
  )
  cat(sprintf(
    "%d vertices: fit %.1f s and %.0f MB; %d draws %.1f s and %.0f MB\n",
    n, fitted$seconds, fitted$megabytes, inputs$draws, drawn$seconds, drawn$megabytes
  ))
}
cat("Targets: 20 draws in 5 s; a million fitted in 30 s and 2,000 MB, and drawn in 30 s.\n")
