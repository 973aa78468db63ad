# homophily() and activity(), as terms of `estimate_structure()`.

# One row for each level, or only for the second of two levels. `build_row(in_level, term, name)`
# builds a row from the level's indicator.
build_level_rows <- function(name, values, spec, build_row) {
  values <- as.factor(values)
  check_cell_count(nlevels(values), spec$design$table, spec$call)
  reported <- if (nlevels(values) == 2) 2 else seq_len(nlevels(values))
  lapply(reported, function(code) {
    level <- levels(values)[code]
    build_row(as.integer(values) == code, paste0(name, ": ", level), paste0(name, level))
  })
}

# The product t of the weighted sums S of `totals`, each raised to its power p. By the delta method,
# a unit with the values x has the residual t sum(p (x / S - 1)).
estimate_product_of_sums <- function(totals, powers, weights) {
  sums <- vapply(totals, function(values) sum(weights * values), 0)
  if (any(sums <= 0)) {
    return(list(estimate = NA_real_))
  }
  estimate <- prod(sums^powers)
  contributions <- Map(
    function(values, sum, power) power * (values / sum - 1), totals, sums, powers
  )
  list(estimate = estimate, residual = estimate * Reduce(`+`, contributions))
}

# Differential activity: the mean degree of a level divided by that of the other levels (Gile and
# Handcock 2010).
build_activity_rows <- function(name, values, domain, spec) {
  design <- spec$design
  degree <- design$table$degree
  if (is.null(degree)) {
    abort_netsounder("design", c(
      "{.code {name}} requires the {.field degree} of every sampled vertex."
    ), spec$call)
  }
  values <- values[design$ties$row]
  in_domain <- !is.na(values) & !is.na(degree) & (domain$member %||% TRUE)
  degree <- replace(degree, !in_domain, 0)
  build_level_rows(name, values, spec, function(in_level, ...) {
    sides <- list(in_domain & in_level, in_domain & !in_level)
    totals <- c(sides, lapply(sides, `*`, degree))
    influence <- estimate_product_of_sums(totals, c(-1, 1, 1, -1), design$weights)
    n <- sum(in_domain & (design$first %||% TRUE))
    new_row(influence, ..., range = c(0, Inf), n = n, log_scale = TRUE)
  })
}

# The number of ties between a level and the other levels that is expected under random mixing,
# divided by the actual number. With e the level's proportion of tie endpoints and c the proportion
# of ties between the level and the others, that is 2 e (1 - e) / c.
build_homophily_rows <- function(name, values, domain, spec) {
  design <- spec$design
  build_level_rows(name, values, spec, function(in_level, ...) {
    ends <- get_endpoint_values(in_level, domain, design)
    sums <- compute_homophily_sums(design, ends)
    influence <- estimate_product_of_sums(sums$totals, c(1, 1, -1, -1), design$weights)
    if (!is.na(influence$estimate)) {
      influence <- scale_by_order(scale_influence(influence, 2), design$ties$order)
    }
    new_row(
      influence, ...,
      range = c(0, Inf), n = sum(ends$distinct), min_n = choose_min_ties(ends, sums$both_ends),
      log_scale = TRUE
    )
  })
}

# For ties whose `ends` are 1 inside a level and 0 outside it, each unit's four `totals` of tie
# endpoints: inside the level, outside it, on ties between the two, and overall. If the totals count
# `both_ends` of each tie, a rare level's errors in e and c cancel, except for the ties within it.
compute_homophily_sums <- function(design, ends) UseMethod("compute_homophily_sums")

#' @export
compute_homophily_sums.default <- function(design, ends) {
  in_level <- (ends$from + ends$to) / 2
  values <- list(in_level, 1 - in_level, ends$from != ends$to, 1)
  totals <- lapply(values, function(value) sum_over_ties(design, ends$in_domain * value))
  list(totals = totals, both_ends = TRUE)
}
