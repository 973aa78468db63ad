# Text formatting of a certificate.

#' @export
format.netsounder_certificate <- function(x, ...) {
  paste(unlist(build_certificate_text(check_certificate(x))), collapse = " ")
}

#' @export
print.netsounder_certificate <- function(x, ...) {
  text <- build_certificate_text(check_certificate(x))
  write_text(text$header)
  for (claim in text$claims) writeLines(strwrap(paste("-", claim), getOption("width"), exdent = 2))
  if (!is.null(text$footer)) write_text(text$footer)
  invisible(x)
}

build_certificate_text <- function(x) {
  x <- add_derived_bounds(x)
  x$edge <- if (isTRUE(x$nominations)) "nomination" else "edge"
  x$pair <- if (isTRUE(x$nominations)) "unobserved directed pair" else "unobserved pair"
  if (x$hidden_pairs == 0) {
    census_sentence <- "Every pair is observed, so the completed network is exact."
    return(list(header = c(format_design_sentences(x), census_sentence)))
  }
  level <- paste0(
    "The following bounds hold simultaneously with ", format_confidence_percent(x$delta),
    "% confidence."
  )
  claims <- list(
    precision = format_precision_claim(x), recall = format_recall_claim(x),
    gain = format_gain_claim(x), mistakes = format_mistakes_claim(x)
  )
  claims <- Filter(Negate(is.null), claims)
  list(
    header = c(format_design_sentences(x), level),
    claims = unlist(
      Map(paste0, claims, lapply(names(claims), format_claim_estimate, x)), use.names = FALSE
    ),
    footer = if (!is.null(x$estimates)) format_estimates_note(x)
  )
}

# The estimate of the mistakes has no interval only if too few respondents were held out, in which
# case no estimate has one.
format_estimates_note <- function(x) {
  if (nzchar(format_claim_estimate("mistakes", x))) {
    return(paste0(
      "Estimates and their approximate ", format_confidence_percent(x$delta),
      "% confidence intervals are from the held-out respondents, and are not guarantees."
    ))
  }
  paste0(
    "No estimates are given, because they need at least two held-out respondents",
    if (length(c(x$strata, x$response)) > 0) {
      " from each group. Small groups also loosen the bounds"
    },
    "."
  )
}

format_design_sentences <- function(x) {
  mistakes <- format_count_noun(x$observed, "mistake")
  paste0(
    format_sampling_sentence(x), " ",
    if (x$disagreements > 0) {
      paste0(
        "We assume correct resolution of the conflicting reports on ",
        format_count_noun(x$disagreements, "tie"), ". "
      )
    },
    if (x$held_out > 0) {
      paste0(
        "The model was fitted on ", format_count(x$surveyed - x$held_out), " of them, and ",
        if (x$listed) paste0("its list of likely ", x$edge, "s "), "made ", mistakes,
        " (false or missed ties) in the reports of the other ", format_count(x$held_out),
        ", who were held out."
      )
    } else {
      paste("The model made", mistakes, "(false or missed ties) on the observed pairs.")
    }
  )
}

format_sampling_sentence <- function(x) {
  counts <- paste(
    format_count(x$surveyed), "of", format_count_noun(x$vertices, "vertex", "vertices")
  )
  groups <- c(x$strata, x$response)
  strata_phrase <- if (length(groups) > 0) {
    paste(" within each group of", paste(groups, collapse = " and "))
  }
  if (is.null(x$response)) {
    return(paste0("We surveyed ", counts, ", drawn uniformly at random", strata_phrase, "."))
  }
  paste0(
    counts, " responded. We assume that response was random", strata_phrase,
    ", and all the bounds depend on this assumption."
  )
}

format_upper_bound <- function(bound) {
  if (bound == 0) "none" else paste("at most", format_count(bound))
}

# The confidence level as a percentage, rounded down with three significant digits of `delta`.
format_confidence_percent <- function(delta) {
  scale <- 10^min(12, ceiling(-log10(delta)))
  format_number((100 * scale - max(1, ceiling(signif(100 * scale * delta, 12)))) / scale)
}

# Rounds down to 0.1%, so that a lower bound stays valid.
round_down_percent <- function(proportion) floor(1000 * proportion + 1e-9) / 10

format_precision_claim <- function(x) {
  if (x$predicted == 0) {
    return(paste("No unobserved", x$edge, "is predicted."))
  }
  edges <- format_count_noun(x$predicted, paste("predicted", x$edge))
  if (round_down_percent(x$precision) == 0) {
    return(paste0("The lower confidence bound on the precision of the ", edges, " is 0."))
  }
  paste0("Precision: at least ", round_down_percent(x$precision), "% of the ", edges, " are real.")
}

format_recall_claim <- function(x) {
  if (isTRUE(round_down_percent(x$recall) > 0)) {
    paste0(
      "Recall: of the unobserved ", x$edge, "s, which number ",
      format_upper_bound(x$no_edges_bound), ", at least ", round_down_percent(x$recall),
      "% are predicted."
    )
  }
}

format_gain_claim <- function(x) {
  baseline <- paste0("than predicting no ", x$edge, "s")
  if (x$gain > 0) {
    paste0(
      "Gain: the prediction makes at least ", format_count_noun(x$gain, "fewer mistake"), " ",
      baseline, "."
    )
  } else if (x$predicted > 0) {
    paste0(
      "Gain: the prediction is not shown to do better ", baseline,
      ". The lower confidence bound on the reduction in mistakes is ", format_count(x$gain), "."
    )
  }
}

format_mistakes_claim <- function(x) {
  pairs <- format_count_noun(x$hidden_pairs, x$pair)
  if (x$bound >= x$hidden_pairs) {
    return(paste0("Mistakes: the upper bound is vacuous, because it covers all ", pairs, "."))
  }
  subject <- "the completed network"
  if (x$listed) subject <- paste0("counting false ", x$edge, "s and omitted ties, the list")
  paste0(
    "Mistakes: ", subject, " misclassifies ", format_upper_bound(x$bound), " of the ", pairs, "."
  )
}

format_claim_estimate <- function(term, x) {
  row <- unlist(x$estimates[x$estimates$term == term, interval_columns])
  if (length(row) == 0 || anyNA(row)) {
    return("")
  }
  formatted <- if (term %in% c("precision", "recall")) {
    # Rounding must not print a proportion below 1 as 100%.
    is_near_one <- row > 0.99 & row < 1
    replace(format_percent(row, 2), is_near_one, paste0(round_down_percent(row[is_near_one]), "%"))
  } else {
    format_count(round(row) + 0)
  }
  paste0(" (Estimate: ", formatted[1], ", interval ", formatted[2], " to ", formatted[3], ".)")
}
