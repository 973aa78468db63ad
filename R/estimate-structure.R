#' Estimate the structure of a network
#'
#' Estimates statistics of the whole network's ties, from the ties observed in a sample.
#'
#' | Term | Definition |
#' |---|---|
#' | `edges` | The number of ties |
#' | `density` | The proportion of pairs of vertices that are tied |
#' | `transitivity` | The proportion of paths of two ties that are closed by a third tie |
#' | `reciprocity` | The proportion of reported ties that are reciprocated |
#' | `same(x)` | The proportion of ties whose endpoints have the same value of `x` |
#' | `mixing(x)` | The proportion of ties between each pair of levels of `x` |
#' | `assortativity(x)` | Newman's coefficient: for numeric `x`, the endpoints' correlation |
#' | `homophily(x)` | The ratio of expected to actual ties between a level and the other levels |
#' | `activity(x)` | Differential activity: a level's mean degree divided by that of the others |
#' | `recruitment(x)` | The recruitment matrix: each level's proportion of recruits in each level |
#' | `recruitment_homophily(x)` | The ratio of actual to expected recruitments within levels |
#'
#' `x` is any term that [estimate_mean()] accepts, including `degree`. A tie with a missing value at
#' either endpoint is excluded, and [missing_values] describes the adjustment for non-response. With
#' `by` or `subset`, the statistic is that of the subgraph induced by each subgroup, although
#' `degree` still counts all of a vertex's ties. `homophily` and `activity` have a row for each
#' level, or only for the second of two levels. `edges` and `density` require the population size,
#' as [estimate_total()] does. For the whole network they are derived from the mean degree. For a
#' crawl with profiles, estimate them in a separate call from the other terms, which use only the
#' queried vertices.
#'
#' The estimate and the limits of `edges` are at least the number of distinct ties that the sample
#' contains within the subgroup. The same bound applies to the `density` of a whole network of known
#' size.
#'
#' `homophily` is `2 e (1 - e) / c`, where `e` is the level's proportion of all tie endpoints, and
#' `c` is the proportion of ties between the level and the other levels. The expected counts in
#' `homophily` and `recruitment_homophily` are those under random mixing, for which both equal 1.
#' `assortativity` is from Newman (2003), and `activity` from Gile and Handcock (2010).
#'
#' @section Estimator and standard error:
#' Each statistic is a function of sums over the network's vertices, ties or triangles. Each sum is
#' estimated by a weighted sum over the sample, and the function is applied to those estimates.
#'
#' The standard error is by linearisation. The delta method gives each sampled vertex an influence
#' value, and their variance is computed as for a mean from the same sample: see [estimate_mean()]
#' and [referral_estimators]. Proportions have the interval of Wilson (1927). `homophily` and
#' `activity` have t intervals on the log scale, and the other terms have t intervals on the
#' original scale.
#'
#' If a variable has one common level, and the sample contains no tie within any of its rare levels,
#' the standard errors of `assortativity`, `homophily` and `recruitment_homophily` are not
#' estimable. Those terms then have no interval, except for `homophily` from a referral sample.
#'
#' @section From a crawl:
#' A walk's steps are a weighted sample of ties, and the triangles on a tie are counted as the
#' common neighbours of its endpoints. The default crawl also weights the ties between the vertices
#' that it queried, by a method specific to this package. Without profiles and at small budgets,
#' that method is less precise than a non-backtracking walk.
#'
#' [walk_tours()] produces no sample of ties, and estimates only `edges` and `density` for the whole
#' network. No crawl estimates `transitivity` within a subgroup. `reciprocity` requires a directed
#' [remote_graph()].
#'
#' @section From a referral sample:
#' The recruitments are a sample of ties, if respondents recruit at random among their contacts.
#' They contain no triangles. Under RDS-II they have equal weights. Under successive sampling each
#' is weighted by the product of its two endpoints' weights and degrees, an approximation that is
#' specific to this package. Standard errors of tie statistics have no finite-population correction.
#'
#' The point estimates of `homophily`, `activity` and `recruitment_homophily` follow the RDS
#' package. `homophily` treats each recruiter's recruitments as representative of their ties.
#' `recruitment` and `recruitment_homophily` are unweighted, and require a referral sample.
#'
#' @section From a survey:
#' Each tie is allocated between its two endpoints, and the total is the weighted sum of the
#' respondents' allocations. The larger fraction is allocated to the endpoint that other respondents
#' list less often. This rule is specific to this package. It keeps totals unbiased, and makes them
#' depend less on whether a high-degree vertex was sampled.
#'
#' Only the ties between two respondents are used if a term requires both endpoints' degrees,
#' reports, or attributes that are observed only for respondents. The same applies to a variable
#' from outside the roster, and to one whose values distinguish respondents from non-respondents.
#'
#' `transitivity` is the number of common neighbours of tied pairs of respondents, divided by that
#' of all pairs of respondents. Most of each triangle is allocated to its two less often listed
#' vertices. There is no interval if no triangle was observed. `reciprocity` requires the
#' respondents' directed reports.
#'
#' For **nominations**, the target is the network that would be observed if everyone responded,
#' subject to any `limit`. With `ties = "directed"`, `edges` counts nominations, `density` is over
#' ordered pairs, `mixing` has a row for each ordered pair of levels, `assortativity` is the
#' directed coefficient, and `transitivity` ignores direction. Sums over nominations use all the
#' nominations of each respondent. Ties that depend on both endpoints' reports are estimated from
#' pairs of respondents, and `transitivity` from triples, with conservative standard errors. Except
#' in a census, `degree` cannot be the argument of a term, but `outdegree` can. A survey with
#' individual missing cells requires [estimate_with()].
#'
#' @param formula A one-sided formula of the terms below, such as `~ density + same(party)`.
#' @inheritParams estimate_mean
#' @return An estimate as from [estimate_mean()]. Its `n` is the number of sampled vertices for
#'   `edges`, `density` and `transitivity`, and otherwise the number of sampled ties or reports.
#' @references
#' Gile, K. J. and Handcock, M. S. (2010). Respondent-driven sampling: an assessment of current
#' methodology. *Sociological Methodology* 40, 285-327.
#'
#' Newman, M. E. J. (2003). Mixing patterns in networks. *Physical Review E* 67, 026126.
#'
#' Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference.
#' *Journal of the American Statistical Association* 22, 209-212.
#' @family estimation functions
#' @examples
#' set.seed(1)
#' g <- example_graph("polblogs")
#' estimate_structure(draw_survey(g, 300), ~ edges + transitivity + mixing(leaning))
#' estimate_structure(crawl(g, 300, "nonbacktracking"), ~ same(leaning) + assortativity(degree))
#' estimate_structure(draw_referrals(g, 300), ~ recruitment(leaning) + homophily(leaning))
#' @export
estimate_structure <- function(x, formula, by = NULL, level = 0.95, ..., subset = NULL,
                               missing = NULL) {
  terms <- parse_formula_terms(formula, "formula", rlang::current_env())
  kinds <- vapply(terms, parse_structure_kind, "", rlang::current_env())
  spec <- new_estimation_spec(
    x, ...,
    .by = by, .subset = rlang::enquo(subset), .level = level, .terms = formula, .missing = missing
  )
  is_count_term <- kinds %in% c("edges", "density")
  if (any(is_count_term)) {
    spec$design <- resolve_design_size(spec$design)
    require_population_size(spec$design, paste0("`", kinds[is_count_term][1], "`"), spec$call)
  }
  arguments <- lapply(terms, function(term) if (is.call(term)) term[[2]])
  # Each term uses the most precise tie sample that is valid for it, regardless of the other terms.
  partial <- vapply(arguments, function(term) {
    !is.null(term) && is_partial_term(spec$design, term, environment(formula))
  }, NA)
  uses_degrees <- all(is_count_term | kinds == "reciprocity") && are_degrees_sufficient(spec)
  choose_ties <- function(partial_terms) {
    if (uses_degrees) spec else with_ties(spec, partial_terms = partial_terms)
  }
  term_specs <- lapply(unique(partial), choose_ties)
  term_specs <- term_specs[match(partial, unique(partial))]
  values <- lapply(arguments, evaluate_endpoint_term, environment(formula), term_specs[[1]])
  known <- if (any(is_count_term)) list_known_ties(spec$design)
  estimand <- function(domain) {
    for (term in arguments) check_absent_classes(term, domain, spec)
    rows <- Map(
      build_structure_rows, kinds, names(terms), values, list(domain), term_specs,
      USE.NAMES = FALSE
    )
    for (i in which(is_count_term)) {
      rows[[i]] <- lapply(
        rows[[i]], apply_known_ties, kinds[i], known, domain, term_specs[[i]]$design
      )
    }
    unlist(rows, recursive = FALSE)
  }
  missing <- count_missing(values, unique(term_specs[[1]]$design$ties$row))
  compute_estimates(term_specs[[1]], "Structure", estimand, missing)
}

# The terms that are weighted sums over ties, and so are adjusted for non-response by tie.
tie_sum_terms <- c("edges", "same", "mixing", "assortativity", "homophily")

build_structure_rows <- function(kind, name, values, domain, spec) {
  build_rows <- function(spec) list_structure_terms()[[kind]](name, values, domain, spec)
  if (kind == "activity") {
    build_adjusted_rows(values[spec$design$ties$row], domain, spec, build_rows)
  } else if (kind %in% tie_sum_terms) {
    build_adjusted_rows(values, domain, spec, build_rows, of_ties = TRUE)
  } else {
    build_rows(spec)
  }
}

list_structure_terms <- function() {
  list(
    edges = build_edges_rows, density = build_density_rows, transitivity = build_transitivity_rows,
    reciprocity = build_reciprocity_rows, same = build_same_rows, mixing = build_mixing_rows,
    assortativity = build_assortativity_rows, homophily = build_homophily_rows,
    activity = build_activity_rows, recruitment = build_recruitment_rows,
    recruitment_homophily = build_recruit_homophily_rows
  )
}

parse_structure_kind <- function(term, call) {
  kinds <- names(list_structure_terms())
  if (!rlang::is_symbol(term, kinds[1:4]) && !rlang::is_call(term, kinds[-(1:4)], n = 1)) {
    abort_netsounder("formula", c(
      "{.code {deparse1(term)}} is not a statistic that {.fn estimate_structure} supports.",
      i = "Use {.code {c(kinds[1:4], paste0(kinds[-(1:4)], '(x)'))}}."
    ), call)
  }
  if (is.call(term)) rlang::call_name(term) else as.character(term)
}

# Whether the vertices' degrees are the best estimator of the number of ties.
are_degrees_sufficient <- function(spec) {
  is.null(spec$by) && is.null(spec$subset) && has_usable_degrees(spec$design)
}

has_usable_degrees <- function(design) {
  !is.null(design$table$degree) && !"degree" %in% design$tie_terms
}

evaluate_endpoint_term <- function(term, env, spec) {
  if (!is.null(term)) {
    table <- spec$design$ties$table %||% spec$design$table
    clean_term(evaluate_term(term, table, env, spec$call), deparse1(term), table, spec$call)
  }
}

# If a tie is observed only when k vertices are all sampled, each vertex's influence value is
# multiplied by k, as in a U-statistic of order k.
scale_by_order <- function(influence, order) {
  replace(influence, "residual", list(order * influence$residual))
}

scale_influence <- function(influence, multiplier) {
  scaled <- c("estimate", "residual")
  replace(influence, scaled, lapply(influence[scaled], `*`, multiplier))
}
