# The design of a crawl. Its `walk` is the crawl whose steps visit the design's units. Its `scope`
# is "reached" if links are its only access and the population size is unknown or is to be ignored.
build_crawl_design <- function(crawl, population = NULL, scope = crawl_scopes, call) {
  if (!is.null(population)) crawl <- with_population(crawl, population, call)
  is_partial <- can_miss_vertices(crawl)
  ignores_size <- all(match_choice(scope, crawl_scopes, "scope", call) == "reached", is_partial)
  if (ignores_size) crawl <- set_population(crawl, 0)
  # In an exhausted crawl, every vertex that has a profile but was not queried is unavailable.
  is_complete <- crawl$census || is_exhausted(crawl)
  if (is_complete) crawl <- drop_profiles(crawl)
  table <- build_crawl_table(crawl)
  size <- crawl$settings$population
  design <- new_design(
    "design_crawl", crawl, table, crawl$weights, if (size > 0) size else NA_real_,
    walk = crawl, means_only = get_walk_registry()[[crawl$settings$method]]$means_only,
    tie_terms = if (is.null(table$clustering)) "clustering",
    scope = if (is_partial && size == 0) "reached" else "population",
    size_remedy = paste(
      if (ignores_size) "Omit {.arg scope}," else "Supply it as {.arg population},",
      "or crawl with {.code method = \"auto\"}."
    )
  )
  if (!is_complete) {
    return(replace(design, "unreached", bound_crawl_unreached(crawl)))
  }
  if (!crawl$settings$degree_target) design$means_only <- NULL
  census <- as_census(design)
  if (size > crawl$queries) census[c("size", "unreached")] <- list(size, 1 - census$size / size)
  census
}

build_crawl_table <- function(crawl) {
  table <- crawl$vertices
  table$degree <- get_known_degrees(crawl)
  if (isTRUE(crawl$remote)) table$isolated <- seq_along(table$id) %in% crawl$isolated
  table$unavailable_terms <- list(clustering = clustering_error_message)
  for (name in crawl$unprofiled) {
    table[[name]] <- table$attributes[[name]] <- NULL
    table$unavailable_terms[[name]] <-
      "The profiles lack this variable. Name it explicitly in the formula."
  }
  table
}

with_population <- function(crawl, population, call) {
  check_population(population, crawl$vertices$n, call, min_size = count_crawl_vertices(crawl))
  set_population(crawl, population)
}

set_population <- function(crawl, population) {
  crawl$settings$population <- as.double(population)
  replace(crawl, "weights", list(compute_crawl_weights(crawl)))
}

clustering_error_message <- c(
  "A remote crawl does not know the {.field clustering} of individual vertices, and estimates only
   its mean.",
  i = "Use {.code ~ clustering} as a standalone term in {.fn estimate_mean} or, if the source
       provides it, return it from the {.arg attributes} function of {.fn remote_graph}."
)

# The design of the queried vertices only, without those observed only in profiles.
restrict_to_queried <- function(design) {
  if (!design$walk$settings$uses_profiles) {
    return(design)
  }
  queried <- build_crawl_design(drop_profiles(design$walk), call = NULL)
  retained <- c(
    "sample", "size", "size_estimated", "size_remedy", "allows_exclusion", "unweightable",
    "uncountable_terms"
  )
  retained <- intersect(retained, names(design))
  replace(queried, retained, design[retained])
}

# The fits of `influences` after each of `steps`. Each estimate is the mean of the influence values
# at that step, or their total divided by the estimated population size.
replay_influences <- function(design, influences, steps, walk = design$walk) {
  batches <- split_batches(length(influences), max(1, max_cells %/% (4 * length(design$weights))))
  fits <- lapply(batches, function(batch) {
    replay_crawl(walk, stack_influences(influences[batch]), steps)
  })
  fits <- if (length(fits) == 1) fits[[1]] else order_by_step(fits, batches, length(steps))
  if (isTRUE(design$size_estimated)) {
    scale <- vapply(influences, function(x) if (isTRUE(x$total)) design$size else 1, 0)
    fits[c("estimate", "std.error")] <- lapply(fits[c("estimate", "std.error")], `/`, scale)
  }
  fits
}

order_by_step <- function(fits, batches, step_count) {
  step <- unlist(lapply(batches, function(batch) rep(seq_len(step_count), each = length(batch))))
  subset_pairs(bind_pairs(fits), order(step))
}

replay_crawl <- function(crawl, means, steps) {
  cpp_estimate_from_crawl(crawl$trace, crawl$vertices$degree, crawl$settings, means, steps)
}

# The fits that the estimate `x` would have had after each of `steps`. They are exact for means, and
# first-order approximations for other estimands.
compute_earlier_fits <- function(x, steps, walk = x$design$walk) {
  fits <- replay_influences(x$design, x$influences, steps, walk)
  final <- replay_influences(x$design, x$influences, x$design$walk$steps)$estimate
  fits$estimate <- x$fits$estimate + (fits$estimate - final)
  apply_unreached(fits, x$design, rep(x$influences, length(steps)))
}

# The weight of each vertex in each `group` of `steps`: a matrix with a column for each group, whose
# entries sum to 1.
sum_step_weights <- function(crawl, steps, group) {
  rows <- count_crawl_vertices(crawl)
  cells <- crawl$trace$vertex[steps] + 1 + rows * (group - 1)
  sums <- cpp_sum_by_group(crawl$trace$weight[steps], cells, rows * max(group, 1))
  matrix(sums / max(sum(sums), .Machine$double.xmin), rows)
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
as_design.netsounder_crawl <- function(x, ..., call) {
  crawl_arguments <- intersect(...names(), setdiff(names(formals(crawl)), "population"))
  if (length(crawl_arguments) > 0) {
    abort_netsounder("argument", c(
      "Cannot apply {.arg {crawl_arguments}} to a crawl that is already made.",
      i = "Pass crawl settings to {.fn crawl}."
    ), call)
  }
  check_no_dots(..., allowed = c("population", "scope"), call = call)
  build_crawl_design(check_crawl(x, "x", call), ..., call = call)
}

# Variables that the profiles lack are estimated from the queried vertices alone.
#' @export
select_design.design_crawl <- function(design, variables) {
  crawl <- design$walk
  unprofiled <- crawl$unprofiled
  if (length(unprofiled) > 0 && any(c(unprofiled, ".") %in% variables)) {
    design <- restrict_to_queried(design)
  }
  design <- with_countable_ties(design, variables)
  if (is.null(crawl$expanded_only)) design else with_unexpanded(design, crawl, variables)
}

#' @export
resolve_design_size.design_crawl <- function(design) {
  if (is.na(design$size) && has_rounds(design$walk)) {
    design[c("size", "size_estimated")] <- list(estimate_size(design$sample)$estimate, TRUE)
    design$size_remedy <- if (is.na(design$sample$vertices$n)) {
      "Supply it as {.arg population}, or increase {.arg budget}."
    } else {
      "Increase {.arg budget}."
    }
  }
  design
}

#' @export
compute_design_errors.design_crawl <- function(design, influences, call) {
  fits <- replay_influences(design, influences, design$walk$steps)
  check_converged(fits, call)
  # The sample size for finding vertices does not apply to a proportion of ties that varied.
  fits$wilson_n[is_tie_statistic(design, influences) & fits$status == status_codes[["ok"]]] <- NA
  fits <- apply_unreached(fits, design, influences)
  c(fits[-1], if (!is.null(design$means_only)) list(shift = fits$estimate))
}

#' @export
describe_design.design_crawl <- function(design) {
  crawl <- design$sample
  list(
    means = if (crawl$settings$degree_target) "Degree-weighted means" else "Means over vertices",
    by = format_crawl_label(crawl), source = "the crawl", census_notes = format_remote_notes(crawl),
    notes = c(
      if (is_stalled(crawl)) format_stall_note(crawl), format_remote_notes(crawl),
      format_reach_note(design)
    )
  )
}

#' @export
list_design_plots.design_crawl <- function(design) list(running = plot_running_estimates)

#' @export
compute_diagnostics.design_crawl <- function(design, x) {
  checks <- build_crawl_diagnostics(design, x, compare_halves(x), compare_starts(x))
  empty_columns <- if (all(is.na(checks$diagnostics$p_starts))) "p_starts"
  diagnostics <- checks$diagnostics[setdiff(names(checks$diagnostics), empty_columns)]
  title <- "Diagnostics (a small p-value indicates that parts of the crawl have different means)"
  c(checks, list(tables = rlang::set_names(list(diagnostics), title)))
}

#' @export
get_design_weights.design_crawl <- function(design, x, term, call) {
  crawl <- design$sample
  if (!design$walk$settings$uses_profiles) crawl <- drop_profiles(crawl)
  rlang::set_names(crawl$weights, as_id(crawl$vertices$id))
}

# nolint end
