# The standard errors of a referral sample. Sites are independent strata. Within a site the
# dependence follows the model of src/core/referral/tree_model.h, and the finite-population
# correction is in successive.cpp.

# One row of `compute_design_errors()`. With v each site's proportion of the variance, the degrees
# of freedom are 1 / sum(v^2 / df) (Satterthwaite 1946). Unobserved cases would weigh most in the
# site with the smallest `wilson_n`, so that one applies.
compute_referral_error <- function(influence, design) {
  domain <- (influence$class_weighted %||% influence)$in_domain %||% influence$members
  sites <- design$sites[find_domain_sites(design, (domain %||% TRUE) & design$weights > 0)]
  errors <- bind_pairs(lapply(sites, compute_site_error, influence, design))
  std_error <- compute_norm(errors$std.error)
  status <- if (length(sites) == 0 || is.na(std_error)) "too_short" else "ok"
  if (status == "ok" && std_error == 0) status <- "no_variation"
  fractions <- errors$std.error / std_error
  error <- list(
    std.error = std_error, df = 1 / sum(fractions^4 / errors$df),
    skew = sum(fractions^3 * errors$skew), wilson_n = min(errors$wilson_n, Inf),
    bias = sum(errors$bias), status = status_codes[[status]]
  )
  if (status != "ok") error[c("std.error", "df", "skew")] <- list(NA_real_, NA_real_, 0)
  error
}

# A site's contribution to the error of an estimate.
compute_site_error <- function(site, influence, design) {
  fit <- fit_site_model(site, influence, design)
  error <- list(
    std.error = fit$std.error, df = Inf, skew = 0,
    wilson_n = compute_site_wilson_n(site, influence, design, (fit$prior - 1) / fit$count),
    bias = compute_depletion_shift(site, influence, design)
  )
  if (isTRUE(fit$std.error > 0)) {
    df <- 1 / (1 / fit$df + 1 / (fit$count - 1))
    error$df <- max(compute_kurtosis_df(influence, normalise_vector(fit$terms), fit$count, df), 1)
    error$skew <- sum((fit$terms / fit$std.error)^3)
  }
  error
}

# The C++ `TreeFit`, with the `terms` whose sum is the site's contribution to the sampling error,
# and the `count` of respondents that it was fitted to. The variance, `std.error`^2, is the sum of
# the squared terms times the posterior inflation. The site's fraction of the population is fixed,
# so the residuals are centred on their mean in the site. Statistics of ties have no
# finite-population correction: a person with inclusion probability 1 can still be recruited through
# any of their ties.
fit_site_model <- function(site, influence, design) {
  residual <- compute_weighted_mean(influence$residual[site$rows], NULL, site$weights)$residual
  terms <- site$stratum_weight * site$weights * residual / sum_domain_weights(influence, design)
  if (!is.null(site$population) && is_vertex_statistic(influence, design)) {
    terms <- cpp_compute_successive_influences(site$degree, site$weights * site$population, terms)
  }
  in_domain <- site$weights > 0 & (influence$in_domain[site$rows] %||% TRUE)
  # A few members show nothing of the dependence, so the site's other respondents are included.
  if (sum(in_domain) < 5) in_domain <- site$weights > 0
  fit <- as.list(cpp_fit_tree_model(site$parent, terms, in_domain))
  std_error <- compute_norm(terms) * sqrt(fit$posterior)
  c(fit, list(terms = terms, count = sum(in_domain), std.error = std_error))
}

is_vertex_statistic <- function(influence, design) {
  is.null(design$ties) || isTRUE(influence$of_vertices)
}

# The effective sample size for finding cases of a binary outcome. A few cases say little of their
# own weights and dependence, so it uses the weights of all n members of the domain, and the prior:
# 1 / ((1 - f) sum(w^2) + `dependence`), for the sampling fraction f. Recruitment is proportional to
# degree, so a class at degree 1 has at most the size n / mean degree. The result is the size at
# which the pooled proportion's 95% limit for no cases is the site's, times its fraction of the
# domain.
compute_site_wilson_n <- function(site, influence, design, dependence) {
  base <- influence$class_weighted %||% influence
  weights <- site$weights * (base$in_domain[site$rows] %||% 1)
  if (!isTRUE(influence$indicator) || !any(weights > 0)) {
    return(NA_real_)
  }
  fraction <- site$stratum_weight * sum(weights) / sum_domain_weights(base, design)
  weights <- proportions(weights)
  unsampled <- 1 - length(site$rows) / (site$population %||% Inf)
  size <- 1 / (unsampled * sum(weights^2) + dependence)
  if (isTRUE(influence$low_degree_class)) {
    size <- min(size, sum(weights > 0) / sum(weights * site$degree, na.rm = TRUE))
  }
  (size + stats::qnorm(0.975)^2) / fraction - stats::qnorm(0.975)^2
}

# Whether each site has a respondent with `in_domain` TRUE.
find_domain_sites <- function(design, in_domain) {
  site <- design$sample$site
  if (is.null(site)) any(in_domain) else tabulate(.subset(site, in_domain), nlevels(site)) > 0
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
compute_design_errors.design_referral <- function(design, influences, call) {
  report_progress <- new_throttled_progress("Computing standard errors", length(influences))
  fits <- bind_pairs(map_influences(influences, function(influence) {
    report_progress()
    compute_referral_error(influence, design)
  }))
  if (is.null(design$replicates)) fits else compute_bootstrap_errors(fits, influences, design, call)
}

# Correlations between estimates come mostly from what whole branches share, so they are those of
# the quadratic form in 0.9^distance. That decay was tuned, to agree with direct standard errors.
#' @export
decompose_errors.design_referral <- function(design, influences) {
  map_influences(influences, function(influence) {
    collect_by_site(design, function(site) {
      fit <- fit_site_model(site, influence, design)
      components <- cpp_compute_shock_coefficients(site$parent, fit$terms, 0.9)
      # A site of one respondent has no standard error, and nor has any estimate that includes it.
      normalise_vector(components) * max(fit$std.error, 0, na.rm = TRUE)
    })
  })
}

# nolint end
