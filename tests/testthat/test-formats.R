read_release <- function(version) {
  readRDS(test_path("fixtures", paste0("objects-", version, ".rds")))
}

for (version in c("0.1.0", "0.2.0")) {
  test_that(paste("every object of", version, "prints, and gives its saved table and means"), {
    release <- read_release(version)
    for (x in release$objects) expect_output(print(x))
    for (name in names(release$tables)) {
      expected <- release$tables[[name]]
      # A completion's probabilities are recomputed, and their eighth digit depends on the compiler.
      tolerance <- if ("probability" %in% names(expected)) 1e-6 else testthat_tolerance()
      actual <- as.data.frame(release$objects[[name]])[names(expected)]
      expect_equal(actual, expected, tolerance = tolerance, info = name)
    }
    for (name in names(release$means)) {
      actual <- coef(estimate_mean(release$objects[[name]], ~ degree + side))
      expect_equal(actual, release$means[[name]], info = name)
    }
  })
}

saved <- read_release("0.1.0")

test_that("every sample of 0.1.0 supports the estimation functions that its contents allow", {
  for (name in names(saved$means)) {
    x <- saved$objects[[name]]
    if (name == "rl") next
    weights <- weights(estimate_mean(x, ~degree))
    expected <- coef(lm(degree ~ side, as.data.frame(x), weights = weights))
    expect_equal(coef(estimate_glm(x, degree ~ side)), expected)
    expect_equal(sum(coef(estimate_total(x, ~side, population = 77))), 77)
    expect_length(coef(estimate_quantile(x, ~degree)), 3)
    expect_s3_class(survey::as.svrepdesign(x), "svyrep.design")
  }
  expect_error(estimate_structure(saved$objects$rds, ~transitivity), "saved by netsounder 0.1.0")
  expect_estimates(estimate_structure(saved$objects$census, ~edges), 254)
  expect_length(coef(estimate_structure(saved$objects$survey, ~ transitivity + same(side))), 2)
  expect_equal(nrow(top_edges(complete_network(saved$objects$survey, holdout = 0.3), 3)), 3)
})

test_that("an estimate of 0.1.0 has every method", {
  for (x in saved$objects[c("estimate", "referral_estimate")]) {
    expect_equal(unname(sqrt(diag(vcov(x)))), x$fits$std.error)
    expect_equal(sum(weights(x)), 1)
    expect_output(print(summary(x)), "side")
    expect_equal(utils::tail(plot(x)$data$estimate, 1), utils::tail(x$fits$estimate, 1))
  }
})

test_that("estimates and completions of 0.2.0 support the methods that read renamed fields", {
  objects <- read_release("0.2.0")$objects
  for (x in Filter(function(x) inherits(x, "netsounder_estimate"), objects)) {
    expect_equal(unname(sqrt(diag(vcov(x)))), as.data.frame(x)$std.error)
    expect_output(print(summary(x)))
    expect_s3_class(plot(x), "ggplot")
  }
  expect_equal(coef(compare_groups(objects$by_side)), coef(objects$contrast))
  for (fit in objects[c("fit", "block", "nomination_fit")]) {
    expect_equal(nrow(top_edges(fit, 3)), 3)
    expect_equal(igraph::vcount(run_seeded(simulate(fit, 1))[[1]]), 77)
  }
})

test_that("a remote graph of 0.2.0 keeps its responses, and its callbacks reach the package", {
  graph <- remote_graph(function(id) names(igraph::neighbors(lesmis, id)), retries = 0)
  expected <- run_seeded(crawl(graph, 20, "rds", start = "Valjean"))
  released <- graph
  released[c("format", "responses")] <- NULL
  released[c("kept", "neighbors")] <- list(graph$responses, function(id) stop("offline"))
  actual <- suppressMessages(crawl(released, 20, "rds", start = "Valjean"))
  expect_identical(tidy(actual), tidy(expected))

  callbacks <- c("neighbors", "followers", "attributes", "resolve")
  released[callbacks] <- list(as.function(alist(id = , bluesky_did(host, id))))
  migrated <- migrate_object(released, "remote", NULL, NULL)
  expect_identical(body(migrated$resolve), quote(resolve_bluesky_did(host, id)))
})

test_that("an object of a later or an unreleased format is an error", {
  x <- run_seeded(crawl(lesmis, 20))
  expect_identical(x$format, object_format)
  x$format <- object_format + 1L
  expect_error(print(x), "newer", class = "netsounder_error_format")
  x$format <- 1L
  expect_error(print(x), "format", class = "netsounder_error_damaged")
})
