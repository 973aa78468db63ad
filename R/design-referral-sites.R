# Sites are strata: weights and standard errors are computed within each site, and sites are pooled
# in proportion to their population sizes.

# The design of the site whose respondents are at the consecutive `rows`. `parent` is 0-based, as in
# the C++ core. `population` is NULL unless the estimator accounts for depletion. `weights` sum to 1
# within the site, and `stratum_weight` is the site's fraction of the total population.
build_site_design <- function(x, rows, population, stratum_weight) {
  site <- list(
    rows = rows, stratum_weight = stratum_weight, population = population,
    degree = as.double(x$degree[rows]), parent = as_core_indices(x$parent[rows] - (rows[1] - 1L))
  )
  c(site, list(weights = compute_degree_weights(site)))
}

collect_by_site <- function(design, get_values) {
  unlist(lapply(design$sites, get_values), use.names = FALSE)
}

# The sites or rounds that an estimate must not pool, as input for `check_pooling()`, or NULL.
find_unpoolable_strata <- function(x, population) {
  if (is.null(population) && nlevels(x$site) > 1) {
    return(list(
      code = as.integer(x$site), columns = unlist(x$columns[c("site", "round")]),
      reason = "Sites and rounds cannot be pooled without their population sizes.",
      remedy = ", or supply each site's size as `population`"
    ))
  }
  if (!is.null(x$columns$round)) {
    round <- x$data[[x$columns$round]]
    list(
      code = match(round, round), columns = x$columns$round, remedy = "",
      reason = "Rounds describe one population at different times, and cannot be pooled."
    )
  }
}

check_pooling <- function(design, domains, call) {
  strata <- design$unpoolable
  if (is.null(strata)) {
    return(invisible())
  }
  group <- domains$index %||% rep(1L, length(strata$code))
  if (any(group > 0 & strata$code != strata$code[match(group, group)])) {
    abort_netsounder("design", c(
      strata$reason,
      i = "Estimate them separately with {.code by = ~ {paste(strata$columns, collapse = ' + ')}} or
           a {.arg subset}{strata$remedy}."
    ), call)
  }
}

# A matrix with a column for each row of the estimate `x`: the sample size and the population size,
# summed over the sites in its domain.
sum_stratum_sizes <- function(x) {
  sizes <- vapply(x$design$sites, function(site) {
    c(length(site$rows), site$population %||% Inf)
  }, numeric(2))
  vapply(unclass(x$influences), function(influence) {
    has_members <- find_domain_sites(
      x$design, (influence$class_weighted %||% influence)$in_domain %||% TRUE
    )
    rowSums(sizes[, has_members | !any(has_members), drop = FALSE])
  }, numeric(2))
}

compute_design_effect <- function(x, ess) {
  sampled <- vapply(unclass(x$influences), function(influence) {
    sum(x$design$weights * ((influence$class_weighted %||% influence)$in_domain %||% 1) > 0)
  }, 0)
  sizes <- sum_stratum_sizes(x)
  unsampled <- 1 - sizes[1, ] / sizes[2, ]
  sampled / ess / replace(unsampled, !unsampled > 0, NA)
}
