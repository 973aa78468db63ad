# Tie samples of a crawl: the neighbour lists that it fetched, and the ties that its steps crossed.

#' The observed ties of a sample
#'
#' Returns the observed graph: the neighbour lists of a crawl's queried vertices, the ties of a
#' survey's respondents, or the recruitment links of a referral sample. Statistics of this graph are
#' not estimates for the whole network: use [estimate_structure()] for those.
#'
#' @param x A [crawl()], a [vertex_survey()] or a [referral_sample()].
#' @param ... Must be empty.
#' @return An igraph with the sample's attributes, and the ids as vertex names. For a crawl it has
#'   the queried and the listed vertices, and for a survey the whole roster; the logical attribute
#'   `sampled` is `TRUE` for vertices whose neighbour lists were observed. For a referral sample it
#'   is directed from recruiter to recruit.
#' @examples
#' set.seed(1)
#' observed <- as.igraph(crawl(example_graph("polblogs"), 50))
#' table(igraph::V(observed)$sampled)
#' @export
as.igraph.netsounder_crawl <- function(x, ...) {
  check_no_dots(...)
  lists <- get_sample_lists(x <- drop_profiles(check_crawl(x)), rlang::current_env())
  queried <- seq_len(count_crawl_vertices(x))
  ties <- list_neighbour_pairs(lists, queried)
  rows <- match(seq_len(lists$count), queried)
  sampled <- !rows %in% c(NA, x$isolated)
  attributes <- c(lapply(x$vertices$attributes, take_rows, rows), list(sampled = sampled))
  roster <- list(n = lists$count, ids = as_id(lists$ids), attributes = attributes)
  build_roster_igraph(roster, subset_pairs(ties, ties$from < ties$to | ties$to %in% x$isolated))
}

# The other endpoint of each step's tie. A stationary walk crosses every tie equally often, so each
# step is paired with the same walker's previous step, and a walker's first step with its second.
find_step_partners <- function(crawl,
                               walker = (seq_len(crawl$steps) - 1) %% crawl$settings$walkers) {
  steps <- order(walker)
  first <- !duplicated(walker[steps])
  last <- c(first[-1], TRUE)
  partner <- steps[seq_along(steps) + ifelse(first, !last, -1)]
  replace(partner, steps, crawl$trace$vertex[partner] + 1L)
}

# The tie sample of a walk that leaves each vertex by a uniformly chosen tie or a jump. `tie_weight`
# is the inverse probability that a step from the vertex crosses the tie: (d + jumps) / (1 + jumps /
# n). The divisor accounts for jumps that land on a neighbour.
sample_walk_ties <- function(crawl, to = find_step_partners(crawl)) {
  from <- crawl$trace$vertex + 1L
  list(
    to = to,
    tie_weight = (crawl$vertices$degree[from] + crawl$settings$jumps) / compute_jump_factor(crawl)
  )
}

compute_jump_factor <- function(crawl) 1 + crawl$settings$jumps / max(crawl$settings$id_bound, 1)

# Metropolis-Hastings crosses a tie with probability 1 / max(d_i, d_j), so the larger degree
# replaces d.
sample_mh_ties <- function(crawl) {
  to <- find_step_partners(crawl)
  degree <- crawl$vertices$degree
  larger <- pmax(degree[crawl$trace$vertex + 1L], degree[to])
  list(to = to, tie_weight = (larger + crawl$settings$jumps) / compute_jump_factor(crawl))
}

# A unit is a distinct pair of a vertex and the tie by which the walk reached it. `steps` has each
# step's `to` and `tie_weight`.
build_step_units <- function(crawl, steps) {
  from <- crawl$trace$vertex + 1L
  rows <- seq_len(count_crawl_vertices(crawl))
  # Vertices that were queried and never visited are units too.
  pairs <- c(from + length(rows) * (steps$to - 1), -rows)
  first <- !duplicated(pairs) & c(rep(TRUE, crawl$steps), tabulate(from, length(rows)) == 0)
  ties <- list(
    from = c(from, rows), to = c(steps$to, rows), tie_weight = c(steps$tie_weight, 0 * rows)
  )
  ties <- c(subset_pairs(ties, first), list(unit = seq_len(sum(first))))
  crawl$trace$vertex <- match(pairs[seq_len(crawl$steps)], pairs[first]) - 1L
  list(from = ties$from, walk = crawl, order = 1, ties = ties)
}

# With profiles, both endpoints of every tie of a unit are observed. The units are the rows `from`
# of `table`.
list_profiled_ties <- function(table, lists, from) {
  degrees <- diff(lists$offsets)[from]
  listed <- lists$neighbours[sequence(degrees, lists$offsets[from] + 1L)] + 1L
  ties <- list(
    from = rep(from, degrees), to = match(lists$ids, table$id)[listed],
    unit = rep(seq_along(from), degrees)
  )
  c(subset_pairs(ties, !is.na(ties$to)), list(tie_weight = 1, table = table, row = from, order = 1))
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
get_sample_lists.netsounder_crawl <- function(x, call) {
  if (is.null(x$lists)) {
    abort_netsounder("design", c(
      "This crawl was saved by netsounder 0.1.0, which did not keep its lists of neighbours.",
      i = "Repeat the crawl. If the remote graph has a cache, that makes no new requests."
    ), call)
  }
  x <- drop_profiles(x)
  ids <- unique(c(x$vertices$id, x$lists))
  list(
    offsets = as.integer(c(0, cumsum(x$vertices$degree))), neighbours = match(x$lists, ids) - 1L,
    ids = ids, count = length(ids)
  )
}

#' @export
build_tie_design.design_crawl <- function(design, needs_partial, call) {
  check_unweightable_terms(design, "ties")
  profiled <- if (design$walk$settings$uses_profiles) design$table
  design <- restrict_to_queried(design)
  crawl <- design$walk
  find_units <- get_walk_registry()[[crawl$settings$method]]$ties %||% abort_netsounder("design", c(
    "This crawl ({crawl$title}) does not produce a sample of ties.",
    i = "Crawl with {.code method = \"auto\"}."
  ), call)
  lists <- get_sample_lists(crawl, call)
  units <- find_units(crawl, lists)
  ties <- units$ties
  ties$common_neighbours <- cpp_count_common_neighbours(
    lists, ties$from, ties$to, rep(TRUE, lists$count)
  )
  design$ties <- c(
    subset_pairs(
      ties,
      ties$common_neighbours >= 0 & !ties$to %in% crawl$isolated & !ties$from %in% crawl$isolated
    ),
    list(table = design$table, row = units$from, order = units$order)
  )
  design$walk <- units$walk
  design$walk$vertices <- subset_vertex_table(crawl$vertices, units$from)
  design$table <- subset_vertex_table(design$table, units$from)
  design$first <- !duplicated(units$from)
  design$weights <- compute_crawl_weights(design$walk)
  if (!is.null(profiled)) {
    design[c("overlaps", "ties")] <- list(
      design$ties, list_profiled_ties(profiled, lists, units$from)
    )
  }
  design
}

# The number of triangles on a tie is the number of common neighbours of its endpoints. Its sum over
# the ties counts each triangle three times, and the sum of (d_i + d_j) / 2 - 1 counts each wedge
# once. The ratio of the two sums is the transitivity.
#' @export
count_wedges.design_crawl <- function(design, member, call) {
  if (!is.null(member)) {
    abort_netsounder("design", c(
      "A crawl cannot estimate {.field transitivity} within a subgroup, because the subgroup of a
       triangle's third vertex is unobserved.",
      i = "Use {.code estimate_mean(x, ~clustering)} with {.arg by} or {.arg subset}."
    ), call)
  }
  design$ties <- ties <- design$overlaps %||% design$ties
  degree <- ties$table$degree
  paths <- (degree[ties$from] + degree[ties$to]) / 2 - 1
  list(
    closed = sum_over_ties(design, ties$common_neighbours), total = sum_over_ties(design, paths),
    order = ties$order
  )
}

# Each account's number of follows, and the number that are reciprocated. The follows of an
# unexpanded account are unobserved.
#' @export
count_reciprocated.design_crawl <- function(design, member, call) {
  follows <- design$table$attributes[c("follows", "mutuals")]
  if (is.null(design$walk$ties %||% design$members[[1]]$walk$ties) || is.null(follows$mutuals)) {
    return(count_reciprocated.default(design, member, call))
  }
  if (!is.null(member)) {
    abort_netsounder("design", c(
      "A crawl estimates {.field reciprocity} only for the whole network, without {.arg by} or
       {.arg subset}.",
      i = "For the proportion of a subgroup's follows that are reciprocated, use
           {.code estimate_ratio(x, ~mutuals, ~follows)}."
    ), call)
  }
  replace_unobserved <- function(counts) replace(counts, is.na(follows$mutuals), 0)
  list(
    reciprocated = replace_unobserved(follows$mutuals), sent = replace_unobserved(follows$follows),
    order = 1
  )
}

# nolint end
