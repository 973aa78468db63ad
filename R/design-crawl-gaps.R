# Checks for estimates that a remote crawl cannot compute because it lacks the neighbour lists of
# unexpanded, hidden or unavailable accounts.

# Excluding the unexpanded accounts changes the estimand, so the user must request it.
# `design$allows_exclusion` is TRUE if the formulas may do so. `check_unexpanded_excluded()`
# verifies that once the subset is evaluated.
check_unweightable_terms <- function(design, unweightable) {
  if (length(unweightable) > 0 && isFALSE(design$allows_exclusion)) {
    abort_netsounder("design", c(
      "Cannot estimate {.field {unweightable}} over all accounts: the crawl did not fetch the
       lists of accounts with more than {.arg longest} followers.",
      i = "Exclude those accounts with {.code subset = !celebrity}, or crawl with
           {.code longest = Inf}."
    ), NULL)
  }
}

with_unexpanded <- function(design, crawl, variables) {
  unweightable <- crawl$expanded_only
  # An unexpanded vertex's weight assumes that the walk can reach it from each of its followers.
  # With mutual ties, that is true only if the crawl uses profiles.
  source_crawl <- if (inherits(design, "design_census")) design$sample else design$walk
  if (crawl$ties == "mutual" && !source_crawl$settings$uses_profiles) {
    unweightable <- union(unweightable, "followers")
  }
  design$allows_exclusion <- "celebrity" %in% variables
  design$unweightable <- intersect(unweightable, variables)
  check_unweightable_terms(design, design$unweightable)
  attributes <- design$table$attributes
  if ("clustering" %in% setdiff(variables, names(attributes))) {
    abort_netsounder("design", c(
      "Cannot count triangles: the crawl did not fetch the lists of accounts with more than
       {.arg longest} followers.",
      i = "To estimate {.field clustering}, crawl with {.code longest = Inf}."
    ), NULL)
  }
  if ("." %in% variables && "followers" %in% unweightable) {
    design$table$attributes$followers[attributes$celebrity] <- NA
  }
  design
}

check_unexpanded_excluded <- function(spec, table) {
  design <- spec$design
  for (member in design$members %||% list(design)) {
    if (!isTRUE(member$allows_exclusion)) next
    # The subset must exclude every possible unexpanded vertex, not only those in the sample.
    table$attributes$celebrity <- rep(TRUE, length(table$id))
    member$allows_exclusion <- all(is_excluded(spec, table))
    check_unweightable_terms(member, c(member$unweightable, if (!is.null(design$ties)) "ties"))
  }
}

# Ties between two hidden accounts are never observed, so ties can be counted only from reported
# degrees or among the other accounts. Degrees include ties to unavailable accounts, which must be
# excluded from the count.
with_countable_ties <- function(design, variables) {
  crawl <- design$sample
  terms <- c("edges", "density", if (inherits(design, "design_census")) "transitivity")
  terms <- intersect(terms, setdiff(variables, names(design$table$attributes)))
  if (length(terms) == 0) {
    return(design)
  }
  if (count_hidden_accounts(crawl) > 0) {
    if (is.null(crawl$reported_degrees) || "degree" %in% variables) {
      design <- restrict_to_queried(design)
      design$table$degree[design$table$isolated] <- NA
    }
    design$uncountable_terms <- terms
  } else if (length(crawl$unavailable) > 0) {
    design$tie_terms <- c(design$tie_terms, "degree")
  }
  design
}

count_hidden_accounts <- function(crawl) {
  length(crawl$isolated) - sum(crawl$vertices$attributes$celebrity[crawl$isolated])
}

check_hidden_excluded <- function(spec, table) {
  design <- spec$design
  terms <- unique(unlist(lapply(design$members %||% list(design), `[[`, "uncountable_terms")))
  if (length(terms) == 0 || (is.null(design$ties) && !anyNA(table$degree))) {
    return()
  }
  if (any(table$isolated & !is_excluded(spec, table))) {
    abort_netsounder("design", c(
      "Cannot estimate {.field {terms}} over all accounts: some accounts hide their neighbour
       lists.",
      i = "Exclude those accounts with {.code subset = !is.na(degree)}."
    ), spec$call)
  }
}

# Whether the subset's condition is FALSE, and not NA, for each row of `table`.
is_excluded <- function(spec, table) {
  if (is.null(spec$subset)) {
    return(FALSE)
  }
  evaluate_subset(spec$subset, table, spec$call)[[1]] %in% FALSE
}
