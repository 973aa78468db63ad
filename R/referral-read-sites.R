# A site is one of several independent studies in a table. With rounds, each combination of location
# and round is a site. Ids and coupons are matched, and degrees are imputed, within sites.

max_sites <- 1000

# Each respondent's site as a factor, or NULL. Levels of several columns are joined by ", ".
read_sites <- function(table, call) {
  names <- unlist(table$columns[c("site", "round")])
  if (length(names) == 0) {
    return(NULL)
  }
  factors <- lapply(names, function(name) {
    cells <- table$data[[name]]
    values <- if (is_labelled(cells)) convert_values(cells, categories = TRUE) else cells
    if (anyNA(values)) {
      abort_netsounder("column", c(
        "The column {.field {name}} is blank in {format_rows(table$row[is.na(values)])}."
      ), call)
    }
    check_site_count(length(unique(values)), name, call)
    values <- factor(values)
    folded <- as_lower_case(levels(values))
    if (anyDuplicated(folded) > 0) {
      abort_netsounder("column", c(
        "{.field {name}} has values that differ only in letter case:
         {format_values(levels(values)[folded %in% folded[duplicated(folded)]])}.",
        i = "Use one spelling for each value."
      ), call)
    }
    values
  })
  site <- interaction(factors, drop = TRUE, sep = ", ", lex.order = TRUE)
  check_site_count(nlevels(site), names, call)
  site
}

check_site_count <- function(count, columns, call) {
  if (count > max_sites) {
    abort_netsounder("limit", c(
      "The table has {format_count(count)} sites or rounds by {.field {columns}}, which exceeds the
       limit of {format_count(max_sites)}.",
      i = "Each site or round must be an independent study. To estimate for subgroups of one study,
           use {.arg by} in the estimation function."
    ), call)
  }
}

get_site_codes <- function(sample) as.integer(sample$site %||% rep(1L, length(sample$id)))

# The indices of each site's members, among `count` respondents.
split_by_site <- function(site, count) {
  if (is.null(site)) list(seq_len(count)) else split(seq_len(count), site)
}

extract_site_table <- function(table, members) {
  if (length(members) == length(table$id)) {
    return(table)
  }
  role_columns <- table$data[unlist(table$columns)]
  table$data <- slice_table(role_columns, members)
  for (name in intersect(c("id", "row", "time"), names(table))) {
    table[[name]] <- table[[name]][members]
  }
  table
}

# Merges `site_results`, converting indices within each site's `members` to indices in the table.
join_sites <- function(site_results, members) {
  if (length(site_results) == 1) {
    return(site_results[[1]])
  }
  restore_table_order <- function(values) {
    unlist(values, use.names = FALSE)[order(unlist(members, use.names = FALSE))]
  }
  extract_field <- function(name) lapply(site_results, `[[`, name)
  findings <- Map(function(findings, index) {
    if (!is.null(findings)) replace(findings, "index", list(index[findings$index]))
  }, extract_field("findings"), members)
  rules <- extract_field("rule")
  list(
    parent = restore_table_order(Map(`[`, members, extract_field("parent"))),
    ranking = unlist(Map(`[`, members, extract_field("ranking")), use.names = FALSE),
    reported = restore_table_order(extract_field("reported")),
    effective = restore_table_order(extract_field("effective")),
    rule = if (any(lengths(rules) > 0)) {
      paste0("In ", rep(names(rules), lengths(rules)), ": ", unlist(rules))
    },
    findings = do.call(bind_findings, unname(findings))
  )
}

# One population size for each level of `site`. `population` is numeric, or names a column of
# `data`.
resolve_site_populations <- function(population, site, data, revisits, call) {
  if (is.null(population)) {
    return(NULL)
  }
  members <- split_by_site(site, nrow(data))
  if (identical(unique(unname(population)), Inf)) {
    return(rlang::set_names(rep(Inf, length(members)), levels(site)))
  }
  if (is.character(population)) {
    population <- read_population_column(population, members, data, call)
  }
  population <- order_by_site(population, site, "population", call)
  for (i in seq_along(members)) {
    arg <- if (is.null(site)) {
      "population"
    } else {
      paste0("population[", quote_values(levels(site)[i]), "]")
    }
    size <- if (is.null(site)) population else population[[i]]
    check_number(size, min = if (revisits) 1 else length(members[[i]]), arg = arg, call = call)
    check_count(ceiling(size), max = 1e12, arg = arg, call = call)
  }
  rlang::set_names(as.double(population), levels(site))
}

read_population_column <- function(name, members, data, call) {
  name <- find_column(data, name, "population", call)
  vapply(members, function(rows) {
    size <- unique(stats::na.omit(parse_numbers(data[[name]][rows])))
    if (length(size) != 1) {
      abort_netsounder("column", c(
        "The column {.field {name}} must contain one population size for each site, not
         {length(size)}."
      ), call)
    }
    size
  }, 0)
}

order_by_site <- function(values, site, arg, call) {
  if (is.null(site) || (nlevels(site) == 1 && length(values) == 1)) {
    if (is.numeric(values) && length(values) > 1) {
      abort_netsounder("argument", c(
        "{.arg {arg}} must be one number, not {length(values)}, since the sample has one site.",
        i = "For several sites, pass their column to {.fn referral_sample} as {.arg site}."
      ), call)
    }
    return(values)
  }
  index <- match(levels(site), names(values))
  if (anyNA(index) || anyDuplicated(names(values)) > 0) {
    abort_netsounder("argument", c(
      "{.arg {arg}} must have one number for each site, with the names
       {format_values(levels(site), 20)}."
    ), call)
  }
  values[index]
}
