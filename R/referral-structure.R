# recruitment() and recruitment_homophily(), as terms of `estimate_structure()`.

# Each unit's `parent` (the index of its recruiter) and `site`. `name` is the requesting term, for
# the error message.
get_design_recruiters <- function(design, name, call) UseMethod("get_design_recruiters")

#' @export
get_design_recruiters.default <- function(design, name, call) {
  abort_netsounder("design", c(
    "{.code {name}} requires a {.fn referral_sample}. For other samples, use {.code mixing()}."
  ), call)
}

# The recruitments within the domain: each `recruit`'s index, the recruiter's class (`from`), the
# recruit's class (`to`), and the `site`.
find_recruitments <- function(name, values, domain, spec) {
  design <- spec$design
  recruiters <- get_design_recruiters(design, name, spec$call)
  parent <- recruiters$parent
  class <- replace(as.integer(as.factor(values)), !(domain$ends %||% TRUE), NA)
  recruit <- which(!is.na(class + class[parent]) & design$weights > 0)
  list(
    recruit = recruit, from = class[parent[recruit]], to = class[recruit],
    site = recruiters$site[recruit]
  )
}

# A ratio of unweighted sums over the recruitments. Each term is divided by its recruit's weight, so
# that the design's weighted sums are the unweighted ones.
compute_recruitment_ratio <- function(numerator, denominator, links, design) {
  divide_by_weight <- function(values) {
    replace(0 * design$weights, links$recruit, values / design$weights[links$recruit])
  }
  compute_weighted_ratio(divide_by_weight(numerator), divide_by_weight(denominator), design$weights)
}

build_recruitment_rows <- function(name, values, domain, spec) {
  links <- find_recruitments(name, values, domain, spec)
  levels <- levels(as.factor(values))
  check_cell_count(length(levels)^2, spec$design$table, spec$call)
  cells <- expand.grid(to = seq_along(levels), from = seq_along(levels))
  Map(function(from, to) {
    in_cell <- links$from == from & links$to == to
    new_row(
      compute_recruitment_ratio(in_cell, links$from == from, links, spec$design),
      paste0(name, ": ", levels[from], " to ", levels[to]),
      paste0(name, levels[from], ":", levels[to]),
      range = c(0, 1), binary = TRUE, n = sum(links$from == from), cases = sum(in_cell)
    )
  }, cells$from, cells$to)
}

# The number of within-class recruitments, divided by its expectation if recruits were assigned to
# recruiters at random within each site. With a and b the class proportions among a site's n
# recruiters and recruits, the expectation is n sum(a b). A recruitment from class i to class j has
# the influence value b[i] + a[j] - sum(a b) on it. These values are `expected_terms`, and sum to
# the expectation.
build_recruit_homophily_rows <- function(name, values, domain, spec) {
  links <- find_recruitments(name, values, domain, spec)
  cells <- lapply(links[c("from", "to")], function(class) paste(links$site, class))
  size <- tabulate(links$site)[links$site]
  compute_proportions <- function(sample_keys, query_keys) {
    keys <- unique(c(sample_keys, query_keys))
    tabulate(match(sample_keys, keys), length(keys))[match(query_keys, keys)] / size
  }
  expected <- compute_proportions(cells$to, cells$from)
  expected_terms <- expected + compute_proportions(cells$from, cells$to) -
    stats::ave(expected, links$site)
  influence <- compute_recruitment_ratio(links$from == links$to, expected_terms, links, spec$design)
  count <- length(links$recruit)
  min_n <- choose_min_ties(c(links, list(distinct = rep(TRUE, count))))
  list(new_row(influence, name, range = c(0, Inf), n = count, min_n = min_n))
}
