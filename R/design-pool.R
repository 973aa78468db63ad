# The design of pooled crawls. Its units are those of its `members`, concatenated.

build_pool_design <- function(pool, members) {
  tables <- lapply(members, `[[`, "table")
  weights <- Map(`*`, lapply(members, `[[`, "weights"), compute_pool_weights(pool))
  table <- bind_tables(tables)
  new_design(
    "design_pool", pool, table, unlist(weights),
    c(stats::na.omit(vapply(members, `[[`, 0, "size")), NA)[1],
    members = members, member_index = rep(seq_along(members), lengths(weights)),
    first = !duplicated(table$id),
    tie_terms = unique(c(
      if (is.null(table$clustering)) "clustering", unlist(lapply(members, `[[`, "tie_terms"))
    )),
    scope = if (all(vapply(members, `[[`, "", "scope") == "reached")) "reached" else "population",
    size_remedy = "Supply it as {.arg population}, and omit {.arg scope}."
  )
}

# Concatenates the columns that are common to all `tables`.
bind_tables <- function(tables) {
  bind_columns <- function(lists, requested) {
    common_names <- Reduce(intersect, lapply(lists, names), requested)
    lapply(rlang::set_names(as.character(common_names)), function(name) {
      columns <- lapply(lists, `[[`, name)
      first_attributes <- attributes(columns[[1]])["labels"]
      column <- do.call(if (is.null(dim(columns[[1]]))) c else rbind, columns)
      if (is.null(first_attributes$labels)) {
        column
      } else {
        structure(column, labels = first_attributes$labels)
      }
    })
  }
  attributes <- lapply(tables, `[[`, "attributes")
  c(bind_columns(tables, c("position", "id", "degree", "clustering", "isolated")), list(
    n = tables[[1]]$n, attributes = bind_columns(attributes, names(attributes[[1]])),
    unavailable_terms = do.call(c, lapply(tables, `[[`, "unavailable_terms"))
  ))
}

# The members' ties of one `kind`, renumbered for the pool.
bind_ties <- function(members, kind) {
  sets <- lapply(members, function(member) member[[kind]] %||% member$ties)
  units <- lengths(lapply(members, `[[`, "weights"))
  rows <- vapply(sets, function(ties) length(ties$table$id), 0)
  renumbered <- Map(function(ties, count, rows_before, units_before) {
    list(
      from = ties$from + rows_before, to = ties$to + rows_before, row = ties$row + rows_before,
      unit = ties$unit + units_before, tie_weight = rep_len(ties$tie_weight, length(ties$unit)),
      common_neighbours = ties$common_neighbours, order = rep_len(ties$order, count)
    )
  }, sets, units, cumsum(rows) - rows, cumsum(units) - units)
  c(bind_pairs(renumbered), list(table = bind_tables(lapply(sets, `[[`, "table"))))
}

# The standard error of one pooled estimate, from each of the k members' weight s (`fraction`),
# `deviation` e from the pooled estimate, and `fits`. The variance is sum(s^2 se^2), with
# Satterthwaite's (1946) degrees of freedom. If Cochran's (1954) Q = sum(e^2 / se^2) is significant
# at 5%, or one of three or more members has no se, the between-member variance is used unless it is
# smaller: k / (k - 1) sum(s^2 e^2), on k - 1 degrees of freedom. Returns `std.error`, `df`, `skew`,
# `wilson_n` and `status`.
compute_pooled_error <- function(fraction, deviation, fits) {
  used <- fraction > 0
  count <- sum(used)
  fits <- subset_pairs(fits, used)
  std_errors <- replace(fits$std.error, fits$status == status_codes[["no_variation"]], 0)
  contributions <- fraction[used] * std_errors
  error <- sqrt(sum(contributions^2))
  df <- error^4 / sum(contributions^4 / fits$df, na.rm = TRUE)
  between <- sqrt(count / (count - 1) * sum((fraction * deviation)[used]^2))
  q <- sum((deviation[used] / std_errors)[std_errors > 0]^2)
  if (isTRUE(error == 0 && between > 0)) q <- Inf
  disagree <- if (is.na(error)) count > 2 else count > 1 && q > stats::qchisq(0.95, count - 1)
  status <- if (is.na(error) || count == 0) {
    c(fits$status[is.na(std_errors)], status_codes[["too_short"]])
  }
  if (disagree && !isTRUE(between <= error)) {
    return(c(between, count - 1, 0, sum(fits$wilson_n), status_codes[["ok"]]))
  }
  status <- status[1] %||% status_codes[[if (error > 0) "ok" else "no_variation"]]
  result <- c(error, df, sum((contributions / error)^3 * fits$skew))
  c(if (status == status_codes[["ok"]]) result else c(NA, NA, 0), sum(fits$wilson_n), status)
}

# lintr recognises a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
as_design.netsounder_pool <- function(x, ..., call) {
  x <- check_pool(x, "x", call)
  build_pool_design(x, lapply(x$crawls, as_design, ..., call = call))
}

#' @export
select_design.design_pool <- function(design, variables) {
  members <- lapply(design$members, select_design, variables)
  if (identical(members, design$members)) design else build_pool_design(design$sample, members)
}

#' @export
compute_design_errors.design_pool <- function(design, influences, call) {
  rows <- split(seq_along(design$member_index), design$member_index)
  fits <- Map(function(member, units) {
    member_influences <- lapply(influences, function(x) {
      replace(x, c("residual", "in_domain"), list(x$residual[units], x$in_domain[units]))
    })
    compute_design_errors(member, member_influences, call)
  }, design$members, rows)
  # The members may all have missed the same part. Among many members, one is likely to report a
  # missed part by chance, so the evidence must come from at least half of the pool's weight.
  unreached <- do.call(rbind, lapply(fits, `[[`, "unreached"))
  is_evident <- c(compute_pool_weights(design$sample) %*% (unreached > 0)) >= 0.5
  unreached <- ifelse(is_evident, apply(unreached, 2, max), 0)
  fits <- lapply(fits, `[`, c("std.error", "df", "skew", "wilson_n", "status"))
  errors <- vapply(seq_along(influences), function(i) {
    sum_by_member <- function(values) {
      cpp_sum_by_group(design$weights * values, design$member_index, length(rows))
    }
    fractions <- sum_by_member(influences[[i]]$in_domain %||% 1)
    compute_pooled_error(
      fractions / max(sum(fractions), .Machine$double.xmin),
      sum_by_member(influences[[i]]$residual) / fractions, bind_pairs(lapply(fits, subset_pairs, i))
    )
  }, numeric(5))
  fits <- list(
    std.error = errors[1, ], df = errors[2, ], skew = errors[3, ], wilson_n = errors[4, ],
    status = as.integer(errors[5, ]), unreached = unreached
  )
  withhold_tie_statistics(fits, design, influences)
}

#' @export
build_tie_design.design_pool <- function(design, needs_partial, call) {
  # A member that is a census counts common neighbours only if `tie_terms` includes "clustering".
  members <- lapply(design$members, replace, "tie_terms", "clustering")
  members <- lapply(members, build_tie_design, needs_partial, call)
  pooled_ties <- list(ties = bind_ties(members, "ties"), overlaps = bind_ties(members, "overlaps"))
  replace(build_pool_design(design$sample, members), names(pooled_ties), pooled_ties)
}

#' @export
count_wedges.design_pool <- function(design, member, call) {
  count_wedges.design_crawl(design, member, call)
}

#' @export
count_reciprocated.design_pool <- function(design, member, call) {
  count_reciprocated.design_crawl(design, member, call)
}

#' @export
describe_design.design_pool <- function(design) {
  list(
    means = "Means over vertices", by = format_pool_label(design$sample),
    source = "one of the crawls",
    notes = unique(unlist(lapply(design$sample$crawls, format_remote_notes)))
  )
}

# nolint end
