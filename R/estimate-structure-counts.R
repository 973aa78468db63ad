# Edges, density, transitivity and reciprocity, as terms of `estimate_structure()`.

# The weighted mean of each unit's number of ties within the subgroup, with its influence values.
estimate_inner_degree <- function(domain, design) {
  ties <- design$ties
  # Degrees estimate the number of ties more precisely than a tie sample does, so they are used even
  # if other terms require a tie design.
  if (is.null(ties) || is.null(domain$ends) && has_usable_degrees(design)) {
    degree <- design$table$degree
    influence <- compute_weighted_mean(degree, exclude_missing(NULL, degree), design$weights)
    return(c(influence, of_vertices = TRUE))
  }
  in_subgroup <- if (is.null(domain$ends)) 1 else domain$ends[ties$from] & domain$ends[ties$to]
  scale_by_order(
    compute_weighted_ratio(sum_over_ties(design, in_subgroup), 1, design$weights), ties$order
  )
}

build_edges_rows <- function(name, values, domain, spec) {
  influence <- scale_influence(estimate_inner_degree(domain, spec$design), spec$design$size / 2)
  if (!is.null(spec$design$absent) && !any(domain$member %||% TRUE)) influence$estimate <- NA_real_
  list(new_row(influence, name, units = domain$member, range = c(0, Inf), size_power = 1))
}

# Raises the estimate and the lower bound of a `row` of `edges` or `density` to the value that the
# `known` ties within the domain imply. The density has such a bound only if its number of pairs is
# known.
apply_known_ties <- function(row, kind, known, domain, design) {
  has_known_pairs <- is.null(domain$ends) && !isTRUE(design$size_estimated)
  if (is.null(known) || kind == "density" && !has_known_pairs) {
    return(row)
  }
  count <- length(known$from)
  if (!is.null(domain$ends)) {
    is_member <- domain$ends
    if (!is.null(known$ids)) is_member <- known$ids %in% design$ties$table$id[is_member]
    count <- sum(is_member[known$from] & is_member[known$to])
  }
  pairs <- design$size * (design$size - 1) / if (isTRUE(design$directed)) 1 else 2
  row$range[1] <- if (kind == "edges") count else min(count / max(pairs, 1), 1)
  row$influence$estimate <- max(row$influence$estimate, row$range[1])
  row
}

# With s the subgroup's fraction of the N vertices, and m the number of endpoints of its ties
# divided by N, the density is m / (s (N s - 1)). Both m and s are estimated, and the residual is by
# the delta method.
build_density_rows <- function(name, values, domain, spec) {
  design <- spec$design
  check_density_domain(design, domain, spec$call)
  influence <- estimate_inner_degree(domain, design)
  fraction <- sum_domain_weights(list(in_domain = domain$member), design)
  pairs <- fraction * (design$size * fraction - 1)
  density <- if (pairs > 1e-9 * fraction) influence$estimate / pairs else NA_real_
  pairs_residual <- ((domain$member %||% 1) - fraction) * (2 * design$size * fraction - 1)
  influence$estimate <- density
  influence$residual <- (influence$residual - density * pairs_residual) / pairs
  if (isTRUE(design$directed)) influence <- scale_influence(influence, 1 / 2)
  list(new_row(influence, name, units = domain$member, range = c(0, 1), size_power = -1))
}

build_transitivity_rows <- function(name, values, domain, spec) {
  wedges <- count_wedges(spec$design, domain$ends, spec$call)
  influence <- compute_weighted_ratio(wedges$closed, wedges$total, spec$design$weights)
  influence <- scale_by_order(influence, wedges$order)
  # Wilson's limit for an estimate of 0 treats vertices as binomial trials, but a sample of pairs
  # may contain few tied pairs. A sample of triples may likewise contain few wedges, all closed.
  all_closed <- all(wedges$order == 3) && all(influence$residual == 0)
  use_wilson <- all(wedges$order == 1) || any(wedges$closed > 0) && !all_closed
  list(new_row(
    influence, name, units = domain$member, range = c(0, 1), binary = use_wilson, min_n = 10
  ))
}

build_reciprocity_rows <- function(name, values, domain, spec) {
  reports <- count_reciprocated(spec$design, domain$ends, spec$call)
  first <- spec$design$first %||% TRUE
  influence <- compute_weighted_ratio(reports$reciprocated, reports$sent, spec$design$weights)
  list(new_row(
    scale_by_order(influence, reports$order), name,
    range = c(0, 1), binary = TRUE, n = reports[["n"]] %||% sum(reports$sent[first]),
    cases = reports$cases %||% sum(reports$reciprocated[first])
  ))
}
