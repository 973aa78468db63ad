# The run time and memory of the default method, for each access.
#   Rscript bench/access-speed.R DATA

library(netsounder)
source("bench/common.R")

pages <- index_graph(read_network("facebook_pages"))
make_simulation <- function(budget, ...) {
  function() compare_estimators(pages, ~degree, budgets = budget, reps = 400, threads = 1, ...)
}
ratios <- lapply(round(c(0.02, 0.1) * pages$n), function(budget) {
  calls <- lapply(accesses, function(access) {
    do.call(make_simulation, c(budget, methods = "auto", access))
  })
  seconds <- measure_interleaved_seconds(c(
    list(rds = make_simulation(budget, methods = "rds")), calls
  ))
  data.frame(budget, rds_seconds = seconds$rds, lapply(seconds[-1], `/`, seconds$rds))
})
print_results(
  "Simulation time relative to RDS. Targets: 25 for links, otherwise 50.", do.call(rbind, ratios)
)

large <- index_graph(draw_preferential_graph())
baseline_mb <- measure_peak_memory(NULL, list(large = large))$megabytes
costs <- lapply(accesses, function(access) {
  run_estimate <- function() do.call(estimate_mean, c(list(large, ~degree, budget = 1e4), access))
  usage <- measure_peak_memory(
    coef(do.call(estimate_mean, c(list(large, ~degree, budget = 1e4), access))),
    list(large = large, access = access)
  )
  data.frame(
    seconds = measure_median_seconds(run_estimate()), megabytes = usage$megabytes - baseline_mb
  )
})
print_results("A million vertices at 1%. Targets: 0.2 s and 200 MB.", cbind(
  access = names(costs), do.call(rbind, costs)
))
