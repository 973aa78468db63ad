# Whether the stratified crawl's time and memory are linear in the length of the lists it fetches.
#   Rscript bench/queries-scale.R
# Memory is the rise in the peak resident size, which only Linux lets a process reset.

library(netsounder)

# Hubs in a clique, each with separate leaves, so that tours often return to the long lists.
make_hub_clique <- function(n, n_hubs = 20) {
  ends <- c(utils::combn(n_hubs, 2), rbind(rep_len(seq_len(n_hubs), n - n_hubs), (n_hubs + 1):n))
  igraph::make_graph(ends, directed = FALSE)
}

families <- list(
  star = function(n) igraph::make_star(n, "undirected"),
  hubs = make_hub_clique,
  two_sided = function(n) igraph::make_full_bipartite_graph(5, n - 5),
  preferential = function(n) igraph::sample_pa(n, m = 3, directed = FALSE)
)

read_memory_bytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  1024 * as.numeric(gsub("\\D", "", line))
}

measure_crawl <- function(index) {
  set.seed(1)
  estimate_mean(index, ~degree, budget = 100)
  writeLines("5", "/proc/self/clear_refs")
  before <- read_memory_bytes("VmRSS")
  run_estimate <- function() {
    estimate_mean(index, ~degree, budget = index$n / 10, method = "stratified")
  }
  entries <- sum(run_estimate()$design$sample$vertices$degree)
  bytes <- read_memory_bytes("VmHWM") - before
  c(entries, system.time(for (i in 1:3) run_estimate())[["user.self"]] / 3, bytes)
}

# Measures in a new process, which cannot reuse the memory freed after building the graph.
measure_in_subprocess <- function(family, n) {
  file <- tempfile()
  on.exit(unlink(file))
  saveRDS(index_graph(families[[family]](n)), file, compress = FALSE)
  output <- system2(file.path(R.home("bin"), "Rscript"), c("bench/queries-scale.R", file), TRUE)
  cost <- as.numeric(output)
  data.frame(
    family,
    n = as.integer(n), entries = cost[1], seconds = cost[2],
    ns_per_entry = 1e9 * cost[2] / cost[1], bytes_per_entry = cost[3] / cost[1]
  )
}

saved <- commandArgs(trailingOnly = TRUE)
if (length(saved) > 0) {
  writeLines(as.character(measure_crawl(readRDS(saved))))
} else {
  set.seed(1)
  cases <- expand.grid(n = c(1e5, 4e5, 16e5), family = names(families), stringsAsFactors = FALSE)
  writeLines("A crawl and estimate at 10%. Target: constant cost per entry, except cache misses.")
  print(
    do.call(rbind, Map(measure_in_subprocess, cases$family, cases$n)), digits = 3, row.names = FALSE
  )
}
