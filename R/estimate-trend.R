# The least-squares slope of the estimates on the last variable of `by`, within the subgroups of the
# other variables. Subgroups have equal weights: inverse-variance weights would favour proportions
# that are underestimated.
estimate_trend <- function(x, level, call) {
  labels <- x$labels
  times <- labels$by[[length(labels$by)]]
  name <- names(labels$by)[length(labels$by)]
  if (is.character(times)) {
    abort_netsounder("argument", c(
      "A trend requires an ordered variable, but {.field {name}} is a character vector.",
      i = "Convert it to a number, a date, or a factor with its levels in order."
    ), call)
  }
  labels$by <- labels$by[-length(labels$by)]
  row_in_group <- stats::ave(labels$group, labels$group, FUN = seq_along)
  other_codes <- lapply(unname(labels$by), function(values) match(values, values))
  key <- do.call(paste, c(other_codes, list(row_in_group)))
  row_sets <- unname(split(seq_along(key), match(key, key)))
  # The slope is sum(c * estimate), with c = (t - mean(t)) / sum((t - mean(t))^2) for the times t.
  slopes <- combine_estimates(x, lapply(row_sets, function(rows) {
    centred <- as.double(times[rows]) - mean(as.double(times[rows]))
    list(rows = rows, coefficients = if (length(rows) > 1) centred / sum(centred^2) else NA_real_)
  }))
  labels <- rapply(labels, function(column) column[vapply(row_sets, min, 0)], how = "replace")
  unit <- if (is.factor(times)) "level" else if (inherits(times, "Date")) "day" else "unit"
  new_estimate(
    paste0(x$title, ": change for each ", unit, " of ", name), labels, slopes$fits,
    slopes$influences, x$design, level,
    missing = x$missing, subset = x$subset, tested = TRUE
  )
}
