# Descriptions and diagnostics for estimates from a referral sample.

describe_referral_design <- function(design) {
  sample <- design$sample
  nouns <- if (sample$revisits) c("visit", "chain") else c("respondent", "tree")
  population_text <- paste(format_count(design$population %||% 0), "people")
  if (!is.null(sample$columns$round)) population_text <- "each round's population"
  estimator <- switch(design$method,
    rds1 = "RDS-I",
    rds2 = "RDS-II",
    ss = paste("successive sampling from", population_text),
    hcg = paste("the homophily configuration graph of", population_text)
  )
  list(
    means = "Population means", source = "the sample",
    by = paste0(
      estimator, " (", format_count_noun(length(sample$id), nouns[1]), " in ",
      format_count_noun(max(sample$tree), nouns[2]),
      if (nlevels(sample$site) > 1 && is.null(sample$columns$round)) {
        paste(" at", format_count_noun(nlevels(sample$site), "site"))
      }, ")",
      if (!is.null(design$replicates)) {
        paste(", with", format_count_noun(design$replicates, "resample"), "of the trees")
      }
    ),
    notes = c(
      if (length(collect_by_site(design, function(site) site$depleted_weights)) > 0) {
        paste(
          "The population size is unknown, so the intervals allow for a sampling fraction of up to",
          "one half. Supply `population`, or `population = Inf` if the fraction is small."
        )
      },
      sample$degree_rule, describe_seed_weight(design)
    )
  )
}

# Seeds are selected by the researchers, so no sampling model justifies their weights. The threshold
# `min_proportion` for the note is heuristic.
describe_seed_weight <- function(design, min_proportion = 0.25) {
  proportion <- sum_seed_weights(design$sample, design$weights)
  if (proportion >= min_proportion) {
    paste(
      "The seeds have", format_percent(proportion, 2),
      "of the total weight, so the estimates depend strongly on the selection of seeds.",
      "The intervals do not account for that."
    )
  }
}

sum_seed_weights <- function(sample, weights) sum(weights[is.na(sample$parent)])

# In a recorded walk, the wave is the step number.
get_wave_noun <- function(sample) if (sample$revisits) "step" else "wave"

compute_referral_diagnostics <- function(design, x) {
  sample <- design$sample
  weights <- x$influences[[1]]$class_weighted$weights %||% design$weights
  checks <- list(
    waves = max(sample$wave), largest_tree = max(rowsum(weights, sample$tree)),
    largest_weight = max(weights), seed_weight = sum_seed_weights(sample, weights)
  )
  checks$influence <- find_influential_respondents(design, x)
  checks$tables <- list(`Estimates without the most influential respondent:` = checks$influence)
  c(checks, text = paste0(
    "The longest chain has ", format_count_noun(checks$waves, get_wave_noun(sample)),
    ". The seeds have ", format_percent(checks$seed_weight, 2),
    " of the total weight. The largest weight of one tree is ",
    format_percent(checks$largest_tree, 2), ", and that of one respondent is ",
    format_percent(checks$largest_weight, 2), "."
  ))
}

# Removing a respondent with weight w and residual r changes an estimate by -w r / (W - w), where W
# is the total weight of the domain. This is exact for an RDS-II mean, and otherwise a first-order
# approximation.
find_influential_respondents <- function(design, x) {
  changes <- map_influences(x$influences, function(influence) {
    remaining_weight <- sum_domain_weights(influence, design) - design$weights
    shift <- ifelse(
      remaining_weight > 1e-12, -design$weights * influence$residual / remaining_weight, 0
    )
    list(index = which.max(abs(shift)), shift = shift[which.max(abs(shift))])
  })
  changes <- bind_pairs(changes)
  sample <- design$sample
  list2DF(c(get_label_columns(x$labels), list(
    estimate = x$fits$estimate, without = x$fits$estimate + changes$shift,
    id = sample$id[changes$index], row = sample$row[changes$index],
    reported = sample$degree[changes$index]
  )))
}
