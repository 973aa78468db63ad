# The degrees as `reported`, with nonresponse as NA, and the `effective` degrees after `rule` has
# been applied to 0 and NA.
read_degrees <- function(table, parent, rule, call) {
  cells <- .subset2(table$data, table$columns$degree)
  check_degree_type(cells, table$columns$degree, call)
  cells <- strip_labels(prepare_values(cells))
  degree <- parse_numbers(cells)
  unusable <- which(!(is.finite(degree) & degree > 0))
  non_numeric <- unusable[
    !is.finite(degree[unusable]) & !is.na(cells[unusable]) & !cells[unusable] %in% "NA"
  ]
  if (!is.numeric(cells) || length(non_numeric) > 0) {
    check_degree_text(table, cells, non_numeric, call)
  }
  negative <- unusable[which(degree[unusable] < 0)]
  reported <- replace(degree, negative, NA)
  if (length(unusable) == length(degree)) {
    abort_netsounder("degree", c(
      "The column {.field {table$columns$degree}} contains no positive degree."
    ), call)
  }
  blank <- unusable[!unusable %in% c(non_numeric, negative)]
  findings <- bind_findings(
    new_findings("negative_degree", negative, format_degree(degree[negative])),
    new_findings("worded_degree", non_numeric, paste("degree", quote_values(cells[non_numeric]))),
    new_findings("no_degree", blank, format_degree(degree[blank])),
    find_suspect_degrees(table, replace(degree, unusable, NA), parent)
  )
  c(list(reported = reported, findings = findings), apply_degree_rule(degree, unusable, rule))
}

format_degree <- function(degree) paste("degree", format_number(degree))

check_degree_type <- function(cells, name, call) {
  coded <- if (is_labelled(cells)) Filter(function(code) code > 0, find_labelled_codes(cells))
  if (length(coded) > 0) abort_labelled(coded, name, call)
  if (!is.numeric(cells) && !is.character(cells) && !is.factor(cells) && !all(is.na(cells))) {
    abort_netsounder("degree", c(
      "{.arg degree} must name a numeric column, not {describe_value(cells)}."
    ), call)
  }
}

# Text without a digit is nonresponse. Text with a digit is an answer that cannot be parsed
# unambiguously, and is an error.
check_degree_text <- function(table, cells, non_numeric, call) {
  ambiguous <- non_numeric[
    grepl("[0-9]", cells[non_numeric], useBytes = TRUE) |
      is.infinite(parse_numbers(cells[non_numeric]))
  ]
  # If other degrees have no decimal point, "1.200" may mean 1200.
  find_matches <- function(pattern) grep(pattern, cells, perl = TRUE, useBytes = TRUE)
  thousands <- if (!is.numeric(cells)) find_matches("^[1-9][0-9]{0,2}[.][0-9]{3}$")
  if (length(thousands) > 0 && length(find_matches("^[1-9][0-9]*$")) > 0) {
    ambiguous <- sort(c(ambiguous, thousands))
  }
  if (length(ambiguous) > 0) {
    abort_netsounder("degree", c(
      "The column {.field {table$columns$degree}} is not an unambiguous, finite number in
       {format_rows(table$row[ambiguous])}: {format_values(cells[ambiguous])}.",
      i = "Write each degree as one number, without separators, or as {.code NA}."
    ), call)
  }
}

nonresponse_codes <- outer(10^(3:6), 1:3, `-`)

find_suspect_degrees <- function(table, degree, parent) {
  recruits <- tabulate(parent, length(degree))
  first_visit <- if (table$revisits) match(table$id, table$id)
  # With replacement, one contact can be recruited many times.
  low <- if (anyDuplicated(first_visit) == 0) which(degree < recruits)
  fractional <- which(degree != floor(degree))
  large <- which(degree > 990)
  coded <- large[degree[large] %in% nonresponse_codes]
  changed <- which(degree != degree[first_visit])
  bind_findings(
    new_findings(
      "low_degree", low, paste(format_degree(degree[low]), "with", recruits[low], "recruits")
    ),
    new_findings("fractional_degree", fractional, format_degree(degree[fractional])),
    new_findings("coded_degree", coded, format_degree(degree[coded])),
    new_findings("changed_degree", changed, paste0(
      format_degree(degree[changed]), ", but ", format_number(degree[first_visit[changed]]),
      " in row ", table$row[first_visit[changed]]
    ))
  )
}

apply_degree_rule <- function(degree, unusable, rule) {
  if (length(unusable) == 0) {
    return(list(effective = degree, rule = NULL))
  }
  value <- switch(rule,
    median = stats::median(degree[-unusable]),
    largest = max(degree[-unusable]),
    drop = NA_real_
  )
  action <- paste0("assigned the ", rule, " degree, ", format_number(value))
  list(effective = replace(degree, unusable, value), rule = paste0(
    format_count_noun(length(unusable), "respondent"), " with a degree of 0 or NA ",
    if (length(unusable) == 1) "is " else "are ",
    if (rule == "drop") "excluded from the estimates" else action,
    " (missing_degree = \"", rule, "\")."
  ))
}

trim_degrees <- function(degrees, trim) {
  trimmed_count <- sum(degrees$effective < trim[1] | degrees$effective > trim[2], na.rm = TRUE)
  if (trimmed_count > 0) {
    degrees$effective <- pmin(pmax(degrees$effective, trim[1]), trim[2])
    degrees$rule <- c(degrees$rule, paste0(
      format_count_noun(trimmed_count, "degree"), " trimmed to the range ", format_number(trim[1]),
      " to ", format_number(trim[2]), "."
    ))
  }
  degrees
}
