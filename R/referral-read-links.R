# Recruitment links. Each resolver returns `parent`, the recruiter's index in the table or NA for a
# seed, and its audit `findings`.

is_seed_code <- function(labels) replace(is.na(labels), find_seed_codes(labels), TRUE)

resolve_recruiter_links <- function(table, call) {
  recruiter <- read_label_column(table, table$columns$recruiter, call)
  parent <- match_labels(recruiter, table$id, call)
  # A seed code such as 0 is read as an id only if the seeds, including the respondent with that id,
  # have a different code.
  seed_coded <- find_seed_codes(recruiter)
  ambiguous <- seed_coded[!is.na(parent[seed_coded])]
  if (any(parent[ambiguous] == ambiguous) || (length(ambiguous) > 0 && !anyNA(parent))) {
    abort_netsounder("id", c(
      "The recruiter {format_values(unique(recruiter[ambiguous]))} in
       {format_rows(table$row[ambiguous])} is ambiguous: it could be a seed code, or the id of the
       respondent in {format_rows(table$row[unique(parent[ambiguous])])}.",
      i = "Use {.code NA} as the recruiter of each seed."
    ), call)
  }
  unknown <- which(is.na(parent))
  unknown <- unknown[!is.na(recruiter[unknown]) & !unknown %in% seed_coded]
  if (table$custom_seed_code && length(unique(recruiter[is.na(parent)])) == 1) unknown <- integer()
  check_any_match(parent, recruiter[unknown], table$columns$recruiter, table$columns$id, call)
  self_links <- which(parent == seq_along(parent))
  findings <- bind_findings(
    new_findings(
      "unknown_recruiter", unknown, paste("recruiter", quote_values(recruiter[unknown]))
    ),
    new_findings("own_recruiter", self_links),
    new_findings("mark_is_id", ambiguous, paste("recruiter", quote_values(recruiter[ambiguous]))),
    find_case_mismatches(recruiter, table$id, parent)
  )
  list(parent = replace(parent, self_links, NA), findings = findings)
}

resolve_coupon_links <- function(table, call) {
  presented <- read_label_column(table, table$columns$coupon, call)
  presented[find_seed_codes(presented)] <- NA
  issued <- read_issued_coupons(table, call)
  issued_labels <- issued$coupons
  holder <- issued$holder

  # A coupon is identified by the index of its first occurrence among the issued coupons.
  coupon <- match(issued_labels, issued_labels)
  redeemed <- match_labels(presented, issued_labels, call)
  unissued <- which(is.na(redeemed) & !is.na(presented))
  check_any_match(redeemed, presented[unissued], table$columns$coupon, table$columns$issued, call)
  # A form may list the redeemed coupon among those issued, which is not a self-recruitment.
  self_links <- which(redeemed[holder] == coupon)
  reissued <- is.unsorted(coupon, strictly = TRUE)
  candidate <- replace(coupon, self_links, NA)
  first_holder <- if (reissued) {
    holder[match(seq_along(issued_labels), candidate)]
  } else {
    replace(holder, self_links, NA)
  }
  parent <- first_holder[redeemed]
  disputed <- if (reissued) which(redeemed %in% candidate[which(holder != first_holder[candidate])])
  redemptions <- if (length(unissued) > 1 || any(tabulate(redeemed) > 1)) {
    replace(issued_labels[redeemed], unissued, presented[unissued])
  }
  # If no row has a seed code, the seeds are the respondents whose coupons were issued by the staff.
  if (!anyNA(presented) && anyDuplicated(presented[unissued]) == 0) unissued <- integer()
  findings <- bind_findings(
    new_findings("never_issued", unissued, paste("coupon", quote_values(presented[unissued]))),
    find_repeated_coupons("redeemed_twice", redemptions, table$row),
    if (reissued) find_repeated_coupons("issued_twice", issued_labels, table$row, holder),
    new_findings("disputed_coupon", disputed, paste("coupon", quote_values(presented[disputed]))),
    new_findings("own_recruiter", unique(holder[self_links][is.na(parent[holder[self_links]])])),
    new_findings("blank_coupon", if (issued$has_blanks) which(is.na(presented))),
    find_case_mismatches(presented, issued_labels, redeemed)
  )
  list(parent = replace(parent, disputed, NA), findings = findings)
}

# The issued `coupons`, the `holder` of each, and whether any were blank (`has_blanks`).
read_issued_coupons <- function(table, call) {
  issued_labels <- unlist(lapply(
    table$columns$issued, read_label_column, table = table, call = call
  ))
  blank <- is_seed_code(issued_labels)
  blank[find_labels(issued_labels, "-[0-9]*|[.]|n/a|none", issued_labels < 0L)] <- TRUE
  holder <- rep_len(seq_along(table$id), length(issued_labels))
  list(
    coupons = normalize_numeric_ids(issued_labels[!blank]), holder = holder[!blank],
    has_blanks = any(blank)
  )
}

# The links between a walk's steps, with the `ranking` that sorts the steps.
resolve_step_links <- function(table, call) {
  size <- length(table$id)
  step <- read_step_numbers(table, call)
  chain <- rep("", size)
  if (!is.null(table$columns$chain)) chain <- read_label_column(table, table$columns$chain, call)
  if (anyNA(chain)) {
    abort_netsounder(
      "walk", "{.arg chain} is blank in {format_rows(table$row[is.na(chain)])}.", call
    )
  }
  ranking <- order_labels(chain, step)
  previous <- rep(NA_integer_, size)
  previous[ranking] <- replace(c(NA, ranking[-size]), !duplicated(chain[ranking]), NA)
  tied <- which(step == step[previous])
  if (length(tied) > 0) {
    abort_netsounder("walk", c(
      "{.arg step} is repeated in {format_rows(table$row[sort(union(tied, previous[tied]))])}.",
      i = "If there are several walks, pass the column that identifies them as {.arg chain}."
    ), call)
  }
  links <- list(parent = previous)
  if (!is.null(table$columns$recruiter)) links <- resolve_visit_links(table, chain, ranking, call)
  self_loops <- which(table$id == table$id[links$parent])
  findings <- bind_findings(links$findings, new_findings("stay", self_loops))
  list(parent = links$parent, ranking = ranking, findings = findings)
}

read_step_numbers <- function(table, call) {
  if (is.null(table$columns$step)) {
    return(seq_along(table$id))
  }
  step <- parse_numbers(table$data[[table$columns$step]])
  if (anyNA(step)) {
    abort_netsounder(
      "walk", "{.arg step} is not a number in {format_rows(table$row[is.na(step)])}.", call
    )
  }
  step
}

resolve_visit_links <- function(table, chain, ranking, call) {
  recruiter <- read_label_column(table, table$columns$recruiter, call)
  source <- match_labels(recruiter, table$id, call)
  vertex <- match(table$id, table$id)
  latest <- parent <- rep(NA_integer_, length(vertex))
  for (i in ranking) {
    parent[i] <- latest[source[i]]
    latest[vertex[i]] <- i
  }
  parent[which(chain[parent] != chain)] <- NA
  unknown <- which(is.na(parent) & !is_seed_code(recruiter))
  detail <- paste("no earlier visit to", quote_values(recruiter[unknown]))
  list(parent = parent, findings = new_findings("unknown_recruiter", unknown, detail))
}

check_any_match <- function(matches, unknown, column, reference_columns, call) {
  if (length(unique(unknown)) > 2 && all(is.na(matches))) {
    abort_netsounder("column", c(
      "No value of the column {.field {column}} occurs in {.field {reference_columns}}:
       {format_values(unique(unknown))}.",
      i = "Check the column names: {.arg recruiter} must contain ids, and {.arg coupon} and
           {.arg issued} must contain coupons."
    ), call)
  }
}

# Pointer doubling: after at least as many steps as there are rows, every path that has not reached
# a seed is on a cycle.
abort_cycle <- function(table, parent, call) {
  for (doubling in seq_len(ceiling(log2(length(parent))))) parent <- parent[parent]
  abort_netsounder("cycle", c(
    "The recruitment links form a cycle through
     {format_rows(table$row[sort(unique(parent))], 10)}
     (ids {format_values(table$id[sort(unique(parent))], 10)}).",
    i = "A respondent cannot be recruited by a descendant. Correct the wrong link, or make one of
         these respondents a seed."
  ), call)
}
