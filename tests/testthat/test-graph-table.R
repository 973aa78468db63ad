index_csv_lines <- function(..., vertices = NULL) {
  index_graph(utils::read.csv(text = c(...)), vertices = vertices)
}

test_that("common variations of a CSV table give the same graph as the clean table", {
  tables <- list(
    clean = c("from,to", "a,b", "b,c"),
    both_ways = c("from,to", "a,b", "b,a", "b,c", "c,b"),
    other_header = c("person,friend", "a,b", "b,c"),
    other_columns = c("year,Target,Source", "2001,b,a", "2002,c,b"),
    row_numbers = c(",person,friend", "1,a,b", "2,b,c"),
    padded = c("from , to", " a , b", "b\u00a0,c\t"),
    empty_rows = c("from,to", "a,b", ",", "b,c", " , "),
    empty_column = c(",person,friend", ",a,b", ",b,c"),
    repeated_header = c("from,to", "a,b", "from,to", "b,c"),
    other_repeated_header = c("person,friend", "a,b", "person,friend", "b,c"),
    third_column = c("person,friend,year", "a,b,2001", "b,c,2002"),
    named_rows = c(",a,b,c", "a,0,1,0", "b,1,0,1", "c,0,1,0"),
    square = c("a,b,c", "0,1,0", "1,0,1", "0,1,0")
  )
  for (name in names(tables)) {
    expect_equal(
      list_edge_labels(expect_silent(index_csv_lines(tables[[name]]))), c("a-b", "b-c"), info = name
    )
  }
})

test_that("the error for an unreadable table names the cause", {
  expect_graph_error <- function(cause, ...) {
    expect_error(index_csv_lines(...), cause, class = "netsounder_error_graph")
  }
  expect_graph_error("separator", "from;to", "a;b")
  expect_graph_error("rows 2", "from,to", "a,b", "c,")
  expect_graph_error("no vertices", "from,to")
  expect_graph_error("title", "Friendships,2024", "from,to", "a,b")
  expect_graph_error("title", "sep=,", "from,to,year", "a,b,2001")
  expect_graph_error("header = FALSE", "Anna,Bob Lee", "Bob Lee,Carl", "Carl,Anna")
  expect_graph_error("header = FALSE", "0,1", "1,2", "2,0")
})

test_that("ids that look like typos remain distinct, and are reported", {
  for (typo in c("ANNA", "Anna.")) {
    edges <- data.frame(from = c("Anna", typo), to = "Bob")
    expect_message(index <- index_graph(edges), typo, class = "netsounder_message_lookalikes")
    expect_equal(index$n, 3)
  }
})

test_that("the names that R gives to a matrix's columns are a header", {
  ends <- cbind(1:3, 2:4)
  expect_equal(count_edges(index_graph(data.frame(ends))), 3)
  expect_equal(count_edges(index_graph(as.data.frame(ends))), 3)
})

test_that("the columns' types and the rows' order do not change the index", {
  edges <- data.frame(from = c(100000, 9, 10), to = c(9, 10, 2))
  index <- index_graph(edges)
  expect_identical(index$ids, c("2", "9", "10", "100000"))
  expect_identical(index_graph(edges[3:1, ]), index)
  mixed <- data.frame(from = factor(c("100000", "9", "10")), to = c(9L, 10L, 2L))
  expect_identical(index_graph(mixed), index)
  expect_identical(index_quietly(data.frame(from = "007", to = "7"))$ids, c("7", "007"))
})

test_that("`vertices` gives the order, the isolates and the attributes", {
  people <- data.frame(age = c(40, 30, NA, 20), ID = c("c", "a", "", "b"))
  index <- index_csv_lines("from,to", "a,b", vertices = people)
  expect_identical(index$ids, c("c", "a", "b"))
  expect_equal(index$attributes$age, c(40, 30, 20))
  expect_equal(index$components, 2)
  expect_equal(list_edge_labels(index), "a-b")
})

test_that("errors name the ids that are omitted, repeated or blank in `vertices`", {
  expect_id_error <- function(cause, vertices) {
    expect_error(
      index_csv_lines("from,to", "a,b", "b,c", vertices = vertices), cause,
      class = "netsounder_error_id"
    )
  }
  expect_id_error('"c".*row 2', c("a", "b"))
  expect_id_error('several vertices: "a"', c("a", "b", "c", "a "))
  expect_id_error("vertices 5", data.frame(id = c("a", "", "b", "c", NA), age = c(1, NA, 2, 3, 4)))
})

test_that("ids in any declared encoding match, and undeclared bytes are an error", {
  accent <- "Zo\u00eb"
  edges <- data.frame(from = c(accent, "b"), to = c("a", iconv(accent, "UTF-8", "latin1")))
  expect_identical(index_graph(edges)$ids, c(accent, "a", "b"))
  skip_if_not(l10n_info()[["UTF-8"]])
  native <- data.frame(from = rawToChar(charToRaw(accent)), to = "a")
  expect_identical(index_graph(native)$ids, c(accent, "a"))
  bytes <- data.frame(from = "Zo\xeb", to = "a")
  expect_error(index_graph(bytes), "fileEncoding", class = "netsounder_error_id")
})

test_that("the two ends may be stored as any two types", {
  ends <- list(c(1, 100000, 3, 3), c(100000, 2, 1, 2))
  types <- list(as.double, as.integer, as_id, function(x) factor(as_id(x)), function(x) I(x))
  for (first in types) {
    for (second in types) {
      index <- index_graph(data.frame(from = first(ends[[1]]), to = second(ends[[2]])))
      expect_identical(index$ids, c("1", "2", "3", "100000"))
      expect_identical(list_edge_labels(index), c("1-100000", "1-3", "100000-2", "2-3"))
    }
  }
})

test_that("one id stored in two ways is one vertex", {
  zoe <- "Zo\u00eb"
  spellings <- c(zoe, iconv(zoe, "UTF-8", "latin1"), paste0(zoe, "\u00a0"))
  expect_identical(index_quietly(data.frame(from = spellings, to = 1:3))$ids, c("1", "2", "3", zoe))
  expect_identical(index_graph(data.frame(from = c(0, -0), to = 1:2))$ids, c("0", "1", "2"))
})

test_that("a matrix column is an error", {
  edges <- data.frame(from = 1:3, to = I(matrix(1:6, 3)))
  expect_error(index_graph(edges), "one id in each cell", class = "netsounder_error_id")
})
