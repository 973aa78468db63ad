# Times estimation functions against the survey package on the exported design, and structure
# estimates on a large network.
#   Rscript bench/estimates-speed.R
library(netsounder)
source("bench/common.R")

set.seed(1)
g <- draw_preferential_graph(1e6, 5e6)
igraph::vertex_attr(g) <- list(
  age = rnorm(1e6, 40, 10), sex = sample(c("f", "m"), 1e6, TRUE), ill = rbinom(1e6, 1, 0.2)
)
index <- index_graph(g)
samplers <- list(crawl = crawl, referral = draw_referrals, survey = draw_survey)

for (rows in c(500, 1e5)) {
  for (kind in names(samplers)) {
    x <- samplers[[kind]](index, rows)
    design <- survey::as.svrepdesign(x)
    repeats <- if (rows < 1e4) 20 else 1
    repeat_call <- function(call) function() for (i in seq_len(repeats)) suppressWarnings(call())
    seconds <- measure_interleaved_seconds(
      runs = if (rows < 1e4) 5 else 3, lapply(FUN = repeat_call, list(
        glm = function() estimate_glm(x, ill ~ age + sex, binomial),
        svyglm = function() survey::svyglm(ill ~ age + sex, design, family = quasibinomial),
        quantile = function() tidy(estimate_quantile(x, ~age)),
        svyquantile = function() survey::svyquantile(~age, design, c(0.25, 0.5, 0.75))
      ))
    )
    cat(with(seconds, sprintf(
      "%-8s %6d rows: glm %7.1f ms, %5.1f times as fast; quantiles %6.1f ms, %5.1f times\n",
      kind, rows, 1000 * glm / repeats, svyglm / glm,
      1000 * quantile / repeats, svyquantile / quantile
    )))
  }
}

survey <- draw_survey(index_graph(igraph::set_vertex_attr(
  draw_preferential_graph(1e6), "sex",
  value = index$attributes$sex
)), 5e4)
cost <- measure_peak_memory(
  estimate_structure(survey, ~ edges + density + transitivity + same(sex) + mixing(sex) +
    assortativity(degree))$level,
  list(survey = survey)
)
cat(sprintf("Structure from 50,000 of a million: %.1f s, %.0f MB\n", cost$seconds, cost$megabytes))
