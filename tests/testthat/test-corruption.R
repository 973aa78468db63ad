expect_corrupt <- function(code) expect_error(code, class = "netsounder_error_damaged")

cases <- run_seeded(build_corruption_cases())

test_that("an edit of any field gives a result or a classed error", {
  withr::local_seed(1)
  for (kind in names(cases)) {
    objects <- cases[[kind]]$objects
    uses <- cases[[kind]]$uses
    paths <- lapply(objects, list_field_paths)
    fields <- unique(unlist(lapply(paths, names)))
    unclassed_errors <- lapply(rep_len(fields, max(length(fields), 25)), function(field) {
      object <- sample(
        names(Filter(function(object_paths) field %in% names(object_paths), paths)), 1
      )
      edit <- sample(names(field_edits), 1)
      use <- sample(names(uses), 1)
      edited <- apply_field_edit(objects[[object]], paths[[object]][[field]], field_edits[[edit]])
      paste(object, field, edit, use, find_unclassed_error(uses[[use]], edited), recycle0 = TRUE)
    })
    expect_identical(unlist(unclassed_errors), character(), label = kind)
  }
})

test_that("a crawl that does not match its trace gives no estimate", {
  crawled <- cases$crawl$objects$rl
  for (steps in crawled$steps + c(-1, 1e6)) {
    expect_corrupt(estimate_mean(replace(crawled, "steps", steps), ~degree))
  }
  expect_corrupt(estimate_mean(replace(crawled, "census", TRUE), ~degree))
  edits <- rlang::exprs(
    x$trace$vertex[5] <- 60L, x$trace$weight[5] <- NA, x$settings$walkers <- 0,
    x$settings$method <- "stratified", x$trace$events$to[] <- 60L, x$trace$events <- NULL
  )
  for (edit in edits) {
    x <- crawled
    eval(edit)
    expect_corrupt(estimate_mean(x, ~degree))
  }
})

test_that("a referral sample whose recruiters were edited gives no estimate", {
  study <- cases$referral$objects$drawn
  study[["parent"]][2] <- 1000000L
  for (method in c("rds1", "rds2")) expect_corrupt(estimate_mean(study, ~side, method = method))
})

test_that("an invalid neighbour is an error only for functions that read its list", {
  ring <- index_graph(igraph::make_ring(1000))
  for (invalid_entry in c(NA, -1L, 0L, 1000L, .Machine$integer.max)) {
    ring$neighbours[2] <- invalid_entry
    expect_corrupt(run_seeded(crawl(ring, 10, "rds", start = 1)))
    expect_corrupt(run_seeded(draw_referrals(ring, 10, start = 1)))
    expect_error(asymptotic_variance(ring, ~degree), class = "netsounder_error_graph")
    expect_identical(run_seeded(crawl(ring, 10, start = 500))$queries, 10L)
  }
})

test_that("functions that read an entire index detect a one-way edge or a wrong component count", {
  ring <- index_graph(igraph::make_ring(10))
  ring$neighbours[2] <- 5L
  expect_corrupt(compare_estimators(ring, ~degree, budgets = 5))
  expect_corrupt(crawl(ring, 10))
  expect_corrupt(draw_survey(ring, 10))
  disconnected <- replace(index_graph(make_disconnected_graph()), "components", 1L)
  expect_corrupt(compare_estimators(disconnected, ~degree, budgets = 5))
  expect_corrupt(crawl(disconnected, 5, "rds", start = 30))
})

test_that("the error names the argument, the field and the remedy", {
  fit <- cases$completion$objects$block
  fit$survey$respondents[1] <- NA
  expect_error(top_edges(fit, 1), "(?s)fit\\$survey.*respondents.*vertex_survey", perl = TRUE)
})

test_that("variables can still be added, and a design declared", {
  crawled <- cases$crawl$objects$rds
  crawled$vertices$attributes$one <- rep(1, 60)
  expect_equal(coef(estimate_mean(crawled, ~one)), c(one = 1))
  study <- cases$referral$objects$drawn
  study <- transform(study, one = 1)
  expect_identical(tidy(study)$one, rep(1, 40))
  expect_output(print(replace(cases$survey$objects$drawn, "uniform", FALSE)), "not declared")
})
