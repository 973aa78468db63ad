#' Choose whom to survey next
#'
#' Ranks the unsurveyed vertices by the uncertainty that their reports would remove: the sum of the
#' variances `p * (1 - p)` over the unobserved pairs that would become observed, where `p` is the
#' predicted probability. Selection is greedy, in up to 20 rounds, and a pair covered by an earlier
#' round is not counted again. This rule is original to this package, and is not known to be
#' optimal. It is an error if the unsurveyed vertices have more than about 100 million ties.
#'
#' A survey that is extended in this way is no longer a uniform sample. It can be used with
#' [complete_network()], but cannot be certified, and its respondents are not representative of the
#' roster. Read it with `uniform = FALSE`, and use the original survey for estimates.
#'
#' @param fit A result of [complete_network()].
#' @param size The number of vertices to choose. If fewer are unsurveyed, all are listed.
#' @return A data frame of `id` and `uncertainty` (the sum of variances), highest priority first.
#'   The sums are estimated from a large random sample of the pairs, so use [set.seed()].
#' @examples
#' set.seed(1)
#' g <- example_graph("polblogs")
#' first <- draw_survey(g, 150)
#' chosen <- next_respondents(complete_network(first), 50)
#' draw_survey(g, surveyed = c(first$surveyed, chosen$id))
#' @export
next_respondents <- function(fit, size) {
  check_result(fit, "netsounder_completion", "complete_network")
  fit <- check_completion(fit)
  rlang::check_required(size)
  check_count(size)
  survey <- fit$survey
  remaining <- list_unsurveyed(survey)
  pool <- draw_summation_pool(fit, environment())
  variances <- lapply(pool[c("forward", "backward")], function(cell) {
    cell$probability * (1 - cell$probability)
  })
  chosen <- list(position = integer(), uncertainty = numeric())
  size <- min(size, length(remaining))
  # The sums are recomputed in each of up to 20 rounds, not after each selection.
  rounds <- split_batches(size, max(1, ceiling(size / 20)))
  weights <- compute_inclusion_weights(pool)
  advance_progress <- new_throttled_progress("Choosing respondents", length(rounds))
  for (round in seq_along(rounds)) {
    advance_progress()
    sums <- sum_by_vertex(pool, variances$forward, variances$backward, survey$n, weights)
    selected <- remaining[order(-sums[remaining])[seq_along(rounds[[round]])]]
    chosen <- bind_pairs(list(chosen, list(selected, sums[selected])))
    remaining <- setdiff(remaining, selected)
    if (!is_nomination_fit(fit)) {
      is_unselected <- tabulate(selected, survey$n) == 0
      variances <- lapply(variances, `*`, is_unselected[pool$from] & is_unselected[pool$to])
    }
  }
  inform_netsounder(
    "not_uniform",
    "A survey that adds these respondents is not uniform: read it with {.code uniform = FALSE}."
  )
  data.frame(id = get_vertex_ids(survey, chosen$position), uncertainty = chosen$uncertainty)
}
