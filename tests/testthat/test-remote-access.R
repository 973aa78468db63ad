blogs <- index_graph(example_graph("polblogs"))
degrees <- diff(blogs$offsets)
leanings <- blogs$attributes$leaning

get_blog_neighbours <- function(id) blogs$ids[list_neighbour_pairs(blogs, match(id, blogs$ids))$to]
draw_blog <- function() blogs$ids[sample.int(1222, 1)]
get_blog_leaning <- function(id) list(leaning = leanings[match(id, blogs$ids)])

make_profile_callback <- function(counts = degrees) {
  function(id) {
    rows <- list_neighbour_pairs(blogs, match(id, blogs$ids))$to
    list2DF(list(id = blogs$ids[rows], degree = counts[rows], leaning = leanings[rows]))
  }
}

test_that("remote and in-memory crawls with one seed and access are identical", {
  for (access in names(access_cases)) {
    api <- remote_graph(make_profile_callback(), get_blog_leaning, draw = draw_blog)
    start <- if (access %in% c("links", "profiles")) "dailykos.com"
    tables <- lapply(list(api, blogs), function(g) {
      cr <- run_seeded(crawl_with_access(g, 150, access, start = start, population = 1222))
      list(tidy(cr)[c("id", "degree", "weight")], tidy(estimate_mean(cr, ~ degree + leaning)))
    })
    expect_equal(tables[[1]], tables[[2]])
  }
})

test_that("the default method detects draws and profiles", {
  withr::local_seed(1)
  expect_output(
    print(crawl(remote_graph(get_blog_neighbours, draw = draw_blog), 30)), "links\\s+and\\s+draws"
  )
  profiled <- remote_graph(make_profile_callback())
  expect_output(print(crawl(profiled, 30, start = "dailykos.com")), "and\\s+profiles")
  expect_error(crawl(profiled, 30, start = "dailykos.com", access = "draws"), "no draws")
  links_only <- remote_graph(get_blog_neighbours)
  expect_error(crawl(links_only, 30, start = "dailykos.com", access = "profiles"), "no profiles")
  linked <- estimate_mean(links_only, ~degree, budget = 200, start = "dailykos.com")
  expect_output(print(linked), "reached\\s+has\\s+about\\s+1,")
})

test_that("missed draws are charged, and cause no bias when the population size is unknown", {
  draw_with_misses <- function() if (stats::runif(1) < 0.3) NULL else draw_blog()
  fits <- run_seeded(do.call(rbind, replicate(60, simplify = FALSE, {
    cr <- crawl(remote_graph(get_blog_neighbours, draw = draw_with_misses), 120)
    cbind(tidy(estimate_mean(cr, ~degree)), queries = cr$queries)
  })))
  expect_lt(mean(fits$queries), 100)
  expect_within_se(mean(fits$estimate), mean(degrees), stats::sd(fits$estimate) / sqrt(60))
  expect_coverage(fits$conf.low <= mean(degrees) & mean(degrees) <= fits$conf.high)
  expect_error(crawl(remote_graph(get_blog_neighbours, draw = function() NULL), 20), "No draw")
  expect_error(crawl(remote_graph(get_blog_neighbours, draw = function() 1:2), 20), "one id")
})

test_that("draws find every vertex of a small network, and then stop", {
  g <- make_disconnected_graph()
  get_neighbours <- function(id) as.integer(igraph::neighbors(g, as.integer(id)))
  for (cost in c(1, 5)) {
    for (population in list(NULL, 30)) {
      api <- remote_graph(get_neighbours, draw = function() sample.int(30, 1))
      cr <- run_seeded(crawl(api, 10000, draw_cost = cost, population = population))
      expect_equal(c(confint(estimate_mean(cr, ~degree))), rep(mean(igraph::degree(g)), 2))
    }
  }
})

test_that("inflated profile counts cause no bias", {
  counts <- run_seeded(ifelse(stats::runif(1222) < 0.2, ceiling(1.5 * degrees), degrees))
  liberal <- mean(leanings == "liberal")
  means <- run_seeded(replicate(80, {
    cr <- crawl(remote_graph(make_profile_callback(counts)), 150, start = draw_blog())
    c(coef(estimate_mean(cr, ~degree)), coef(estimate_mean(cr, ~ I(leaning == "liberal"))))
  }))
  errors <- apply(means, 1, stats::sd) / sqrt(80)
  expect_within_se(rowMeans(means), c(mean(degrees), liberal), errors)
})

test_that("a variable that the profiles lack is estimated from the queried vertices", {
  api <- remote_graph(make_profile_callback(), function(id) list(letters = nchar(id)))
  cr <- run_seeded(crawl(api, 200, start = "dailykos.com"))
  expect_gt(tidy(estimate_mean(cr, ~leaning))$n[1], 900)
  estimate <- estimate_mean(cr, ~letters)
  expect_equal(tidy(estimate)$n, 200)
  expect_near_truth(estimate, mean(nchar(blogs$ids)))
  expect_equal(sum(weights(estimate) * nchar(names(weights(estimate)))), unname(coef(estimate)))
  local <- igraph::transitivity(example_graph("polblogs"), "local", isolates = "zero")
  expect_near_truth(estimate_mean(cr, ~clustering), mean(local))
  get_missing_degrees <- function(id) data.frame(id = get_blog_neighbours(id), degree = NA)
  expect_error(
    crawl(remote_graph(get_missing_degrees), 20, start = "dailykos.com"), "not all counts"
  )
})

test_that("a cache replays draws and profiles, and the crawl can be extended", {
  skip_if_not_installed("RSQLite")
  path <- withr::local_tempfile()
  first <- run_seeded(crawl(
    remote_graph(make_profile_callback(), cache = path, draw = draw_blog), 60
  ))
  fail_offline <- function(...) stop("offline")
  reopened <- remote_graph(fail_offline, cache = path, draw = fail_offline, retries = 0)
  expect_identical(suppressMessages(crawl(reopened, 60)), first)
  longer <- expect_silent(crawl(first, 100))
  expect_identical(longer$vertices$id[1:60], first$vertices$id[1:60])
})

test_that("some starts may be private or isolated, if one is usable", {
  api <- remote_graph(function(id) {
    if (id == "private") vertex_unavailable()
    if (id == "alone") character() else get_blog_neighbours(id)
  })
  cr <- run_seeded(crawl(api, 200, start = c("private", "alone", "dailykos.com")))
  expect_near_truth(estimate_mean(cr, ~degree), mean(degrees))
  expect_error(crawl(api, 200, start = c("private", "alone")), class = "netsounder_error_start")
})

test_that("a crawl that exhausts a component does not treat it as the population", {
  ring <- remote_graph(function(id) (as.integer(id) + c(1, 39)) %% 40)
  cr <- run_seeded(crawl(ring, 100, start = 0))
  expect_equal(unname(coef(estimate_total(cr, ~degree))), 80)
  expect_true(all(is.na(confint(estimate_total(cr, ~degree, population = 440)))))
  walked <- run_seeded(crawl(ring, 100, "nonbacktracking", start = 0))
  expect_output(print(estimate_total(walked, ~degree, population = 440)), "missed")
})

test_that("a crawl with profiles that runs out of vertices is exact", {
  g <- example_graph("lesmis")
  api <- remote_graph(function(id) {
    if (id == "Napoleon") vertex_unavailable()
    listed <- igraph::neighbors(g, id)
    data.frame(id = names(listed), degree = igraph::degree(g, listed))
  })
  for (unit in c("queries", "steps")) {
    cr <- run_seeded(crawl(api, 2000, unit = unit, start = c("Myriel", "Javert")))
    expect_message(means <- confint(estimate_mean(cr, ~ degree + clustering)), "clustering \\(1")
    expect_equal(unname(means[1, ]), rep(mean(igraph::degree(g)), 2))
  }
})
