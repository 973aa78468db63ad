#' A respondent-driven sample, from a table of respondents
#'
#' Builds the recruitment trees from recruiters' ids or from coupons, and audits the table for data
#' errors. Pass the result to [estimate_mean()] or another estimation function.
#' [referral_estimators] describes the estimators and their intervals.
#'
#' @section Reading the table:
#' A seed is identified by a recruiter or coupon that is `NA`, empty, `0`, `-1` or `"seed"` in any
#' letter case. An `rds.data.frame` may use any other single value as its seed code. A respondent
#' whose coupon was not issued to any respondent is also a seed. The audit does not report such
#' coupons if no seed has a seed code and each of them occurs in only one row.
#'
#' Leading and trailing spaces, empty rows and the order of the rows are ignored, and empty text is
#' read as `NA`. Ids and coupons may be numbers in one column and text in another: `"007"`
#' matches 7. Degrees may be text or a factor.
#'
#' @section The audit:
#' One message lists the rows that have problems, and `summary(x)$audit` is the complete table of
#' problems.
#'
#' | Problem | Interpretation |
#' |---|---|
#' | An unknown recruiter, or a coupon that was never issued | A seed |
#' | A coupon issued to two respondents | The respondent who redeemed it is a seed |
#' | A coupon issued twice to one respondent | That respondent is the recruiter |
#' | A coupon redeemed twice | Both are recruits of its holder |
#' | A blank coupon, where some issued coupons are blank too | A seed: blanks never match |
#' | A respondent who is their own recruiter | A seed |
#' | An id or coupon that matches only in another letter case | A match |
#' | A degree that is negative, or words such as "refused" | A missing degree |
#' | A degree below the number of recruits, fractional, or like the nonresponse code 999 | Kept |
#' | A degree as large as the `population`, or more recruits than `coupons` | Kept |
#' | A `time` that is blank, or before the recruiter's | The recruiter's time |
#' | A `time` that is an outlier | Kept |
#'
#' The following are ambiguous, and are errors: a missing or repeated id, a recruitment cycle, a
#' degree such as "10+" or "1,200", a row of totals, and an id of 0 if 0 is also the seed code.
#'
#' @section Degrees of 0 or NA:
#' A respondent's weight is approximately proportional to the inverse of their degree, so each
#' degree must be positive. `missing_degree = "median"` imputes the median of the positive degrees,
#' which gives a typical weight. `"largest"` imputes the largest degree, as the RDS package does,
#' which gives the smallest weight. `"drop"` excludes those respondents from the estimates, but
#' retains them in the tree to link their recruits. If many degrees are missing, compare the
#' estimates under the three rules.
#'
#' @section Sites and rounds:
#' Each combination of `site` and `round` is an independent study, with separate ids, weights and
#' population size. Estimates that pool sites weight them by `population`, and therefore require it.
#' Rounds are never pooled: estimate with the round's column in `by`, and use [compare_groups()] to
#' test differences or a trend between rounds. A sample can have at most 1,000 combinations of
#' `site` and `round`.
#'
#' @section A walk recorded elsewhere:
#' With `revisits = TRUE` each row is one step of a simple random walk, and ids may repeat. Rows are
#' sorted by `step` if it is supplied, and otherwise used in table order. A row's predecessor is the
#' previous row of its `chain` or, if `recruiter` is supplied, the latest earlier visit to the
#' recruiter's id.
#'
#' @param data A data frame with one row per respondent, and at most 100 million rows. For an
#'   `rds.data.frame` from the RDS package, its attributes supply the defaults of `id`, `recruiter`,
#'   `degree`, `population` and `time`.
#' @param id,recruiter,degree Names of the columns that hold each respondent's id, their recruiter's
#'   id, and their number of contacts in the population.
#' @param coupon,issued An alternative to `recruiter`. `coupon` names the column of the coupon that
#'   each respondent redeemed, and `issued` names the columns of the coupons issued to them.
#' @param missing_degree The rule for a degree of 0 or `NA`: see the section "Degrees of 0 or NA".
#' @param revisits Whether the rows are the steps of a walk that can return to a vertex.
#' @param step,chain With `revisits = TRUE`, the names of optional columns that hold the step number
#'   and identify the walk, if there are several.
#' @param site,round The names of optional columns that identify the study's location and its
#'   repetition.
#' @param time The name of an optional column of times of enrolment: dates, date-times, numbers, or
#'   text such as `"2024-03-31 14:25"`.
#' @param population The population size: one number, a vector named by site, or the name of a
#'   column that holds each site's size. With both `site` and `round`, the vector's names have the
#'   form `"north, 2024"`. `Inf` declares that the sampling fraction is small.
#' @param trim The minimum and maximum degree to use, such as `c(3, 100)`. A degree outside this
#'   range is replaced by the nearer limit, which bounds the weight of any one respondent.
#' @param coupons The number of coupons issued to each respondent. The audit reports respondents
#'   with more recruits than `coupons`.
#' @return A `netsounder_referral`. `as.data.frame()` and `tidy()` give a row per respondent, in
#'   the order of `data`: `id`, `recruiter`, `seed` (the id at the root of the tree), `wave`,
#'   `recruits`, `degree` (after `missing_degree` and `trim`), then the other columns. `summary()`
#'   returns the data frames `trees` and `audit`, and [plot()][plot.netsounder_referral] draws the
#'   trees.
#' @seealso [referral_edits] to add variables, [read_rdsat()] for RDSAT files, and
#'   [draw_referrals()] to simulate a study.
#' @examples
#' study <- data.frame(
#'   id = 1:6, contacts = c(8, 3, 12, NA, 5, 6), smokes = c(1, 0, 1, 1, 0, 0),
#'   by = c("seed", 1, 1, 2, 2, 3),
#'   redeemed = c(NA, "A1", "A2", "B1", "B1", "Z9"),
#'   issued1 = paste0(LETTERS[1:6], 1), issued2 = paste0(LETTERS[1:6], 2)
#' )
#' referral_sample(study, "id", "by", "contacts")
#'
#' from_coupons <- referral_sample(
#'   study, "id",
#'   degree = "contacts", coupon = "redeemed", issued = c("issued1", "issued2")
#' )
#' summary(from_coupons)
#'
#' walk <- data.frame(user = c("a", "b", "a", "c"), friends = c(2, 5, 2, 9))
#' referral_sample(walk, "user", degree = "friends", revisits = TRUE)
#' @export
referral_sample <- function(data, id = NULL, recruiter = NULL, degree = NULL,
                            coupon = NULL, issued = NULL,
                            missing_degree = c("median", "largest", "drop"),
                            revisits = FALSE, step = NULL, chain = NULL, site = NULL, round = NULL,
                            time = NULL, population = NULL, trim = NULL, coupons = NULL) {
  rule <- match_choice(missing_degree, c("median", "largest", "drop"))
  check_flag(revisits)
  if (!is.null(coupons)) check_count(coupons)
  is_valid_trim <- is.numeric(trim) && length(trim) == 2 && isTRUE(trim[2] >= max(trim[1], 1))
  if (!is.null(trim) && !is_valid_trim) {
    abort_netsounder("argument", c(
      "{.arg trim} must be the minimum and maximum degree, as in {.code c(3, 100)}, not
       {describe_value(trim)}."
    ))
  }
  columns <- list(
    id = id, recruiter = recruiter, degree = degree, coupon = coupon, issued = issued,
    step = step, chain = chain, site = site, round = round, time = time
  )
  limits <- list(population = population, trim = trim, coupons = coupons)
  read_referrals(data, columns, rule, revisits, limits = limits)
}

# `findings` contains any audit findings from the parser of the file that `data` came from.
read_referrals <- function(data, columns, rule, revisits = FALSE, findings = NULL, limits = list(),
                           call = caller_env()) {
  table <- build_respondent_table(data, columns, revisits, call)
  table$time <- read_times(table, call)
  population <- limits$population %||% if (is.null(table$site)) get_rds_population(data, table)
  population <- resolve_site_populations(population, table$site, table$data, revisits, call)
  members <- split_by_site(table$site, length(table$id))
  report_progress <- new_throttled_progress("Reading sites", length(members))
  parsed <- join_sites(Map(function(rows, size) {
    report_progress()
    read_site(extract_site_table(table, rows), rule, replace(limits, "population", size), call)
  }, members, population %||% Inf), members)
  table$data[[table$columns$degree]] <- parsed$reported
  sample <- new_referral(
    table$id, parsed$parent, parsed$effective, table$data, table$row, parsed$ranking
  )
  if (length(sample$id) < length(table$id)) abort_cycle(table, parsed$parent, call)
  table_index <- if (!is.null(table$site) || !is.null(table$time)) match(sample$row, table$row)
  changes <- list(
    revisits = revisits, population = population, table_rows = nrow(data),
    columns = table$columns, degree_rule = parsed$rule, site = table$site[table_index],
    time = table$time[table_index],
    audit = build_audit_table(bind_findings(parsed$findings, findings), table)
  )
  sample[names(changes)] <- changes
  report_audit(sample)
  sample
}

read_site <- function(table, rule, limits, call) {
  check_respondent_ids(table, table$revisits, call)
  links <- if (table$revisits) {
    resolve_step_links(table, call)
  } else if (is.null(table$columns$coupon)) {
    resolve_recruiter_links(table, call)
  } else {
    resolve_coupon_links(table, call)
  }
  degrees <- trim_degrees(read_degrees(table, links$parent, rule, call), limits$trim)
  recruits <- tabulate(links$parent, length(table$id))
  excess_recruits <- which(recruits > (limits$coupons %||% Inf))
  large_degrees <- which(degrees$reported >= limits$population)
  list(
    parent = links$parent, ranking = links$ranking %||% order_labels(table$id),
    reported = degrees$reported, effective = degrees$effective, rule = degrees$rule,
    findings = bind_findings(
      links$findings, degrees$findings, find_suspect_times(table$time, links$parent),
      new_findings("many_recruits", excess_recruits, paste(recruits[excess_recruits], "recruits")),
      new_findings("large_degree", large_degrees, format_degree(degrees$reported[large_degrees]))
    )
  )
}

# Respondents are ordered by site, then by tree, then breadth first. Seeds and siblings are in the
# order of `ranking`.
# - `parent`: the recruiter's index, NA for a seed. `wave` is 0-based, and `tree` is 1-based.
# - `degree`: positive, or NA for a respondent who is in the tree but has weight 0.
# - `row`: the row in the user's table, which has `subset_vertex_table` rows, including empty ones.
# - `revisits`: TRUE if sampling was with replacement, so that ids can repeat.
# - `degree_rule`: sentences that describe imputed or trimmed degrees, or NULL if there are none.
# - `site`, `time`: a factor, and the enrolment times, if supplied. `population` has one value per
#   site.
new_referral <- function(id, parent, degree, data, row = seq_along(id), ranking = NULL) {
  ranking <- ranking %||% order_labels(id)
  forest <- cpp_order_forest(parent, ranking)
  ordering <- forest$respondents
  data <- slice_table(data, ordering)
  structure(
    list(
      format = object_format,
      id = as_id(id[ordering]), parent = forest$parents, wave = forest$waves,
      tree = cumsum(forest$waves == 0), degree = degree[ordering], data = data, row = row[ordering],
      table_rows = length(id), columns = list(), revisits = FALSE, population = NULL,
      audit = empty_audit, degree_rule = NULL, added_seeds = 0
    ),
    class = "netsounder_referral"
  )
}

are_same_values <- function(a, b) identical(a, b) || identical(paste(a), paste(b))

# A table of `joined`, then the `extra_columns` that do not duplicate a column of the same name.
# Names are made unique.
join_columns <- function(columns, extra_columns) {
  for (name in intersect(names(columns), names(extra_columns))) {
    if (are_same_values(columns[[name]], extra_columns[[name]])) extra_columns[[name]] <- NULL
  }
  joined <- c(columns, extra_columns)
  new_table(joined, length(columns[[1]]), make.unique(names(joined)))
}
