# The homophily configuration graph estimator (Fellows 2019), within one site.
#
# theta[i, j] is the proportion of the ties of class i that lead to class j. Class j has N[j]
# members of mean degree D[j], and therefore N[j] D[j] stubs (tie endpoints).
# 1. A recruiter of class i recruits from class j with probability proportional to theta[i, j] (1 -
#    U[j] / (N[j] D[j])), where U[j] sums the degrees of the earlier respondents of class j.
# 2. Ties are undirected, so the classes' proportions of all stubs are the stationary distribution s
#    of theta, and N[j] is proportional to s[j] / D[j].
# 3. Given N[j], successive sampling within the class estimates D[j].
# The fit alternates between the maximum likelihood estimate of theta given D, and D given N.

# Numerical settings. The fit has converged when every N[j] changes by less than `tolerance` times
# the population. Full steps can overshoot when a class is nearly depleted, so steps are halved from
# iteration `damped_from`. Each class has at least `min_unsampled` unsampled members and
# `min_stub_ratio` times its observed stubs, so that its recruitment probability is positive.
hcg_settings <- list(
  max_iterations = 100, tolerance = 1e-5, damped_from = 5, min_unsampled = 0.5,
  min_stub_ratio = 1.001
)

# The respondents' weights, which sum to 1. `classes` are 1-based.
compute_hcg_weights <- function(site, classes, order, report_progress, call) {
  usable_rows <- which(!is.na(classes) & site$weights > 0)
  members <- split(usable_rows, classes[usable_rows])
  recruitments <- tabulate_hcg_recruitments(
    site, match(classes, as.integer(names(members))), members, order
  )
  population <- site$population * length(usable_rows) / length(classes)
  sum_by_class <- function(values) vapply(members, function(rows) sum(values[rows]), 0)
  compute_within_weights <- function(rows, size) {
    proportions(cpp_compute_successive_weights(site$degree[rows], size))
  }
  # Seeds are not sampled in proportion to degree, so they are excluded from the mean degrees.
  compute_class_degree <- function(rows, size) {
    rows <- rows[site$parent[rows] >= 0]
    sum(compute_within_weights(rows, size) * site$degree[rows])
  }
  sizes <- population * proportions(sum_by_class(site$weights))
  min_sizes <- lengths(members) + hcg_settings$min_unsampled
  min_stubs <- hcg_settings$min_stub_ratio * sum_by_class(site$degree)
  for (iteration in seq_len(hcg_settings$max_iterations)) {
    sizes <- pmax(sizes, min_sizes)
    degrees <- pmax(mapply(compute_class_degree, members, sizes), min_stubs / sizes)
    theta <- fit_hcg_transitions(recruitments, sizes, degrees, report_progress)
    new_sizes <- pmax(population * proportions(solve_stationary(theta) / degrees), min_sizes)
    if (max(abs(new_sizes - sizes)) < hcg_settings$tolerance * population) {
      weights <- Map(`*`, Map(compute_within_weights, members, new_sizes), proportions(new_sizes))
      return(replace(0 * site$weights, unlist(members), unlist(weights)))
    }
    sizes <- if (iteration < hcg_settings$damped_from) new_sizes else (sizes + new_sizes) / 2
  }
  abort_netsounder("diverged", c(
    "HCG did not converge in {hcg_settings$max_iterations} iterations.",
    i = 'Use {.code method = "ss"}.'
  ), call)
}

# For each recruitment: the recruiter's class (`from`), indicators of the recruit's class (`to`),
# and the stubs of each class that belong to earlier respondents (`used_stubs`). Other respondents
# with the same time have weight 1/2, their expected contribution under a random order.
tabulate_hcg_recruitments <- function(site, classes, members, order) {
  parent <- replace(site$parent + 1L, site$parent < 0, NA)
  recruits <- which(!is.na(classes + classes[parent]))
  time_rank <- match(order, sort(unique(order)))
  used_stubs <- vapply(members, function(rows) {
    class_degrees <- replace(numeric(length(time_rank)), rows, site$degree[rows])
    stubs_by_time <- cpp_sum_by_group(class_degrees, time_rank, max(time_rank))
    (cumsum(stubs_by_time) - stubs_by_time / 2)[time_rank] - class_degrees / 2
  }, numeric(length(time_rank)))
  list(
    from = classes[parent[recruits]], to = outer(classes[recruits], seq_along(members), `==`),
    used_stubs = used_stubs[recruits, , drop = FALSE]
  )
}

# Maximises the likelihood over log(theta), starting from random mixing among classes of the
# supplied `sizes`.
fit_hcg_transitions <- function(recruitments, sizes, degrees, report_progress) {
  class_count <- length(sizes)
  as_theta <- function(log_theta) {
    proportions(matrix(exp(log_theta - max(log_theta)), class_count), 1)
  }
  # optim() requests the gradient at the point whose value it last requested, so cache that point.
  cached <- NULL
  evaluate_likelihood <- function(log_theta) {
    if (!identical(log_theta, cached$log_theta)) {
      report_progress()
      result <- compute_hcg_likelihood(as_theta(log_theta), recruitments, sum(sizes), degrees)
      cached <<- c(result, list(log_theta = log_theta))
    }
    cached
  }
  optimum <- stats::optim(
    rep(log(sizes * degrees), each = class_count),
    function(log_theta) evaluate_likelihood(log_theta)$value,
    function(log_theta) c(evaluate_likelihood(log_theta)$compute_gradient()),
    method = "BFGS",
    control = list(fnscale = -length(recruitments$from), reltol = 1e-13, maxit = 1000)
  )
  as_theta(optimum$par)
}

# The log-likelihood of the recruits' classes, and a function for its gradient in log(theta). The
# likelihood depends on theta directly, and through the classes' stub totals, which are proportional
# to its stationary distribution s. The derivative is ds = s d(theta) Z, where Z is the chain's
# fundamental matrix (Schweitzer 1968). Adding `pseudocount` to every transition count keeps the
# maximum finite if a transition was not observed.
compute_hcg_likelihood <- function(theta, recruitments, population, degrees, pseudocount = 1e-3) {
  stationary <- if (isTRUE(min(theta) > 1e-12)) solve_stationary(theta) else NA * degrees
  normaliser <- sum(stationary / degrees)
  unused_fraction <- 1 -
    recruitments$used_stubs /
      rep(population * stationary / normaliser, each = length(recruitments$from))
  if (!isTRUE(min(unused_fraction) > 0)) {
    return(list(value = -Inf))
  }
  probabilities <- theta[recruitments$from, , drop = FALSE] * unused_fraction
  probabilities <- probabilities / rowSums(probabilities)
  compute_gradient <- function() {
    residuals <- recruitments$to - probabilities
    d_log_total <- colSums(residuals * (1 - unused_fraction) / unused_fraction)
    d_stationary <- d_log_total / stationary - sum(d_log_total) / degrees / normaliser
    d_theta <- outer(stationary, solve(diag(length(stationary)) - theta + 1, d_stationary))
    rowsum(residuals, recruitments$from) + theta * (d_theta - rowSums(theta * d_theta)) +
      pseudocount * (1 - length(stationary) * theta)
  }
  list(
    value = sum(log(probabilities[recruitments$to])) + pseudocount * sum(log(theta)),
    compute_gradient = compute_gradient
  )
}

# The stationary distribution s of P. The solution of s (I - P + 1) = 1, where 1 is all ones,
# satisfies s P = s and sums to 1.
solve_stationary <- function(transitions) {
  class_count <- nrow(transitions)
  solve(t(diag(class_count) - transitions + 1), rep(1, class_count))
}
