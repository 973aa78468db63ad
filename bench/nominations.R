# The default completion of nominations, against the baselines, on the nomination suite:
#   Rscript bench/nominations.R DATA [SURVEYS]
# Average precision is over the non-respondents' rows.
library(netsounder)
source("bench/common.R")
source("bench/nominations-suite.R")

survey_count <- as.integer(c(commandArgs(TRUE)[-1], 10)[1])

# Pairs with equal scores pass a threshold together.
compute_average_precision <- function(score, is_tie) {
  rank <- order(score, decreasing = TRUE)
  last <- !duplicated(score[rank], fromLast = TRUE)
  true_positives <- cumsum(is_tie[rank])[last]
  sum(diff(c(0, true_positives)) * true_positives / which(last)) / sum(is_tie)
}

# Ranks by the reverse tie first, and then by resource allocation over the symmetrised observed
# ties.
score_by_reciprocity <- function(observed, cells) {
  ties <- pmax(observed, t(observed))
  1e6 * t(observed)[cells] + crossprod(ties / sqrt(pmax(rowSums(ties), 1)))[cells]
}

# A logistic regression on the respondents' rows.
score_by_logistic <- function(observed, is_respondent, attributes, cells) {
  build_features <- function(cells) {
    same <- vapply(
      attributes, function(x) (x[cells[, 1]] == x[cells[, 2]]) %in% TRUE, logical(nrow(cells))
    )
    in_degree <- colSums(observed)[cells[, 2]] - observed[cells]
    cbind(1, t(observed)[cells], is_respondent[cells[, 2]], log1p(in_degree), same)
  }
  training_cells <- which(is_respondent & row(observed) != col(observed), arr.ind = TRUE)
  inputs <- cbind(build_features(training_cells), observed[training_cells])
  # Identical rows are fitted once, with their count as the weight.
  key <- c(inputs %*% sqrt(seq_len(ncol(inputs)) + pi))
  first <- !duplicated(key)
  model <- suppressWarnings(stats::glm.fit(
    inputs[first, -ncol(inputs)], inputs[first, ncol(inputs)], tabulate(match(key, key[first])),
    family = stats::binomial()
  ))
  c(build_features(cells) %*% replace(model$coefficients, is.na(model$coefficients), 0))
}

run_survey <- function(seed, g, fraction) {
  set.seed(seed)
  truth <- igraph::as_adjacency_matrix(g, sparse = FALSE)
  survey <- draw_survey(g, round(fraction * nrow(truth)), "directed")
  is_respondent <- seq_len(nrow(truth)) %in% survey$surveyed
  cells <- which(!is_respondent & row(truth) != col(truth), arr.ind = TRUE)
  seconds <- system.time(
    probabilities <- predict(complete_network(survey), unname(cells))
  )[["elapsed"]]
  scores <- list(
    default = probabilities, copy = score_by_reciprocity(truth * is_respondent, cells),
    logistic = score_by_logistic(
      truth * is_respondent, is_respondent, igraph::vertex_attr(g), cells
    )
  )
  c(
    vapply(scores, compute_average_precision, 0, truth[cells]),
    total = sum(probabilities) / sum(truth[cells]), seconds = seconds
  )
}

suite <- load_nomination_suite(get_data_directory())
cells <- expand.grid(fraction = c(0.7, 0.5), network = names(suite), stringsAsFactors = FALSE)
scores <- mapply(function(network, fraction) {
  rowMeans(sapply(100 + seq_len(survey_count), run_survey, suite[[network]], fraction))
}, cells$network, cells$fraction, USE.NAMES = FALSE)
cells <- cbind(cells[2:1], t(scores))
cells$ratio <- cells$default / pmax(cells$copy, cells$logistic)
print(cells, digits = 3, row.names = FALSE)
cat(sprintf(
  "ratio: geometric mean %.3f (target at least 1.2), minimum %.3f (at least 1)\n",
  exp(mean(log(cells$ratio))), min(cells$ratio)
))
