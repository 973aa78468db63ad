format_number <- function(x) trimws(formatC(x, format = "fg", digits = 15))

format_count <- function(x) formatC(x, format = "f", digits = 0, big.mark = ",")

format_percent <- function(x, digits = 3) paste0(format_number(signif(100 * x, digits)), "%")

format_count_noun <- function(x, singular, plural = paste0(singular, "s")) {
  paste(format_count(x), if (x == 1) singular else plural)
}

# Prints paragraphs, wrapped to the console.
write_text <- function(...) writeLines(strwrap(c(...), width = getOption("width")))

# Each number is rounded to significant digits separately, since one column holds terms of any
# magnitude. `digits` (a single value, or one per row) applies to the columns named in
# `precise_columns`.
print_table <- function(table, digits = 3, precise_columns = names(table)) {
  formatted <- Map(function(column, name) {
    if (!is.numeric(column)) {
      return(format(c(name, paste(column))))
    }
    cells <- format_column(column, if (name %in% precise_columns) digits else 3)
    format(c(name, cells), justify = "right")
  }, table, names(table))
  writeLines(do.call(paste, c(unname(formatted), sep = "  ")))
}

format_column <- function(column, digits) {
  format_flag <- if (all(column == round(column), na.rm = TRUE)) "" else "#"
  text <- Map(function(number, digits) {
    if (isTRUE(number != 0 && (abs(number) < 1e-5 || abs(number) >= 1e15))) {
      return(formatC(number, digits = digits - 1, format = "e"))
    }
    formatC(number, digits = digits, format = "fg", flag = format_flag, big.mark = ",")
  }, column, rep_len(digits, length(column)))
  sub("[.]$", "", trimws(unlist(text)))
}

# If `digits` is NULL, each row gets enough digits for the estimate to reach the leading digit of
# its standard error. With three digits, a mean year of birth and both its limits would print
# identically.
print_fits <- function(table, fits, digits, call = caller_env(2)) {
  if (!is.null(digits)) {
    check_count(digits, max = 15, call = call)
    return(print_table(table, digits))
  }
  required_digits <- floor(log10(abs(fits$estimate))) - floor(log10(fits$std.error)) + 1
  estimate_columns <- c("estimate", "conf.low", "conf.high", "first_half")
  print_table(
    table, pmin(10, pmax(3, replace(required_digits, !is.finite(required_digits), 3))),
    estimate_columns
  )
}
