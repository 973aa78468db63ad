#' Plan the budget for a margin of error
#'
#' Computes the budget that a crawl needs for its confidence interval to have the half-width
#' `margin`.
#'
#' The planned budget is the smallest at which the variance of the estimate is `(margin / z)^2`,
#' where `z` is the normal quantile for `level`. The rules for finding it are specific to this
#' package.
#'
#' **From a graph,** a budget in steps is the [asymptotic_variance()] divided by the target
#' variance, if the method has an asymptotic variance formula. Any other budget is found by
#' simulating the mean squared error, with 400 crawls at each candidate budget. The Monte Carlo
#' error of the result is about 7%.
#'
#' **From a pilot crawl,** the variance is assumed to be proportional to `1 / budget`. The default
#' method samples without replacement, so with `unit = "queries"` its variance is assumed to be
#' proportional to `1 / budget - 1 / n`, where `n` is the number of vertices. Its planned budget
#' still tends to be larger than necessary. The planned budget is never below the cost of the pilot,
#' since the error of a shorter crawl need not follow the same rule.
#'
#' The plan depends on the pilot's standard error, which a short walk often underestimates.
#' `budget_high` is therefore the budget planned from the upper confidence limit of the pilot's
#' variance. That limit is one-sided at `level`, and uses the chi-squared distribution with the
#' pilot's degrees of freedom.
#'
#' The normal approximation requires an effective sample size of a few dozen, so treat a very small
#' planned budget as a lower bound.
#'
#' @param x A graph similar to the one to be crawled, in any form that [index_graph()] accepts, or a
#'   pilot [crawl()].
#' @param margin The target half-width of the interval, in the units of the term (0.05 for five
#'   percentage points): one number, or one for each row of the result, in order or named by term.
#' @param method A walk method or its name. If `x` is a pilot crawl, it must be `"auto"` or the
#'   pilot's method, and the plan is for the pilot's method.
#' @param unit As for [crawl()]. If `x` is a pilot crawl with a budget in requests, the default is
#'   `"requests"`, converted at the pilot's number of requests per query.
#' @inheritParams crawl
#' @inheritParams compare_estimators
#' @inheritParams estimate_mean
#' @return A data frame with a row for each term: `term`, `margin`, `budget`, `unit` and, from a
#'   pilot, `budget_high`. One crawl estimates all the terms, so use the largest budget. A budget in
#'   queries is at most the number of vertices, at which the mean is exact. If the number of
#'   vertices is unknown, the default method uses its upper confidence limit instead.
#' @seealso [crawl()] and the walk methods, for each estimator and its standard error.
#' @examples
#' g <- example_graph("lesmis")
#' plan_budget(g, ~ degree + I(degree > 10), c(0.5, 0.02), "rds", "steps")
#'
#' set.seed(1)
#' pilot <- crawl(example_graph("polblogs"), budget = 200)
#' plan_budget(pilot, ~clustering, margin = 0.02)
#' @export
plan_budget <- function(x, formula, margin, method = "auto",
                        unit = c("queries", "steps", "requests"), level = 0.95, access = NULL,
                        draw_cost = 1, page = NULL, batch = NULL) {
  call <- rlang::current_env()
  in_requests <- missing(unit) && inherits(x, "netsounder_crawl") && identical(x$unit, "requests")
  unit <- if (in_requests) "requests" else match_choice(unit, budget_units)
  check_probability(level)
  if (inherits(x, "netsounder_crawl")) {
    x <- check_crawl(x)
    if (!identical(method, "auto") && as_walk(method)$name != x$settings$method) {
      abort_netsounder("argument", paste(
        "{.arg method} must be {.val auto} or the method of the pilot crawl,",
        "{.val {x$settings$method}}, not {.val {as_walk(method)$name}}."
      ))
    }
    if (!is.null(c(page, batch))) {
      abort_netsounder("argument", paste(
        "Omit {.arg page} and {.arg batch} when {.arg x} is a pilot crawl:",
        "the plan uses the pilot's number of requests per query."
      ))
    }
    return(plan_from_pilot(x, estimate_mean(x, formula, level = level), margin, unit, call))
  }
  graph <- as_index(x)
  check_index_fully(graph, "x")
  graph$service_limits <- build_service_limits(graph, unit, page, batch, call)
  walk <- resolve_walk(
    method, resolve_index_access(graph, mget(c("access", "draw_cost")), call), call
  )
  table <- build_vertex_table(graph)
  means <- build_formula_means(formula, table)
  plan <- new_plan(means$term, margin, unit, call)
  target_mse <- (plan$margin / stats::qnorm((1 + level) / 2))^2
  variance <- if (unit == "steps" && has_asymptotic_variance(walk$name)) {
    compute_asymptotic_variances(graph, means, walk$name, resolve_jumps(walk, graph), call)
  }
  plan$budget <- if (is.null(variance)) {
    search_budgets(graph, table$degree, means, walk, unit, target_mse, call)
  } else {
    pmax(1, ceiling(unname(variance) / target_mse))
  }
  plan
}

new_plan <- function(terms, margin, unit, call) {
  if (!is.numeric(margin) || !length(margin) %in% c(1, length(terms))) {
    abort_netsounder("argument", paste(
      "{.arg margin} must be one number, or one for each of {format_values(terms)},",
      "not {describe_value(margin)}."
    ), call)
  }
  if (!is.null(names(margin)) && length(margin) > 1) {
    if (!setequal(names(margin), terms)) {
      abort_netsounder("argument", paste(
        "The names of {.arg margin} must be the terms {format_values(terms, 20)},",
        "not {format_values(names(margin), 20)}."
      ), call)
    }
    margin <- margin[terms]
  }
  for (value in margin) check_number(value, open = TRUE, arg = "margin", call = call)
  data.frame(term = terms, margin = unname(margin), budget = NA_real_, unit = unit)
}

plan_from_pilot <- function(crawl, estimate, margin, unit, call) {
  plan <- new_plan(estimate$labels$name, margin, unit, call)
  fits <- estimate$fits
  if (crawl$census) {
    abort_netsounder(
      "argument",
      "{.arg x} is a pilot crawl that queried every vertex, so its means are already exact.", call
    )
  }
  if (anyNA(fits$std.error)) {
    abort_netsounder("pilot", c(
      "The pilot gives no standard error for {format_values(plan$term[is.na(fits$std.error)])}.",
      i = "Run a longer pilot."
    ), call)
  }
  ratio <- (stats::qnorm((1 + estimate$level) / 2) * fits$std.error / plan$margin)^2
  plan$budget <- scale_budget(crawl, unit, ratio)
  inflation <- ifelse(is.finite(fits$df), fits$df / stats::qchisq(1 - estimate$level, fits$df), 1)
  plan$budget_high <- scale_budget(crawl, unit, ratio * inflation)
  plan
}

# The budget that divides the variance of the pilot `crawl` by `ratio`.
scale_budget <- function(crawl, unit, ratio) {
  if (unit == "requests") {
    pilot_cost <- ceiling(crawl$trace$spent)
    return(ceiling(
      scale_budget(crawl, "queries", ratio) * (crawl$requests %||% pilot_cost) / pilot_cost
    ))
  }
  pilot_cost <- if (unit == "queries") ceiling(crawl$trace$spent) else crawl$steps
  max_budget <- if (unit == "queries") compute_max_queries(crawl) else Inf
  # A crawl in rounds samples without replacement, so its variance is
  # proportional to 1 / budget - 1 / n.
  inverse_size <- if (has_rounds(crawl)) 1 / max_budget else 0
  budget <- 1 / (inverse_size + (1 / pilot_cost - inverse_size) / ratio)
  ifelse(ratio > 1, pmin(ceiling(budget), max_budget), pilot_cost)
}

# The number of vertices or, where the crawl can only estimate that, its upper limit.
compute_max_queries <- function(crawl) {
  if (crawl$settings$population > 0) {
    return(crawl$settings$population)
  }
  upper <- if (has_rounds(crawl)) estimate_size(crawl)$part.high
  if (isTRUE(upper > 0)) upper else Inf
}

# The smallest budgets from which the simulated MSE stays at or below `target_mse`.
search_budgets <- function(graph, degrees, means, walk, unit, target_mse, call) {
  design <- list(
    reps = 400, unit = unit, threads = 2, level = 0.95, burn_in = 0, seed = draw_seed(),
    asymptotic = FALSE, label = "Planning"
  )
  # Beyond `max_budget` steps, the MSE is extrapolated in proportion to 1 / budget.
  max_budget <- switch(unit,
    queries = graph$n,
    requests = graph$service_limits$census,
    steps = 1e5 + 10 * count_edges(graph)
  )
  settings <- build_walk_settings(walk, graph, 1, "steps", call = call)
  min_budget <- max(1, unlist(settings[c("super_size", "inner_walkers", "draw_cost")]))
  rows <- NULL
  repeat {
    design$budgets <- unique(pmin(ceiling(min_budget * 2^(0:8 / 4)), max_budget))
    method <- prepare_method(graph, degrees, means, walk, design, call)
    rows <- rbind(rows, build_method_rows(method, walk, NULL, graph, means, call))
    min_budget <- max(design$budgets) + 1
    mse <- matrix(ifelse(rows$failed > 0.01, Inf, rows$mse), nrow = length(target_mse))
    if (min_budget > max_budget || all(mse[, ncol(mse)] <= target_mse / 1.5)) break
  }
  budgets <- unique(rows$budget)
  result <- vapply(
    seq_along(target_mse), function(i) interpolate_budget(budgets, mse[i, ], target_mse[i]), 0
  )
  if (unit == "steps") result else pmin(result, max_budget)
}

# The budget at which `mse` last falls to `target_mse`. It is interpolated on log-log scales or,
# beyond the largest budget, extrapolated with MSE proportional to 1 / budget.
interpolate_budget <- function(budgets, mse, target_mse) {
  last_above <- max(0, which(mse > target_mse))
  if (last_above == length(budgets)) {
    return(ceiling(budgets[last_above] * mse[last_above] / target_mse))
  }
  pair <- last_above + 0:1
  if (last_above == 0 || !all(is.finite(log(mse[pair])))) {
    return(budgets[last_above + 1])
  }
  ceiling(exp(stats::approx(log(mse[pair]), log(budgets[pair]), log(target_mse))$y))
}
