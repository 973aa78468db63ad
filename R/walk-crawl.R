#' Crawl a network within a budget
#'
#' Samples a network, using all the access that its source offers. The crawl stores the data that it
#' queried, so [estimate_mean()] and the other estimation functions can be applied to it any number
#' of times.
#'
#' A query fetches the neighbours and attributes of one vertex, and each vertex is charged to the
#' budget once. With `unit = "queries"`, the walk continues until its next query would exceed
#' `budget`. If `budget` is at least the number of vertices, the crawl queries all of them, and
#' means are exact. A walk that only revisits queried vertices is stopped, with a message, after 1
#' million steps plus 1,000 steps per query. A crawl has at most 200 million steps and 1 million
#' walkers.
#'
#' @section Access:
#' The default method depends on the access that the source offers.
#'
#' * `"links"`: the neighbour list of a vertex, given its id. Every source offers links. With links
#'   only, the default is the stratified crawl; [walk_stratified()] gives its estimator and standard
#'   error. Such a crawl may miss part of the network: see below.
#' * `"draws"`: a uniformly sampled vertex, at a cost of `draw_cost` queries, including the query of
#'   that vertex. If `draw_cost <= 4` and profiles are not used, the default is the crawl by draws,
#'   described below, which is unaffected by bottlenecks, components and isolated vertices.
#'   Otherwise the default is the stratified crawl, with draws added.
#' * `"profiles"`: each neighbour list also includes the degrees and attributes of its members. The
#'   stratified crawl then sums over the listed vertices (the neighbours of queried vertices)
#'   without sampling error. The gain is largest when `population` is known.
#'
#' A graph in memory offers draws, unless it is connected and `start` is supplied. Set `access` to
#' simulate a remote source on such a graph: the first vertex is still drawn uniformly unless
#' `start` is supplied, and the number of vertices is known. See [remote_graph()] for the access
#' that a remote source offers.
#'
#' @section A missed part of the network:
#' A crawl without draws or jumps can stay on one side of a bottleneck. The estimation functions
#' take `scope = "population"`, the default, or `scope = "reached"`, which ignores the number of
#' vertices and estimates the part that the crawl reached. If that number is unknown, the scope is
#' always the reached part. [tidy()] gives the scope in a column.
#'
#' If the number of vertices `N` is known, it is compared with an estimate of the number reached.
#' Where a part was evidently missed, `m` is an upper confidence limit for its fraction. The limits
#' `l` and `u` of a proportion then become `(1 - m) * l` and `(1 - m) * u + m`, and an estimate with
#' an unbounded range, or of ties, has no interval. In a subgroup that is the fraction `d` of the
#' reached part, `m` becomes `m / (m + (1 - m) * d)`. The check is a test: it withholds a few
#' percent of the intervals on networks without bottlenecks, and a short crawl can fail to detect a
#' missed part.
#'
#' [walk_stratified()] gives the test from the rounds of a stratified crawl. Other walks, and the
#' initial phase of a stratified crawl with fewer than 30 rounds, use capture-recapture. The steps,
#' ordered by walker, are split into 20 blocks. A block's `M` marked vertices are those listed in
#' the blocks that are not adjacent to it. A part was evidently missed if the 95% interval for the
#' weighted proportion of steps that visit a marked vertex, computed as for [walk_rds()], and its t
#' interval both lie above the weighted mean of `M / N`. Then `1 - m` is that mean divided by the
#' upper limit.
#'
#' @section The crawl by draws:
#' This is `method = "draws"`, printed as "adaptive draws". Each round queries one new vertex. In
#' 50% to 85% of rounds, the vertex is drawn uniformly from the unqueried vertices. In the other
#' rounds it is drawn from the listed vertices, with higher probability for those that appear in
#' many lists, since they are likely to have high degree.
#'
#' **Estimator.** A round estimates the total of a variable as its sum over the vertices already
#' queried, plus the new vertex's value divided by its selection probability. This is Des Raj's
#' (1956) estimator, and is unbiased. The rounds are averaged with weights that are calibrated
#' (Deville and Särndal, 1992) on quantities whose totals are known: the number of vertices, and
#' four measures of how often a vertex has been listed. Before calibration, round `t` has the weight
#' `t / ((t + 10) * U * (U + 1))`, where `U` vertices are unqueried. A mean is the ratio of two such
#' totals.
#'
#' **Standard error.** The errors of the rounds are uncorrelated. The variance is the sum of their
#' squared, weighted, leave-one-out residuals from the calibration, with Satterthwaite's (1946)
#' degrees of freedom. If the number of vertices is unknown, it is estimated by [estimate_size()],
#' and the error of that estimate is included by the delta method.
#'
#' The selection probabilities, the weights of the rounds and the choice of calibration variables
#' are specific to this package. Their constants were tuned by simulation on public social networks.
#'
#' @section Continuing a crawl:
#' `crawl(cr, budget)` continues the crawl `cr` along the same path, up to the larger total
#' `budget`. A saved crawl has no reference to its source, and cannot be continued. To pool
#' independent crawls, use [c()][pool].
#'
#' @param g A graph, in any form that [index_graph()] accepts, a [remote_graph()], or a crawl to
#'   continue.
#' @param budget The total number of queries, steps or requests (see `unit`), over all walkers.
#' @param method `"auto"` selects a method that uses all of `access`. Otherwise a walk method such
#'   as [walk_rds()], or a name: `"draws"`, `"stratified"`, `"nonbacktracking"`, `"rds"`, `"mh"`,
#'   `"rl"`, `"tours"` or `"frontier"`. The help page of each walk method gives its estimator and
#'   standard error.
#' @param unit The unit of the budget. `"queries"` counts distinct vertices. `"steps"` counts every
#'   step, including the start. `"requests"` counts the calls to the callbacks of a
#'   [remote_graph()], as a service would: one per page, batch and draw. For a graph in memory, a
#'   request is a query.
#' @param start The ids of the start vertices. By default they are drawn uniformly. A remote graph
#'   without draws requires at least one. The default method benefits from additional starts.
#' @param walkers The number of walks that share the budget, taking steps in rotation. The default
#'   is one for each id in `start`, or 1 without `start`. Disagreement between the walkers'
#'   estimates widens the intervals.
#' @param burn_in The number of initial steps of each walker to exclude from the estimates. They
#'   count against the budget. The default is 0 if `walkers = 1`, and otherwise 10, reduced for
#'   `walkers <= 4` so that burn-in uses at most a third of `budget`. The methods `"tours"`, `"rl"`
#'   and `"draws"` need neither `burn_in` nor `walkers`, and ignore both.
#' @param access Which of `"links"`, `"draws"` and `"profiles"` the crawl may use. Links are always
#'   allowed. The default is all the access that the source offers.
#' @param draw_cost The cost of one uniform draw, in queries: at least 1. A draw that finds no
#'   vertex has the same cost. In a remote crawl with `unit = "requests"`, `draw_cost` only
#'   determines how often the crawl draws.
#' @param population The number of vertices of a remote graph, if it is known.
#' @return A `netsounder_crawl`, with the counts `queries`, `steps` and, if remote, `requests`.
#'   [as.data.frame()] and [tidy()] give one row for each vertex that was queried or profiled: its
#'   `id`, `degree`, `visits` and `weight` (its normalised weight in the estimates), then its
#'   attributes. Intervals computed from these weights alone are far too narrow: for the survey
#'   package, use [as.svrepdesign()][replicate_weights]. [as.igraph()][as.igraph.netsounder_crawl]
#'   gives the neighbour lists as a graph, and [plot()] shows queries against steps.
#' @references
#' Des Raj (1956). Some estimators in sampling with varying probabilities without replacement.
#' *Journal of the American Statistical Association* 51, 269-284.
#'
#' Deville, J.-C. and Särndal, C.-E. (1992). Calibration estimators in survey sampling. *Journal of
#' the American Statistical Association* 87, 376-382.
#'
#' Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components.
#' *Biometrics Bulletin* 2, 110-114.
#' @examples
#' g <- example_graph("lesmis")
#' set.seed(1)
#' cr <- crawl(g, budget = 40)
#' cr
#' estimate_mean(cr, ~ degree + clustering)
#' crawl(cr, budget = 60)
#' crawl(g, budget = 40, access = "profiles")
#' @export
crawl <- function(g, budget, method = "auto", unit = c("queries", "steps", "requests"),
                  start = NULL, walkers = NULL, burn_in = NULL, access = NULL, draw_cost = 1,
                  population = NULL) {
  call <- rlang::current_env()
  if (!inherits(g, "netsounder_crawl")) {
    request <- mget(setdiff(names(formals(crawl)), c("g", "budget")))
    return(run_crawl(if (is_remote(g)) g else as_index(g), budget, request, call))
  }
  if (nargs() > 2) {
    abort_netsounder(
      "argument", "A continued crawl keeps its settings: supply only the new {.arg budget}."
    )
  }
  report_stall(continue_crawl(g, budget, call))
}

# `request` holds the other arguments of `crawl()`.
run_crawl <- function(graph, budget, request, call) {
  unit <- request$unit <- match_choice(request$unit, budget_units, "unit", call)
  check_budget(budget, unit, call = call)
  if (is_remote(graph)) {
    graph <- migrate_object(graph, "remote", NULL, call)
    return(report_stall(crawl_remote(graph, budget, request, call)))
  }
  if (unit == "requests") unit <- "queries"
  walk <- resolve_walk(request$method, resolve_index_access(graph, request, call), call)
  settings <- build_walk_settings(
    walk, graph, budget, unit, request$start, request$walkers, request$burn_in, call
  )
  source <- list(graph = graph, walk = walk, settings = settings)
  report_stall(crawl_index(source, budget, unit, call))
}

# `source` holds the `graph`, `walk` and `settings` and, for a continued crawl, the `seed` and
# `draws` to replay.
crawl_index <- function(source, budget, unit, call) {
  graph <- source$graph
  census <- is_census(graph, budget, unit)
  trace <- NULL
  if (census) {
    check_index_fully(graph, NULL, call)
  } else {
    source$seed <- source$seed %||% draw_seed()
    run <- crawl_with_draws(graph, source$settings, unit, budget, source$seed, source$draws)
    source$draws <- run$draws
    trace <- run$trace
  }
  vertices <- build_vertex_table(graph, c(trace$queried, trace$profiled))
  queried <- seq_along(trace$queried %||% vertices$position)
  lists <- graph[c("offsets", "neighbours", "ids")]
  lists <- cpp_new_lazy_lists(lists, vertices$position[queried], sum(vertices$degree[queried]))
  new_crawl(source, budget, unit, census, trace, vertices, lists, length(queried), call)
}

# `vertices` holds the queried vertices, followed by those known only from profiles. `lists` is the
# concatenation of the queried vertices' neighbour lists, as ids. `queries` includes the queries of
# unavailable vertices.
new_crawl <- function(source, budget, unit, census, trace, vertices, lists, queries, call, ...) {
  settings <- source$settings
  settings$schedule <- compute_step_sizes(source$walk, length(trace$events$step), call)
  result <- list(
    format = object_format, title = source$walk$title, budget = budget, unit = unit,
    census = census, queries = queries, steps = length(trace$vertex), settings = settings,
    trace = trace, vertices = vertices, lists = lists, source = cpp_wrap_source(source), ...
  )
  result$weights <- compute_crawl_weights(result)
  class(result) <- "netsounder_crawl"
  result
}

count_crawl_vertices <- function(crawl) length(crawl$vertices$id)

count_queried <- function(crawl) count_crawl_vertices(crawl) - length(crawl$trace$profiled)

report_stall <- function(crawl) {
  if (is_stalled(crawl)) inform_netsounder("stalled", "{format_stall_note(crawl)}")
  crawl
}

is_stalled <- function(crawl) {
  !crawl$census && switch(crawl$unit,
    queries = crawl$trace$spent + max(crawl$settings$draw_cost, 1) <= crawl$budget,
    requests = crawl$requests < crawl$budget,
    steps = FALSE
  )
}

format_stall_note <- function(crawl) {
  paste(
    "The walk only revisited vertices that it had already queried, and was stopped after",
    format_count(crawl[[crawl$unit]]), "of", format_count(crawl$budget), crawl$unit,
    "in the budget. Uniform draws or more `start` vertices would reach more of the network."
  )
}

# The normalised weight of each vertex in the estimates.
compute_crawl_weights <- function(crawl) {
  weights <- if (!crawl$census) {
    cpp_compute_vertex_weights(crawl$trace, crawl$vertices$degree, crawl$settings)
  } else if (crawl$settings$degree_target) {
    crawl$vertices$degree
  } else {
    rep(1, count_crawl_vertices(crawl))
  }
  if (isTRUE(max(weights, 0) > 0)) weights / sum(weights) else weights
}

format_crawl_label <- function(crawl) {
  if (crawl$census) {
    return(paste0(
      "a census of all ", format_count_noun(count_crawl_vertices(crawl), "vertex", "vertices")
    ))
  }
  settings <- crawl$settings
  walkers <- max(settings$walkers, settings$inner_walkers)
  paste0(crawl$title, " (", toString(c(
    if (crawl$unit == "requests") format_count_noun(crawl$requests, "request"),
    format_count_noun(crawl$queries, "query", "queries"), format_count_noun(crawl$steps, "step"),
    if (settings$seeds > walkers) format_count_noun(settings$seeds, "start"),
    if (walkers > 1) format_count_noun(walkers, "walker"),
    if (settings$burn_in > 0) paste("burn-in", format_count(settings$burn_in * settings$walkers)),
    if (settings$super_size > 0) {
      paste("super-node of", format_count(count_super_node_vertices(crawl)))
    },
    if (settings$jumps > 0) paste("jumps of weight", signif(settings$jumps, 3))
  )), "), using ", format_access(settings))
}

count_super_node_vertices <- function(crawl) sum(crawl$trace$events$step == 0)

#' @export
print.netsounder_crawl <- function(x, ...) {
  original <- x
  x <- check_crawl(x)
  write_text(
    paste("Collected by", format_crawl_label(x)),
    paste("Variables:", toString(list_variables(x$vertices))),
    if (is_stalled(x)) format_stall_note(x),
    format_remote_notes(x)
  )
  invisible(original)
}

#' @export
summary.netsounder_crawl <- function(object, ...) {
  object <- check_crawl(object)
  summary(estimate_mean(object, build_summary_formula(object)))
}

# A formula of the built-in variables that any crawl of this source can estimate.
build_summary_formula <- function(crawl) {
  terms <- c("degree", "followers", "follows")[c(is.null(crawl$ties), rep(!is.null(crawl$ties), 2))]
  terms <- setdiff(terms, crawl$expanded_only)
  stats::reformulate(if (length(terms) > 0) terms else "celebrity")
}

get_known_degrees <- function(crawl) {
  degree <- crawl$vertices$degree
  if (length(crawl$isolated) > 0) degree[crawl$isolated] <- crawl$reported_degrees %||% NA
  if ("degree" %in% crawl$unprofiled) degree[-seq_len(count_queried(crawl))] <- NA
  degree
}

#' @export
as.data.frame.netsounder_crawl <- function(x, ...) {
  x <- check_crawl(x)
  built_in <- list(
    id = x$vertices$id, degree = get_known_degrees(x),
    visits = tabulate(x$trace$vertex + 1L, count_crawl_vertices(x)), weight = x$weights
  )
  columns <- c(built_in, drop_id_attributes(x$vertices$attributes, built_in$id))
  list2DF(rlang::set_names(columns, make.unique(names(columns))))
}

#' @export
tidy.netsounder_crawl <- function(x, ...) as.data.frame(x)
