# Tables as survey software, spreadsheets and network programs write them.

read_edge_labels <- function(...) list_edge_labels(index_quietly(...))

read_table_lines <- function(...) utils::read.table(text = c(...))

siena_wave <- rbind(
  c(0, 1, 0, 0, 0, 10), c(1, 0, 1, 0, 1, 10), c(0, 0, 0, 1, 0, 10), c(0, 0, 1, 0, 0, 10),
  c(9, 9, 9, 9, 9, 10), 10
)

test_that("weighted edges, a valued matrix and a sheet with remarks need no arguments", {
  ring <- c("1-2", "1-4", "2-3", "3-4")
  expect_identical(read_edge_labels(read_table_lines("1 2 1", "2 3 1", "3 4 2", "4 1 1")), ring)
  valued <- read_table_lines("0 2 0 1", "2 0 3 0", "0 1 0 4", "1 0 4 0")
  expect_identical(read_edge_labels(valued), ring)
  expect_identical(read_edge_labels(valued + diag(4)), ring)
  expect_identical(read_edge_labels(read_table_lines("1 2 5", "2 3 6", "3 4 6")), ring[-2])

  sheet <- data.frame(
    id = 1:6, female = c(1, 0, 1, 0, 0, 1), smoker = c(0, 0, 1, 1, 0, 1),
    grade = c(3, 4, 3, 5, 4, 3), friend1 = c(2, 1, 1, 3, 3, 5), friend2 = c(3, NA, 4, NA, 6, NA)
  )
  tables <- list(
    sheet, sheet[c("friend2", "friend1", "id")], cbind(sheet, record = 1:6 * 1e25),
    cbind(sheet[-(2:4)], remarks = c("late", "new", "", "", "moved", ""))
  )
  for (table in tables) {
    expect_identical(expect_silent(read_edge_labels(table)), c("1-2", "1-3", "3-4", "3-5", "5-6"))
  }
  posts <- data.frame(
    Sender = c(1:6, 1, 2), Receiver = c(2:4, 7:9, 2, 3),
    Topic = rep(c("a", "b", "c", "a"), each = 2), Thread = c(3:6, 1, 2, 6, 5)
  )
  expect_identical(read_edge_labels(posts), c("1-2", "2-3", "3-4", "4-7", "5-8", "6-9"))
})

test_that("a roster question is a matrix in which a blank is no tie", {
  ticked <- rbind(c(0, 1, 1, 0), c(1, 0, 0, 0), c(1, 0, 0, 1), c(0, 0, 1, 0)) == 1
  build_export <- function(yes, no, prefix) {
    stats::setNames(data.frame(1:4, ifelse(ticked, yes, no)), c("record_id", paste0(prefix, 1:4)))
  }
  expected <- c("1-2", "1-3", "3-4")
  expect_identical(read_edge_labels(build_export(1, 0, "friends___")), expected)
  expect_identical(read_edge_labels(build_export(1, NA, "Q5_")), expected)
  expect_identical(read_edge_labels(build_export("Advice", "", "")), expected)
  expect_identical(read_edge_labels(build_export("Advice", "", ""), tie = ~ value != ""), expected)
  words <- build_export("Checked", "Unchecked", "Q5_")
  expect_error(index_graph(words), "`tie`", class = "netsounder_error_ambiguous")
  expect_identical(read_edge_labels(words, tie = ~ value == "Checked"), expected)
  expect_error(index_graph(build_export(1, NA, "")), class = "netsounder_error_unobserved")
  # Without a row for everyone, reading the other columns would lose a vertex.
  expect_error(index_graph(build_export(1, 0, "Q5_")[1:3, ]), "`ends`")
})

test_that("two codes are assigned to `na` and `absent`, in a matrix and in a data frame", {
  ties <- c("1-2", "2-3", "2-5", "3-4")
  for (wave in list(siena_wave, as.data.frame(siena_wave))) {
    expect_identical(run_suggested_calls(wave)[[1]], ties)
    expect_identical(run_suggested_calls(wave, tie = ~ value != 0)[[1]], ties)
    expect_length(run_suggested_calls(wave)[[2]], 12)
    call <- extract_suggested_calls(vertex_survey(wave))[[1]]
    survey <- suppressMessages((function(edges, ...) eval(call))(wave))
    expect_identical(c(length(survey$surveyed), survey$n), c(4L, 5L))
    expect_identical(read_edge_labels(wave, tie = ~ value == 1), ties)
  }
})

test_that("codes are detected in a third column and in an igraph's weights", {
  edges <- read_table_lines("1 2 1", "2 3 1", "1 4 9", "2 5 10", "3 5 0")
  graph <- igraph::graph_from_data_frame(stats::setNames(edges, c("from", "to", "weight")))
  for (g in list(edges, graph)) {
    expect_error(index_graph(g), "9, 10.*0", class = "netsounder_error_ambiguous")
    calls <- extract_suggested_calls(index_graph(g))
    run_call <- function(g, ...) suppressMessages(eval(calls[[1]]))
    survey <- run_call(g, 1:5, 1:5, ties = "directed")
    expect_identical(tidy(survey), data.frame(from = c("1", "2"), to = c("2", "3")))
    expect_identical(survey$missing, list(from = 1L, to = 4L))
    expect_identical(run_suggested_calls(g)[[2]], c("1-2", "1-4", "2-3", "2-5"))
    expect_identical(read_edge_labels(g, absent = c(0, 9, 10)), c("1-2", "2-3"))
  }
  expect_identical(read_edge_labels(graph, tie = ~ weight == 1), c("1-2", "2-3"))
  expect_error(index_graph(cbind(edges, V4 = 1), ends = 1:2), "9, 10")
  zero <- igraph::set_edge_attr(igraph::make_ring(3), "weight", value = c(2, 1, 0))
  expect_identical(run_suggested_calls(zero), list(c("1-2", "2-3"), c("1-2", "1-3", "2-3")))

  # An id that equals a code in the weights remains an id.
  ring <- data.frame(from = 1:10, to = c(2:10, 1), weight = c(10, rep(1, 9)))
  expect_length(read_edge_labels(ring, absent = 10), 9)
})

test_that("`sep` splits cells, and cells that join ids are an error without it", {
  expected <- c("p1-p2", "p1-p3", "p3-p4", "p3-p5", "p5-p6")
  for (sep in c(" ", ";", ", ")) {
    friends <- gsub(" ", sep, c("p2 p3", "p1", "p1 p4 p5", "p3", "p3 p6", "p5"))
    answers <- data.frame(respondent = paste0("p", 1:6), friends)
    expect_identical(run_suggested_calls(answers)[[1]], expected)
    expect_identical(run_suggested_calls(answers, vertices = paste0("p", 1:7))[[1]], expected)
    expect_error(index_graph(answers, vertices = answers[1], unlisted = "drop"), "sep = ")
  }
  expect_identical(vertex_survey(answers, 1:6 > 0, answers[1], sep = ",", limit = 3)$cut_off, 3L)
  expect_error(index_graph(answers, sep = ""), "`sep`", class = "netsounder_error_argument")
  expect_error(index_graph(diag(2), sep = " "), "`sep`", class = "netsounder_error_argument")
})

test_that("header rows and totals never become vertices", {
  export <- read_csv_lines(
    "Q1,Q2_1,Q2_2", "Your number,First friend,Second friend",
    '"{""ImportId"":""QID1""}","{""ImportId"":""QID2_1""}","{""ImportId"":""QID2_2""}"',
    "101,102,103", "102,101,", "103,101,104", "104,103,", "105,103,106", "106,105,"
  )
  named <- export
  named[-(1:2), ] <- lapply(export[-(1:2), ], sub, pattern = "^1", replacement = "p")
  for (table in list(export, named)) {
    expect_error(index_graph(table), "g[-seq_len(2), ]", fixed = TRUE)
    expect_error(index_graph(table, ends = names(table)), "rows 1, 2")
    expect_length(read_edge_labels(table[-seq_len(2), ]), 5)
  }
  expect_error(index_graph(export[-2, ]), "row 1")
  expect_length(read_edge_labels(read_csv_lines("from,to,days", "a,b,many", "b,c,2", "c,d,3")), 3)

  edges <- read_csv_lines("from,to,contacts", "Ana,Ben,3", "Ben,Cy,1", "Cy,Ana,2", "Total,,6")
  expect_error(index_graph(edges), "Remove total rows")
  expect_error(index_graph(edges, ends = c("from", "to")), "Remove total rows")
  totals <- stats::addmargins(table(edges[1:3, 1:2]), FUN = list(Total = sum), quiet = TRUE)
  expect_error(index_graph(as.data.frame.matrix(totals)), "Remove total rows")
})

test_that("a roster is cleaned, and its errors name the cause", {
  edges <- data.frame(from = c("Ana", "Ben", "Cy"), to = c("Ben", "Cy", "Dana"))
  roster <- read_csv_lines("name, sex", "Ana, female", "Ben, male", "Cy, male", "Dana, female")
  survey <- vertex_survey(edges, roster$name, roster, directed = FALSE)
  expect_equal(unname(coef(estimate_mean(survey, ~ I(sex == "female")))), 0.5)

  rows <- c("Ana,female,12", "Ben,male,14", "Cy,male,9", "Dana,female,11")
  rosters <- list(
    title = read_csv_lines("Class list,,", ",,", "name,sex,score", rows),
    title = read_csv_lines("Class list,4b,2024", "pupil,sex,score", rows),
    `header rows` = read_csv_lines("name,sex,score", "Your name,Your sex,Your score", rows),
    separator = read_csv_lines(chartr(",", ";", c("name,sex,score", rows)))
  )
  for (i in seq_along(rosters)) {
    expect_error(
      vertex_survey(edges, edges$from, rosters[[i]], unlisted = "drop"), names(rosters)[i],
      class = "netsounder_error"
    )
  }
})

test_that("misspelt names are shown with their nearest matches, and are not offered for dropping", {
  roster <- c("Ana Ruiz", "Ben Okafor", "Cy Lund")
  edges <- data.frame(from = "Cy Lund", to = c("ana Ruiz", "Ben\tOkafor"))
  expect_error(index_graph(edges, vertices = roster), 'Correct.*"Ana\\sRuiz",\\s"Ben\\sOkafor"')
  expect_length(extract_suggested_calls(index_graph(edges, vertices = roster)), 0)
  edges$to <- c("Ana Ruiz", "Visitor")
  expect_identical(run_suggested_calls(edges, vertices = roster), list("Ana Ruiz-Cy Lund"))
  edges$to[2] <- "none"
  expect_identical(run_suggested_calls(edges, vertices = roster), rep(list("Ana Ruiz-Cy Lund"), 2))
  expect_message(index_graph(edges, vertices = roster, unlisted = "drop"), "dropped 1 tie")
})
