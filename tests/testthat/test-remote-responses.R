test_that("every supported list format is normalized to the same ids", {
  forms <- list(
    function(id) c(get_triangle_neighbours(id), id, rev(get_triangle_neighbours(id))),
    function(id) as.list(get_triangle_neighbours(id)),
    function(id) factor(get_triangle_neighbours(id)),
    function(id) data.frame(id = get_triangle_neighbours(id))
  )
  for (form in forms) expect_equal(tidy(try_remote_crawl(form))$degree, c(2, 2, 2))
  get_numeric_ids <- function(id) setdiff(c(1e5, 2e5, 2^53), as.numeric(id))
  ids <- tidy(try_remote_crawl(get_numeric_ids, start = 1e5))$id
  expect_setequal(ids, c("100000", "200000", "9007199254740992"))
  long_ids <- c("123456789012345678", "123456789012345679", "\u00e9")
  get_latin1_ids <- function(id) iconv(setdiff(long_ids, id), "UTF-8", "latin1")
  expect_setequal(tidy(try_remote_crawl(get_latin1_ids, start = long_ids[3]))$id, long_ids)
})

test_that("an invalid list is an error that names the vertex", {
  invalid_responses <- list(
    NULL, NA, c("a", NA), "", TRUE, 2^60, data.frame(x = "a", y = "c"), list(error = "limit"),
    list("a", NULL), list(list("a")), sum
  )
  for (response in invalid_responses) {
    error <- try_remote_crawl(function(id) if (id == "b") response else get_triangle_neighbours(id))
    expect_s3_class(error, "netsounder_error_answer")
    expect_match(conditionMessage(error), 'vertex "b"')
  }
})

test_that("attributes are matched by name, and missing ones are NA", {
  day <- as.Date("2020-01-02")
  responses <- list(
    a = list(x = NA, name = "Ann", clustering = 1, degree = 900),
    b = data.frame(name = factor("Bo"), x = 2L, day = day),
    c = list(x = 0.5, name = NULL)
  )
  cr <- try_remote_crawl(get_triangle_neighbours, function(id) responses[[id]])
  table <- tidy(cr)[order(tidy(cr)$id), ]
  expect_identical(table$x, c(NA, 2, 0.5))
  expect_identical(table$name, c("Ann", "Bo", NA))
  expect_identical(table$day, day + c(NA, 0, NA))
  expect_identical(table$degree, c(2, 2, 2))
  score <- c(c = 6, z = 100, a = 1, b = 2)
  expect_equal(unname(coef(suppressMessages(estimate_mean(cr, ~ clustering + score)))), c(1, 3))
  expect_error(estimate_mean(cr, ~degree), "differ")
})

test_that("invalid attributes are an error that names the vertex", {
  invalid_responses <- list(
    list(x = "1"), list(x = TRUE), list(x = 1:2), 1, data.frame(x = 1:2), list(x = sum)
  )
  for (response in invalid_responses) {
    error <- try_remote_crawl(get_triangle_neighbours, function(id) {
      if (id == "b") response else list(x = 1)
    })
    expect_s3_class(error, "netsounder_error_answer")
    expect_match(conditionMessage(error), 'vertex "b"')
  }
})

test_that("directed and truncated lists stop the crawl with an error that states the cause", {
  lists <- mock_api(example_graph("polblogs"))$lists
  get_follows <- function(id) lists[[id]][(nchar(lists[[id]]) + 2 * nchar(id)) %% 5 > 0]
  error <- try_remote_crawl(get_follows, start = "dailykos.com", budget = 300)
  expect_s3_class(error, "netsounder_error_contradiction")
  expect_match(conditionMessage(error), "directed")
  for (page in c(20, 100, 200)) {
    get_first_page <- function(id) utils::head(lists[[id]], page)
    error <- try_remote_crawl(get_first_page, start = "dailykos.com", budget = 300)
    expect_match(conditionMessage(error), paste0("stop\\s+at\\s+", page))
  }
})

test_that("a few contradictions are reported, and the earlier response takes precedence", {
  for (seed in 1:10) {
    g <- run_seeded(igraph::sample_gnp(60, 0.3), seed)
    api <- mock_api(g)
    changed <- run_seeded(as.character(sample(60, 3)), seed)
    removed <- vapply(changed, function(id) setdiff(api$lists[[id]], changed)[1], "")
    for (id in changed) api$lists[[id]] <- setdiff(api$lists[[id]], removed[[id]])
    cr <- run_seeded(crawl(remote_graph(api$neighbors), 100, walk_names[seed %% 7 + 1], start = 1))
    expect_setequal(do.call(paste, cr$contradictions), paste(removed, changed))
    dropped <- sum(match(changed, api$requested_ids) < match(removed, api$requested_ids))
    expect_equal(sum(tidy(cr)$degree), 2 * (igraph::ecount(g) - dropped))
  }
  expect_output(print(cr), "3\\sties\\swere")
})

test_that("any tolerated responses give a crawl with non-negative weights", {
  withr::local_seed(1)
  for (case in 1:140) {
    n <- sample(3:25, 1)
    private <- stats::runif(n) < 0.25
    lists <- replicate(n, sample(n, sample(0:5, 1), replace = TRUE), simplify = FALSE)
    get_inconsistent_list <- function(id) {
      if (id != "1" && private[as.integer(id)]) vertex_unavailable()
      c(if (id == "1") 2, lists[[as.integer(id)]])
    }
    cr <- crawl(
      remote_graph(get_inconsistent_list, tolerance = 0.999), sample(8:60, 1),
      walk_names[case %% 7 + 1], c("queries", "steps")[case %% 2 + 1],
      start = 1, walkers = sample(3, 1)
    )
    table <- tidy(cr)
    expect_identical(nrow(table) + length(cr$unavailable), cr$queries)
    expect_true(all(table$degree >= 1 & table$weight >= 0))
    expect_s3_class(summary(cr), "netsounder_estimate_summary")
  }
})
