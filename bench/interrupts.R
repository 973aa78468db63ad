# Seconds from an interrupt until each long call stops. Needs Linux.
#   Rscript bench/interrupts.R [PATTERN]
# Each call runs in a forked R process, once for each of `delays`, and is sent SIGINT after that
# many seconds. On a busy machine, read the processor time that it used after the signal.
# PATTERN chooses calls by name.

library(netsounder)
options(cli.progress_show_after = Inf)
delays <- c(0.1, 0.5, 1.5)
timeout <- 20

# Inputs are built when a selected call first refers to them.
with_fixed_seed <- function(expr) withr::with_seed(1, suppressMessages(expr))
draw_edges <- function(n, edges) {
  data.frame(from = sample.int(n, edges, TRUE), to = sample.int(n, edges, TRUE))
}
get_ring_neighbours <- function(id) as.character((as.integer(id) + c(-7, -1, 1, 7)) %% 99991)
delayedAssign("edges", with_fixed_seed(draw_edges(1e6, 5e6)))
delayedAssign("huge", with_fixed_seed(igraph::sample_pa(1e6, m = 10, directed = FALSE)))
delayedAssign("huge_index", index_graph(huge))
delayedAssign("recruits", {
  data.frame(id = paste0("r", 1:1e6), recruiter = c(NA, paste0("r", 2:1e6 %/% 2L)), degree = 5)
})
delayedAssign("rdsat", {
  id <- 1:5e5
  rows <- paste(id, 5, replace(id, 1, -1L), 2L * id, 2L * id + 1L, id %% 2)
  path <- tempfile()
  writeLines(c("RDS", "500000 2 -1 y", rows), path)
  path
})
delayedAssign("large", with_fixed_seed(index_graph(igraph::sample_gnm(3e5, 3e6))))
delayedAssign("dense", with_fixed_seed(index_graph(igraph::sample_gnm(5000, 2e6))))
delayedAssign("lattice", index_graph(igraph::make_lattice(c(500, 500))))
delayedAssign("blogs", index_graph(example_graph("polblogs")))
delayedAssign("long_crawl", with_fixed_seed(crawl(blogs, 1e7, "rds", "steps")))
delayedAssign("wide_crawl", with_fixed_seed(crawl(large, 2e5)))
delayedAssign("spatial", with_fixed_seed(igraph::sample_grg(1e5, 0.008, coords = TRUE)))
delayedAssign("survey", with_fixed_seed(draw_survey(spatial, 2e4)))
delayedAssign("teams", ceiling(100 * igraph::V(spatial)$x))
delayedAssign(
  "distance_fit", with_fixed_seed(complete_network(survey, model_distance(c("x", "y"))))
)
delayedAssign("small_survey", with_fixed_seed(draw_survey(igraph::sample_pa(5000, 1, 5), 1000)))
delayedAssign("ensemble_fit", with_fixed_seed(complete_network(small_survey, holdout = 0.3)))
delayedAssign("referrals", with_fixed_seed(draw_referrals(lattice, 2e4, seeds = 100, coupons = 3)))
delayedAssign(
  "sheet", with_fixed_seed(data.frame(1:1e6, matrix(sample(c(-1, 1:1e6), 5e6, TRUE), 1e6)))
)
delayedAssign("people", with_fixed_seed(data.frame(
  id = 1:3e5, age = stats::rnorm(3e5), group = sample(letters, 3e5, TRUE), ill = 1:3e5 %% 5 == 0
)))
delayedAssign("nominations", with_fixed_seed(subset(draw_edges(3e5, 2e6), from <= 2e5)))
delayedAssign(
  "school", with_fixed_seed(vertex_survey(nominations, 1:2e5, people, TRUE, "directed"))
)
delayedAssign("school_fit", with_fixed_seed(complete_network(school, holdout = 0.4)))
delayedAssign("spatial_fit", with_fixed_seed(complete_network(survey, holdout = 0.5)))
delayedAssign("study", {
  rows <- cbind(people, recruiter = ifelse(people$id > 100, people$id %/% 3, NA), degree = 3:12)
  with_fixed_seed(referral_sample(rows, "id", "recruiter", "degree", population = 1e6))
})
delayedAssign("wide_estimate", estimate_distribution(wide_crawl, ~degree))
get_unbounded_page <- function(id, cursor = 0) list_page(cursor + 1:100, cursor + 100)
constant_model <- model_custom(function(survey) 0, function(state, pairs) numeric(nrow(pairs)))

calls <- alist(
  "index, table" = index_graph(edges),
  "index, igraph" = index_graph(huge),
  "survey, table" = vertex_survey(edges, seq_len(1e6), seq_len(1e6)),
  "survey, drawn" = draw_survey(huge, 2e5),
  "index, sheet" = index_graph(sheet, ends = 1:6, na = -1),
  "survey, nominations" = vertex_survey(nominations, 1:2e5, people, response = ~ group + named),
  "clustering" = estimate_mean(dense, ~clustering, budget = 4000),
  "crawl in steps" = crawl(large, 5e7, "rds", "steps"),
  "crawl in queries" = crawl(large, 28e4),
  "crawl, remote" = crawl(remote_graph(get_ring_neighbours), 9e4, start = "1"),
  "crawl, remote in steps" = crawl(
    remote_graph(get_ring_neighbours), 5e7, "rds", "steps", start = "1"
  ),
  "crawl by profiles" = crawl(huge_index, 2e5, access = "profiles"),
  "crawl, continued" = crawl(wide_crawl, 29e4),
  "crawl, a long list" = crawl(remote_graph(get_unbounded_page), 10, start = "1"),
  "crawl, rate limited" = crawl(remote_graph(function(id) rate_limited(60)), 10, start = "1"),
  "crawl, cached" = crawl(remote_graph(get_ring_neighbours, cache = tempfile()), 9e4, start = "1"),
  "quantiles" = estimate_quantile(study, ~age, 1:99 / 100),
  "distribution" = estimate_distribution(study, ~age),
  "regression" = estimate_glm(study, ill ~ age * group, stats::binomial),
  "structure, crawl" = estimate_structure(wide_crawl, ~ transitivity + assortativity(degree)),
  "structure, survey" = estimate_structure(school, ~ transitivity + same(group) + mixing(ill)),
  "covariances" = vcov(wide_estimate),
  "replicate weights" = survey::as.svrepdesign(school),
  "estimate, long crawl" = estimate_mean(long_crawl, ~ factor(degree), by = ~leaning),
  "estimate, wide crawl" = estimate_mean(wide_crawl, ~ factor(degree)),
  "estimate size" = estimate_size(wide_crawl),
  "plot, long crawl" = print(plot(long_crawl)),
  "plot, estimate" = print(plot(estimate_mean(long_crawl, ~degree))),
  "compare, one thread" = compare_estimators(blogs, ~degree, "rds", 1e8, 100, "steps", 1),
  "compare, two threads" = compare_estimators(large, ~degree, "auto", 2e5, 1000, threads = 2),
  "variance" = asymptotic_variance(large, ~degree),
  "variance, non-backtracking" = asymptotic_variance(lattice, ~degree, "nonbacktracking"),
  "fit distance" = complete_network(survey, model_distance(c("x", "y"))),
  "fit block" = complete_network(survey, model_block(teams)),
  "fit candidates" = complete_network(survey, model_candidates(rep(list(spatial), 50))),
  "fit custom" = complete_network(small_survey, constant_model),
  "fit ensemble" = complete_network(survey),
  "top edges, distance" = top_edges(distance_fit, 1e7),
  "top edges, ensemble" = top_edges(ensemble_fit, 3e6),
  "simulate" = simulate(ensemble_fit, 1000),
  "certify" = certify(ensemble_fit, k = 1e6),
  "fit nominations" = complete_network(school),
  "top edges, nominations" = top_edges(school_fit, 1e6),
  "simulate, nominations" = simulate(school_fit, 5),
  "simulate, large" = simulate(spatial_fit, 5),
  "estimate with" = estimate_with(ensemble_fit, igraph::transitivity, 1000),
  "degrees" = as.data.frame(school_fit, what = "vertices"),
  "next respondents" = next_respondents(spatial_fit, 1e4),
  "certify, nominations" = certify(school_fit, k = "auto"),
  "plan from a pilot" = plan_survey(spatial_fit, precision = 0.5),
  "as network" = network::as.network(draw_survey(blogs, 460)),
  "bounds" = mistake_bound(1e6, 1e4, 100 * 1:1e5),
  "bounds, paper" = mistake_bound(1e5, 1e4, 100 * 1:1e6, method = "theorem2"),
  "referral table" = referral_sample(recruits, "id", "recruiter", "degree"),
  "referral file" = read_rdsat(rdsat),
  "referral hcg" = estimate_mean(study, ~ ill + I(age > 0) + I(age > 1), method = "hcg"),
  "referral homophily" = estimate_structure(study, ~ homophily(ill) + recruitment(ill)),
  "referral size" = estimate_size(study, ~ill, count = 2e5),
  "referral draw" = draw_referrals(large, 28e4, coupons = 3),
  "referral bootstrap" = estimate_mean(referrals, ~degree, interval = "bootstrap", replicates = 1e5)
)

is_session_usable <- function() {
  estimate <- estimate_mean(igraph::make_ring(9), ~degree, budget = 9)
  isTRUE(all.equal(unname(coef(estimate)), 2))
}

read_cpu_seconds <- function(pid) {
  ticks <- scan(file.path("/proc", pid, "stat"), "", quiet = TRUE)[14:15]
  sum(as.numeric(ticks)) / 100
}

# Elapsed and processor seconds: NA if the call ended before the signal, Inf if it was killed.
measure_interrupt_latency <- function(call, delay) {
  child <- parallel::mcparallel({
    grDevices::pdf(NULL)
    sink(file(nullfile(), "w"), type = "message")
    read_clocks <- function() list(stopped = Sys.time(), cpu = read_cpu_seconds("self"))
    ended <- NULL
    result <- tryCatch(
      interrupt = function(condition) if (is.null(ended)) read_clocks() else ended, {
        suppressMessages(eval(call, globalenv()))
        ended <- read_clocks()
        Sys.sleep(3600)
      }
    )
    c(result, usable = is_session_usable())
  })
  Sys.sleep(delay)
  sent <- Sys.time()
  cpu <- read_cpu_seconds(child$pid)
  tools::pskill(child$pid, tools::SIGINT)
  result <- parallel::mccollect(child, wait = FALSE, timeout = timeout)[[1]]
  if (is.null(result)) {
    tools::pskill(child$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(child))
    return(c(Inf, Inf))
  }
  if (inherits(result, "try-error")) stop(result, call. = FALSE)
  stopifnot(result$usable)
  if (result$stopped < sent) {
    return(c(NA, NA))
  }
  c(as.numeric(result$stopped - sent, units = "secs"), result$cpu - cpu)
}

pattern <- c(commandArgs(trailingOnly = TRUE), ".")[1]
cat("Seconds to stop (and of processor time). Target: under 1. NA: the call had ended.\n")
cat(sprintf("%-28s", "Interrupted after"), sprintf("%13.1fs", delays), "\n")
for (name in grep(pattern, names(calls), value = TRUE)) {
  mget(intersect(all.vars(calls[[name]]), ls()), globalenv())
  seconds <- vapply(delays, measure_interrupt_latency, c(0, 0), call = calls[[name]])
  cat(sprintf("%-28s", name), sprintf("%6.2f (%5.2f)", seconds[1, ], seconds[2, ]), "\n")
}
