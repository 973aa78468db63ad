# Time and peak memory to fit a completion model and list its top edges, at 100,000 and 1 million
# vertices. The mean degree is 10, a fifth are surveyed, and as many edges are listed as vertices.
#   Rscript bench/survey-scale.R
library(netsounder)
source("bench/common.R")

draw_geometric_survey <- function(n) {
  g <- igraph::sample_grg(n, sqrt(10 / (pi * n)), coords = TRUE)
  # igraph orders the points from left to right, which would give unrealistically good cache
  # locality.
  draw_survey(igraph::permute(g, sample.int(n)), n / 5)
}

# Four fifths of the ties are within a group.
draw_block_survey <- function(n, groups) {
  blocks <- matrix(2 / n, groups, groups) + diag(8 * groups / n, groups)
  g <- igraph::sample_sbm(n, blocks, rep(n / groups, groups))
  g <- igraph::set_vertex_attr(g, "group", value = rep(seq_len(groups), each = n / groups))
  draw_survey(igraph::permute(g, sample.int(n)), n / 5)
}

measure_completion <- function(survey, model) {
  run <- quote(nrow(top_edges(complete_network(survey, model), survey$n)))
  data <- list(survey = survey, model = model, run = run)
  runs <- replicate(3, unlist(measure_peak_memory(eval(run), data)))
  apply(runs, 1, stats::median)
}

compare_sizes <- function(label, surveys, model) {
  small <- measure_completion(surveys[[1]], model)
  large <- measure_completion(surveys[[2]], model)
  data.frame(
    model = label, secs_100k = small[["seconds"]], secs_1m = large[["seconds"]],
    growth = round(large[["seconds"]] / small[["seconds"]], 1), target = "about 10",
    mb_1m = round(large[["megabytes"]]), limit = 2000
  )
}

set.seed(1)
sizes <- c(1e5, 1e6)
rows <- compare_sizes("distance", lapply(sizes, draw_geometric_survey), model_distance(c("x", "y")))
for (groups in c(5, 50)) {
  surveys <- lapply(sizes, draw_block_survey, groups)
  for (assign in c("posterior", "minimax")) {
    label <- paste(groups, "blocks,", assign)
    rows <- rbind(rows, compare_sizes(label, surveys, model_block("group", assign = assign)))
  }
}
print(rows, row.names = FALSE)
