test_that("a view equals the survey of the fitting vertices, for any other respondents", {
  withr::local_seed(1)
  n <- 30L
  cells <- which(matrix(stats::runif(n^2) < 0.2, n) & diag(n) == 0, arr.ind = TRUE)
  reports <- list(from = unname(cells[, 2]), to = unname(cells[, 1]))
  club <- sample(letters, n, replace = TRUE)
  build_survey <- function(respondents, ties) {
    is_surveyed <- seq_len(n) %in% respondents
    attributes <- list(
      age = seq_len(n), secret = seq_len(n) / 2, text = ifelse(is_surveyed, club, ""),
      club = factor(ifelse(is_surveyed, club, NA), unique(club[rev(respondents)])),
      tags = lapply(seq_len(n), function(i) if (is_surveyed[i]) c(i, i))
    )
    new_survey(
      list(n = n, attributes = attributes), respondents,
      lapply(reports, `[`, reports$from %in% respondents),
      uniform = TRUE, ties = ties, cut_off = intersect(c(2L, 20L), respondents), learned = "secret"
    )
  }
  for (ties in c("either", "mutual")) {
    fitting_survey <- build_survey(1:8, ties)
    for (extra_respondents in list(9:15, 16:29)) {
      expect_identical(
        build_survey_view(build_survey(c(1:8, extra_respondents), ties), 8:1), fitting_survey
      )
    }
    expect_identical(build_survey_view(fitting_survey), fitting_survey)
  }
  expect_identical(fitting_survey$learned, c("secret", "text", "club", "tags"))
  expect_identical(fitting_survey$attributes$secret, c(1:8 / 2, rep(NA, 22)))
  expect_identical(fitting_survey$attributes$age, 1:30)
  expect_setequal(levels(fitting_survey$attributes$club), club[1:8])
})

test_that("draw_survey() masks `learned` attributes for unsurveyed vertices", {
  g <- igraph::set_vertex_attr(igraph::make_ring(10), "group", value = letters[1:10])
  s <- draw_survey(g, 4, learned = "group")
  expect_identical(s$attributes$group, ifelse(1:10 %in% s$surveyed, letters[1:10], NA))
  expect_identical(draw_survey(g, 10)$learned, character())
  expect_error(draw_survey(g, 4, learned = "grp"), "grp", class = "netsounder_error_argument")
})

test_that("a view masks roster attributes that indicate response status", {
  roster <- data.frame(id = 1:6, asked = 1:6 <= 3, club = c("x", "y", "x", "?", "?", "?"), k = 1)
  s <- vertex_survey(data.frame(from = 1, to = 4), 1:3, roster, uniform = TRUE)
  expect_identical(s$learned, c("asked", "club"))
  expect_identical(build_survey_view(s, 1L)$attributes$asked, c(TRUE, rep(NA, 5)))
})

test_that("an attribute is treated as learned even if a few unsurveyed vertices have it", {
  withr::local_seed(2)
  club <- sample(letters, 200, replace = TRUE)
  roster <- data.frame(
    id = 1:200, club = replace(club, 55:200, ""), excuse = replace(club, 1:50, NA),
    patchy = replace(club, sample(200, 100), NA)
  )
  s <- vertex_survey(data.frame(from = 1, to = 60), 1:50, roster, uniform = TRUE)
  expect_identical(s$learned, c("club", "excuse"))
  expect_identical(build_survey_view(s, 1:10)$attributes$club, c(club[1:10], rep(NA, 190)))
  expect_identical(is_blank_row(cbind(c(1, NA, NA), c(NA, 2, NA))), c(FALSE, FALSE, TRUE))
  expect_identical(is_blank_row(list(1:2, NULL, "")), c(FALSE, TRUE, TRUE))
})
