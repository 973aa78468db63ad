#' @export
as.data.frame.netsounder_estimate <- function(x, ...) build_estimate_table(check_estimate(x))

build_estimate_table <- function(x) {
  fits <- x$fits
  ess <- compute_effective_size(x)
  columns <- c(
    fits[c("estimate", "std.error")], compute_estimate_limits(x),
    if (isTRUE(x$tested)) list(p.value = x$released$p.value %||% compute_p_values(fits)),
    fits[names(fits) == "p.joint"],
    fits[c("n", if (!all(is.na(fits$cases))) "cases")], list(ess = ess, df = fits$df),
    compute_design_columns(x$design, x, ess)
  )
  list2DF(c(rename_label_columns(get_label_columns(x$labels), names(columns)), columns))
}

get_label_columns <- function(labels) c(labels["term"], labels$detail, labels$by)

# Row names as `lm()` would give them, prefixed by the subgroup.
format_row_names <- function(labels) {
  do.call(paste, c(unname(labels$by), list(labels$name, sep = ":")))
}

format_subgroup_names <- function(labels) {
  if (length(labels$by) > 0) do.call(paste, c(unname(labels$by), sep = ", "))
}

compute_effective_size <- function(x) {
  variances <- unlist(map_influences(x$influences, function(influence) {
    weights <- influence$class_weighted$weights %||% x$design$weights
    influence <- influence$class_weighted %||% influence
    sum(weights * influence$residual^2) / sum(weights[influence$in_domain %||% TRUE])
  }))
  ifelse(x$fits$std.error == 0, Inf, variances / x$fits$std.error^2)
}

#' @export
tidy.netsounder_estimate <- function(x, ...) {
  x <- check_estimate(x)
  x$level <- get_tidy_level(...) %||% x$level
  table <- build_estimate_table(x)
  if (isTRUE(list(...)[["exponentiate"]])) {
    scaled <- c("estimate", "conf.low", "conf.high")
    table[scaled] <- exp(table[scaled])
  }
  table
}

# broom's `conf.level`, if supplied. Other arguments, which table packages pass, are ignored.
get_tidy_level <- function(..., call = caller_env()) {
  level <- list(...)[["conf.level"]]
  if (!is.null(level)) check_probability(level, "conf.level", call)
  level
}

# Renames any label column whose name is in `reserved`, the names of the result's other columns.
rename_label_columns <- function(labels, reserved) {
  rlang::set_names(labels, utils::tail(make.unique(c(reserved, names(labels))), length(labels)))
}

#' @importFrom stats coef confint vcov weights
#' @export
coef.netsounder_estimate <- function(object, ...) {
  x <- check_estimate(object)
  rlang::set_names(x$fits$estimate, format_row_names(x$labels))
}

#' @export
confint.netsounder_estimate <- function(object, parm, level = object$level, ...) {
  x <- check_estimate(object)
  check_probability(level)
  limits <- do.call(cbind, compute_estimate_limits(x, level))
  dimnames(limits) <- list(format_row_names(x$labels), format_tail_names(level))
  if (missing(parm)) limits else select_limits(limits, parm)
}

select_limits <- function(limits, parm, call = caller_env()) {
  tryCatch(limits[parm, , drop = FALSE], error = function(cause) {
    abort_netsounder(
      "argument", "{.arg parm} must select among {format_values(rownames(limits), 20)}.", call
    )
  })
}

format_tail_names <- function(level) {
  paste(format_number(round(50 * c(1 - level, 1 + level), 6)), "%")
}

#' @export
weights.netsounder_estimate <- function(object, term = NULL, ...) {
  check_no_dots(...)
  x <- check_estimate(object)
  get_design_weights(x$design, x, term, rlang::current_env())
}

#' @export
print.netsounder_estimate <- function(x, digits = NULL, ...) {
  estimate <- check_estimate(x)
  table <- build_estimate_table(estimate)
  is_sampled_mean <- isTRUE(estimate$means) && !all(table$std.error %in% 0)
  omitted <- c(
    "df", if (!is.null(estimate$design$scope)) "scope", if (!is_sampled_mean) "deff",
    if (!is_sampled_mean || !is.null(table[["deff"]])) "ess"
  )
  print_estimates(estimate, table[!names(table) %in% omitted], digits)
  invisible(x)
}

print_estimates <- function(x, table, digits) {
  text <- describe_design(x$design)
  # A numeric subgroup value, such as a year, is a label and has no thousands separator.
  groups <- 1 + length(x$labels$detail) + seq_along(x$labels$by)
  table[groups] <- lapply(table[groups], function(values) {
    if (is.numeric(values) && !is.object(values)) format_number(values) else values
  })
  write_text(
    paste0(
      if (isTRUE(x$means)) text$means else x$title,
      if (!is.null(x$subset)) paste0(" where ", x$subset),
      if (!isTRUE(text$exact)) paste0(", with ", format_number(100 * x$level), "% intervals")
    ),
    paste("By", text$by), ""
  )
  print_fits(table, x$fits, digits)
  missing <- if (length(x$missing) > 0) format_missing_note(x$missing)
  notes <- c(format_error_notes(x, text$source), missing, text$notes)
  if (length(notes) > 0) write_text("", notes)
}

# Notes that explain why rows lack the usual standard error. `source` is a noun phrase for the
# sample.
format_error_notes <- function(x, source) {
  format_note <- function(affected, prefix, ...) {
    names <- format_row_names(x$labels)[affected]
    if (length(names) > 0) paste0(prefix, " for ", format_values(names), ": ", paste(...), ".")
  }
  has_status <- function(status) x$fits$status == status_codes[[status]]
  is_newcombe <- seq_along(x$fits$status) %in% which(lengths(x$fits$proportions) > 0)
  reason <- if (is.null(x$fits$p.joint)) {
    paste("there is too little information in", source)
  } else {
    paste0(
      "a subgroup has no standard error", if (x$fits$logged[1]) ", or its estimate is not positive"
    )
  }
  c(
    format_note(
      has_status("undercoverage"), "No interval", source, "missed part of the network"
    ),
    format_note(
      which(x$fits$unreached > 0 & !has_status("undercoverage")), "Worst-case limits", source,
      "missed part of the network"
    ),
    if (any(has_status("undercoverage"), x$fits$unreached > 0)) {
      "To estimate the part that was reached, use `scope = \"reached\"`."
    },
    format_note(has_status("too_short") & !is_newcombe, "No standard error", reason),
    format_note(
      is_newcombe, "Newcombe's method", "a proportion is 0 or 1, and has no standard error"
    ),
    format_note(
      is.na(x$fits$p.joint), "No joint test",
      "a pair of subgroups has no test. Merge or exclude the affected subgroup"
    ),
    format_note(
      has_status("no_variation"), "No standard error", "the values did not vary in", source
    ),
    format_note(
      which(has_status("ok") & is.na(x$fits$std.error)), "No confidence limit",
      "the limit lies outside the range of values in", source
    ),
    format_note(
      intersect(which(lengths(x$fits$resamples) == 0), which(has_status("ok"))),
      "Linearised interval", "it is wider than the bootstrap's"
    )
  )
}
