# Methods for a population size estimated from a referral sample.

#' @export
print.netsounder_multiplier <- function(x, ...) {
  if (!is.null(attr(x, "level"))) {
    write_text(paste0(
      "Population size by the multiplier method, with ", format_number(100 * attr(x, "level")),
      "% intervals"
    ), "")
  }
  table <- as.data.frame(x)
  is_numeric <- vapply(table, is.numeric, NA)
  table[is_numeric] <- lapply(table[is_numeric], round)
  print_table(table)
  format_note <- function(affected, prefix, reason) {
    if (any(affected)) paste0(prefix, " for ", format_values(x$term[affected]), ": ", reason, ".")
  }
  notes <- c(
    format_note(x$cases == 0, "No estimate", "no respondent is marked"),
    format_note(
      is.na(x$conf.low), "No interval",
      "the proportion marked has no interval. See ?referral_estimators"
    )
  )
  if (length(notes) > 0) write_text("", notes)
  invisible(x)
}

#' @export
as.data.frame.netsounder_multiplier <- function(x, ...) list2DF(unclass(x)[names(x)])

#' @export
tidy.netsounder_multiplier <- function(x, ...) {
  table <- as.data.frame(x)
  level <- get_tidy_level(...)
  if (!is.null(level)) table[c("conf.low", "conf.high")] <- unname(confint(x, level = level))
  table
}

#' @export
coef.netsounder_multiplier <- function(object, ...) rlang::set_names(object$estimate, object$term)

#' @export
vcov.netsounder_multiplier <- function(object, ...) {
  structure(diag(object$std.error^2, nrow(object)), dimnames = list(object$term, object$term))
}

#' @export
confint.netsounder_multiplier <- function(object, parm, level = attr(object, "level"), ...) {
  check_probability(level)
  report_progress <- new_throttled_progress("Solving for the size")
  limits <- t(vapply(attr(object, "studies")[object$term], function(study) {
    unlist(solve_multiplier_size(study, level, report_progress)[c("conf.low", "conf.high")])
  }, numeric(2)))
  colnames(limits) <- format_tail_names(level)
  if (missing(parm)) limits else select_limits(limits, parm)
}

#' @export
plot.netsounder_multiplier <- function(x, ...) {
  check_no_dots(...)
  table <- cbind(as.data.frame(x), row = factor(x$term, rev(x$term)))
  plot_intervals(table) + build_count_axis() + ggplot2::expand_limits(x = 0) +
    ggplot2::labs(x = "People", caption = format_interval_caption(attr(x, "level")))
}
