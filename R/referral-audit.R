# For each problem: its name in the singular and the plural, and how the reader handles it. Ordered
# by decreasing severity.
audit_problems <- list(
  zero_kept = c(
    "zero of a 0/1 variable, though 0 is the missing code",
    "zeros of 0/1 variables, though 0 is the missing code",
    "kept as 0, since otherwise only ones would remain (see `keep_zeros`)"
  ),
  unknown_recruiter = c("unknown recruiter", "unknown recruiters", "read as a seed"),
  never_issued = c("coupon never issued", "coupons never issued", "read as a seed"),
  redeemed_twice = c(
    "repeated redemption of a coupon", "repeated redemptions of a coupon",
    "each kept, as a recruit of the coupon's holder if there is one"
  ),
  issued_twice = c(
    "coupon issued twice", "coupons issued twice",
    "no effect, unless the coupon has two holders and was redeemed"
  ),
  disputed_coupon = c(
    "redeemed coupon with several holders", "redeemed coupons with several holders",
    "read as a seed"
  ),
  own_recruiter = c("self-recruitment", "self-recruitments", "read as a seed"),
  blank_coupon = c(
    "blank coupon", "blank coupons", "read as a seed, and not matched to blank issued coupons"
  ),
  mark_is_id = c(
    "recruiter that is both a seed code and an id", "recruiters that are both seed codes and ids",
    "read as the respondent with that id"
  ),
  letter_case = c("case-insensitive match", "case-insensitive matches", "accepted"),
  many_recruits = c(
    "respondent with more recruits than coupons", "respondents with more recruits than coupons",
    "kept"
  ),
  before_recruiter = c(
    "time before the recruiter's", "times before the recruiter's", "read as the recruiter's time"
  ),
  far_time = c("outlying time", "outlying times", "kept"),
  no_time = c("blank time", "blank times", "read as the recruiter's time"),
  stay = c(
    "step that stays at its vertex", "steps that stay at their vertex",
    "kept, but inverse-degree weights are invalid if this is a Metropolis walk"
  ),
  negative_degree = c("negative degree", "negative degrees", "read as NA"),
  worded_degree = c("non-numeric degree", "non-numeric degrees", "read as NA"),
  no_degree = c("degree of 0 or NA", "degrees of 0 or NA", "handled by `missing_degree`"),
  low_degree = c(
    "degree below the number of recruits", "degrees below the number of recruits", "kept"
  ),
  large_degree = c(
    "degree as large as the population", "degrees as large as the population", "kept (see `trim`)"
  ),
  fractional_degree = c("fractional degree", "fractional degrees", "kept"),
  coded_degree = c(
    "degree that resembles a nonresponse code", "degrees that resemble a nonresponse code", "kept"
  ),
  changed_degree = c(
    "degree that differs between visits", "degrees that differ between visits", "kept"
  ),
  stray_text = c(
    "non-numeric value in a numeric variable", "non-numeric values in numeric variables",
    "the variable is read as text, and is therefore categorical"
  ),
  zero_erased = c(
    "zero that is the missing code", "zeros that are the missing code",
    "read as NA (see `keep_zeros`)"
  )
)

# Audit findings of one `problem`, or NULL if there are none. `index` refers to the respondent
# table.
new_findings <- function(problem, index, detail = "") {
  if (length(index) > 0) {
    list(
      problem = rep(problem, length(index)), index = index, detail = rep_len(detail, length(index))
    )
  }
}

bind_findings <- function(...) {
  findings <- list(...)
  findings <- unname(findings[lengths(findings) > 0])
  if (length(findings) > 0) do.call(Map, c(list(c), findings))
}

# One finding for each occurrence of a coupon after its first.
find_repeated_coupons <- function(problem, coupons, rows, index = seq_along(coupons)) {
  if (anyDuplicated(coupons[!is.na(coupons)]) == 0) {
    return(NULL)
  }
  coupons <- coupons[order(index)]
  index <- sort(index)
  repeats <- which(duplicated(coupons, incomparables = NA))
  first <- index[match(coupons[repeats], coupons)]
  location <- ifelse(
    first == index[repeats], "twice in this row", paste("also in row", rows[first])
  )
  new_findings(
    problem, index[repeats], paste0("coupon ", quote_values(coupons[repeats]), ", ", location)
  )
}

find_case_mismatches <- function(labels, reference_labels, positions) {
  if (is.integer(labels) || is.integer(reference_labels)) {
    return(NULL)
  }
  matched <- reference_labels[positions]
  mismatches <- which(labels != matched)
  mismatches <- mismatches[normalize_ids(labels[mismatches]) != normalize_ids(matched[mismatches])]
  new_findings(
    "letter_case", mismatches,
    paste(quote_values(labels[mismatches]), "for", quote_values(matched[mismatches]))
  )
}

quote_values <- function(x) encodeString(as.character(x), quote = '"')

format_rows <- function(rows, max_count = 5) {
  paste(if (length(rows) == 1) "row" else "rows", format_values(rows, max_count))
}

empty_audit <- data.frame(
  row = integer(), id = character(), problem = character(), detail = character(),
  reading = character()
)

build_audit_table <- function(findings, table) {
  if (is.null(findings)) {
    return(empty_audit)
  }
  ordering <- order(match(findings$problem, names(audit_problems)), findings$index)
  index <- findings$index[ordering]
  problem <- findings$problem[ordering]
  list2DF(list(
    row = table$row[index], id = as.character(table$id[index]), problem = problem,
    detail = findings$detail[ordering],
    reading = unname(vapply(audit_problems, `[`, "", 3)[problem])
  ))
}

split_audit <- function(audit) split(audit, factor(audit$problem, unique(audit$problem)))

format_problem_count <- function(group) {
  nouns <- audit_problems[[group$problem[1]]]
  format_count_noun(nrow(group), nouns[1], nouns[2])
}

report_audit <- function(sample) {
  if (length(sample$id) > 2 && max(sample$wave) == 0) {
    inform_netsounder("unlinked", c(
      "No respondent has a recruiter, so all {format_count(length(sample$id))} rows are read as
       seeds.",
      i = "Intervals will assume independent respondents. Check the recruiter or coupon columns."
    ))
  }
  if (nrow(sample$audit) == 0) {
    return(invisible())
  }
  lines <- vapply(split_audit(sample$audit), function(group) {
    rows <- format_rows(unique(group$row), 10)
    paste0(format_problem_count(group), ", in ", rows, ": ", group$reading[1], ".")
  }, "")
  inform_netsounder("audit", c(
    "The audit of {format_count_noun(length(sample$id), 'row')} found:",
    rlang::set_names(paste0("{lines[[", seq_along(lines), "]]}"), "*"),
    i = if (!is.null(sample$degree_rule)) "{paste(sample$degree_rule, collapse = ' ')}",
    i = "{.fn summary} gives the details."
  ))
}

print_audit <- function(audit, max_count) {
  if (nrow(audit) == 0) write_text("The audit found no problems.")
  for (group in split_audit(audit)) {
    write_text("", paste0(format_problem_count(group), ": ", group$reading[1]))
    shown <- utils::head(group, max_count)
    writeLines(paste0(
      "  row ", format(shown$row), "  id ", quote_values(shown$id),
      ifelse(nzchar(shown$detail), ": ", ""), shown$detail
    ))
    omitted_count <- nrow(group) - nrow(shown)
    if (omitted_count > 0) {
      writeLines(paste("  and", format_count(omitted_count), "more, in summary(x)$audit"))
    }
  }
}
