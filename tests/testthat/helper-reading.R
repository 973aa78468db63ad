# The calls that the error from `code` suggests.
extract_suggested_calls <- function(code) {
  error <- testthat::expect_error(code, class = "netsounder_error_ambiguous")
  text <- gsub("\\s+", " ", conditionMessage(error))
  pattern <- "(index_graph|vertex_survey)[(].*?[)](?= ?`+[.])"
  lapply(regmatches(text, gregexpr(pattern, text, perl = TRUE))[[1]], str2lang)
}

# The edges that each suggested call gives, or its error's class, for `g` and the other arguments.
run_suggested_calls <- function(g, ...) {
  arguments <- list(...)
  retained <- arguments[names(arguments) %in% c("vertices", "ties")]
  lapply(extract_suggested_calls(index_graph(g, ...)), function(call) {
    tryCatch(
      {
        result <- suppressMessages(do.call(function(g, ...) eval(call), c(list(g), retained)))
        if (inherits(result, "netsounder_survey")) result <- c(result, result$observed)
        list_edge_labels(result)
      },
      netsounder_error = function(error) class(error)[1]
    )
  })
}

read_csv_lines <- function(...) utils::read.csv(text = c(...))

round_trip_csv <- function(table, ..., row_names = FALSE) {
  path <- withr::local_tempfile()
  utils::write.csv(table, path, row.names = row_names, na = "")
  utils::read.csv(path, ...)
}

# A network's nominations in every layout and coding, each as the arguments that read it.
build_network_layouts <- function(adjacency, ids) {
  n <- length(ids)
  dimnames(adjacency) <- list(ids, ids)
  ends <- which(adjacency == 1, arr.ind = TRUE)
  edges <- data.frame(who = ids[ends[, 1]], whom = ids[ends[, 2]])
  pairs <- data.frame(ego = ids[row(adjacency)], alter = ids[col(adjacency)], knows = c(adjacency))
  slots <- paste0("friend", seq_len(max(rowSums(adjacency), 3)))
  nominees <- t(apply(adjacency == 1, 1, function(row) ids[row][seq_along(slots)]))
  sheet <- stats::setNames(data.frame(ids, nominees, row.names = NULL), c("pupil", slots))
  coded <- replace(sheet, is.na(sheet), -1)
  stacked <- data.frame(from = ids, to = c(nominees))
  siena <- rbind(cbind(adjacency, left = 10), left = 10)
  question <- data.frame(record_id = ids, adjacency, complete = 2, row.names = NULL)
  names(question)[1 + seq_len(n)] <- paste0("friends___", ids)
  ticks <- question
  ticks[1 + seq_len(n)] <- ifelse(adjacency == 1, "Friend", "")
  join_ids <- function(sep) apply(adjacency == 1, 1, function(row) paste(ids[row], collapse = sep))
  list(
    edges = list(edges),
    conventional = list(data.frame(type = "x", Receiver_ID = edges$whom, Sender_ID = edges$who)),
    weighted = list(cbind(edges, strength = seq_len(nrow(edges)) / 7)),
    inferred_sheet = list(cbind(remarks = "none given", sheet)),
    question = list(question),
    ticks = list(ticks),
    joined = list(data.frame(pupil = ids, friends = join_ids(";")), sep = ";"),
    padded_joined = list(data.frame(pupil = ids, friends = join_ids(" | ")), sep = "|"),
    valued_frame = list(as.data.frame(adjacency * (1 + row(adjacency) %% 3))),
    numbered = list(cbind(id = seq_len(nrow(edges)), type = "x", edges), ends = c("who", "whom")),
    by_position = list(cbind(year = 2001, edges), ends = 2:3),
    pairs = list(pairs, tie = ~ knows == 1),
    words = list(replace(pairs, 3, c("no", "yes")[adjacency + 1]), tie = ~ knows == "yes"),
    sheet = list(round_trip_csv(sheet), ends = names(sheet)),
    sheet_with_more = list(cbind(sex = seq_len(n) %% 2, sheet), ends = names(sheet)),
    coded_sheet = list(round_trip_csv(coded), ends = names(sheet), na = -1),
    stacked = list(stacked, ends = c("from", "to")),
    matrix = list(adjacency),
    frame = list(as.data.frame(adjacency)),
    name_column = list(round_trip_csv(
      adjacency[, sample(n)], row_names = TRUE, check.names = FALSE
    )),
    rewritten_header = list(round_trip_csv(adjacency, row_names = TRUE)),
    text_matrix = list(as.matrix(round_trip_csv(adjacency, row_names = TRUE))),
    ratings = list(adjacency * 3 + 1, tie = ~ value >= 3),
    siena = list(siena, na = 9, absent = 10),
    siena_frame = list(round_trip_csv(siena, row_names = TRUE), absent = 10)
  )
}

expect_layouts_agree <- function(ids) {
  n <- length(ids)
  adjacency <- matrix(stats::rbinom(n^2, 1, stats::runif(1, 0.2, 0.5)), n) * (1 - diag(n))
  layouts <- build_network_layouts(adjacency, ids)
  for (name in names(layouts)) {
    index <- do.call(index_quietly, c(layouts[[name]], list(vertices = ids)))
    testthat::expect_identical(lapply(index$ids, charToRaw), lapply(ids, charToRaw), info = name)
    testthat::expect_equal(as_dense_adjacency(index), pmax(adjacency, t(adjacency)), info = name)
    without_roster <- do.call(index_quietly, layouts[[name]])
    testthat::expect_equal(count_edges(without_roster), count_edges(index), info = name)
  }
}
