#' @export
as.data.frame.netsounder_comparison <- function(x, ...) {
  structure(x, class = "data.frame", design = NULL)
}

#' @export
tidy.netsounder_comparison <- function(x, ...) as.data.frame(x)

# A subset of rows keeps the comparison class. A subset of columns is a plain data frame.
#' @export
`[.netsounder_comparison` <- function(x, ...) {
  subset <- as.data.frame(x)[...]
  if (!is.data.frame(subset) || !identical(names(subset), names(x))) {
    return(subset)
  }
  structure(subset, class = class(x), design = attr(x, "design"))
}

#' @export
print.netsounder_comparison <- function(x, ...) {
  design <- attr(x, "design")
  write_text(paste0(
    "Comparison over ", format_count(design$reps), " crawls per method, with budgets in ",
    design$unit, " and ", format_number(100 * design$level), "% intervals"
  ), "")
  columns <- c("method", "budget", "term", "truth", "bias", "mse", "nrmse", "coverage")
  print_table(x[intersect(c(columns, if (any(x$failed > 0)) "failed"), names(x))])
  unchecked <- intersect(design$unchecked, x$method)
  if (length(unchecked) > 0) {
    write_text("", paste(
      "The coverage of", format_values(unchecked, Inf),
      "is without the check of neighbour lists for a missed part of the network."
    ))
  }
  invisible(x)
}

#' @export
summary.netsounder_comparison <- function(object, ...) {
  table <- as.data.frame(object)
  cell <- paste(table$budget, table$term)
  table$efficiency <- table$mse[match(cell, cell)] / table$mse
  table$efficiency[is.nan(table$efficiency)] <- NA
  columns <- c("method", "budget", "term", "nrmse", "efficiency", "coverage", "width")
  structure(
    table[c(columns, if (any(table$failed > 0)) "failed")],
    class = c("netsounder_comparison_summary", "data.frame")
  )
}

#' @export
print.netsounder_comparison_summary <- function(x, ...) {
  print_table(x)
  if ("efficiency" %in% names(x)) {
    write_text("", paste(
      "Efficiency is the first method's MSE divided by the MSE in the row.",
      "A value above 1 is better."
    ))
  }
  invisible(x)
}
