# The default completion against ergm and amen, on addhealthc9 with 70% of the pupils responding:
#   Rscript bench/nominations-peers.R DATA [FILE]
# FILE caches the peers' results, which take minutes to compute. If ergm is installed under another
# R, set the environment variable ERGM_RSCRIPT to the path of that Rscript.

bench <- new.env()
sys.source("bench/common.R", bench)
sys.source("bench/completion-baselines.R", bench)
sys.source("bench/nominations-suite.R", bench)
library(netsounder)

# Each peer takes the adjacency matrix with NA in the unobserved rows, and returns named matrices of
# probabilities.

# For each pair, the proportion of 1,000 networks, drawn conditional on the observed rows, that have
# the tie.
predict_with_ergm <- function(observed, pupils) {
  net <- network::network(observed, directed = TRUE, vertex.attr = as.list(pupils))
  fit <- ergm::ergm(
    net ~ edges + mutual + nodematch("grade") + absdiff("grade") + nodematch("race") +
      nodematch("female") + gwesp(0.5, fixed = TRUE)
  )
  draws <- stats::simulate(
    fit, nsim = 1000, basis = net, constraints = ~observed, output = "edgelist",
    control = ergm::control.simulate.ergm(MCMC.burnin = 1e6, MCMC.interval = 1e4)
  )
  cells <- unlist(lapply(draws, function(ties) ties[, 1] + nrow(observed) * (ties[, 2] - 1)))
  list(ergm = matrix(tabulate(cells, length(observed)) / length(draws), nrow(observed)))
}

# amen's imputation, YPM, ignores whether the reverse tie was observed. So this also returns the
# probit probability conditional on the reverse tie, at the posterior means.
predict_with_amen <- function(observed, pupils) {
  same <- lapply(pupils, function(values) outer(values, values, "=="))
  dyadic <- simplify2array(c(same, list(gap = abs(outer(pupils$grade, pupils$grade, "-")))))
  fit <- amen::ame(
    observed, dyadic, family = "bin", R = 2, plot = FALSE, print = FALSE, gof = FALSE
  )
  rho <- mean(fit$VC[, "rho"])
  reverse_sign <- 2 * t(observed) - 1
  predict_at_quantile <- function(level) {
    reverse_error <- -reverse_sign * stats::qnorm(level * stats::pnorm(reverse_sign * t(fit$EZ)))
    stats::pnorm((fit$EZ + rho * reverse_error) / sqrt(1 - rho^2))
  }
  conditional <- Reduce(`+`, lapply(stats::ppoints(50), predict_at_quantile)) / 50
  conditional <- ifelse(is.na(reverse_sign), stats::pnorm(fit$EZ), conditional)
  list(`amen, YPM` = fit$YPM, `amen, conditional` = conditional)
}

# In a fresh process, with the package loaded before the clock starts.
run_peer <- function(package, method, inputs, rscript) {
  task <- withr::local_tempfile(fileext = ".rds")
  script <- withr::local_tempfile(fileext = ".R")
  saveRDS(list(package = package, method = method, inputs = inputs), task)
  writeLines(deparse(quote({
    path <- commandArgs(trailingOnly = TRUE)
    task <- readRDS(path)
    library(task$package, character.only = TRUE)
    set.seed(1)
    time <- system.time(scores <- do.call(task$method, task$inputs))
    version <- format(utils::packageVersion(task$package))
    saveRDS(list(scores = scores, time = time, version = version), path)
  })), script)
  default_rscript <- file.path(R.home("bin"), "Rscript")
  if (nzchar(rscript)) {
    withr::local_envvar(R_HOME = NA, R_LIBS = NA, R_LIBS_SITE = NA, R_LIBS_USER = NA)
  }
  status <- system2(if (nzchar(rscript)) rscript else default_rscript, shQuote(c(script, task)))
  if (status != 0) stop(package, " failed.", call. = FALSE)
  readRDS(task)
}

g <- bench$load_nomination_suite(bench$get_data_directory())$addhealthc9
truth <- igraph::as_adjacency_matrix(g, sparse = FALSE)
set.seed(1)
survey <- draw_survey(g, round(0.7 * 254), ties = "directed")
observed <- truth
observed[-survey$surveyed, ] <- NA
diag(observed) <- 0
pairs <- which(is.na(observed), arr.ind = TRUE)

# Neither peer accepts missing attribute values, so the nine missing values are set to the median.
pupils <- list2DF(lapply(igraph::vertex_attr(g), function(values) {
  replace(values, is.na(values), stats::quantile(values, 0.5, na.rm = TRUE, type = 1))
}))
inputs <- list(observed = observed, pupils = pupils)

file <- commandArgs(trailingOnly = TRUE)[2]
cached <- if (file.exists(as.character(file))) readRDS(file) else list(inputs = inputs)
if (!identical(cached$inputs, inputs)) stop(file, " caches a different survey.", call. = FALSE)
peers <- list(amen = predict_with_amen, ergm = predict_with_ergm)
for (package in setdiff(names(peers), names(cached))) {
  rscript <- if (package == "ergm") Sys.getenv("ERGM_RSCRIPT") else ""
  cached[[package]] <- run_peer(package, peers[[package]], inputs, rscript)
  if (!is.na(file)) saveRDS(cached, file)
}

build_result_row <- function(method, time, probability) {
  data.frame(
    method = method, seconds = time[["elapsed"]],
    processor = time[["user.self"]] + time[["sys.self"]],
    average_precision = bench$compute_average_precision(probability, which(truth[pairs] > 0)),
    total = sum(probability) / sum(truth[pairs])
  )
}
peer_results <- do.call(rbind, lapply(unname(cached[names(peers)]), function(run) {
  build_method_row <- function(name) build_result_row(name, run$time, run$scores[[name]][pairs])
  do.call(rbind, lapply(names(run$scores), build_method_row))
}))
writeLines(sprintf(
  "ergm %s and amen %s. Seconds cover the fit and all %s unobserved pairs; `total` is the sum of",
  cached$ergm$version, cached$amen$version, format(nrow(pairs), big.mark = ",")
))
writeLines("their probabilities divided by the number of unobserved ties.")
bench$print_results("The peers:", peer_results)

# The run with the median time, of five.
runs <- do.call(rbind, lapply(1:5, function(seed) {
  set.seed(seed)
  time <- system.time(probability <- predict(complete_network(survey), unname(pairs)))
  build_result_row("netsounder", time, probability)
}))
our_result <- runs[order(runs$seconds)[3], ]
bench$print_results("The default model:", our_result)
writeLines(sprintf(
  "%.0f times as fast as the faster peer, and %.0f by processor time. Target: 100.",
  min(peer_results$seconds) / our_result$seconds, min(peer_results$processor) / our_result$processor
))
writeLines(sprintf(
  "%.2f times the best peer's average precision. Target: 1.",
  our_result$average_precision / max(peer_results$average_precision)
))
