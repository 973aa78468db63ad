# Each respondent's enrolment time: numbers, dates or date-times.
read_times <- function(table, call) {
  name <- table$columns$time
  cells <- if (!is.null(name)) table$data[[name]]
  if (is.null(cells) || inherits(cells, c("Date", "POSIXct"))) {
    return(cells)
  }
  if (is.numeric(cells)) {
    return(parse_numbers(cells))
  }
  # Only the year-month-day order is unambiguous.
  text <- as.character(cells)
  iso <- "^([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})(?:[ T]([0-9]{1,2}:[0-9]{2})(:[0-9]{2})?Z?)?$"
  iso_text <- replace(text, !grepl(iso, text, perl = TRUE, useBytes = TRUE), NA)
  padded <- paste0(sub(iso, "\\1-\\2-\\3 \\4\\5", iso_text, perl = TRUE), ":00")
  times <- as.POSIXct(sub(" :00$", " 00:00:00", padded), "UTC", format = "%Y-%m-%d %H:%M:%S")
  unparsed <- which(is.na(times) & !is.na(text))
  if (length(unparsed) > 0) {
    abort_netsounder("column", c(
      "The column {.field {name}} is not a date such as 2024-03-31 in
       {format_rows(table$row[unparsed])}: {format_values(unique(text[unparsed]))}.",
      i = "Convert it first, as with {.code as.Date(x, \"%d/%m/%Y\")}."
    ), call)
  }
  times
}

find_suspect_times <- function(time, parent) {
  if (is.null(time)) {
    return(NULL)
  }
  early <- which(time < time[parent])
  # A wrong year or century differs from the median time by many times the study's duration.
  quantiles <- stats::quantile(as.double(time), c(0.1, 0.5, 0.9), na.rm = TRUE, names = FALSE)
  outliers <- which(
    abs(as.double(time) - quantiles[2]) > 3 * (quantiles[3] - quantiles[1]) &
      quantiles[3] > quantiles[1]
  )
  bind_findings(
    new_findings("before_recruiter", early, paste0(
      format(time[early]), ", but the recruiter's time is ", format(time[parent[early]])
    )),
    new_findings("far_time", outliers, format(time[outliers])),
    new_findings("no_time", which(is.na(time)))
  )
}

# Sort keys for the order of enrolment, which are equal where the order is unknown. No respondent
# precedes their recruiter. If the sample has no times, the keys are the waves.
compute_enrolment_order <- function(sample) {
  if (is.null(sample$time)) {
    return(sample$wave)
  }
  time <- as.double(sample$time)
  time[is.na(time) & is.na(sample$parent)] <- min(time, Inf, na.rm = TRUE)
  for (i in which(!is.na(sample$parent))) {
    time[i] <- max(time[i], time[sample$parent[i]], na.rm = TRUE)
  }
  match(time, sort(unique(time))) * (max(sample$wave) + 1) + sample$wave
}
