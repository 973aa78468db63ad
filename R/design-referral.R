# The design of a referral sample, documented for users in design-referral-help.R. Its fields are
# declared in design.R.
build_referral_design <- function(x, method, population, call) {
  method <- match_choice(method, c("auto", "rds1", "rds2", "ss", "hcg"), call = call)
  if (all(is.na(x$degree))) {
    abort_netsounder("missing", "No respondent has a positive degree.", call)
  }
  sizes <- resolve_site_populations(population, x$site, x$data, x$revisits, call)
  size_unknown <- is.null(sizes) && !x$revisits
  if (any(is.infinite(sizes))) sizes <- NULL
  is_auto <- method == "auto"
  if (is_auto) method <- choose_referral_method(x, sizes)
  models_depletion <- method %in% c("ss", "hcg")
  if (models_depletion) check_without_replacement(x, method, sizes, call)
  members <- split_by_site(x$site, length(x$id))
  relative_sizes <- sizes %||% lengths(members)
  sites <- lapply(seq_along(members), function(i) {
    build_site_design(
      x, members[[i]], if (models_depletion) sizes[[i]], relative_sizes[[i]] / sum(relative_sizes)
    )
  })
  if (size_unknown) sites <- allow_for_depletion(x, sites, is_auto, call)
  design <- new_design(
    "design_referral", x, build_respondent_vertices(x), NULL, sum(sizes %||% NA),
    method = method, population = if (models_depletion) sum(sizes), sizes = sizes, sites = sites,
    parent = as_core_indices(x$parent), degree = as.double(x$degree),
    order = if (method == "hcg") compute_enrolment_order(x),
    unpoolable = find_unpoolable_strata(x, sizes), size_remedy = "Supply it as {.arg population}.",
    has_outcome_flags = TRUE, degree_names = union("degree", x$columns$degree),
    means_only = describe_means_only_method(method), packs_influences = length(sites) > 1
  )
  design$weights <- collect_by_site(design, function(site) site$stratum_weight * site$weights)
  if (anyNA(x$degree)) design$first <- !is.na(x$degree)
  if (isTRUE(design$population == length(x$id)) && !anyNA(x$degree)) as_census(design) else design
}

choose_referral_method <- function(x, sizes) if (is.null(sizes) || x$revisits) "rds2" else "ss"

describe_means_only_method <- function(method) {
  if (method %in% names(class_methods)) c(class_methods[[method]], get_fallback_method(method))
}

check_without_replacement <- function(x, method, population, call) {
  if (x$revisits) {
    abort_netsounder("argument", c(
      "{.code method = \"{method}\"} assumes sampling without replacement, but the sample has
       {.code revisits = TRUE}.",
      i = 'Use {.code method = "rds2"}.'
    ), call)
  }
  if (is.null(population)) {
    abort_netsounder("argument", c(
      "{.code method = \"{method}\"} requires a finite {.arg population}."
    ), call)
  }
}

as_core_indices <- function(indices) replace(as.integer(indices) - 1L, is.na(indices), -1L)

# The respondents in the format of `build_vertex_table()`. A vector from outside the data must be in
# the row order of the user's table.
build_respondent_vertices <- function(x) {
  attributes <- c(unclass(x$data))
  reported_degree <- attributes[[x$columns$degree %||% "degree"]]
  degree_column <- attributes[["degree"]]
  if (identical(degree_column, reported_degree) ||
    !is.null(degree_column) && isTRUE(all.equal(degree_column, reported_degree))) {
    attributes[["degree"]] <- NULL
  }
  attributes[["wave"]] <- attributes[["wave"]] %||% x$wave
  attributes[["seed"]] <- attributes[["seed"]] %||% get_seed_ids(x)
  list(
    n = x$table_rows, position = x$row, id = x$id, degree = x$degree, attributes = attributes,
    nouns = c("respondent", "respondents"),
    unavailable_terms = list(
      clustering = "A referral sample does not observe {.field clustering}. Supply it as a column of
                    the data."
    )
  )
}

abort_ties_unobserved <- function(quantity, call) {
  abort_netsounder("design", c(
    "A referral sample records only recruitment links, so it does not observe {quantity}.",
    i = "Use a {.fn crawl} or a {.fn vertex_survey}, which record neighbour lists."
  ), call)
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
as_design.netsounder_referral <- function(x, method = "auto", population = NULL,
                                          interval = c("linearised", "bootstrap"),
                                          replicates = 2000, ..., call) {
  check_no_dots(..., call = call)
  x <- check_referral(x, "x", call)
  interval <- match_choice(interval, c("linearised", "bootstrap"), call = call)
  check_count(replicates, min = 100, max = 1e6, call = call)
  design <- build_referral_design(x, method, population %||% x$population, call)
  if (interval == "bootstrap") design[c("replicates", "seed")] <- list(replicates, draw_seed())
  design
}

#' @export
as_design.rds.data.frame <- function(x, ..., call) as_design(referral_sample(x), ..., call = call)

#' @export
compute_design_mean.design_referral <- function(design, column, in_domain, call) {
  if (is.null(design$means_only)) {
    NextMethod()
  } else {
    estimate_class_mean(design, column, in_domain, call)
  }
}

#' @export
compute_design_columns.design_referral <- function(design, x, ess) {
  list(deff = compute_design_effect(x, ess))
}

#' @export
get_sample_lists.netsounder_referral <- function(x, call) {
  abort_ties_unobserved("complete neighbour lists", call)
}

# Each recruitment is a sampled tie. Under RDS-II all ties have the same inclusion probability.
# Under successive sampling a tie is sampled if one endpoint enrols while the other can still be
# recruited. Each of those probabilities is assumed to be inversely proportional to the endpoint's
# weight w times its degree d, so the tie has the weight w[i] d[i] w[j] d[j]. `tie_weight` is that
# weight divided by the recruit's w.
#' @export
build_tie_design.design_referral <- function(design, needs_partial, call) {
  parent <- design$sample$parent
  tie_ends <- design$weights * design$degree
  recruits <- which(!is.na(tie_ends + tie_ends[parent]))
  tie_weight <- design$degree[recruits] * tie_ends[parent[recruits]]
  # Seeds contribute no tie, so each site's tie weights are scaled to sum to the site's sum of w d.
  site <- get_site_codes(design$sample)
  expected_totals <- cpp_sum_by_group(replace(tie_ends, is.na(tie_ends), 0), site, max(site))
  sampled_totals <- cpp_sum_by_group(
    design$weights[recruits] * tie_weight, site[recruits], max(site)
  )
  tie_weight <- tie_weight * (expected_totals / sampled_totals)[site[recruits]]
  design$ties <- list(
    table = design$table, row = seq_along(parent), from = recruits, to = parent[recruits],
    unit = recruits, tie_weight = tie_weight, order = 1
  )
  design
}

# As in the RDS package, a recruiter's k recruitments are treated as a sample of their d ties. Each
# recruitment therefore represents d / k ties of the recruiter, who is its endpoint `to`.
#' @export
compute_homophily_sums.design_referral <- function(design, ends) {
  recruiter <- design$ties$to
  count <- length(design$weights)
  recruit_counts <- pmax(tabulate(recruiter[ends$in_domain], count), 1)
  tie_weight <- ends$in_domain / recruit_counts[recruiter] * design$degree[recruiter]
  values <- list(ends$to, 1 - ends$to, ends$from != ends$to, 1)
  totals <- lapply(values, function(value) cpp_sum_by_group(tie_weight * value, recruiter, count))
  list(totals = totals, both_ends = FALSE)
}

#' @export
get_design_recruiters.design_referral <- function(design, name, call) {
  list(parent = design$sample$parent, site = get_site_codes(design$sample))
}

#' @export
count_wedges.design_referral <- function(design, member, call) {
  abort_ties_unobserved("triangles", call)
}

#' @export
describe_design.design_referral <- function(design) describe_referral_design(design)

#' @export
list_design_plots.design_referral <- function(design) {
  list(
    convergence = function(x) plot_waves(x, by_tree = FALSE),
    bottleneck = function(x) plot_waves(x, by_tree = TRUE), population = plot_populations
  )
}

#' @export
compute_diagnostics.design_referral <- function(design, x) compute_referral_diagnostics(design, x)

#' @export
get_design_weights.design_referral <- function(design, x, term, call) {
  weights <- design$weights * (design$population %||% 1)
  if (!is.null(design$means_only)) {
    terms <- vapply(x$influences, function(influence) influence$class_weighted$term, "")
    if (any(terms != terms[1])) term <- match_choice(term, unique(terms), call = call)
    weights <- x$influences[[match(term %||% terms[1], terms, 1)]]$class_weighted$weights
  }
  sample <- design$sample
  rlang::set_names(
    replace(numeric(sample$table_rows), sample$row, weights),
    replace(character(sample$table_rows), sample$row, sample$id)
  )
}

# nolint end
