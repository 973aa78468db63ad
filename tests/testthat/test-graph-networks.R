village_sheet <- data.frame(
  village = rep(c("north", "south"), each = 4), id = c(1:4, 1:4),
  friend1 = c(2, 3, 4, NA, 2, 3, NA, 1), friend2 = c(NA, NA, NA, NA, 3, NA, NA, NA)
)
village_edges <- c(
  "north:1-north:2", "north:2-north:3", "north:3-north:4",
  "south:1-south:2", "south:1-south:3", "south:1-south:4", "south:2-south:3"
)

test_that("ids that restart are an error, whose calls separate or merge the networks", {
  merged <- c("1-2", "1-3", "1-4", "2-3", "3-4")
  expect_identical(run_suggested_calls(village_sheet), list(village_edges, merged))
  expect_identical(run_suggested_calls(village_sheet, ends = 2:4)[[1]], village_edges)

  withr::local_seed(1)
  pairs <- t(utils::combn(12, 2))
  rows <- as.vector(replicate(6, sample(nrow(pairs), 10)))
  alter_ties <- data.frame(ego_id = rep(1:6, each = 10), from = pairs[rows, 1], to = pairs[rows, 2])
  expect_identical(lengths(run_suggested_calls(alter_ties)), c(60L, length(unique(rows))))
  daily <- transform(alter_ties, ego_id = as.Date("2020-01-01") + ego_id)
  expect_length(run_suggested_calls(daily)[[1]], 60)
  expect_equal(count_edges(index_graph(alter_ties, tie = ~ ego_id == 2)), 10)
  expect_error(index_graph(cbind(alter_ties, knows = 1), tie = ~ knows == 1), "ego_id")

  roster <- data.frame(village = village_sheet$village, pupil = village_sheet$id)
  expect_error(index_graph(data.frame(from = 1:3, to = 2:4), vertices = roster), "`network`")
})

test_that("a line that read.csv() wrapped is an error", {
  lines <- c(
    "1,2,9", "2,1,3", "3,2,9", "4,5,9", "5,4,6", "6,5,9", "7,8,9", "8,7,9", "9,1,3,4,6,7,8"
  )
  neighbours <- utils::read.csv(text = lines, header = FALSE)
  expect_error(index_graph(neighbours), "`ends`")
  expect_error(index_graph(neighbours, ends = 1:3), "V1.*repeats.*col.names")
  neighbours <- utils::read.csv(text = lines, header = FALSE, col.names = paste0("V", 1:7))
  expect_equal(count_edges(index_quietly(neighbours, ends = 1:7)), 11)
})

test_that("a survey of several networks shows both the network and the id", {
  roster <- village_sheet[1:2]
  sheet <- village_sheet[c(1, 2, 5), ]
  read_villages <- function(surveyed) {
    vertex_survey(sheet, surveyed, roster, ties = "directed", network = "village")
  }
  survey <- read_villages(sheet[c("id", "village")])
  expect_identical(survey$surveyed, c("north:1", "north:2", "south:1"))
  expect_identical(read_villages(survey$surveyed), survey)
  expect_identical(read_villages(1:8 %in% c(1, 2, 5)), survey)
  expect_error(read_villages(sheet$id), "data frame", class = "netsounder_error_id")
  expect_error(read_villages(data.frame(village = "east", id = 1)), "east:1")
  expect_identical(tidy(survey), data.frame(
    from = c("1", "2", "1", "1"), to = c("2", "3", "2", "3"),
    village = factor(c("north", "north", "south", "south"))
  ))
  expect_output(print(survey), "2 networks, by village")
  survey$network$values <- survey$network$values[-1]
  expect_error(print(survey), "network", class = "netsounder_error")
})

test_that("`network` must be known for every vertex, and no tie may join two networks", {
  roster <- data.frame(id = 1:4, class = c("a", "a", "b", "b"))
  edges <- data.frame(from = c(1, 3, 2), to = c(2, 4, 3))
  read_classes <- function(edges, roster) index_graph(edges, vertices = roster, network = "class")
  expect_identical(read_classes(edges[1:2, ], roster)$ids, as.character(1:4))
  expect_error(read_classes(edges, roster), "different networks: row 3")
  expect_error(read_classes(edges, roster["id"]), "class", class = "netsounder_error_column")
  expect_error(read_classes(edges, NULL), "class", class = "netsounder_error_column")
  expect_error(read_classes(edges, transform(roster, id = 1:2)), "restart")
  expect_error(read_classes(edges, transform(roster, class = c("a", "", "b", "b"))), "row 2")
  expect_error(index_graph(edges, network = 1), class = "netsounder_error_argument")
})

test_that("pairs in different networks count in no result", {
  g <- igraph::disjoint_union(igraph::make_ring(5), igraph::make_full_graph(4))
  igraph::vertex_attr(g) <- list(name = c(1:5, 1:4), class = rep(c("a", "b"), 5:4))
  survey <- draw_survey(g, surveyed = c("a:1", "b:1", "b:2"), network = "class")
  expect_equal(summary(survey)$hidden_pairs, choose(4, 2) + 1)
  expect_error(complete_network(survey), class = "netsounder_error_network")

  census <- draw_survey(index_graph(g, network = "class"), 9)
  expect_error(estimate_structure(census, ~density), "by = ~ class")
  expect_equal(unname(coef(estimate_structure(census, ~density, by = ~class))), c(0.5, 1))
  sampled <- run_seeded(draw_survey(g, 6, network = "class", strata = ~class))
  expect_error(estimate_structure(sampled, ~density), class = "netsounder_error_network")
  expect_length(coef(estimate_structure(sampled, ~density, by = ~class)), 2)
  nominations <- draw_survey(as_directed(g), 9, "directed", network = "class")
  expect_identical(nominations$network, census$network)

  skip_if_not_installed("network")
  expect_equal(network::network.naedgecount(network::as.network(survey)), choose(4, 2) + 1)
})
