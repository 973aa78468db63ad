#' Read a study in RDSAT format
#'
#' Line 1 of the file is `RDS`. Line 2 holds the number of respondents, the number of coupons that
#' each was issued, the code for a missing value, and the names of the variables. Each further line
#' holds an id, a degree, the coupon redeemed, the coupons issued, and the variables. Values are
#' separated by tabs, spaces, commas or semicolons.
#'
#' The table is audited as in [referral_sample()]. In the audit, row 1 is the first respondent.
#'
#' If the missing code is 0, a missing value is indistinguishable from an answer of 0, and reading
#' every 0 as `NA` would leave only ones in a 0/1 variable. With `keep_zeros = NULL`, zeros are
#' therefore retained in variables that contain only 0 and 1, and read as `NA` in other variables.
#' The audit reports both cases. Use `keep_zeros` to choose the variables explicitly.
#'
#' A file written by the RDS package's `write.rdsat()` is linked by the recruiter ids among its
#' variables, because its unused coupons can equal respondent ids. Zeros in such a file are
#' retained, because that package writes missing values as `NA`.
#'
#' @param path The file's path. The limit on its size is 1 GB.
#' @param missing_degree The rule for a degree of 0 or `NA`: see [referral_sample()].
#' @param keep_zeros If the missing code is 0, the names of all variables in which 0 is a valid
#'   answer, or `character()` for none.
#' @param encoding The file's encoding, such as `"latin1"` or `"UTF-16"`.
#' @return A sample as from [referral_sample()], with the columns `id`, `degree`, `coupon`,
#'   `issued1`, `issued2` and so on, and the variables. Variable names are made syntactic as by
#'   [read.csv()]: `Gender(MF)` becomes `Gender.MF.`. Categories that are coded as numbers remain
#'   numeric, so wrap them in `factor()` in a formula.
#' @examples
#' path <- tempfile()
#' writeLines(c(
#'   "RDS",
#'   "4 2 -1 smokes age",
#'   "1 8 -1 11 12 1 34",
#'   "2 3 11 21 22 0 -1",
#'   "3 5 12 31 32 1 29",
#'   "4 6 21 41 42 0 51"
#' ), path)
#' as.data.frame(read_rdsat(path))
#' @export
read_rdsat <- function(path, missing_degree = c("median", "largest", "drop"), keep_zeros = NULL,
                       encoding = "UTF-8") {
  rule <- match_choice(missing_degree, c("median", "largest", "drop"))
  text <- decode_rdsat(path, encoding)
  header <- parse_rdsat_header(text)
  cells <- parse_rdsat_cells(text, header)
  issued <- paste0("issued", seq_len(header$coupons))
  names(cells) <- make.unique(c("id", "degree", "coupon", issued, make.names(header$names)))
  recruiters <- if (header$code == "0") find_rds_recruiters(cells, issued)
  cells[names(recruiters)] <- recruiters
  labels <- c("id", "coupon", issued, names(recruiters))
  variables <- setdiff(names(cells), c(labels, "degree"))

  missing_indices <- lapply(
    cells[c("degree", "coupon", issued, variables)], find_missing_codes, header$code
  )
  if (!is.null(recruiters)) keep_zeros <- keep_zeros %||% variables
  zeros <- classify_rdsat_zeros(
    cells[variables], missing_indices[variables], header$code, keep_zeros
  )
  for (name in setdiff(names(missing_indices), zeros$retained)) {
    cells[[name]][missing_indices[[name]]] <- NA
  }
  cells[variables] <- lapply(cells[variables], convert_rdsat_variable)
  findings <- unname(c(zeros$findings, Map(find_non_numeric_cells, cells[variables], variables)))
  columns <- list(id = "id", degree = "degree", recruiter = names(recruiters))
  if (is.null(recruiters)) columns <- c(columns[1:2], list(coupon = "coupon", issued = issued))
  sample <- read_referrals(
    list2DF(cells), columns, rule, findings = do.call(bind_findings, findings)
  )
  data <- unclass(sample$data)
  data[labels] <- lapply(data[labels], as.character)
  replace(sample, "data", list(new_table(data, length(sample$id))))
}

# The RDS package uses ids as coupons, and numbers the unused coupons from the row count plus 1. It
# also writes the ids and the recruiters as variables. Returns the recruiter column as a named list,
# or NULL for a file from another source.
find_rds_recruiters <- function(cells, issued, call = caller_env()) {
  id <- cells$id
  if (identical(cells$coupon, id) && sum(vapply(cells, identical, NA, id)) > 2) {
    as_label <- if (is.integer(id)) parse_numbers else as.character
    issued_ids <- do.call(cbind, lapply(cells[issued], as_label))
    for (name in names(cells)[-seq_len(3 + length(issued))]) {
      parent <- match(as_label(cells[[name]]), id)
      redeemed <- id[!is.na(parent)]
      is_issued <- rowSums(
        issued_ids[stats::na.omit(parent), , drop = FALSE] == redeemed, na.rm = TRUE
      ) > 0
      unused <- length(id) + seq_len(max(0, length(issued_ids) - length(redeemed)))
      if (all(length(redeemed) > 0, is_issued) && setequal(issued_ids, c(redeemed, unused))) {
        return(stats::setNames(list(id[parent]), name))
      }
    }
    if (!any(issued_ids %in% c(0, NA))) {
      abort_netsounder("file", c(
        "{.arg path} has the layout of the RDS package, but its coupons are inconsistent with its
         recruiters. Export it again, or pass the data to {.fn referral_sample}."
      ), call)
    }
  }
}

# Findings for the cells, such as "n/a" or "1,5", that prevent a mostly numeric variable from being
# parsed as numeric.
find_non_numeric_cells <- function(cells, name) {
  if (is.character(cells) && mean(has_pattern(stats::na.omit(cells), "^[-0-9.,]+$")) > 0.5) {
    non_numeric <- which(!is.na(cells) & is.na(parse_numbers(cells)))
    new_findings("stray_text", non_numeric, paste(name, quote_values(cells[non_numeric])))
  }
}

find_missing_codes <- function(cells, code) {
  is_missing <- parse_numbers(cells) == parse_numbers(code)
  which(if (is.character(cells)) is_missing | cells == code else is_missing)
}

# `type.convert()` alone would convert a variable whose only value is "F" (female) to FALSE.
convert_rdsat_variable <- function(cells) {
  is_converted <- !all(is.na(cells)) && (is.numeric(cells) || all(cells %in% c("F", NA)))
  if (is_converted) cells else utils::type.convert(cells, as.is = TRUE, numerals = "no.loss")
}

# The variables whose zeros are `retained`, and the audit `findings` if `keep_zeros` is NULL.
classify_rdsat_zeros <- function(variables, missing_indices, code, keep_zeros,
                                 call = caller_env()) {
  if (!all(make.names(keep_zeros) %in% names(variables))) {
    abort_netsounder("argument", c(
      "{.arg keep_zeros} must name variables of the file, not
       {format_values(setdiff(make.names(keep_zeros), names(variables)))}.",
      i = "The variables are {format_values(names(variables), 20)}."
    ), call)
  }
  zero_is_code <- parse_numbers(code) %in% 0
  if (!zero_is_code || !is.null(keep_zeros)) {
    return(list(retained = if (zero_is_code) make.names(keep_zeros)))
  }
  binary <- vapply(variables, function(x) setequal(parse_numbers(x[!is.na(x)]), 0:1), NA)
  findings <- Map(
    new_findings, ifelse(binary, "zero_kept", "zero_erased"), missing_indices, names(variables)
  )
  list(retained = names(variables)[binary], findings = findings)
}
