# The output of every method of each result. It runs in this process and in a new one.
run_all_methods <- function(results) {
  uses <- list(
    netsounder_graph = function(x) tidy(estimate_mean(x, ~ clustering + team, budget = 20)),
    netsounder_crawl = function(x) tidy(estimate_mean(x, ~degree)),
    netsounder_survey = function(x) top_edges(complete_network(x, model_block("team")), 5),
    netsounder_referral = function(x) tidy(estimate_mean(x, ~smokes)),
    netsounder_completion = function(x) {
      best <- top_edges(x, 5)
      list(best, predict(x, best[1:2]), igraph::as_edgelist(simulate(x, 2)[[1]]))
    }
  )
  generics <- c("summary", "as.data.frame", "tidy", "coef", "vcov", "confint", "weights")
  lapply(results, function(x) {
    set.seed(1)
    implemented <- attr(do.call(utils::methods, list(class = class(x)[1])), "info")$generic
    capture_printed <- function(value) utils::capture.output(print(value))
    list(
      print = capture_printed(x),
      methods = lapply(intersect(generics, implemented), function(name) {
        capture_printed(do.call(name, list(x)))
      }),
      plot = if ("plot" %in% implemented) {
        drawn <- plot(x)
        lapply(c(list(drawn), drawn$layers), function(component) {
          Filter(is.atomic, as.list(component$data))
        })
      },
      uses = lapply(uses[intersect(class(x), names(uses))], function(use) use(x))
    )
  })
}
environment(run_all_methods) <- globalenv()

build_all_results <- function() {
  tables <- draw_network_tables(60)
  g <- build_graph_from_tables(tables)
  crawls <- lapply(stats::setNames(nm = walk_names), function(method) crawl(g, 40, method))
  survey <- draw_survey(g, 30)
  models <- list(
    distance = model_distance(c("x", "y")), block = model_block("team"),
    candidates = model_candidates(list(g)), custom = new_fixed_model(g),
    ensemble = model_ensemble("team", threads = 2)
  )
  fits <- lapply(models, complete_network, survey = survey)
  study <- referral_sample(draw_referral_table(), "id", "by", "contacts")
  c(crawls, fits, list(
    index = index_graph(g),
    remote = crawl(remote_graph(mock_api(g)$neighbors), 30, start = "v1"),
    estimate = estimate_mean(crawls$rds, ~ degree + clustering, by = ~team),
    size = estimate_size(crawls$stratified),
    comparison = compare_estimators(g, ~degree, budgets = c(20, 30), reps = 20),
    survey = survey,
    certificate = certify(fits$candidates),
    referrals = study,
    referral_estimate = estimate_mean(study, ~smokes)
  ))
}

test_that("every kind of result gives the same output in a new R process", {
  skip_on_cran()
  skip_if_not_installed("callr")
  results <- run_seeded(suppressMessages(build_all_results()))
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(results, path)
  actual <- callr::r(function(path, run_all_methods, settings) {
    library(netsounder)
    options(settings)
    run_all_methods(readRDS(path))
  }, list(path, run_all_methods, options("width", "cli.width", "cli.unicode", "cli.num_colors")))
  expected <- run_seeded(suppressMessages(run_all_methods(results)))
  for (kind in names(results)) expect_identical(actual[[kind]], expected[[kind]], label = kind)
})
