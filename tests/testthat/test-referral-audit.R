test_that("coupon errors are reported by row and handled as documented", {
  x <- expect_audit(read_by_coupon(make_study_with("coupon", 5, 21)), redeemed_twice = 5)
  expect_identical(get_recruiters(x)[4:5], c("2", "2"))
  expect_match(x$audit$detail, "also in row 4")
  x <- expect_audit(read_by_coupon(make_study_with("coupon", 5, 99)), never_issued = 5)
  expect_identical(max(x$tree), 3L)
  x <- expect_audit(
    read_by_coupon(make_study_with("c1", 3, 21)), issued_twice = 3, disputed_coupon = 4
  )
  expect_identical(get_recruiters(x)[4:5], c(NA, "2"))
  x <- expect_audit(read_by_coupon(make_study_with("c2", 6, 61)), issued_twice = 6)
  expect_match(x$audit$detail, "twice in this row")
  expect_identical(get_recruiters(x)[7], "6")
  x <- expect_audit(read_by_coupon(make_study_with("c1", 4, 21)), issued_twice = 4)
  expect_identical(get_recruiters(x)[4], "2")
  expect_audit(read_by_coupon(make_study_with("coupon", 5, 51)), own_recruiter = 5)
})

test_that("blank coupons never match each other", {
  for (blank in list("", NA, 0)) {
    data <- transform(make_study_with("c2", 3:4, blank), coupon = replace(coupon, c(1, 6), blank))
    x <- expect_audit(read_by_coupon(data), blank_coupon = c(1, 6))
    expect_identical(get_forest(x), get_forest(read_by_coupon(make_small_study())))
  }
})

test_that("a seed's missing-coupon code does not match the same code among issued coupons", {
  data <- transform(make_study_with("c2", 3, -1), coupon = replace(coupon, 6, -1))
  x <- expect_audit(read_by_coupon(data), blank_coupon = c(1, 6))
  expect_identical(get_forest(x), get_forest(read_by_coupon(make_small_study())))
})

test_that("suspect recruiters are reported by their row in the input table", {
  x <- expect_audit(
    read_by_recruiter(make_study_with("by", 2, 77)[c(NA, 1:7), ]), unknown_recruiter = 3
  )
  expect_identical(max(x$tree), 3L)
  expect_audit(read_by_recruiter(make_study_with("by", 1, 1)), own_recruiter = 1)
  data <- data.frame(id = c("{a}", "b", "c"), by = c(NA, "{A}", "{stop()}"), size = 3)
  x <- expect_audit(read_by_recruiter(data), letter_case = 2, unknown_recruiter = 3)
  expect_output(print(summary(x)), "row 3  id \"c\": recruiter \"{stop()}\"", fixed = TRUE)
  x <- expect_audit(read_by_recruiter(transform(data, id = 0:2, by = c(NA, 0, 1))), mark_is_id = 2)
  expect_identical(x$wave, 0:2)
})

test_that("a table without any link is reported", {
  expect_message(
    read_by_recruiter(make_study_with("by", 1:7, NA)), class = "netsounder_message_unlinked"
  )
})

test_that("cycles, repeated ids and ambiguous values are errors", {
  expect_error(
    read_by_recruiter(make_study_with("by", 1, 4)), "rows 1, 2, 4 ",
    class = "netsounder_error_cycle"
  )
  expect_error(read_by_coupon(make_study_with("coupon", 6, 71)), "rows 6, 7 ")
  expect_error(
    read_by_recruiter(make_study_with("id", 5, 3)), "rows 3, 5",
    class = "netsounder_error_repeated_id"
  )
  expect_error(read_by_recruiter(data.frame(id = 0:2, by = c(0, 0, 1), size = 3)), "be a seed code")
  expect_error(
    read_by_recruiter(data.frame(id = c("01", "001"), by = c(NA, 1), size = 3)), "any of"
  )
  for (cell in list("10+", "1,200", "1.200", Inf)) {
    expect_error(read_by_recruiter(make_study_with("size", 2, cell)), "row 2")
  }
  expect_error(
    read_by_recruiter(make_study_with("size", 1:7, 0)), class = "netsounder_error_degree"
  )
})

test_that("suspect degrees are reported, and missing degrees follow missing_degree", {
  x <- expect_audit(
    read_by_recruiter(make_study_with("size", 2:4, c(1, 999, 1.5))),
    low_degree = 2, coded_degree = 3, fractional_degree = 4
  )
  expect_identical(x$degree[2:4], c(1, 999, 1.5))
  data <- make_study_with("size", 1:4, c(-9, 0, NA, "refused"))
  for (rule in list(list("median", 6), list("largest", 10), list("drop", NA))) {
    x <- expect_audit(
      read_by_recruiter(data, missing_degree = rule[[1]]),
      negative_degree = 1, no_degree = 2:3, worded_degree = 4
    )
    expect_identical(x$degree, c(rep(rule[[2]], 4), 6, 5, 10))
    expect_identical(x$data$size, c(NA, 0, NA, NA, 6, 5, 10))
    expect_output(print(x), paste0("4 respondents with a degree of 0 or NA.*", rule[[1]]))
  }
  expect_message(read_by_recruiter(data), "1 negative degree, in row 1")
})
