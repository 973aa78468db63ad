parse_reports <- function(...) {
  ends <- strsplit(c(...), "")
  data.frame(from = vapply(ends, `[`, "", 1), to = vapply(ends, `[`, "", 2))
}

read_abc <- function(edges, ...) {
  suppressMessages(vertex_survey(edges, c("a", "b", "c"), letters[1:6], ...))
}

format_tie_codes <- function(survey) do.call(paste0, as.data.frame(survey))

test_that("every input format reproduces the drawn survey", {
  skip_if_not_installed("network")
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  fields <- c("n", "respondents", "reports", "observed", "disagreements", "complete")
  for (rep in 1:15) {
    n <- sample(6:25, 1)
    g <- igraph::sample_gnp(n, stats::runif(1, 0, 0.5))
    drawn <- draw_survey(g, sample(n - 2, 1))
    respondents <- drawn$surveyed
    rows <- block <- as_dense_adjacency(index_graph(g))
    rows[-respondents, ] <- NA
    block[-respondents, -respondents] <- NA
    undirected_ties <- as.data.frame(drawn)
    reports <- list2DF(drawn$reports)
    surveys <- list(
      vertex_survey(reports[sample.int(nrow(reports)), ], rev(respondents), seq_len(n)),
      vertex_survey(undirected_ties, respondents, seq_len(n), directed = FALSE),
      vertex_survey(
        rbind(undirected_ties, stats::setNames(undirected_ties, c("to", "from"))), respondents,
        seq_len(n)
      ),
      vertex_survey(build_graph_from_pairs(undirected_ties, n), seq_len(n) %in% respondents),
      vertex_survey(index_graph(build_graph_from_pairs(undirected_ties, n)), respondents),
      vertex_survey(igraph::make_graph(c(t(reports)), n = n), respondents),
      vertex_survey(rows), vertex_survey(block), vertex_survey(block, respondents),
      vertex_survey(Matrix::Matrix(rows, sparse = TRUE)),
      vertex_survey(network::network(rows)),
      vertex_survey(network::network(block, directed = FALSE))
    )
    for (survey in surveys) expect_identical(survey[fields], drawn[fields])
  }
})

test_that("disagreements are counted and resolved, and ambiguous input is an error", {
  reports <- parse_reports("ab", "ba", "ac", "bd")
  expect_message(vertex_survey(reports, letters[1:3], letters[1:6]), "disagree on 1 tie")
  expect_identical(format_tie_codes(read_abc(reports)), c("ab", "ac", "bd"))
  expect_identical(format_tie_codes(read_abc(reports, ties = "mutual")), "ab")
  expect_identical(
    format_tie_codes(read_abc(reports, ties = "directed")), c("ab", "ac", "ba", "bd")
  )
  expect_identical(read_abc(reports, ties = "mutual")$disagreements, 1L)

  undirected_ties <- parse_reports("ab", "ac", "bd")
  expect_error(read_abc(undirected_ties), "rows 1, 2", class = "netsounder_error_ambiguous")
  expect_identical(read_abc(undirected_ties, directed = TRUE)$disagreements, 2L)
  expect_identical(read_abc(undirected_ties, directed = FALSE)$disagreements, 0L)

  undirected <- parse_reports("ab", "ea", "bd")
  expect_identical(read_abc(undirected)$reports$to, c(2L, 5L, 1L, 4L))
  expect_error(read_abc(undirected, directed = TRUE), "row 2", class = "netsounder_error_survey")
  expect_error(
    read_abc(parse_reports("ab", "ba", "ea")), "row 3", class = "netsounder_error_survey"
  )
  expect_error(read_abc(parse_reports("ab", "ea")), "row 1", class = "netsounder_error_ambiguous")
  expect_identical(suppressMessages(vertex_survey(rbind(c(0, 1, 0), 0, NA)))$disagreements, 1L)
})

test_that("a list that reaches `limit` is incomplete, and contradicts no report", {
  reports <- parse_reports("ad", "ae", "ba", "cb")
  survey <- read_abc(reports, directed = TRUE, limit = 2, ties = "mutual")
  expect_false(survey$complete)
  expect_identical(survey$disagreements, 1L)
  expect_identical(survey$unreciprocated, 2L)
  expect_true(read_abc(reports, directed = TRUE, limit = 3)$complete)
  expect_false(read_abc(parse_reports("ad", "ad", "aa"), limit = 3)$complete)
  expect_false(read_abc(parse_reports("ad", "ea"), limit = 2)$complete)
})

test_that("invalid tables are errors that name the row or column", {
  expect_error(read_abc(parse_reports("ad", "de")), "row 2", class = "netsounder_error_survey")
  expect_error(read_abc(parse_reports("ad", "az")), "row 2", class = "netsounder_error_id")
  expect_identical(format_tie_codes(read_abc(parse_reports("ad", "c"))), "ad")
  expect_identical(format_tie_codes(read_abc(parse_reports("ad", "a"))), "ad")
  expect_error(read_abc(data.frame(id = "a", best = "d", other = "e")), "other")
  expect_error(vertex_survey(data.frame(id = 1, pal1 = 2, pal2 = 3), 1, 1:3), "pal2")
  expect_error(read_abc(cbind(parse_reports("ad", "ae"), tie = 1:0)), "row 2")
  edges <- parse_reports("ad")
  expect_error(vertex_survey(edges, "a"), "roster")
  expect_error(vertex_survey(edges, vertices = letters), "surveyed")
  for (surveyed in list(c("a", "a"), c("a", NA), "A", character(), TRUE, list("a"))) {
    expect_error(vertex_survey(edges, surveyed, letters), class = "netsounder_error")
  }
  expect_identical(vertex_survey(edges, " a", letters)$surveyed, "a")
})

test_that("single NA cells are unobserved, and other NA patterns are errors that name the cell", {
  block <- matrix(0, 8, 8)
  block[4:8, 4:8] <- NA
  expect_true(vertex_survey(replace(block, cbind(1, 2), NA))$complete) # 2 answered for both
  both <- vertex_survey(replace(block, cbind(1:2, 2:1), NA))
  expect_identical(
    both[c("respondents", "missing")], list(respondents = 1:3, missing = list(from = 1:2, to = 2:1))
  )
  expect_error(vertex_survey(replace(block, cbind(5, 6), 0), 1:3), "[5, 6]", fixed = TRUE)
  expect_error(vertex_survey(replace(block, cbind(5, 1), 1), directed = TRUE), "\\[5, 1\\]")
  expect_identical(vertex_survey(block, 1:4)$missing, list(from = rep(4L, 4), to = 5:8))
  block[, 4:8] <- NA
  expect_error(vertex_survey(block), class = "netsounder_error")
})

test_that("a roster reorders a graph, and adds vertices and attributes", {
  roster <- data.frame(id = c("d", "c", "b", "a"), age = 1:4, club = c(NA, NA, "x", "y"))
  survey <- vertex_survey(igraph::make_graph(~ a - b, b - c), c("a", "b"), roster)
  expect_identical(format_tie_codes(survey), c("cb", "ba"))
  expect_identical(survey$learned, "club")
  rows <- rbind(a = c(0, 1, 0, 0), b = c(1, 0, 1, 0), c = NA, d = NA)
  # A matrix holds each respondent's separate reports, and an undirected graph does not.
  expect_identical(vertex_survey(rows, vertices = roster), replace(survey, "directed", TRUE))
})

test_that("`response` in a census gives a message", {
  roster <- data.frame(id = letters[1:6], year = 1:2)
  expect_message(
    vertex_survey(parse_reports("ab", "ba"), roster$id, roster, response = ~year),
    "4 respondents reported no ties",
    class = "netsounder_message_full_response"
  )
})

test_that("a survey of nominations is not reported as made undirected", {
  reports <- parse_reports("ab", "ab", "aa")
  messages <- capture_messages(vertex_survey(reports, "a", letters, ties = "directed"))
  expect_match(messages, "simple: dropped 1 loop")
  expect_false(any(grepl("undirected", messages)))
})

test_that("an undirected tie with an unlisted vertex is dropped, whichever end it is", {
  survey <- read_abc(parse_reports("ab", "za", "bz"), directed = FALSE, unlisted = "drop")
  expect_identical(list(format_tie_codes(survey), survey$unlisted), list("ab", 2L))
})
