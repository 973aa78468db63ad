max_rdsat_bytes <- 1e9

has_pattern <- function(text, pattern) grepl(pattern, text, perl = TRUE, useBytes = TRUE)

read_text <- function(text, reader, ...) {
  con <- textConnection(text, encoding = "bytes")
  on.exit(close(con))
  reader(con, ...)
}

decode_rdsat <- function(path, encoding, call = caller_env()) {
  if (!rlang::is_string(path) || !utils::file_test("-f", path) || file.access(path, 4) != 0) {
    abort_netsounder(
      "file", "{.arg path} must be a readable file, not {describe_value(path)}.", call
    )
  }
  if (file.size(path) > max_rdsat_bytes) {
    abort_netsounder("limit", c(
      "{.arg path} has {format_count(file.size(path))} bytes, which exceeds the limit of
       {format_count(max_rdsat_bytes)}."
    ), call)
  }
  bytes <- readBin(normalizePath(path), "raw", file.size(path))
  text <- tryCatch(iconv(list(bytes), encoding, "UTF-8"), error = function(cause) NA_character_)
  if (is.na(text) || !validUTF8(text)) {
    abort_netsounder("file", c(
      "{.arg path} is not valid {describe_value(encoding)} text. Set {.arg encoding}, for example to
       {.val latin1} or {.val UTF-16}."
    ), call)
  }
  text <- gsub("\r\n?", "\n", text, perl = TRUE, useBytes = TRUE)
  text <- gsub("\ufeff|\u00a0", " ", text, perl = TRUE, useBytes = TRUE)
  # A quotation mark that does not enclose a complete value could make `scan()` merge lines.
  unbalanced_quote <- '(?<![^\\s,;])"(?:[^"\n]|"")*+(?<!\\\\)"(?![^\\s,;])(*SKIP)(*FAIL)|"'
  if (has_pattern(text, unbalanced_quote)) {
    abort_netsounder("file", c(
      "{.arg path} has an unbalanced quotation mark on line
       {format_values(which(has_pattern(read_text(text, readLines), unbalanced_quote)))}."
    ), call)
  }
  gsub('(?m)^[ \t,;"]+$', "", text, perl = TRUE, useBytes = TRUE) # rows of empty cells
}

# The separator is the tab, comma or semicolon after the first value, or else any white space.
split_line <- function(line) {
  sep <- sub('^ *(?:"[^"]*"|[^ \t,;]*(?: [^ \t,;]+)?) *([\t,;]?).*', "\\1", line, perl = TRUE)
  cells <- read_text(line, scan, "", sep = sep, quote = '"', na.strings = "", quiet = TRUE)
  list(sep = sep, cells = clean_column(`Encoding<-`(cells, "UTF-8")))
}

parse_rdsat_header <- function(text, call = caller_env()) {
  first_lines <- read_text(text, readLines, 100, encoding = "UTF-8")
  line_numbers <- which(nzchar(first_lines))
  if (length(line_numbers) < 3 ||
    !has_pattern(first_lines[line_numbers[1]], '(?i)^[\\s"]*RDS[\\s,;"]*$')) {
    abort_netsounder("file", c(
      "{.arg path} must have {.val RDS} on its first line, then a header, then the respondents. For
       an ordinary table, use {.fn referral_sample}."
    ), call)
  }
  fields <- c(stats::na.omit(split_line(first_lines[line_numbers[2]])$cells))
  counts <- parse_numbers(fields[1:2])
  if (length(fields) < 3 || !all(is.finite(counts) & counts >= 1 & counts == floor(counts))) {
    abort_netsounder("file", c(
      "Line {line_numbers[2]} of {.arg path} must begin with the number of respondents, the number
       of coupons and the missing code, not {format_values(utils::head(fields, 3))}."
    ), call)
  }
  header <- list(rows = counts[1], coupons = counts[2], code = fields[3], names = fields[-(1:3)])
  c(header, skip = line_numbers[3] - 1, split_line(first_lines[line_numbers[3]]))
}

# A list with one numeric or character vector for each column.
parse_rdsat_cells <- function(text, header, sep = header$sep, call = caller_env()) {
  width <- 3 + header$coupons + length(header$names)
  read_body <- function(...) {
    read_text(text, ..., quote = '"', skip = header$skip, comment.char = "")
  }
  read_columns <- function(numeric, ...) {
    lapply(FUN = as_integers, read_body(scan,
      what = list("", 0)[numeric + 1], sep = sep, na.strings = c("NA", ""), strip.white = TRUE,
      multi.line = FALSE, encoding = "UTF-8", quiet = TRUE, ...
    ))
  }
  # Parsing columns as numeric is much faster, but would alter 007, 1E3, 1.000, "1 2" and 1.10.
  lossy_pattern <- "(?<![^\\s,;])[+0][0-9xX]|(?:[dDeE](?<=\\d.)\\d*|[.]000)(?![^\\s,;])"
  if (sep != "") lossy_pattern <- paste0(lossy_pattern, "|(?<=\\d) +\\d")
  if (length(header$cells) == width && !has_pattern(text, lossy_pattern)) {
    cells <- try(read_columns(has_pattern(header$cells, "^-?\\d{1,9}([.]\\d*)?$")), silent = TRUE)
    fractional <- vapply(cells[seq_len(3 + header$coupons)], is.double, NA)
    if (all(is.list(cells), length(cells[[1]]) == header$rows, !fractional)) {
      return(cells)
    }
  }
  counts <- read_body(utils::count.fields, sep = sep, blank.lines.skip = FALSE)
  cells <- read_columns(logical(max(counts)), fill = TRUE)
  has_extra_values <- Reduce(`|`, lapply(cells[seq_along(cells) > width], Negate(is.na)), FALSE)
  invalid_lines <- which(counts > 0)[counts[counts > 0] < width | has_extra_values]
  if (length(invalid_lines) > 0) {
    # Tabs may be alignment padding, and the RDS package writes date-times without quotes.
    time_pattern <- '"[^"]*"(*SKIP)(*FAIL)|(?<= )(\\d{4}-\\d\\d-\\d\\d [\\d:.]{8,})(?!\\S)'
    text <- gsub(time_pattern, '"\\1"', text, perl = TRUE, useBytes = TRUE)
    if (sep %in% c("", "\t") && all(read_body(utils::count.fields) == width)) {
      return(parse_rdsat_cells(text, header, "", call))
    }
    abort_netsounder("file", c(
      "{if (length(invalid_lines) == 1) 'Line' else 'Lines'}
       {format_values(header$skip + invalid_lines)} of {.arg path}:
       {format_values(counts[invalid_lines])} values, but the header specifies
       {format_count(width)}.",
      i = "Write the missing code in empty cells, and quote values that contain a separator."
    ), call)
  }
  if (sum(counts > 0) != header$rows) {
    abort_netsounder("file", c(
      "The header of {.arg path} specifies {format_count_noun(header$rows, 'respondent')}, but the
       file has {format_count(sum(counts > 0))}. If the file is complete, correct the header."
    ), call)
  }
  cells[seq_len(width)]
}

# Converts `cells` to integer if every cell is an integer. 7, 7.0 and 1e+05 are integers, but 007 is
# a label, and 1.000 may mean one thousand.
as_integers <- function(cells) {
  pattern <- "^((0|-?[1-9]\\d{0,8})([.]0?0?)?|[1-9]([.]\\d{1,3})?e[+]0[5-8])$"
  are_integers <- function(x) {
    if (is.double(x)) identical(x, as.integer(x) + 0) else all(has_pattern(x[!is.na(x)], pattern))
  }
  if (suppressWarnings(are_integers(utils::head(cells)) && are_integers(cells))) {
    as.integer(cells)
  } else {
    cells
  }
}
