#' Compare walk methods by simulation
#'
#' Crawls a graph with known means repeatedly with each method, and measures the estimation error
#' and the coverage of the confidence intervals at each budget.
#'
#' The performance measures are the bias, the mean squared error (MSE) and the coverage, each with
#' its Monte Carlo standard error as in Morris, White and Crowther (2019). The standard error of the
#' normalised root MSE (NRMSE) follows by the delta method. `vignette("comparing-walks")` repeats
#' the comparison by Avrachenkov and others (2016).
#'
#' Each crawl uses the same estimator and interval as [estimate_mean()], with one exception. The
#' check of a walk's neighbour lists for a missed part of the network (see [crawl()]) would cost
#' more than the walk, and is omitted. That affects the published walks, and a stratified crawl with
#' fewer than 30 rounds. On a network with bottlenecks, [estimate_mean()] widens or withholds many
#' of the intervals that miss here.
#'
#' Every replicate has a separate random number stream, so results do not depend on `threads`. All
#' budgets of a method are evaluated on the same crawls, so their errors are correlated. The
#' exception is a method whose settings depend on the budget, such as the default size of a
#' super-node. The limits are 10,000 budgets, and 50 million estimates per method (replicates times
#' budgets times terms).
#'
#' @section Several processes or machines:
#' If a `future::plan()` is set, such as `future::plan("multisession")` or a plan for a Slurm
#' cluster, the replicates are divided evenly among up to 100 of its workers. The result, and the
#' state of R's random number generator afterwards, are identical to those without a plan.
#'
#' Each worker needs the same version of netsounder. It receives the edges and the values of the
#' terms once per call, regardless of the number of methods and budgets. Recent versions of future
#' send them a second time with a garbage collection request, unless the plan has `gc = FALSE`. A
#' worker uses the smaller of `threads` and its `future::availableCores()`. No progress bar is
#' shown. If a worker fails or terminates, the error has class `netsounder_error_worker`.
#'
#' The formula, the asymptotic variances and the `step` function of [walk_rl()] are evaluated in the
#' calling R session. Workers receive the step sizes for 30 tours per query, and for at most 10
#' million tours. If a crawl needs more step sizes, the crawls of that method are simulated again in
#' the calling session.
#'
#' @inheritParams crawl
#' @param g A graph, in any form that [index_graph()] accepts.
#' @param burn_in The number of initial steps of each crawl to exclude from the estimates. They
#'   count against the budget.
#' @inheritParams estimate_mean
#' @param methods Names of walk methods, or a list of names and methods such as [walk_rl()]. The
#'   names of the list label the results.
#' @param budgets The budgets at which to evaluate the estimates.
#' @param reps The number of crawls to simulate for each method.
#' @param threads The number of threads, per worker if a `future::plan()` is set.
#' @param start The id of the vertex that every crawl starts from. If `start` is supplied, `access`
#'   is `NULL` and the graph is connected, method `"auto"` uses no draws. By default each crawl
#'   draws its start uniformly.
#' @param asymptotic Whether to compute the asymptotic variances when `unit = "steps"`. The default
#'   is `TRUE` for graphs of up to 50,000 edges; on larger graphs the computation can take longer
#'   than the simulation.
#' @param page,batch For `unit = "requests"`, the limits of the simulated service: `page` is the
#'   number of ids per page of a neighbour list, and `batch` the number of vertices per request for
#'   attributes. By default a list costs one request, and attributes cost none. If `batch >= 10`,
#'   method `"auto"` by default fetches the attributes of every listed vertex, as it does on a
#'   [remote_graph()], unless draws are available with `draw_cost <= 4`. A draw costs `draw_cost`
#'   additional requests.
#' @return A `netsounder_comparison`: a data frame with a row for each `method`, `budget` and
#'   `term`.
#'   * `truth`: the population mean that the method estimates.
#'   * `bias`, `mse`, `nrmse` (root MSE divided by `abs(truth)`) and `coverage`, each with its Monte
#'     Carlo standard error in a column ending in `_se`. A missing interval counts as not covering.
#'   * `width`: the median width of the intervals.
#'   * `asymptotic`: the limit of `mse * budget`, from [asymptotic_variance()], for budgets in
#'     steps.
#'   * `failed`: the proportion of crawls that gave no estimate or diverged. They are excluded from
#'     the error measures.
#'
#'   `plot(x, what)` shows `"nrmse"`, `"scaled_mse"` (MSE times budget, with its asymptotic limit),
#'   `"bias"` or `"coverage"`. [summary()] adds each method's `efficiency`: the MSE of the first
#'   method divided by the MSE of that method.
#' @references
#' Avrachenkov, K., Borkar, V. S., Kadavankandy, A. and Sreedharan, J. K. (2016). Comparison of
#' random walk based techniques for estimating network averages. *Computational Social Networks*,
#' 27-38. \doi{10.1007/978-3-319-42345-6_3}
#'
#' Morris, T. P., White, I. R. and Crowther, M. J. (2019). Using simulation studies to evaluate
#' statistical methods. *Statistics in Medicine* 38, 2074-2102.
#' @examples
#' set.seed(1)
#' result <- compare_estimators(example_graph("lesmis"), ~degree,
#'   budgets = c(300, 1000, 3000), reps = 200, unit = "steps"
#' )
#' result
#' plot(result, "scaled_mse")
#' @export
compare_estimators <- function(g, formula, methods = c("rds", "mh", "rl", "auto"), budgets,
                               reps = 1000, unit = c("queries", "steps", "requests"), threads = 2,
                               level = 0.95, start = NULL, burn_in = 0, asymptotic = NULL,
                               access = NULL, draw_cost = 1, page = NULL, batch = NULL) {
  call <- rlang::current_env()
  graph <- as_index(g)
  check_index_fully(graph, "g")
  unit <- match_choice(unit, budget_units)
  graph$service_limits <- build_service_limits(graph, unit, page, batch, call)
  source_access <- resolve_index_access(graph, mget(c("access", "draw_cost", "start")), call)
  walks <- as_walks(methods, source_access, call)
  if (missing(budgets) || length(budgets) == 0) {
    abort_netsounder(
      "argument", "{.arg budgets} is missing: supply one or more, such as {.code c(100, 1000)}."
    )
  }
  check_length(budgets, max_budgets)
  for (budget in budgets) check_budget(budget, unit, arg = "budgets")
  check_count(reps, min = 2)
  check_count(threads, max = 256)
  check_probability(level)
  if (length(start) > 1) {
    abort_netsounder("argument", "{.arg start} must be one id, not {describe_value(start)}.")
  }
  asymptotic <- asymptotic %||% (count_edges(graph) <= 5e4)
  check_flag(asymptotic)
  table <- build_vertex_table(graph)
  means <- build_formula_means(formula, table, call = call)
  design <- list(
    budgets = sort(unique(as.numeric(budgets))), reps = reps, unit = unit, threads = threads,
    level = level, start = start, burn_in = burn_in, seed = draw_seed(),
    asymptotic = asymptotic && unit == "steps"
  )
  if (reps * length(design$budgets) * length(means$binary) > max_simulated) {
    abort_netsounder("limit", paste(
      "The number of estimates ({.arg reps} times the numbers of {.arg budgets} and terms) is",
      "{format_count(reps * length(design$budgets) * length(means$binary))},",
      "which exceeds the limit of {format_count(max_simulated)}."
    ))
  }
  prepared <- Map(function(walk, label) {
    prepare_method(graph, table$degree, means, walk, c(design, label = label), call)
  }, walks, names(walks))
  use_workers <- has_future_plan() && !all(is_census(graph, design$budgets, unit))
  simulated <- if (use_workers) simulate_on_workers(prepared, graph, means, call) else list(NULL)
  rows <- Map(function(method, walk, fits) {
    build_method_rows(method, walk, fits, graph, means, call)
  }, prepared, walks, simulated)
  design$unchecked <- names(Filter(omits_list_check, prepared))
  structure(
    do.call(rbind, unname(rows)),
    class = c("netsounder_comparison", "data.frame"),
    design = design[c("unit", "reps", "level", "unchecked")]
  )
}

# Whether `method` is a walk to which `estimate_mean()` would apply `bound_walk_unreached()`.
omits_list_check <- function(method) {
  any(vapply(method$passes, function(pass) uses_links_only(pass) && !has_rounds(pass), NA))
}

max_simulated <- 5e7
max_budgets <- 1e4

as_walks <- function(methods, access, call) {
  if (inherits(methods, "netsounder_walk")) methods <- list(methods)
  if (!is.vector(methods) || length(methods) == 0) {
    abort_netsounder("argument", paste(
      "{.arg methods} must be names of walk methods or a list of methods,",
      "not {describe_value(methods)}."
    ), call)
  }
  walks <- lapply(methods, resolve_walk, access, call, "methods")
  default_labels <- vapply(
    methods, function(method) if (is.character(method)) method else method$name, ""
  )
  labels <- ifelse(nzchar(rlang::names2(methods)), rlang::names2(methods), default_labels)
  if (anyDuplicated(labels) > 0) {
    abort_netsounder("argument", c(
      "{.arg methods} contains {format_values(unique(labels[duplicated(labels)]))} more than once.",
      i = "Pass a list with a distinct name for each method."
    ), call)
  }
  rlang::set_names(walks, labels)
}

# `fits` is ordered by cell (a budget and a mean), then by replicate. `truth` and `mean_index` have
# one value per cell.
score_fits <- function(fits, truth, means, mean_index, design) {
  reps <- design$reps
  limits <- compute_confidence_limits(fits, means, design$level, rep(mean_index, each = reps))
  target <- rep(truth, each = reps)
  error <- matrix(fits$estimate - target, reps)
  # An exact estimate differs from `truth` by rounding error, since the order of summation differs.
  tolerance <- 1e-11 * abs(target)
  covered <- matrix(
    limits$conf.low <= target + tolerance & target - tolerance <= limits$conf.high, reps
  )
  n_estimates <- colSums(!is.na(error))
  summarise_replicates <- function(x) {
    mean <- colMeans(x, na.rm = TRUE)
    sum_squares <- colSums((x - rep(mean, each = reps))^2, na.rm = TRUE)
    se <- sqrt(sum_squares / (n_estimates * (n_estimates - 1)))
    list(mean = replace(mean, n_estimates == 0, NA), se = replace(se, n_estimates < 2, NA))
  }
  bias <- summarise_replicates(error)
  mse <- summarise_replicates(error^2)
  nrmse <- ifelse(truth == 0, NA, sqrt(mse$mean) / abs(truth))
  coverage <- colSums(covered, na.rm = TRUE) / reps
  list(
    truth = truth, bias = bias$mean, bias_se = bias$se, mse = mse$mean, mse_se = mse$se,
    nrmse = nrmse, nrmse_se = nrmse * ifelse(mse$mean == 0, 0, mse$se / (2 * mse$mean)),
    coverage = coverage, coverage_se = sqrt(coverage * (1 - coverage) / reps),
    width = apply(matrix(limits$conf.high - limits$conf.low, reps), 2, stats::median, na.rm = TRUE),
    failed = 1 - n_estimates / reps
  )
}
