# The default completion against missSBM, on one survey of 20% of polblogs:
#   Rscript bench/completion-missSBM.R DATA

bench <- new.env()
sys.source("bench/common.R", bench)
sys.source("bench/completion-baselines.R", bench)
library(netsounder)

# missSBM cannot use labels that only respondents have, so neither method gets labels.
graph <- bench$build_labelled_index(bench$read_network("polblogs"), name = "")
adjacency <- bench$build_adjacency_matrix(graph)
survey <- bench$draw_seeded_survey(graph, 0.2, seed = 101)
unobserved <- bench$list_unobserved_pairs(adjacency, survey)

our_seconds <- bench$measure_median_seconds(
  our_scores <- predict(bench$fit_default_model(survey), unobserved$pairs)
)
our_precision <- bench$compute_average_precision(our_scores, unobserved$edges)

observed <- as.matrix(adjacency)
observed[-survey$surveyed, -survey$surveyed] <- NA
diag(observed) <- 0
control <- missSBM::missSBM_param(trace = FALSE)
their_seconds <- bench$measure_median_seconds(runs = 1, {
  models <- missSBM::estimateMissSBM(observed, 1:8, "node", control = control)
  their_scores <- list(predict = predict(models$bestModel), fitted = fitted(models$bestModel))
})
their_precision <- vapply(their_scores, function(scores) {
  bench$compute_average_precision(as.matrix(scores)[as.matrix(unobserved$pairs)], unobserved$edges)
}, 0)

writeLines(sprintf(
  "missSBM %s, node sampling, chose %d of 1 to 8 blocks. Seconds cover the fit and all %s pairs.",
  utils::packageVersion("missSBM"), models$bestModel$fittedSBM$nbBlocks,
  format(nrow(unobserved$pairs), big.mark = ",")
))
print(digits = 3, row.names = FALSE, data.frame(
  method = c("netsounder", paste0("missSBM ", names(their_scores), "()")),
  seconds = c(our_seconds, their_seconds, their_seconds),
  average_precision = c(our_precision, their_precision)
))
writeLines(sprintf(
  "%.0f times as fast (target at least 100), with %.2f times the better precision (above 1).",
  their_seconds / our_seconds, our_precision / max(their_precision)
))
