# The time of one estimate_mean() call, and of one conversion, compared with igraph.
#   Rscript bench/single-calls.R DATA

library(netsounder)
source("bench/common.R")
options(width = 120)

measure_estimate <- function(name, g, index, steps) {
  degree <- igraph::degree(g)
  n_repeats <- if (steps < 1e5) 200 else 1
  calls <- list(
    igraph = function() {
      visited_degrees <- degree[
        as.integer(igraph::random_walk(g, sample.int(length(degree), 1), steps))
      ]
      sum((visited_degrees > 10) / visited_degrees) / sum(1 / visited_degrees)
    },
    netsounder = function() {
      estimate_mean(index, ~ I(degree > 10), budget = steps, method = "rds", unit = "steps")
    }
  )
  seconds <- measure_interleaved_seconds(lapply(calls, function(call) {
    function() for (i in 1:n_repeats) call()
  }))
  data.frame(
    graph = name, steps = steps, igraph_ms = 1e3 * seconds$igraph / n_repeats,
    ms = 1e3 * seconds$netsounder / n_repeats, ratio = seconds$igraph / seconds$netsounder,
    target = 2
  )
}

measure_conversion <- function(name, g) {
  seconds <- measure_interleaved_seconds(
    list(igraph = function() igraph::as_edgelist(g), netsounder = function() index_graph(g)),
    runs = if (igraph::ecount(g) < 1e6) 41 else 5
  )
  data.frame(
    graph = name, igraph_ms = 1e3 * seconds$igraph, ms = 1e3 * seconds$netsounder,
    ratio = seconds$netsounder / seconds$igraph
  )
}

measure_step_rates <- function(name, index) {
  methods <- c("rds", "mh", "rl", "nonbacktracking")
  budgets <- c(steps = 10000, queries = min(10000, index$n %/% 10))
  cells <- expand.grid(method = methods, unit = names(budgets), stringsAsFactors = FALSE)
  map_cells <- function(f) unname(Map(f, cells$method, cells$unit, budgets[cells$unit]))
  steps <- map_cells(function(method, unit, budget) {
    mean(replicate(200, crawl(index, budget, method, unit)$steps))
  })
  seconds <- measure_interleaved_seconds(map_cells(function(method, unit, budget) {
    function() {
      compare_estimators(index, ~ I(degree > 10), method, budget, 2000, unit, 1, asymptotic = FALSE)
    }
  }))
  rate <- matrix(unlist(steps) / unlist(seconds), 2, byrow = TRUE, dimnames = list(NULL, methods))
  data.frame(graph = name, unit = names(budgets), rate / rate[1])
}

set.seed(1)
pages <- read_network("facebook_pages")
for (name in igraph::vertex_attr_names(pages)) pages <- igraph::delete_vertex_attr(pages, name)
graphs <- list(facebook_pages = pages, preferential = draw_preferential_graph())
indices <- lapply(graphs, index_graph)
named <- lapply(graphs, function(g) {
  igraph::set_vertex_attr(g, "name", value = paste0("user", seq_len(igraph::vcount(g))))
})
shuffled <- igraph::as_edgelist(pages)[sample(igraph::ecount(pages)), ]
extra_graphs <- list(
  "facebook_pages shuffled" = igraph::graph_from_edgelist(shuffled, directed = FALSE),
  "power law" = extract_largest_component(igraph::sample_fitness_pl(5e5, 2.5e6, 2.6))
)
print_rows <- function(title, rows) {
  writeLines(c("", title))
  print(do.call(rbind, rows), digits = 3, row.names = FALSE)
}
print_rows("One RDS estimate, against igraph::random_walk() and the ratio in R.", c(
  Map(measure_estimate, names(graphs), graphs, indices, 1e4),
  Map(measure_estimate, names(graphs), graphs, indices, 5e6)
))
print_rows("Time of index_graph() relative to as_edgelist(). Target: at most 3.5.", c(
  Map(measure_conversion, names(graphs), graphs),
  Map(measure_conversion, paste(names(named), "named"), named),
  Map(measure_conversion, names(extra_graphs), extra_graphs)
))
print_rows("Milliseconds for 100 queries from two starts given by name.", Map(function(name, g) {
  index <- index_graph(g)
  start <- utils::tail(index$ids, 2)
  seconds <- measure_median_seconds(for (i in 1:200) {
    estimate_mean(index, ~ degree + clustering, budget = 100, method = "rds", start = start)
  })
  data.frame(graph = name, vertices = index$n, ms = 5 * seconds)
}, names(named), named))
print_rows(
  "Steps per second in compare_estimators(), relative to RDS in steps. Target: 0.33; RL 0.2.",
  Map(measure_step_rates, names(graphs), indices)
)
