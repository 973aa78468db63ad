follows <- data.frame(from = c("a", "b", "b", "c", "c"), to = c("b", "a", "c", "a", "c"))

test_that("an index prints its size, and reports what was changed", {
  expect_printed(index_graph(example_graph("polblogs")))
  expect_printed(index_graph(follows))
  expect_printed(index_graph(follows, ties = "mutual"))
  expect_printed(index_graph(data.frame(from = c("Ann", "Bo"), to = c("Bo", "ann"))))
})

test_that("the error for an ambiguous table shows the call for each interpretation", {
  sheet <- data.frame(pupil = 1:4, best = c(2, 1, 4, -1), other = c(3, NA, NA, -1))
  expect_error_snapshot(index_graph(sheet))
  expect_error_snapshot(index_graph(sheet, ends = c("pupil", "best", "other")))
  pairs <- data.frame(from = c(1, 1, 2), to = c(2, 3, 3), is_friend = c(1, 0, 1))
  expect_error_snapshot(index_graph(pairs))
  headless <- utils::read.csv(text = "1,2\n2,3\n3,4")
  expect_error_snapshot(index_graph(headless))
  coded <- matrix(c(0, 1, 9, 1, 0, 1, 0, 1, 0), 3)
  expect_error_snapshot(index_graph(coded))
})

test_that("errors name the invalid input or the unknown id", {
  expect_error_snapshot(index_graph("edges.csv"))
  expect_error_snapshot(index_graph(follows["from"]))
  expect_error_snapshot(index_graph(follows, ends = c("from", "friend")))
  expect_error_snapshot(index_graph(follows, vertices = c("a", "b")))
  expect_error_snapshot(index_graph(follows, vertices = c("a", "b", "c", "c")))
  unobserved <- matrix(c(0, 1, NA, 1, 0, 1, NA, 1, 0), 3)
  expect_error_snapshot(index_graph(unobserved))
  expect_error_snapshot(crawl(example_graph("lesmis"), 10, start = "Valjohn"))
})
