# The block model, which implements the interface in survey-model.R. The fitted model holds
# `blocks`, the tie probability for each pair of groups, and each vertex's type. A type indexes a
# column of `memberships` (the probability of belonging to each group) and of `rates` (the
# probability of a tie to a member of each group).

#' Predict ties from the groups of a stochastic block model
#'
#' The model of Hanneke and Xing (2009, section 4). Every vertex is in one group, and each allowed
#' pair is tied independently, with a probability that depends on its two groups. The respondents'
#' groups are observed. The groups of unsurveyed vertices are inferred from their ties to
#' respondents, even if the roster records them.
#'
#' @section Assignment:
#' `assign = "posterior"` gives each vertex a probability of belonging to each group, and averages a
#' pair's tie probability over the groups of both ends. The prior probability of a group is its
#' proportion of the respondents. Each between-group or within-group tie probability has a beta
#' prior, centred on the observed density, with a prior count of half a tie (half a non-tie, if the
#' density exceeds 0.5). The pairs of respondents update this prior.
#'
#' `assign = "minimax"` is the algorithm of the paper's Figure 2. It compares a vertex's rate of
#' ties to each group with the corresponding rates of each candidate group, and assigns the vertex
#' to the group with the smallest maximum absolute difference. A rate based on 0 pairs is omitted
#' from the comparison, and the observed density is used in its place for prediction. If several
#' groups fit equally well, the one with more respondents is chosen, and then the first label in
#' sort order.
#'
#' `"posterior"`, and the rules for empty and equal comparisons, are original to this package. Pairs
#' of equal probability are listed in a fixed pseudo-random order, which distributes them over the
#' vertices.
#'
#' @section Bounds:
#' With `assign = "minimax"`, `summary(fit, delta = 0.05, f_bar = NULL)` gives two bounds on the
#' error of every unobserved pair's probability, each with confidence `1 - delta`. They assume that
#' the model is true, that each of its \eqn{K} groups has a respondent, and that respondents were
#' sampled independently of their ties. A factor's unused levels count as groups with no respondent.
#' A bound of 1 or more is vacuous, which is the usual result on real networks.
#'
#' `$error_bound` is original to this package. It uses the observed counts, and is the bound used by
#' `as.igraph(fit, fdr = )`. It equals \eqn{4a + 3b}, where
#' \deqn{a = \sqrt{\log(4nK/\delta) / (2 m_1)}, \quad b = \sqrt{\log(2K(K+1)/\delta) / (2 m_2)},}
#' \eqn{m_1} is the minimum number of respondents in one group that another vertex is allowed to be
#' tied to, and \eqn{m_2} is the minimum number of allowed pairs of respondents between two groups
#' or within one. By Hoeffding's (1963) inequality, each vertex's observed tie rates are within
#' \eqn{a} of the true rates, and each group's are within \eqn{b}. The estimated rates of a vertex's
#' assigned group are then within \eqn{2a + b} of the vertex's true rates. This error arises at each
#' end of a pair, and combining the two ends adds \eqn{b}.
#'
#' `$theorem4` is the bound of the paper's Theorem 4. It requires a uniform sample and `f_bar`: the
#' minimum, over groups and vertices, of the proportion of all vertices that are in the group and
#' are allowed to be tied to the vertex. With `allowed = NULL`, `f_bar` is the proportion of
#' vertices in the smallest group. The survey does not determine `f_bar`, so it must come from
#' another source.
#'
#' @section Limits:
#' There can be at most 1,000 groups. The number of groups times the number of distinct vectors of
#' membership probabilities can be at most 30 million. With `allowed`, there can be at most 20,000
#' vertices. Counting the predicted edges, as `summary()` does, can take time quadratic in the
#' number of distinct membership vectors when many probabilities are near the threshold.
#'
#' @param group The name of a vertex attribute, or a vector of labels: named by id, or one for each
#'   vertex in order. Only the respondents' labels are read, and they must not be missing.
#' @param allowed `NULL`, or a symmetric function of two vectors of ids that returns, for each pair,
#'   `TRUE` if the pair can be tied and `FALSE` otherwise. It is evaluated on all pairs, in batches.
#'   Observed ties that it forbids are counted, and excluded from the fit.
#' @param assign The method that infers the groups of unsurveyed vertices. See Assignment.
#' @return A model for [complete_network()].
#' @references Hanneke, S. and Xing, E. P. (2009). Network completion and survey sampling.
#'   *Proceedings of the 12th International Conference on Artificial Intelligence and Statistics*,
#'   JMLR W&CP 5.
#'
#'   Hoeffding, W. (1963). Probability inequalities for sums of bounded random variables. *Journal
#'   of the American Statistical Association* 58, 13-30.
#' @examples
#' set.seed(1)
#' g <- igraph::sample_sbm(300, matrix(c(0.6, 0.05, 0.05, 0.4), 2), c(200, 100))
#' s <- draw_survey(g, 60)
#' team <- rep(c("red", "blue"), c(200, 100))
#' top_edges(complete_network(s, model_block(team)), 3)
#' summary(complete_network(s, model_block(team, assign = "minimax")), f_bar = 1 / 3)
#' @export
model_block <- function(group, allowed = NULL, assign = c("posterior", "minimax")) {
  rlang::check_required(group)
  check_labels(group, environment())
  if (!is.null(allowed) && !is.function(allowed)) {
    abort_netsounder("argument", paste(
      "{.arg allowed} must be NULL or a function of two vectors of ids,",
      "not {describe_value(allowed)}."
    ))
  }
  assign <- match_choice(assign, c("posterior", "minimax"))
  new_model(
    "netsounder_model_block", paste0("block model, ", assign, " assignment"),
    group = group, allowed = allowed, assign = assign
  )
}

max_membership_entries <- 3e7

assign_groups <- function(counts, minimax, call) {
  result <- cpp_assign_groups(counts, minimax, max_membership_entries)
  if (length(result$types) == 0) {
    abort_netsounder("limit", c(
      "The matrix of group membership probabilities exceeds the limit of
       {format_count(max_membership_entries)} entries.",
      i = "Merge some groups, or use {.code assign = \"minimax\"}."
    ), call)
  }
  list(types = result$types, memberships = matrix(result$memberships, length(counts$sizes)))
}

# The prior count is fixed in ties. A count fixed in pairs would make the small groups the densest
# in a sparse network.
with_block_prior <- function(counts) {
  density <- (counts$all_tied + 0.5) / (counts$all_pairs + 1)
  weight <- 0.5 / min(density, 1 - density)
  counts$tied <- counts$tied + weight * density
  counts$untied <- counts$untied + weight * (1 - density)
  counts
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
fit_model.netsounder_model_block <- function(model, view, call) {
  groups <- encode_respondent_groups(model$group, view, call)
  rule <- new_allowed_rule(model$allowed, view, call)
  counts <- compute_block_counts(view, groups, rule, call)
  minimax <- model$assign == "minimax"
  if (!minimax) counts <- with_block_prior(counts)
  pairs <- counts$tied + counts$untied
  blocks <- ifelse(pairs > 0, counts$tied / pairs, counts$all_tied / max(counts$all_pairs, 1))
  dimnames(blocks) <- list(groups$names, groups$names)
  assignment <- assign_groups(counts, minimax, call)
  structure(
    c(assignment, list(
      blocks = blocks, rates = unname(blocks) %*% assignment$memberships, rule = rule,
      sizes = counts$sizes, empty_levels = groups$empty_levels, forbidden = counts$forbidden,
      min_eligible = counts$min_eligible, min_pairs = counts$min_pairs
    )),
    class = c(if (minimax) "netsounder_minimax", "netsounder_block")
  )
}

#' @export
score_pairs.netsounder_block <- function(fitted_model, from, to) {
  cpp_predict_block_probabilities(fitted_model, from, to) * is_allowed(fitted_model$rule, from, to)
}

#' @export
find_top_pairs.netsounder_block <- function(fitted_model, vertices, k) {
  if (is.null(fitted_model$rule) || k == 0) {
    return(list2DF(cpp_find_likeliest_pairs(fitted_model, vertices, k)))
  }
  find_top_allowed_pairs(fitted_model, vertices, k)
}

#' @export
count_pairs.netsounder_block <- function(fitted_model, vertices, threshold, limit = Inf) {
  count <- cpp_count_likely_pairs(fitted_model, vertices, threshold, limit)
  if (is.null(fitted_model$rule) || count == 0) {
    return(count)
  }
  reduce_pairs_within(vertices, 0, function(count, from, to) {
    count + sum(score_pairs(fitted_model, from, to) >= threshold)
  })
}

#' @export
draw_pairs.netsounder_block <- function(fitted_model, vertices, nsim, call) {
  draw <- if (is.null(fitted_model$rule)) draw_block_pairs else draw_allowed_pairs
  draw(fitted_model, vertices, nsim, call)
}

#' @export
describe_fitted_model.netsounder_block <- function(fitted_model) {
  blocks <- fitted_model$blocks
  format_range <- function(x) {
    paste(unique(vapply(range(x), format, "", digits = 3)), collapse = " to ")
  }
  c(
    paste0(
      "The respondents are in ", format_count_noun(nrow(blocks), "group"), ". The probability of ",
      if (is.null(fitted_model$rule)) "a" else "an allowed", " tie is ", format_range(diag(blocks)),
      if (nrow(blocks) > 1) {
        paste(" within a group, and", format_range(blocks[upper.tri(blocks)]), "between groups")
      }, "."
    ),
    if (fitted_model$forbidden > 0) {
      paste0(
        "The fit excludes ", format_count_noun(fitted_model$forbidden, "tie"),
        " that `allowed` forbids."
      )
    }
  )
}

# nolint end
