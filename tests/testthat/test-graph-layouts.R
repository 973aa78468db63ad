test_that("a network gives the same index in every layout and coding", {
  withr::local_seed(1)
  for (iteration in 1:4) {
    n <- sample(6:14, 1)
    expect_layouts_agree(as.character(sample(n)))
    expect_layouts_agree(sprintf("%03d", sample(500, n)))
    expect_layouts_agree(paste(sample(LETTERS, n), "Lee"))
  }
})

# Their last bytes, 0xA0 and 0x85, are white space in some single-byte locales.
make_non_ascii_ids <- function() {
  ids <- c("\u5f20", "\u5f05", "Niccol\u00e0", "\u00c5sa", "\u0416\u0435\u043d\u044f", "x", "y")
  `Encoding<-`(ids, "unknown")
}

test_that("ids outside ASCII keep their bytes in the C locale", {
  withr::local_seed(1)
  withr::local_locale(LC_CTYPE = "C", LC_COLLATE = "C")
  ids <- make_non_ascii_ids()
  for (iteration in 1:3) expect_layouts_agree(ids)

  ring <- data.frame(from = paste0(ids, " "), to = `Encoding<-`(ids[c(2:7, 1)], "UTF-8"))
  expect_equal(index_graph(ring)$n, 7)
  expect_identical(crawl(ring, 1, "rds", "steps", start = ring$to[1])$vertices$id, ids[2])

  study <- data.frame(id = ids, by = c(NA, ring$to[c(7, 1:5)]), size = 2)
  expect_identical(read_by_recruiter(study)$id, ids)
  expect_identical(read_by_recruiter(study)$parent, c(NA, 1:6))

  lists <- stats::setNames(Map(c, ids[c(2:7, 1)], ids[c(7, 1:6)]), ids)
  api <- remote_graph(function(id) lists[[id]])
  expect_setequal(crawl(api, 10, start = ids[1])$vertices$id, ids)
})

list_ring_edges <- function(n) list_edge_labels(index_graph(data.frame(from = 1:n, to = c(2:n, 1))))

build_ring_matrix <- function(n) as_dense_adjacency(index_graph(igraph::make_ring(n)))

test_that("a table of all pairs is not read as a complete graph", {
  pairs <- subset(expand.grid(ego = 1:8, alter = 1:8), ego != alter)
  tied <- abs(pairs$ego - pairs$alter) %in% c(1, 7)
  answers <- list(
    as.integer(tied), tied, ifelse(tied, "Yes", "No"), ifelse(tied, 1, NA), 2 - tied,
    tied * (1 + pairs$ego %% 3)
  )
  for (answer in answers) {
    for (name in c("is friend", "weight")) {
      edges <- run_suggested_calls(replace(pairs, name, list(answer)))
      expect_identical(edges[[1]], list_ring_edges(8))
      expect_length(edges[[2]], 28)
    }
  }
  pairs$is_friend <- as.integer(tied)
  expect_identical(run_suggested_calls(pairs[-2, ])[[1]], list_ring_edges(8))
  expect_match(
    deparse1(extract_suggested_calls(estimate_mean(pairs, ~degree, budget = 8))[[1]]), "index_graph"
  )
  call <- extract_suggested_calls(vertex_survey(pairs[pairs$ego <= 4, ], 1:4, 1:8))[[1]]
  run_call <- function(edges, ...) eval(call)
  expect_equal(nrow(tidy(run_call(pairs[pairs$ego <= 4, ], 1:4, 1:8))), 5)
})

test_that("a table of pairs marks unobserved pairs by a code, NA or statnet's flag", {
  pairs <- subset(expand.grid(ego = 1:10, alter = 1:10), ego != alter)
  pairs$knows <- ifelse(pairs$ego > 4, 9, abs(pairs$ego - pairs$alter) %in% c(1, 9))
  survey <- vertex_survey(pairs, tie = ~ knows == 1, na = 9)
  expect_identical(c(survey$n, length(survey$surveyed), nrow(tidy(survey))), c(10L, 4L, 5L))
  expect_error(index_graph(pairs, tie = ~ knows == 1, na = 9), "unobserved")

  ties <- data.frame(from = c("p", "q", "p"), to = c("q", "p", "r"), na = c(FALSE, FALSE, TRUE))
  roster <- c("p", "q", "r", "s")
  expect_identical(vertex_survey(ties, c("p", "q"), roster)$missing, list(from = 1L, to = 3L))
  expect_error(index_graph(ties), class = "netsounder_error_unobserved")
  ties$from[3] <- "s"
  expect_equal(nrow(tidy(vertex_survey(ties, c("p", "q"), roster))), 1)
})

test_that("conventional and numbered headers give the ends, and other tables need `ends`", {
  export <- data.frame(id = 51:53, type = "FRIEND", startNode = 1:3, endNode = c(2, 3, 1))
  expect_identical(list_edge_labels(index_quietly(export)), list_ring_edges(3))
  numbered <- data.frame(edge = 1:5, node1 = c(2:5, 1), node2 = c(3:5, 1:2))
  expect_identical(list_edge_labels(index_quietly(rbind(numbered, NA))), list_ring_edges(5))
  sheet <- data.frame(pupil = 1:6, friend1 = c(2:6, 1), friend2 = c(3:6, 1:2))
  expect_equal(count_edges(index_quietly(sheet)), 12)
  expect_equal(count_edges(index_quietly(stats::setNames(sheet, c("ego", "alter", "alter2")))), 12)
  undecidable <- list(
    two_names = stats::setNames(sheet, c("pupil", "best", "other")),
    two_id_columns = cbind(sheet, seat = 6:1),
    two_questions = cbind(sheet, advice1 = c(4:6, 1:3), advice2 = c(6, 1:5)),
    two_pairs = data.frame(sender = 1:5, receiver = 2:6, from = 2001, to = 2005),
    answers = data.frame(id = 1:6, drinks1 = c(1, 2, 2, 3, 1, 4), drinks2 = c(1, 2, 3, 3, 2, 4)),
    numbered_edges = data.frame(game = 1:12, player1 = 1:4, player2 = c(2:4, 1)),
    time_first = data.frame(t = rep(101:103, each = 4), i = 1:4, j = c(2:4, 1)),
    no_target = data.frame(to = 1:3, weight = 2)
  )
  for (name in names(undecidable)) {
    expect_length(extract_suggested_calls(index_graph(undecidable[[name]])), 0)
    expect_error(index_graph(undecidable[[name]]), "`ends`", info = name)
  }
  expect_identical(run_suggested_calls(data.frame(from = 1:3, to = c(2, NA, NA))), list("1-2"))
  expect_error(index_graph(sheet, ends = c("pupil", "pal")), "pal", class = "netsounder_error")
  expect_error(index_graph(igraph::make_ring(3), na = 9), class = "netsounder_error_argument")
  for (tie in list("friend1", ~nothing, ~friend1)) {
    expect_error(index_graph(sheet, ends = 1:2, tie = tie), "`tie`", class = "netsounder_error")
  }
})

test_that("a first edge that was read as the header is detected", {
  for (header in list(c("1", "3"), c("X1", "X3"), c("X1", "X2"), c("X7", "X7.1"))) {
    edges <- stats::setNames(data.frame(c(3L, 2L, 4L), c(2L, 4L, 5L)), header)
    expect_identical(run_suggested_calls(edges), list(c("2-3", "2-4", "4-5")))
  }
  expect_length(extract_suggested_calls(index_graph(utils::read.csv(text = "Leaf,Bob\nBob,Cy"))), 1)
})

test_that("suspected codes among ids are an error", {
  for (code in list(-1, 99, 999, "n/a", "-")) {
    answers <- data.frame(from = 1:5, to = c(2, 3, code, code, code))
    expect_identical(lengths(run_suggested_calls(answers)), c(2L, 2L, 5L))
    expect_equal(index_graph(answers, na = code)$n, 5)
  }
  sheet <- data.frame(pupil = 1:4, a = c(2, 3, 0, 1), b = c(3, 0, 0, 0))
  expect_length(run_suggested_calls(sheet, ends = 1:3)[[1]], 4)
  expect_equal(index_graph(data.frame(from = 1:3, to = 0))$n, 4)
  expect_equal(index_graph(data.frame(from = c(1:98, -5), to = c(2:99, -1)))$n, 101)
})

test_that("suspected codes in a matrix are an error, and weights are not", {
  wave <- rbind(cbind(build_ring_matrix(7), 10), 10)
  expect_identical(run_suggested_calls(wave)[[2]], list_ring_edges(7))
  expect_length(extract_suggested_calls(vertex_survey(wave, rep(TRUE, 8))), 3)
  expect_equal(nrow(tidy(vertex_survey(wave, rep(TRUE, 8), absent = 10))), 7)
  expect_identical(index_graph(wave[8:1, 8:1], absent = 10)$ids, as.character(2:8))
  for (code in list(9, 11, 99, -1, ".")) {
    expect_length(extract_suggested_calls(index_graph(replace(build_ring_matrix(7), 3, code))), 3)
  }
  expect_length(extract_suggested_calls(index_graph(rbind(6, build_ring_matrix(7)[-1, ]))), 3)
  weighted <- igraph::as_adjacency_matrix(igraph::make_full_graph(6), sparse = FALSE) * 1:12
  expect_message(index_graph(weighted), "weights")

  square <- as.data.frame(replace(build_ring_matrix(8), 2, 2))
  expect_identical(list_edge_labels(index_quietly(square)), list_ring_edges(8))
})

test_that("a wave with absent and nonresponding pupils is a survey of the pupils present", {
  wave <- rbind(
    c(0, 1, 0, 1, 0, 10), c(1, 0, 1, 0, 0, 10), c(0, 1, 0, 0, 1, 10), c(rep(9, 5), 10),
    c(rep(9, 5), 10), 10
  )
  roster <- data.frame(id = 1:6, sex = c(1, 2, 1, 2, 1, 2))
  for (form in list(wave, as.data.frame(wave), as.matrix(as.data.frame(wave)))) {
    for (surveyed in list(NULL, 1:3)) {
      survey <- vertex_survey(form, surveyed, roster, na = 9, absent = 10)
      expect_identical(survey$surveyed, c("1", "2", "3"))
      expect_equal(count_unobserved_pairs(survey), 1)
      expect_identical(survey$attributes$sex, roster$sex[1:5])
    }
  }
  for (code in c(0, NA)) {
    expect_error(vertex_survey(replace(wave, wave == 10, code), na = 9), "absent")
  }
})

test_that("a nomination sheet is a survey, wide or stacked", {
  sheet <- data.frame(pupil = 1:3, friend1 = c(2, 1, 6), friend2 = c(4, 5, NA), friend3 = NA)
  stacked <- data.frame(from = rep(sheet$pupil, 3), to = unlist(sheet[-1]))
  survey <- vertex_survey(stats::na.omit(stacked), 1:3, 1:6)
  expect_equal(nrow(tidy(survey)), 4)
  expect_identical(vertex_survey(sheet, 1:3, 1:6), survey)
  expect_identical(vertex_survey(stacked, 1:3, 1:6), survey)

  sheet$friend3 <- c(77, NA, 78)
  run_call <- function(call, edges, ...) suppressMessages(eval(call))
  for (call in extract_suggested_calls(vertex_survey(sheet, 1:3, 1:6))) {
    expect_identical(run_call(call, sheet, 1:3, 1:6)$reports, survey$reports)
  }
  expect_message(dropped <- vertex_survey(sheet, 1:3, 1:6, limit = 3, unlisted = "drop"), "2 names")
  expect_identical(c(dropped$unlisted, dropped$cut_off), c(2L, 1L))
  expect_identical(vertex_survey(sheet, 1:3, 1:6, limit = 3, absent = 77:78)$cut_off, 1L)
  expect_error(vertex_survey(sheet, 2:3, 2:6, unlisted = "drop"), class = "netsounder_error_id")
})

test_that("a table of people is not read as edges", {
  withr::local_seed(1)
  visited <- tidy(crawl(example_graph("lesmis"), 20))
  for (table in list(visited, visited[1:2], data.frame(id = 1:3, recruiter = c(3, 1, 1), n = 9))) {
    expect_error(estimate_mean(table, ~degree, budget = 9), "referral_sample")
  }
  study <- structure(
    make_small_study(),
    class = c("rds.data.frame", "data.frame"), id = "id", recruiter.id = "by",
    network.size.variable = "size"
  )
  expect_identical(estimate_mean(study, ~size), estimate_mean(referral_sample(study), ~size))
})

test_that("title lines, totals and variant spellings in a file are reported", {
  expect_error(index_graph(read_csv_lines("Class 4b,", "who,whom", "Ann,Bo")), "title")
  expect_error(index_graph(read_csv_lines("Class 4b,2024", "u,v", "1,2", "3,4", "5,1")), "title")
  expect_message(index_graph(read_csv_lines("from,to", "1,2", "3,4", "5,v")), '"v"')
  spellings <- data.frame(from = c("Zo\u00eb", "Zoe\u0308"), to = "Bo")
  expect_message(index_graph(spellings), class = "netsounder_message_lookalikes")
  edges <- read_csv_lines("from,to", "1,2", "2,3")
  expect_error(index_graph(edges, vertices = read_csv_lines("id", 1:3, "Total")), "row 4")
  index <- index_graph(edges, vertices = read_csv_lines("id,age", "1,30", "2,n/a", "3,40"))
  expect_message(estimate_mean(index, ~age, budget = 3), "as.numeric")
  expect_equal(count_edges(index_graph(read_csv_lines("id,pal1,pal2,", "1,2,3,", "2,3,,"))), 3)
})

test_that("`tie` can use a column's labels, and must select at least one row", {
  skip_if_not_installed("haven")
  pairs <- data.frame(from = 1:12, to = c(2:12, 1))
  tied <- rep(c(TRUE, FALSE, FALSE), 4)
  expected <- list_edge_labels(index_quietly(pairs[tied, ], vertices = 1:12))
  pairs$friend <- haven::labelled(2 - tied, c(yes = 1, no = 2))
  for (tie in c(~ friend == "yes", ~ friend != "no", ~ friend == 1, ~ friend %in% "yes")) {
    expect_identical(list_edge_labels(index_quietly(pairs, tie = tie)), expected)
  }
  expect_identical(run_suggested_calls(pairs)[[1]], expected)
  expect_error(index_graph(pairs, tie = ~ friend == "Yes"), "not among the labels")
  expect_error(index_graph(pairs, tie = ~ friend == 3), "TRUE for no row")
  pairs$friend <- haven::labelled(replace(3 * tied, 2, 99), c(refused = 99))
  expect_error(index_graph(pairs, tie = ~ friend > 0), "99 refused")
})

test_that("a count column with zeros is ambiguous, and a 0-based index column is not", {
  ring <- data.frame(from = 1:100, to = c(2:100, 1))
  calls <- run_seeded(rpois(100, 1.9))
  expected <- list_edge_labels(index_quietly(ring[calls > 0, ], vertices = 1:100))
  for (name in c("calls", "times", "calls_per_day")) {
    expect_identical(run_suggested_calls(replace(ring, name, calls))[[1]], expected)
  }
  for (name in c("wave", "time", "startDay", "edge_type")) {
    expect_equal(count_edges(index_quietly(replace(ring, name, calls))), 100)
  }
  expect_equal(count_edges(index_quietly(cbind(ring, calls = calls + 2))), 100)
})

test_that("labelled codes and lists of ids do not become vertices", {
  joined <- data.frame(from = c("Al", "Bo", "Cy"), to = c("Bo;Cy", "Al", "Lee, Di"))
  expect_error(index_graph(joined), "Bo;Cy", class = "netsounder_error_ambiguous")
  expect_equal(index_quietly(joined, na = NA)$n, 5)
  expect_equal(index_quietly(joined[-1, ])$n, 4)
  expect_error(index_graph(data.frame(from = 1:3, to = c("2 3", "1", "1"))), "several ids")

  skip_if_not_installed("haven")
  for (code in list(c("not in school" = 555), c("no friend" = 0))) {
    coded <- data.frame(from = 1:4, to = haven::labelled(c(2, 3, 1, unname(code)), code))
    expect_error(index_graph(coded), paste("contains", code), class = "netsounder_error_ambiguous")
    expect_equal(index_quietly(coded, na = code)$n, 4)
  }
  named <- data.frame(from = 1:2, to = haven::labelled(2:3, c(Al = 1L, Bo = 2L, Cy = 3L)))
  expect_equal(index_quietly(named)$n, 3)
})
