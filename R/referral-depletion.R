# A referral sample from a population of unknown size N. Sampling without replacement selects
# high-degree people first, so degrees decrease as a study depletes its population (Gile 2011), and
# RDS-II, which is successive sampling at N = Inf, is then biased. The rank correlation between
# degree and order of enrolment shows which sizes the data exclude. The method is specific to this
# package.

# Adds to each of `sites` its `depleted_weights`: the successive-sampling weights at the smallest N,
# from 2 n upwards, that is not excluded. If `must_be_large`, clear depletion is an error: a
# correlation below -0.1 that is significant at the level 0.001 over all sites.
allow_for_depletion <- function(x, sites, must_be_large, call) {
  order <- compute_enrolment_order(x)
  trends <- lapply(sites, estimate_degree_trend, x$wave, order)
  depleted <- vapply(trends, function(trend) {
    p_value <- stats::pt(trend$estimate / trend$std.error, trend$df)
    isTRUE(trend$estimate < -0.1 && p_value < 0.001 / length(sites))
  }, NA)
  if (must_be_large && any(depleted)) {
    abort_netsounder("depleted", c(
      "Degrees decrease during enrolment, which indicates a large sampling fraction. Estimates that
       ignore the population size are then biased.",
      x = if (!is.null(x$site)) "Affected sites: {format_values(levels(x$site)[depleted])}.",
      i = "Supply the population size as {.arg population}. An approximate size reduces the bias.",
      i = "If the sampling fraction is known to be small, use {.code population = Inf}."
    ), call)
  }
  Map(function(site, trend) {
    # The expected correlation is taken to be proportional to the sampling fraction.
    lower_limit <- trend$estimate - stats::qt(0.95, trend$df) * trend$std.error
    fraction <- min(lower_limit / predict_degree_trend(site$degree), 1, na.rm = TRUE) / 2
    if (fraction > 0) {
      smallest <- replace(site, "population", length(site$rows) / fraction)
      site$depleted_weights <- compute_degree_weights(smallest)
    }
    site
  }, sites, trends)
}

# Spearman's correlation between degree and `order`, from wave 2 on, since earlier waves depend on
# the choice of seeds. It is the mean product of the standardised ranks, and has the standard error
# of a mean over the trees. NA for under 10 respondents, or if either variable is constant.
estimate_degree_trend <- function(site, wave, order) {
  in_domain <- wave[site$rows] >= 2 & !is.na(site$degree)
  standardise_ranks <- function(values) {
    ranks <- rank(values[in_domain]) - (sum(in_domain) + 1) / 2
    replace(numeric(length(in_domain)), in_domain, ranks / sqrt(mean(ranks^2)))
  }
  products <- standardise_ranks(site$degree) * standardise_ranks(order[site$rows])
  if (sum(in_domain) < 10 || anyNA(products)) {
    return(list(estimate = NA_real_, std.error = NA_real_, df = NA_real_))
  }
  weights <- proportions(rep(1, length(in_domain)))
  trend <- compute_weighted_mean(products, in_domain, weights)
  site <- list(
    rows = seq_along(weights), parent = site$parent, weights = weights, stratum_weight = 1
  )
  c(trend["estimate"], compute_site_error(site, trend, list(weights = weights)))
}

# The expected value of that correlation at N = 2 n. A respondent of degree d enrols at an
# exponential time with the rate d, truncated at the end of the study. Their expected fractional
# rank is the integral of the sample's distribution function of times, here over 20 steps.
predict_degree_trend <- function(degree) {
  degree <- degree[!is.na(degree)]
  values <- unique(degree)
  index <- match(degree, values)
  unsampled <- 1 - 1 / cpp_compute_successive_weights(degree, 2 * length(degree))
  enrolled <- 1 - outer(unsampled[match(values, degree)], 0:20 / 20, `^`)
  enrolled <- enrolled / enrolled[, 21]
  overall <- colSums(tabulate(index) * enrolled) / length(degree)
  expected_rank <- (enrolled[, -1] - enrolled[, -21]) %*% ((overall[-1] + overall[-21]) / 2)
  12 * mean((rank(degree) / (length(degree) + 1) - 0.5) * (expected_rank[index] - 0.5))
}

# The first-order change in an estimate under the site's `depleted_weights`.
compute_depletion_shift <- function(site, influence, design) {
  if (is.null(site$depleted_weights) || !is_vertex_statistic(influence, design)) {
    return(0)
  }
  base <- influence$class_weighted %||% influence
  domain_weight <- sum(site$depleted_weights * (base$in_domain[site$rows] %||% 1))
  sum((site$depleted_weights - site$weights) * base$residual[site$rows]) / domain_weight
}
