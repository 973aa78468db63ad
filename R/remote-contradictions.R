# Aborts if the lists fetched so far contradict each other more than changes to the network can
# explain: a binomial test of the proportion of contradicted ties against `tolerance`. The test is
# repeated during a crawl, so `alpha` is smaller there than in the final test.
check_contradictions <- function(session, alpha) {
  contradictions <- cpp_get_remote_contradictions(session$core)
  count <- length(contradictions$from)
  tolerance <- session$graph$tolerance
  p_value <- stats::pbinom(count - 1, contradictions$ties_checked, tolerance, lower.tail = FALSE)
  is_truncated <- are_lists_truncated(contradictions)
  if (!is_truncated && (count < 3 || p_value >= alpha)) {
    return(invisible())
  }
  abort_netsounder("contradiction", c(
    "The neighbour lists contradict each other, which would bias every estimate.",
    x = paste0(
      "{format_count(count)} of the {format_count(contradictions$ties_checked)} ties between",
      " queried vertices appear in only one of the two lists:",
      " {format_first_contradiction(session$core)}, but not the reverse."
    ),
    i = if (mean(contradictions$length == contradictions$longest) >= 0.9) {
      "The lists that omit a tie stop at {format_count(contradictions$longest)} ids, which
       suggests a page size. Add a {.arg cursor} argument to {.arg neighbors}, and return each page
       with {.fn list_page}."
    } else {
      "If ties are directed, as follows are, supply {.arg followers} to {.fn remote_graph}. If the
       network changes this quickly, increase {.arg tolerance}, which is {tolerance}."
    },
    i = if (!is.null(session$graph$cache)) "If you change {.arg neighbors}, use a new {.arg cache}."
  ), session$call)
}

# Whether nearly all lists that omit ties have the maximum length, as when only the first page is
# returned. Truncation affects only high-degree vertices, so it can bias a mean with few
# contradicted ties.
are_lists_truncated <- function(contradictions) {
  has_max_length <- contradictions$length == contradictions$longest
  contradictions$longest >= 20 && length(unique(contradictions$to[has_max_length])) >= 3 &&
    mean(has_max_length) >= 0.9
}

format_first_contradiction <- function(core) {
  ties <- tabulate_contradictions(core)
  paste(format_values(ties$from[1]), "lists", format_values(ties$to[1]))
}

tabulate_contradictions <- function(core) {
  contradictions <- cpp_get_remote_contradictions(core)
  list2DF(list(
    from = cpp_get_remote_ids(core, contradictions$from),
    to = cpp_get_remote_ids(core, contradictions$to)
  ))
}
