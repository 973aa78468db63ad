rdsat_text <- c(
  "RDS", "4 2 -1 smokes Sex(M,F)",
  "1 8 -1 11 12 1 F", "2 3 11 21 22 0 -1", "3 5 12 31 32 1 F", "4 6 21 41 42 0 F"
)

read_lines_as_rdsat <- function(lines, ..., end = "\n", file_encoding = "UTF-8") {
  path <- withr::local_tempfile()
  writeBin(
    iconv(paste0(lines, end, collapse = ""), "UTF-8", file_encoding, toRaw = TRUE)[[1]], path
  )
  read_rdsat(path, ...)
}

test_that("a file gives its links, degrees and variables", {
  table <- as.data.frame(expect_silent(read_lines_as_rdsat(rdsat_text)))
  expect_identical(table$recruiter, c(NA, "1", "1", "2"))
  expect_identical(table$degree, c(8, 3, 5, 6))
  expect_identical(table$smokes, c(1L, 0L, 1L, 0L))
  expect_identical(table$Sex.M.F., c("F", NA, "F", "F"))
})

test_that("separators, line ends, padding and encodings do not matter", {
  clean <- read_lines_as_rdsat(rdsat_text)
  in_quotes <- gsub("([^ ]+)", "\"\\1\"", rdsat_text)
  variants <- list(
    gsub(" ", "\t", rdsat_text), gsub(" ", ";", rdsat_text), gsub(" ", " , ", in_quotes),
    paste0("  ", gsub(" ", "   ", rdsat_text), " "), paste0(gsub(" ", "\t", rdsat_text), "\t\t"),
    c("", rdsat_text[1:3], ",,,", rdsat_text[4:6], " "), sub("^RDS", "\ufeffrds", rdsat_text),
    c(rdsat_text[1:2], gsub("-1", "", gsub(" ", "\t", rdsat_text[3:6]))),
    gsub(" ", "\t\t", rdsat_text), c(rdsat_text[1:2], sub(" ", "\t", rdsat_text[3:6])),
    c(rdsat_text[1:2], gsub("-1", "-1.0", rdsat_text[3:6])),
    c(rdsat_text[1:2], gsub("([1-4][12]) ", "\\1.0 ", rdsat_text[3:6]))
  )
  for (variant in variants) expect_identical(read_lines_as_rdsat(variant), clean)
  for (end in c("\r\n", "\r")) expect_identical(read_lines_as_rdsat(rdsat_text, end = end), clean)
  accented <- sub("F$", "\u00e9", rdsat_text)
  for (encoding in c("latin1", "UTF-16")) {
    expect_error(read_lines_as_rdsat(accented, file_encoding = encoding), "encoding")
    x <- read_lines_as_rdsat(accented, encoding = encoding, file_encoding = encoding)
    expect_identical(x$data$Sex.M.F.[1], "\u00e9")
  }
})

test_that("a missing code of 0 does not erase the zeros of a 0/1 variable", {
  lines <- c("RDS", "3 1 0 ill age", "1 8 0 11 1 30", "2 3 11 21 0 41", "3 5 21 31 1 0")
  x <- expect_audit(read_lines_as_rdsat(lines), zero_kept = 2, zero_erased = 3)
  expect_equal(x$data[c("ill", "age")], data.frame(ill = c(1, 0, 1), age = c(30, 41, NA)))
  x <- expect_silent(read_lines_as_rdsat(lines, keep_zeros = "age"))
  expect_equal(x$data[c("ill", "age")], data.frame(ill = c(1, NA, 1), age = c(30, 41, 0)))
  expect_error(read_lines_as_rdsat(lines, keep_zeros = "sex"), class = "netsounder_error_argument")
})

test_that("malformed cells are reported", {
  expect_audit(read_lines_as_rdsat(sub("12 1 F", "12 1,5 F", rdsat_text)), stray_text = 1)
  expect_audit(read_lines_as_rdsat(sub("6 21", "6 \uffff", rdsat_text)), never_issued = 4)
  expect_identical(read_lines_as_rdsat(sub("^3 ", "3.0 ", rdsat_text))$id, c("1", "2", "3", "4"))
})

test_that("labels that only look like numbers are kept as written", {
  for (id in c("007", "+7", "1E3", "12d", "0x1A", "1.10", "Inf", "T", "12345678901234567890")) {
    expect_identical(read_lines_as_rdsat(sub("^4 6", paste(id, 6), rdsat_text))$id[4], id)
  }
  tabbed <- gsub(" ", "\t", rdsat_text)
  expect_identical(read_lines_as_rdsat(sub("^4\t6", "4 4\t6", tabbed))$id[4], "4 4")
  expect_identical(read_lines_as_rdsat(sub("^1", "P 1", tabbed))$id[1], "P 1")
  expect_identical(read_lines_as_rdsat(sub("^4 6", "1e+05 6", rdsat_text))$id[4], "100000")
  expect_identical(read_lines_as_rdsat(sub("F$", "it's#", rdsat_text))$data$Sex.M.F.[1], "it's#")
})

test_that("a degree with a possible thousands separator is an error", {
  for (degree in c("1.200", "1.000")) {
    lines <- sub("^4 6", paste(4, degree), rdsat_text)
    expect_error(read_lines_as_rdsat(lines), class = "netsounder_error_degree")
  }
})

test_that("text outside ASCII is the same in the C locale", {
  lines <- gsub(" ", "\t", sub("F$", "\u00e0\u4e2d", sub("^4 6", "\u00c5 6", rdsat_text)))
  x <- withr::with_locale(c(LC_CTYPE = "C"), read_lines_as_rdsat(lines))
  expect_identical(c(x$id[4], x$data$Sex.M.F.[1]), c("\u00c5", "\u00e0\u4e2d"))
})

# `study` in the RDS package's layout: ids serve as coupons, and unused coupons are numbered from
# `nrow + 1`.
format_rds_package_lines <- function(study) {
  recruits <- lapply(study$who, function(id) study$who[study$by == id])
  slots <- max(table(study$by))
  issued <- t(vapply(recruits, function(ids) as.character(ids)[seq_len(slots)], character(slots)))
  issued[is.na(issued)] <- nrow(study) + seq_len(sum(is.na(issued)))
  rows <- do.call(paste, data.frame(study$who, study$size, study$who, issued, study))
  c("RDS", paste(nrow(study), slots, 0, paste(names(study), collapse = " ")), rows)
}

test_that("a file from the RDS package gives its seeds, recruiters and zeros", {
  set.seed(1)
  parent <- c(rep(NA, 4), vapply(4:59, sample, 1L, size = 1))
  id_sets <- list(
    seed = sample(120, 60), "0" = 1:60, "-1" = sample(0:59), none = 1e5 * sample(60),
    s = c(paste0("p", 1:30), 61:90), S = sprintf("%03d", sample(120, 60))
  )
  for (seed_code in names(id_sets)) {
    ids <- id_sets[[seed_code]]
    study <- data.frame(
      children = c(NA, rpois(59, 1)), who = ids, size = 20, when = "2010-03-03 14:25:00",
      by = ifelse(is.na(parent), seed_code, as.character(ids[parent]))
    )
    x <- suppressMessages(read_lines_as_rdsat(format_rds_package_lines(study[sample(60), ])))
    expect_identical(unique(x$audit$problem), if (0 %in% ids) "mark_is_id" else character())
    table <- as.data.frame(x)
    table <- table[match(as_id(ids), table$id), ]
    expect_identical(table$recruiter, as_id(ids)[parent])
    expect_identical(as.list(table[c("children", "when")]), as.list(study[c("children", "when")]))
  }
  edited <- sub("^60 ", "59 ", utils::head(format_rds_package_lines(study), -1))
  expect_error(read_lines_as_rdsat(edited), "RDS package", class = "netsounder_error_file")
})

test_that("ids used as coupons in a file from another source are read as coupons", {
  lines <- c("RDS", "3 2 0 copy", "1 8 1 2 3 1", "2 3 2 0 0 2", "3 5 3 0 0 3")
  expect_identical(get_recruiters(suppressMessages(read_lines_as_rdsat(lines))), c(NA, "1", "1"))
})

test_that("the error for a corrupt file identifies the problem", {
  expect_file_error <- function(lines, text) {
    expect_error(read_lines_as_rdsat(lines), text, class = "netsounder_error_file")
  }
  expect_file_error("", "first line")
  expect_file_error(rdsat_text[-1], "first line")
  expect_file_error(rdsat_text[-6], "specifies 4 respondents")
  expect_file_error(replace(rdsat_text, 2, "4 two -1"), "Line 2")
  expect_file_error(replace(rdsat_text, 2, "4 1e12 -1"), "header specifies")
  expect_file_error(replace(rdsat_text, 4, "2 3 11 21 22 0"), "Line 4")
  expect_file_error(replace(rdsat_text, 5, "3 5 12 31 32 1 F 9"), "Line 5")
  expect_file_error(replace(rdsat_text, 5, "3 5 12 31 32 1 \"F"), "line 5")
  expect_file_error(replace(rdsat_text, 5, "3 5 12 31 32 1\" \"F"), "quotation mark on line 5")
  expect_error(read_rdsat(tempdir()), class = "netsounder_error_file")
})

test_that("random corruption gives a sample or a classed error", {
  set.seed(1)
  characters <- strsplit(paste(rdsat_text, collapse = "\n"), "")[[1]]
  for (iteration in 1:40) {
    replacements <- sample(c(0:2, "", " ", "\t", ",", "\"", "\n", "-", "{", "e"), 2)
    lines <- paste(replace(characters, sample(length(characters), 2), replacements), collapse = "")
    result <- tryCatch(suppressMessages(read_lines_as_rdsat(lines)), condition = identity)
    expect_true(inherits(result, c("netsounder_referral", "netsounder_error")))
  }
})
