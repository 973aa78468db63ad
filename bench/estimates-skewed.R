# Coverage for skewed variables, and the error of a survey's estimate of the number of edges.
#   Rscript bench/estimates-skewed.R DATA
library(netsounder)
source("bench/common.R")

measure_coverage <- function(samples, truth, compute_limits) {
  ends <- replicate(samples, c(compute_limits()))
  round(c(covers = mean((ends[1, ] <= truth & truth <= ends[2, ]) %in% TRUE),
    too_low = mean(ends[2, ] < truth), too_high = mean(ends[1, ] > truth)), 3)
}

for (network in c("github", "twitch_ptbr", "facebook_pages")) {
  set.seed(1)
  g <- read_network(network)
  partners <- round(rlnorm(igraph::vcount(g), 1, 1.3))
  index <- index_graph(igraph::set_vertex_attr(g, "partners", value = partners))
  degree <- mean(igraph::degree(g))
  cat("\n", network, "\n")
  print(rbind(
    `count, 500 referrals` = measure_coverage(1000, mean(partners), function() {
      confint(estimate_mean(draw_referrals(index, 500), ~partners))
    }),
    `degree, survey of 400` = measure_coverage(1000, degree, function() {
      confint(estimate_mean(draw_survey(index, 400), ~degree))
    })
  ))
}

suite <- c("email_eu_core", "polblogs", "twitch_ptbr", "ego_facebook", "lastfm_asia")
cells <- expand.grid(fraction = c(0.1, 0.2), network = suite, stringsAsFactors = FALSE)
cells[c("mse_ratio", "coverage")] <- t(mapply(function(fraction, network) {
  set.seed(1)
  g <- read_network(network)
  index <- index_graph(g)
  degrees <- igraph::degree(g)
  truth <- igraph::ecount(g)
  runs <- replicate(1000, {
    survey <- draw_survey(index, round(fraction * index$n))
    fit <- estimate_structure(survey, ~edges)
    c(coef(fit), mean(degrees[survey$surveyed]) * index$n / 2, confint(fit)) - truth
  })
  c(mean(runs[1, ]^2) / mean(runs[2, ]^2), mean(runs[3, ] <= 0 & runs[4, ] >= 0))
}, cells$fraction, cells$network))
cat("\nMSE of the edge count, relative to that from the respondents' mean degree\n")
print(cells, digits = 3)
cat("Geometric mean:", signif(exp(mean(log(cells$mse_ratio))), 3), "\n")
