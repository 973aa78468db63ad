# The ties that a sample proves to exist, whose number is a lower bound for `edges`.

# Each known tie once, as the indices `from` and `to` of `ids` or, without `ids`, of the rows of the
# tie table. NULL if no bound is needed or known.
list_known_ties <- function(design) UseMethod("list_known_ties")

#' @export
list_known_ties.design_census <- function(design) NULL

# Ties to unavailable accounts are not part of the network. Crawls saved by 0.1.0 have no lists.
#' @export
list_known_ties.design_crawl <- function(design) {
  crawl <- design$sample
  if (is.null(crawl$lists)) {
    return(NULL)
  }
  lists <- get_sample_lists(crawl, NULL)
  ties <- list_neighbour_pairs(lists, seq_len(length(lists$offsets) - 1))
  is_available <- !lists$ids %in% crawl$unavailable
  # The queried vertices have the first indices, and a tie between two of them is in both lists.
  is_first <- ties$from < ties$to | ties$to %in% crawl$isolated
  c(subset_pairs(ties, is_first & is_available[ties$to]), list(ids = lists$ids))
}

#' @export
list_known_ties.design_pool <- function(design) {
  sets <- Filter(Negate(is.null), lapply(design$members, list_known_ties))
  ids <- unique(do.call(c, lapply(sets, `[[`, "ids")))
  ties <- lapply(sets, function(set) {
    index <- match(set$ids, ids)
    list(from = index[set$from], to = index[set$to])
  })
  if (length(ties) > 0) c(deduplicate_ties(bind_pairs(ties)), list(ids = ids))
}

#' @export
list_known_ties.design_survey <- function(design) as.list(list_observed_ties(design$sample))

# With `revisits`, a person has several rows, and a tie can be used several times.
#' @export
list_known_ties.design_referral <- function(design) {
  parent <- design$sample$parent
  person <- match_unit_vertices(design)
  recruits <- which(!is.na(parent))
  deduplicate_ties(list(from = person[recruits], to = person[parent[recruits]]))
}

deduplicate_ties <- function(ties) {
  key <- encode_endpoint_pairs(ties, max(ties$from, ties$to, 0), list(directed = FALSE))
  subset_pairs(ties[c("from", "to")], ties$from != ties$to & !duplicated(key))
}
