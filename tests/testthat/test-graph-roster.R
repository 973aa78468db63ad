test_that("the roster's ids are the column that matches the ties, and other columns are kept", {
  edges <- data.frame(from = 701, to = c(702, 703))
  people <- data.frame(X = 1:3, name = c("Ana", "Ben", "Cy"), account = 703:701)
  index <- index_graph(edges, vertices = people)
  expect_identical(index$ids, c("703", "702", "701"))
  expect_identical(tidy(crawl(index, 3))$name, people$name)
  graph <- as.igraph(complete_network(draw_survey(index, 3)))
  expect_identical(igraph::V(graph)$name, index$ids)
  expect_identical(igraph::V(graph)$name.1, people$name)
  expect_error(index_graph(edges, vertices = people[-1, ]), '"703".*"account"')

  people$rank <- 701:703
  expect_error(index_graph(edges, vertices = people), "account.*rank")
  expect_identical(index_graph(edges, vertices = transform(people, id = account))$ids, index$ids)
})

test_that("row names are the ids only where no column could be", {
  g <- igraph::set_vertex_attr(igraph::make_ring(5), "age", value = c(31, 45, 27, 52, 38))
  tables <- igraph::as_data_frame(g, "both")
  index <- index_graph(tables$edges, vertices = tables$vertices[5:1, , drop = FALSE])
  expect_identical(index$attributes$age[match(1:5, index$ids)], igraph::V(g)$age)
  for (roster in list(data.frame(pupil = c(1:4, 6)), data.frame(name = letters[1:5]))) {
    expect_error(index_graph(tables$edges, vertices = roster), class = "netsounder_error_id")
  }
})

test_that("ids that lost their leading zeros are matched, unless the match is ambiguous", {
  edges <- utils::read.csv(text = "from,to\n041,042\n042,043")
  index <- index_graph(edges, vertices = c("041", "042", "043"))
  expect_identical(list_edge_labels(index), c("041-042", "042-043"))
  expect_identical(find_vertex_positions(index, 42), 2L)
  expect_identical(find_vertex_positions(index, " 043"), 3L)
  mixed <- data.frame(from = c(41, 42), to = c("042", "x"))
  expect_identical(list_edge_labels(index_quietly(mixed)), c("042-41", "042-x"))
  expect_error(index_graph(edges, vertices = c("041", "41", "042", "043")), "could be any of")
})

test_that("an igraph without names takes its ids from the attribute `id`", {
  star <- igraph::make_star(4, "undirected")
  for (ids in list(c("3", "1", "2", "4"), c(3, 0, 1, 2))) {
    g <- igraph::set_vertex_attr(star, "id", value = ids)
    first <- tidy(crawl(g, 1, "rds", "steps", start = "3"))
    expect_identical(first[1:2], data.frame(id = "3", degree = 3))
    expect_named(first, c("id", "degree", "visits", "weight"))
  }
  expect_null(index_graph(igraph::set_vertex_attr(star, "id", value = c(1, 1, 2, 2)))$ids)
})

test_that("every source cleans an id in the same way", {
  padded <- c(" a", "b\u00a0", "\tc ")
  expect_identical(clean_ids(padded), c("a", "b", "c"))
  study <- read_by_recruiter(data.frame(id = padded, by = c(NA, "a", "a"), size = 2))
  expect_identical(study$id, c("a", "b", "c"))
  api <- remote_graph(function(id) padded[c("a", "b", "c") != id])
  expect_setequal(tidy(crawl(api, 9, start = "a "))$id, c("a", "b", "c"))
})

test_that("the row names of coordinates are matched with a graph's positions", {
  withr::local_seed(1)
  g <- igraph::sample_grg(60, 0.3, coords = TRUE)
  coordinates <- `rownames<-`(cbind(igraph::V(g)$x, igraph::V(g)$y), 1:60)
  survey <- draw_survey(g, 20)
  predict_top_edges <- function(coords) {
    top_edges(complete_network(survey, model_distance(coords)), 30)
  }
  expect_identical(predict_top_edges(coordinates[sample(60), ]), predict_top_edges(c("x", "y")))
  expect_error(predict_top_edges(data.frame(unname(coordinates))[60:1, ]), "sorting")
})
