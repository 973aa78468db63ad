# Coverage and width of the default intervals on the referral suite, and on networks and tree shapes
# that no constant was chosen on.
# Usage: Rscript bench/referral-suite.R DATA [STUDIES] [PART...]

library(netsounder)
source("bench/common.R")
arguments <- commandArgs(trailingOnly = TRUE)
study_count <- as.integer(c(arguments[-1], 300)[1])
set.seed(2)

label_largest_class <- function(g, label) {
  values <- igraph::vertex_attr(g, label)
  igraph::set_vertex_attr(g, "class", value = values == names(which.max(table(values))))
}

read_labelled <- function(name, label) label_largest_class(read_network(name), label)

read_madrona <- function() {
  paths <- paste0("fauxmadrona_pop_", c("edges", "vertices"), ".csv")
  tables <- lapply(file.path(get_data_directory(), "data", "referral", paths), utils::read.csv)
  g <- igraph::graph_from_data_frame(tables[[1]], FALSE, tables[[2]][c("id", "disease")])
  label_largest_class(extract_largest_component(igraph::simplify(g)), "disease")
}

simulate_districts <- function() {
  rates <- matrix(c(11 / 3000, 1 / 7000, 1 / 7000, 11.6 / 7000), 2)
  g <- igraph::sample_sbm(10000, rates, c(3000, 7000))
  extract_largest_component(igraph::set_vertex_attr(g, "class", value = 1:10000 > 3000))
}

# The outcomes of a labelled network, as an index and their true means.
prepare_population <- function(g) {
  class <- igraph::V(g)$class
  draw_outcome <- function(probability) stats::runif(length(class)) < probability
  outcomes <- list(
    class = class, noisy = draw_outcome(ifelse(class, 0.5, 0.15)), noise = draw_outcome(0.3),
    rare = draw_outcome(0.02), rare_in_class = draw_outcome(0.02 * (!class) / mean(!class))
  )
  igraph::vertex_attr(g) <- outcomes
  list(
    index = index_graph(g), truth = c(vapply(outcomes, mean, 0), degree = mean(igraph::degree(g)))
  )
}

# A row for each outcome. `draw_study()` returns a sample. `unstable` is
# the proportion of studies in which one changed answer moves the standard error by over 25%.
score_cell <- function(label, draw_study, truth) {
  formula <- stats::reformulate(c(names(truth), "changed"))
  results <- replicate(study_count, {
    study <- suppressMessages(draw_study())
    is_changed <- seq_along(study$id) == sample(length(study$id), 1)
    study <- transform(study, changed = xor(noisy, is_changed)) # nolint: object_usage_linter.
    fit <- tidy(estimate_mean(study, formula))
    change <- fit$std.error[nrow(fit)] / fit$std.error[fit$term == "noisy"] - 1
    cbind(as.matrix(fit[-nrow(fit), c("estimate", "conf.low", "conf.high")]), change)
  })
  is_covered <- results[, 2, ] <= truth & truth <= results[, 3, ]
  data.frame(
    label,
    outcome = names(truth), coverage = rowSums(is_covered, na.rm = TRUE) / study_count,
    width = apply(results[, 3, ] - results[, 2, ], 1, stats::median, na.rm = TRUE) /
      (3.92 * sqrt(rowMeans((results[, 1, ] - truth)^2))),
    unstable = mean(abs(results[1, 4, ]) > 0.25, na.rm = TRUE)
  )
}

score_networks <- function(graphs, designs) {
  do.call(rbind, lapply(names(graphs), function(name) {
    population <- prepare_population(graphs[[name]])
    do.call(rbind, lapply(designs, function(design) {
      draw_study <- function() do.call(draw_referrals, c(list(population$index), design))
      score_cell(paste(name, toString(design)), draw_study, population$truth)
    }))
  }))
}

# Binary trees of these `sizes`. A recruit is in the recruiter's district with probability 0.95.
score_trees <- function(sizes) {
  count <- sum(sizes)
  recruiter <- unlist(Map(function(size, offset) {
    c(NA, offset + seq_len(size)[-1] %/% 2)
  }, sizes, cumsum(sizes) - sizes))
  draw_study <- function() {
    class <- stats::runif(count) < 0.3
    for (i in which(!is.na(recruiter) & stats::runif(count) < 0.95)) class[i] <- class[recruiter[i]]
    referral_sample(data.frame(
      id = seq_len(count), recruiter, degree = 4 + round(stats::rlnorm(count, 2.5, 0.8)), class,
      noisy = stats::runif(count) < 0.18 + 0.4 * class, noise = stats::runif(count) < 0.3
    ), "id", "recruiter", "degree", population = Inf)
  }
  label <- paste(length(sizes), "trees, the largest of", max(sizes))
  score_cell(label, draw_study, c(class = 0.3, noisy = 0.3, noise = 0.3))
}

print_summary <- function(title, cells) {
  print_results(title, cells)
  common <- cells[!startsWith(cells$outcome, "rare"), ]
  print_results("Summary.", data.frame(
    min_coverage = min(common$coverage), p10_coverage = stats::quantile(common$coverage, 0.1),
    median_width = stats::median(common$width), p90_width = stats::quantile(common$width, 0.9),
    min_rare_coverage = min(cells$coverage[startsWith(cells$outcome, "rare")]),
    unstable = mean(cells$unstable[cells$outcome == "noisy"])
  ))
}

run_suite <- function() {
  graphs <- list(
    fauxmadrona = read_madrona(), polblogs = read_labelled("polblogs", "leaning"),
    lastfm_asia = read_labelled("lastfm_asia", "target"),
    twitch_ptbr = read_labelled("twitch_ptbr", "mature"),
    facebook_pages = read_labelled("facebook_pages", "page_type"), districts = simulate_districts()
  )
  designs <- list(list(200, 10, 2), list(300, 5, 3, 0.5))
  cells <- rbind(score_networks(graphs, designs), score_trees(c(241, 43, 12, 6, 1)))
  print_summary("The referral suite.", cells)
}

run_untuned <- function() {
  graphs <- list(
    email_eu_core = read_labelled("email_eu_core", "department"),
    github = read_labelled("github", "ml_target"),
    deezer_europe = read_labelled("deezer_europe", "target")
  )
  trees <- lapply(list(c(400, 30, 20), rep(20, 20), c(90, 80, 10, 5, 5, 1, 1)), score_trees)
  cells <- rbind(score_networks(graphs, list(list(400, 7, 3, 0.6))), do.call(rbind, trees))
  print_summary("Networks and tree shapes not used for tuning.", cells)
}

run_one_seed <- function() {
  graphs <- list(polblogs = read_labelled("polblogs", "leaning"))
  print_results("One seed, and three.", score_networks(graphs, list(list(200, 1), list(200, 3))))
}

# Half of each population is sampled. A study that is refused for its falling degrees is skipped.
run_unknown_size <- function() {
  graphs <- list(fauxmadrona = read_madrona(), polblogs = read_labelled("polblogs", "leaning"))
  print_results("Half sampled, without `population`.", do.call(rbind, lapply(graphs, function(g) {
    population <- prepare_population(g)
    truth <- population$truth[c("degree", "class", "noise")]
    results <- replicate(study_count, {
      table <- as.data.frame(draw_referrals(population$index, igraph::vcount(g) %/% 2))
      study <- referral_sample(
        table[c("id", "recruiter", names(truth))], "id", "recruiter", "degree"
      )
      limits <- tryCatch(
        confint(estimate_mean(study, ~ degree + class + noise)),
        netsounder_error_depleted = function(error) matrix(NA, 3, 2)
      )
      small <- confint(estimate_mean(study, ~noise, population = Inf))
      c(limits[, 1] > truth | limits[, 2] < truth, diff(limits[3, ]) / diff(small[1, ]))
    })
    means <- stats::setNames(
      rowMeans(results, na.rm = TRUE), c(paste0("miss_", names(truth)), "width")
    )
    data.frame(vertices = igraph::vcount(g), refused = mean(is.na(results[1, ])), as.list(means))
  })))
}

parts <- list(
  suite = run_suite, untuned = run_untuned, one_seed = run_one_seed, unknown = run_unknown_size
)
for (run_part in if (length(arguments) > 2) parts[arguments[-(1:2)]] else parts) run_part()
