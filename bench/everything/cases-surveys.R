# Surveys, completions and bounds. The peer packages take minutes, and have separate scripts. The
# baseline here is one sparse matrix product, which scores pairs by resource allocation.

score_allocation <- function(sparse, surveyed) {
  rows <- sparse[surveyed, ]
  Matrix::crossprod(rows / sqrt(Matrix::rowSums(rows)))
}
allocation_call <- quote(score_allocation(sparse, survey$surveyed))

add_peer_case(
  "draw_survey: index", quote(draw_survey(index, budget)),
  quote(igraph::adjacent_vertices(g, sample(n, budget))), "igraph"
)
add_peer_case(
  "vertex_survey", quote(vertex_survey(reports, survey$surveyed, seq_len(n), directed = FALSE)),
  quote(igraph::graph_from_data_frame(reports, FALSE, seq_len(n))), "igraph"
)
designs <- list(
  nominations = list(uniform = TRUE), strata = list(strata = ~group),
  response = list(response = ~ group + named)
)
for (name in names(designs)) {
  read_call <- quote(vertex_survey(nominations, answered, people, ties = "directed"))
  add_peer_case(
    paste("vertex_survey:", name), as.call(c(as.list(read_call), designs[[name]])),
    quote(igraph::graph_from_data_frame(nominations, TRUE, people)), "igraph"
  )
}
add_peer_case(
  "as.network", quote(network::as.network(small_survey)),
  quote(network::network(small_matrix, directed = FALSE)), "network"
)
models <- alist(
  ensemble = model_ensemble(), block = model_block("group"), distance = model_distance("location"),
  candidates = model_candidates(list(index)),
  custom = model_custom(identity, function(s, pairs) 1 / (1 + pairs$to), function(s) pairs)
)
for (name in names(models)) {
  fit_call <- bquote(complete_network(survey, .(models[[name]])))
  add_reference_case(paste("fit:", name), fit_call, allocation_call, "allocation")
}
calls <- alist(
  predict = predict(x, pairs), top_edges = top_edges(x, budget), as.igraph = as.igraph(x),
  tidy = tidy(x), simulate = simulate(x), certify = certify(x, k = budget),
  "certify, k auto" = certify(x, k = "auto"),
  estimate_with = estimate_with(x, igraph::ecount, 2),
  degrees = as.data.frame(x, what = "vertices"), next_respondents = next_respondents(x, 100)
)
for (name in names(calls)) {
  add_reference_case(
    paste0(name, ": ties"), replace_sample(calls[[name]], "fit"), allocation_call, "allocation"
  )
  add_reference_case(
    paste0(name, ": nominations"), replace_sample(calls[[name]], "school_fit"), allocation_call,
    "allocation"
  )
}
calls <- alist(
  "fit: nominations" = complete_network(school),
  "fit: holdout auto" = complete_network(survey, holdout = "auto"),
  "top_edges: block" = top_edges(block_fit, budget),
  "top_edges: distance" = top_edges(distance_fit, budget),
  "certify: block" = certify(block_fit, k = budget),
  "certify: distance" = certify(distance_fit, k = budget),
  "structure: nominations" = estimate_structure(school, ~ density + reciprocity + same(group)),
  "summary: nominations" = summary(school),
  "plan_survey: margin" = plan_survey(survey, ~ age + same(group), c(0.1, 0.01)),
  "plan_survey: precision" = plan_survey(fit, precision = 0.01, k = budget)
)
for (name in names(calls)) add_reference_case(name, calls[[name]], allocation_call, "allocation")

bounds <- alist(
  tail_bound = tail_bound(n + 1:100, n, budget, 0:99),
  mistake_bound = mistake_bound(n, budget, 0:99),
  plan_survey = plan_survey(n, 1:100 * 100, mistake_rate = 0)
)
phyper_call <- quote(stats::phyper(0:99, 1:100, n, budget))
for (name in names(bounds)) add_reference_case(name, bounds[[name]], phyper_call, "100 phyper")
