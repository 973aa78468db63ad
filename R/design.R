# A design describes how a sample was drawn, and so determines its standard errors. It is a list,
# with methods for the generics below. Estimands access a sample only through its design.
#
# - `table`: a `build_vertex_table()` with a row for each unit. Units are vertices, except in a tie
#   design.
# - `first`: flags the units that count towards `n`, or NULL if all do. It is TRUE for one unit of
#   each vertex, and FALSE for a respondent who was dropped.
# - `weights`: the units' normalized weights, which sum to 1.
# - `size`: the number of vertices, or NA. It has a standard error if `size_estimated` is TRUE.
# - `size_remedy`: a message that tells the user how to supply `size` if it is NA.
# - `means_only`: for an estimator that is not a weighted mean, its name and that of
#   an alternative method that is.
# - `tie_terms`: built-in variables that are estimated from ties, unless `is_partial_term()` is TRUE
#   for a subgroup variable.
# - `directed`: TRUE if ties are ordered pairs (`from`, `to`), so that two vertices can have two.
# - `has_outcome_flags`: TRUE if a column of only zeros, or only ones, is to be treated as a binary
#   outcome, as in a referral study's data.
# - `degree_names`: see referral-low-degree.R.
# - `sample`: the sample itself.
# - `ties`, `overlaps`: see `build_tie_design()`.
# - `unpoolable`: strata that an estimate must not pool, from `find_unpoolable_strata()`.
# - `packs_influences`: TRUE to store only the residuals in each domain: see referral-packed.R.
#
# A crawl or a pool also has:
# - `scope`: "population" or "reached", and `unreached`: the fraction that was evidently missed;
# - `walk`: the crawl whose steps visit the units;
# - `members`, `member_index`: a pool's designs, and each unit's member;
# - `allows_exclusion`, `unweightable`, `uncountable_terms`: see design-crawl-gaps.R.
#
# A referral sample also has:
# - `method`, and each respondent's `degree` and 0-based `parent`;
# - `sites`: the result of `build_site_design()` for each, and `sizes`: their populations, if known;
# - `population`: the sum of `sizes`, only for the methods that account for depletion;
# - `order`: for HCG, the order of enrolment;
# - `replicates` and `seed`: for the bootstrap.
#
# A survey also has:
# - `partial`: the variables that are known only for respondents;
# - `response`: the result of `fit_response()`, and `absent`: the classes without respondents.
#
# Imputed networks also have:
# - `complete_df`: a model's degrees of freedom on a complete network;
# - `surveyed`: the numbers of respondents and of vertices, and whether it is `fully_observed`.
new_design <- function(class, sample, table, weights, size, ...) {
  design <- list(sample = sample, table = table, weights = weights, size = size, ...)
  class(design) <- class
  design
}

# `...` are the user's settings for this kind of sample.
as_design <- function(x, ..., call) UseMethod("as_design")

# The most precise design in which `variables` are observed for every unit.
select_design <- function(design, variables) UseMethod("select_design")

# The design with an estimated `size`, if none was supplied and the sample can estimate it.
resolve_design_size <- function(design) UseMethod("resolve_design_size")

# The `std.error`, `df`, `skew`, `wilson_n` and `status` of each element of `influences`, as input
# for `compute_confidence_limits()`. An element has a `residual` for each unit, which is 0 where its
# `in_domain` is FALSE (NULL means all TRUE). Its sampling error is sum(weights * residual) /
# sum(weights * in_domain). It may have the flags `indicator`, for a 0/1 variable, and
# `of_vertices`, for a vertex statistic in a tie design.
#
# `wilson_n` is the effective sample size for finding the cases of a binary variable, or NA if its
# standard error suffices. The result may also have:
# - `shift`: the estimate minus the weighted mean, for a design whose estimate is not that mean;
# - `bias`: a change in the estimate that the data do not exclude, and that the interval allows for;
# - `unreached`: the fraction of the population that the sample has evidently missed;
# - `resamples`: bootstrap replicates, for percentile limits.
compute_design_errors <- function(design, influences, call) UseMethod("compute_design_errors")

# For each element of `influences`, its sampling error as a vector of uncorrelated components, up to
# a constant factor. With the standard errors they define the covariance matrix: see `vcov()`.
decompose_errors <- function(design, influences) UseMethod("decompose_errors")

# The columns that this kind of sample adds to the table of the estimate `x`, whose effective sample
# sizes are `ess`.
compute_design_columns <- function(design, x, ess) UseMethod("compute_design_columns")

# The domain mean of one of `build_term_columns()`: an `estimate` with its influence values.
compute_design_mean <- function(design, column, in_domain, call) UseMethod("compute_design_mean")

# Whether `term`, from a formula with the environment `env`, is partial: unobserved at the unsampled
# endpoint of some ties.
is_partial_term <- function(design, term, env) UseMethod("is_partial_term")

# A tie design: one whose `ties` are a sample of the network's ties. If `needs_partial` is TRUE,
# both endpoints of each tie are sampled; the units and table are the same in either case. `ties`
# has:
# - `table`: the vertices at the endpoints, and `row`: each unit's row in that table;
# - `from`, `to`: rows of that table;
# - `unit`, `tie_weight`: the sum of tie_weight * h(from, to) over a unit's sampled ties estimates
#   the sum of h over all the ties of its vertex;
# - `order`: 2 if a tie is observed only when both endpoints are sampled, which doubles their
#   influence values. It is a scalar, or has one value for each unit;
# - `influence_weight`: if ties differ in order, each tie's weight times its order. `order` is then
#   1;
# - `common_neighbours`: the number of neighbours common to both endpoints. If it is observed only
#   for another sample of ties, that sample is the design's `overlaps`.
build_tie_design <- function(design, needs_partial, call) UseMethod("build_tie_design")

# For a tie design: each unit's `closed` and `total` counts of wedges (paths of two ties) among the
# rows of the tie table where `member` is TRUE (NULL for all rows), and the `order` of those counts.
count_wedges <- function(design, member, call) UseMethod("count_wedges")

# For a tie design: each unit's counts of `sent` and `reciprocated` reports. If those are weighted,
# `n` and `cases` are their unweighted totals.
count_reciprocated <- function(design, member, call) UseMethod("count_reciprocated")

# Text for a printed result: `means`, the title for means; `by`, the method; `source`, a noun phrase
# for the sample; and any `notes`.
describe_design <- function(design) UseMethod("describe_design")

# Named functions that plot an estimate of means, the default first.
list_design_plots <- function(design) UseMethod("list_design_plots")

# The diagnostics that `summary()` adds to the estimate `x`, with any `tables` and `text` to print.
compute_diagnostics <- function(design, x) UseMethod("compute_diagnostics")

# The weights that `weights()` returns, named by id.
get_design_weights <- function(design, x, term, call) UseMethod("get_design_weights")

#' @export
as_design.default <- function(x, budget, method = "auto", unit = budget_units,
                              start = NULL, walkers = NULL, burn_in = NULL, access = NULL,
                              draw_cost = 1, population = NULL, scope = crawl_scopes, ..., call) {
  graph <- if (is_remote(x)) x else as_index(x, call = call)
  if (missing(budget)) {
    abort_netsounder("argument", c(
      "{.arg x} is a graph, but {.arg budget} is missing.",
      i = "Supply a {.arg budget} to crawl the graph, or pass the result of {.fn crawl}."
    ), call)
  }
  check_no_dots(..., call = call)
  scope <- match_choice(scope, crawl_scopes, "scope", call)
  request <- mget(setdiff(names(formals(crawl)), c("g", "budget")))
  build_crawl_design(run_crawl(graph, budget, request, call), scope = scope, call = call)
}

#' @export
select_design.default <- function(design, variables) design

#' @export
compute_design_mean.default <- function(design, column, in_domain, call) {
  compute_weighted_mean(column$values, in_domain, design$weights)
}

#' @export
decompose_errors.default <- function(design, influences) {
  shifts <- build_replicate_shifts(design, NULL)
  map_influences(influences, function(influence) c(crossprod(shifts, influence$residual)))
}

# A walk's standard error uses only its first `df` cosines. Those that no estimate uses are omitted.
#' @export
decompose_errors.design_crawl <- function(design, influences) {
  components <- NextMethod()
  if (!is.null(get_walk_registry()[[design$walk$settings$method]]$parts)) {
    return(components)
  }
  df <- replay_influences(design, influences, design$walk$steps)$df
  lapply(components, utils::head, max(df[is.finite(df)], 2))
}

#' @export
compute_design_columns.default <- function(design, x, ess) {
  if (!is.null(design$scope)) list(scope = rep(design$scope, length(ess)))
}

#' @export
is_partial_term.default <- function(design, term, env) FALSE

#' @export
resolve_design_size.default <- function(design) design

#' @export
count_reciprocated.default <- function(design, member, call) {
  abort_netsounder("design", c(
    "{.field reciprocity} requires directed ties, but the ties of this sample have no direction.",
    i = "Read the respondents' reports with {.fn vertex_survey} and {.code directed = TRUE}, or
         supply {.arg followers} to {.fn remote_graph}."
  ), call)
}

#' @export
list_design_plots.default <- function(design) list()

#' @export
compute_diagnostics.default <- function(design, x) list()

#' @export
get_design_weights.default <- function(design, x, term, call) {
  rlang::set_names(design$weights, as_id(design$table$id))
}

# The values are first centred on one of them, so that a large offset causes no loss of precision
# and constant values have residuals of exactly 0.
compute_weighted_mean <- function(values, in_domain, weights) {
  if (!is.null(in_domain)) weights <- weights * in_domain
  centre <- values[which.max(weights)]
  if (max(weights) == 0) centre <- c(values[in_domain %||% TRUE], NA)[1]
  residual <- values - centre
  if (!is.null(in_domain)) residual[!in_domain] <- 0
  offset <- if (max(weights) > 0) sum(weights * residual) / sum(weights) else 0
  residual <- residual - if (is.null(in_domain)) offset else offset * in_domain
  list(estimate = centre + offset, residual = residual, in_domain = in_domain)
}

# The ratio of two weighted sums, over all units.
compute_weighted_ratio <- function(numerator, denominator, weights) {
  scale <- sum(weights * denominator)
  estimate <- if (scale != 0) sum(weights * numerator) / scale else NA_real_
  residual <- numerator - estimate * denominator
  is_negligible <- is.na(estimate) || max(abs(residual)) <= 1e-14 * max(abs(numerator))
  list(estimate = estimate, residual = if (is_negligible) 0 * weights else residual / scale)
}

# The estimated fraction of the population that is in the domain of `influence`.
sum_domain_weights <- function(influence, design) {
  if (is.null(influence$in_domain)) 1 else sum(design$weights[influence$in_domain])
}

# The residuals whose weighted sum over all units is the sampling error.
scale_residuals <- function(influence, design) {
  influence$residual / max(sum_domain_weights(influence, design), .Machine$double.xmin)
}

# As `lapply()`, with only one unpacked element of `influences` in memory at a time.
map_influences <- function(influences, f, ...) {
  lapply(seq_along(influences), function(i) f(influences[[i]], ...))
}

require_population_size <- function(design, quantity, call) {
  if (is.na(design$size)) {
    abort_netsounder(
      "design", c("{quantity} requires the population size.", i = design$size_remedy), call
    )
  }
  design$size
}

# Each unit's weighted sum of `values`, which has one element for each tie. If the ties have an
# `influence_weight`, the result is pseudo-values: they vary as the units' influence values do, and
# their weighted mean equals that of the sums.
sum_over_ties <- function(design, values) {
  ties <- design$ties
  sum_by_unit <- function(tie_weights) {
    cpp_sum_by_group(
      rep_len(tie_weights * values, length(ties$unit)), ties$unit, length(design$weights)
    )
  }
  if (is.null(ties$influence_weight)) {
    return(sum_by_unit(ties$tie_weight))
  }
  influence_sums <- sum_by_unit(ties$influence_weight)
  influence_sums - sum(design$weights * (influence_sums - sum_by_unit(ties$tie_weight)))
}

# The `rows` of a vertex table, which may repeat.
subset_vertex_table <- function(table, rows) {
  columns <- c("position", "id", "degree", "indegree", "outdegree", "clustering", "isolated")
  for (name in intersect(columns, names(table))) {
    table[[name]] <- table[[name]][rows]
  }
  table$attributes <- lapply(table$attributes, take_rows, rows)
  table
}
