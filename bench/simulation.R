# Steps per second of compare_estimators(), against igraph::random_walk() plus the RDS ratio in R.
#   Rscript bench/simulation.R DATA

library(netsounder)
bench <- new.env()
sys.source("bench/common.R", bench)

steps <- 10000

# The best case for igraph: no vertex names, and degrees and values computed beforehand.
measure_igraph_rate <- function(g, n_walks) {
  inverse <- 1 / igraph::degree(g)
  value <- igraph::degree(g) > 10
  starts <- sample.int(igraph::vcount(g), n_walks, replace = TRUE)
  seconds <- bench$measure_median_seconds(for (start in starts) {
    visits <- as.integer(igraph::random_walk(g, start, steps))
    weight <- inverse[visits]
    sum(weight * value[visits]) / sum(weight)
  })
  n_walks * steps / seconds
}

# Steps per second on one thread and on two.
measure_netsounder_rates <- function(index, n_walks) {
  calls <- lapply(1:2, function(threads) {
    function() compare_estimators(index, ~ I(degree > 10), "rds", steps, n_walks, "steps", threads)
  })
  n_walks * steps / unlist(bench$measure_interleaved_seconds(calls))
}

measure_graph <- function(name, g, target) {
  for (attribute in igraph::vertex_attr_names(g)) g <- igraph::delete_vertex_attr(g, attribute)
  index <- index_graph(g)
  igraph_speed <- measure_igraph_rate(g, 100)
  rates <- measure_netsounder_rates(index, 5000)
  netsounder_speed <- rates[1]
  data.frame(
    graph = name, igraph_Msteps = igraph_speed / 1e6, netsounder_Msteps = netsounder_speed / 1e6,
    ratio = netsounder_speed / igraph_speed, target = target,
    two_threads = rates[2] / netsounder_speed, index_MB = as.numeric(object.size(index)) / 1e6,
    limit_MB = (12 * igraph::ecount(g) + 32 * igraph::vcount(g)) / 1e6
  )
}

set.seed(1)
print(digits = 3, row.names = FALSE, rbind(
  measure_graph("lesmis", example_graph("lesmis"), 15),
  measure_graph("facebook_pages", bench$read_network("facebook_pages"), 50),
  measure_graph("preferential, 1e7 edges", bench$draw_preferential_graph(), 50)
))
