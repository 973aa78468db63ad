# A pass simulates every replicate once, and evaluates it at all budgets with identical settings.

# Validates and collects the inputs for simulating one method. The result is plain data: the user's
# `step` function is evaluated here, so that a worker needs neither the function nor its
# environment.
prepare_method <- function(graph, degrees, means, walk, design, call) {
  settings <- lapply(design$budgets, function(budget) {
    build_walk_settings(walk, graph, budget, design$unit, design$start, 1, design$burn_in, call)
  })
  census <- is_census(graph, design$budgets, design$unit)
  groups <- split(which(!census), match(settings, settings)[!census])
  # A budget in queries does not determine the number of tours, so the schedule may be too short.
  n_tours <- min(max(0, design$budgets[!census]) * if (design$unit == "steps") 1 else 30, 1e7)
  list(
    design = c(
      design[c("label", "reps", "unit", "threads", "seed", "level")], graph$service_limits
    ),
    truth = compute_exact_means(means, if (settings[[1]]$degree_target) degrees),
    asymptotic_variance = if (design$asymptotic) {
      compute_asymptotic_variances(graph, means, walk$name, settings[[1]]$jumps, call)
    },
    census = design$budgets[census],
    passes = lapply(unname(groups), function(indices) {
      list(settings = settings[[indices[1]]], budgets = design$budgets[indices])
    }),
    schedule = if (n_tours > 0) compute_step_sizes(walk, n_tours, call)
  )
}

# Simulates the replicates that start at the 0-based index `first_replicate`.
simulate_pass <- function(pass, method, graph, means, first_replicate = 0) {
  pass$settings$schedule <- method$schedule
  design <- c(method$design, list(budgets = as.integer(pass$budgets), first = first_replicate))
  cpp_simulate_crawls(graph, pass$settings, means, design)
}

# Repeats the pass with a longer step-size schedule until none is exhausted, and reports divergence.
complete_pass <- function(fits, pass, method, graph, means, walk, call) {
  while (any(fits$status == status_codes[["schedule_short"]])) {
    method$schedule <- compute_step_sizes(walk, min(20 * length(method$schedule), max_steps), call)
    fits <- simulate_pass(pass, method, graph, means)
  }
  design <- method$design
  diverged <- matrix(fits$status == status_codes[["diverged"]], design$reps)
  if (all(diverged)) check_converged(fits, call)
  if (any(diverged)) {
    inform_netsounder("diverged", paste(
      "{.val {design$label}} diverged in {sum(rowSums(diverged) > 0)} of {design$reps} crawls.",
      "Those crawls are counted in the column {.field failed}."
    ))
  }
  fits
}

# The rows of the comparison for one method. `simulated` holds the fits of each pass if workers
# computed them, and is NULL otherwise.
build_method_rows <- function(method, walk, simulated, graph, means, call) {
  build_rows <- function(budgets, fits) {
    cell <- expand.grid(budget = budgets, mean = seq_along(method$truth))
    truth <- method$truth[cell$mean]
    fits <- fits %||% new_exact_fits(rep(truth, each = method$design$reps))
    list2DF(c(
      list(method = method$design$label, budget = cell$budget, term = means$label[cell$mean]),
      score_fits(fits, truth, means, cell$mean, method$design),
      list(asymptotic = method$asymptotic_variance[cell$mean] %||% NA_real_)
    ) |> lapply(rep_len, nrow(cell)))
  }
  rows <- lapply(seq_along(method$passes), function(i) {
    pass <- method$passes[[i]]
    fits <- simulated[[i]] %||% simulate_pass(pass, method, graph, means)
    build_rows(pass$budgets, complete_pass(fits, pass, method, graph, means, walk, call))
  })
  rows <- do.call(
    rbind, c(rows, if (length(method$census) > 0) list(build_rows(method$census, NULL)))
  )
  rows <- rows[order(rows$budget), ]
  rownames(rows) <- NULL
  rows
}
