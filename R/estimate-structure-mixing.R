# same(), mixing() and assortativity(), as terms of `estimate_structure()`.

# For each tie: the values at its endpoints, `from` and `to`; whether it is `in_domain`; its
# normalized `weight`, which is 0 outside the domain; and `distinct`, which is TRUE for one copy of
# each tie in the domain.
get_endpoint_values <- function(values, domain, design) {
  ties <- design$ties
  is_observed <- !is.na(values) & (domain$ends %||% TRUE)
  in_domain <- is_observed[ties$from] & is_observed[ties$to]
  values <- replace(as.double(unclass(values)), !is_observed, 0)
  weight <- design$weights[ties$unit] * ties$tie_weight * in_domain
  key <- encode_endpoint_pairs(ties, length(values), design)
  list(
    from = values[ties$from], to = values[ties$to], in_domain = in_domain,
    weight = weight / sum(weight), distinct = in_domain & !duplicated(key)
  )
}

# An integer code for each pair of the values `from` and `to`, which are at most `count`.
encode_endpoint_pairs <- function(ends, count, design) {
  if (!isTRUE(design$directed)) {
    ends <- list(from = pmin(ends$from, ends$to), to = pmax(ends$from, ends$to))
  }
  ends$from + count * as.double(ends$to)
}

# The mean of `h` over the ties in the domain. For undirected ties, `h` must be symmetric.
estimate_tie_mean <- function(h, ends, design) {
  totals <- list(sum_over_ties(design, h * ends$in_domain), sum_over_ties(design, ends$in_domain))
  scale_by_order(
    compute_weighted_ratio(totals[[1]], totals[[2]], design$weights), design$ties$order
  )
}

build_tie_proportion_row <- function(case_flags, ends, design, ...) {
  new_row(
    estimate_tie_mean(case_flags, ends, design), ...,
    range = c(0, 1), binary = TRUE, n = sum(ends$distinct), cases = sum(case_flags & ends$distinct)
  )
}

build_same_rows <- function(name, values, domain, spec) {
  ends <- get_endpoint_values(values, domain, spec$design)
  list(build_tie_proportion_row(ends$from == ends$to, ends, spec$design, name))
}

build_mixing_rows <- function(name, values, domain, spec) {
  values <- as.factor(values)
  count <- nlevels(values)
  design <- spec$design
  directed <- isTRUE(design$directed)
  check_cell_count(if (directed) count^2 else count * (count + 1) / 2, design$table, spec$call)
  ends <- get_endpoint_values(values, domain, design)
  cell <- encode_endpoint_pairs(ends, count, design)
  first <- if (directed) rep(1, count) else seq_len(count)
  Map(function(from, to) {
    pair <- levels(values)[c(from, to)]
    build_tie_proportion_row(
      cell == from + count * to, ends, design,
      paste0(name, ": ", pair[1], if (directed) " to " else " with ", pair[2]),
      paste0(name, pair[1], ":", pair[2])
    )
  }, rep(seq_len(count), count - first + 1), sequence(count - first + 1, first))
}

# Newman (2003), equations 2 and 21. The influence values are those of the mean of the ties'
# influences on r.
# - For a factor, r = (same - e) / (1 - e), where e = sum(a b) for the levels' proportions a and b
#   at the two endpoints. A tie from i to j has the influence
#   ((i == j) - (1 - r) (b[i] + a[j])) / (1 - e), up to a constant.
# - For numbers, r is the correlation of the standardised ends x and y, and a tie has the influence
#   x y - r (x^2 + y^2) / 2.
build_assortativity_rows <- function(name, values, domain, spec) {
  ends <- get_endpoint_values(values, domain, spec$design)
  # Summarises each endpoint of the ties. For undirected ties, the two summaries are averaged.
  summarise_ends <- function(summarise, endpoints) {
    summaries <- lapply(endpoints[c("from", "to")], summarise)
    if (!isTRUE(spec$design$directed)) summaries[] <- list((summaries$from + summaries$to) / 2)
    summaries
  }
  if (is.factor(values)) {
    # Level 0 represents an endpoint that is missing or outside the domain.
    proportions <- summarise_ends(
      function(end) cpp_sum_by_group(ends$weight, end + 1, nlevels(values) + 1), ends
    )
    expected_same <- sum(proportions$from * proportions$to)
    same <- ends$from == ends$to
    r <- (sum(ends$weight * same) - expected_same) / (1 - expected_same)
    expected_terms <- proportions$to[ends$from + 1] + proportions$from[ends$to + 1]
    tie_influence <- (same - (1 - r) * expected_terms) / (1 - expected_same)
  } else {
    centred <- Map(
      `-`, ends[c("from", "to")], summarise_ends(function(end) sum(ends$weight * end), ends)
    )
    variances <- summarise_ends(function(end) sum(ends$weight * end^2), centred)
    scores <- Map(function(end, variance) end / sqrt(max(variance, 0)), centred, variances)
    r <- sum(ends$weight * scores$from * scores$to)
    tie_influence <- scores$from * scores$to - r * (scores$from^2 + scores$to^2) / 2
  }
  observed <- lapply(ends[c("from", "to")], function(end) unique(end[which(ends$weight > 0)]))
  if (is.factor(values) || !isTRUE(spec$design$directed)) observed <- list(unique(unlist(observed)))
  varies <- all(lengths(observed) > 1) && is.finite(r)
  influence <- if (varies) estimate_tie_mean(tie_influence, ends, spec$design)
  influence$estimate <- if (varies) r else NA_real_
  is_categorical <- is.factor(values) || length(unique(unlist(observed))) == 2
  min_n <- choose_min_ties(ends, varies && is_categorical)
  list(new_row(influence, name, range = c(-1, 1), n = sum(ends$distinct), min_n = min_n))
}

# The `min_n` of `new_row()` for a measure of mixing between levels. The rule below is used only if
# `applies` is TRUE. `ends` has the levels `from` and `to`, and the flag `distinct`.
#
# If all levels but one are rare, most of the measure's variance comes from the few ties within the
# rare levels. A sample with no such tie has an estimate just below its value under random mixing,
# and a very small standard error. For a level of 5%, intervals that ignored this had a coverage of
# 0.53 to 0.83. Such a sample therefore has no interval, unless the expected number of such ties
# under random mixing is at least `min_expected`, the usual minimum count for a cell.
choose_min_ties <- function(ends, applies = TRUE, min_expected = 5) {
  if (!applies || !any(ends$distinct)) {
    return(10)
  }
  from <- ends$from[ends$distinct]
  to <- ends$to[ends$distinct]
  levels <- unique(c(from, to))
  proportions <- tabulate(match(c(from, to), levels)) / (2 * length(from))
  common <- which.max(proportions)
  lacks_rare_tie <- !any(from == to & from != levels[common])
  if (lacks_rare_tie && length(from) * sum(proportions[-common]^2) < min_expected) Inf else 10
}
