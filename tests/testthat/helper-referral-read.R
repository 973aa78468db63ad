# Two trees: 1 -> (2 -> (4, 5), 3) and 6 -> 100000.
make_small_study <- function() {
  data.frame(
    id = c(1:6, 1e5), by = c(NA, 1, 1, 2, 2, NA, 6), size = c(4, 3, 8, 2, 6, 5, 10),
    coupon = c(NA, 11, 12, 21, 22, NA, 61), c1 = 1:7 * 10 + 1, c2 = 1:7 * 10 + 2,
    group = c("a", "b", "a", "a", "b", "b", "a")
  )
}

read_by_recruiter <- function(data, ...) referral_sample(data, "id", "by", "size", ...)

read_by_coupon <- function(data, ...) {
  referral_sample(data, "id", degree = "size", coupon = "coupon", issued = c("c1", "c2"), ...)
}

make_study_with <- function(column, rows, values) {
  data <- make_small_study()
  data[[column]][rows] <- values
  data
}

get_forest <- function(x) unclass(x)[c("id", "parent", "wave", "tree", "degree")]

get_recruiters <- function(x) as.data.frame(x)$recruiter

# Expects the audit of the sample that `code` returns to equal `...`, the rows named by problem.
# Returns the sample.
expect_audit <- function(code, ...) {
  testthat::expect_message(x <- code, class = "netsounder_message_audit")
  testthat::expect_mapequal(split(x$audit$row, x$audit$problem), lapply(list(...), as.integer))
  invisible(x)
}
