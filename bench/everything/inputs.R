# The inputs of bench/everything.R, in every form. Each is built when a selected case first refers
# to it. The network has `n` vertices with power-law degrees and a mean degree of ten. A sample is a
# tenth of it.

recipes <- alist(
  g = {
    g <- extract_largest_component(igraph::sample_fitness_pl(size, 5 * size, 2.6))
    n <- igraph::vcount(g)
    igraph::vertex_attr(g) <- list(
      group = sample(letters[1:5], n, TRUE), location = stats::runif(n),
      ill = stats::rbinom(n, 1, 0.2), age = stats::rnorm(n, 40, 10)
    )
    g
  },
  n = igraph::vcount(g),
  budget = n %/% 10,
  index = index_graph(g),
  degree = igraph::degree(g),
  people = cbind(id = seq_len(n), igraph::as_data_frame(g, "vertices")),
  pairs = data.frame(from = sample(n), to = sample(n)),

  # Forms of the network. The dense inputs are too large, so they use a subgraph whose
  # size grows in proportion.
  edges = igraph::as_data_frame(g),
  named = as.data.frame(lapply(edges, function(end) paste0("user", as.integer(end)))),
  wide = cbind(wave = 1, edges, friend = stats::rbinom(nrow(edges), 1, 0.9)),
  sheet = data.frame(pupil = seq_len(n), friend = matrix(sample(c(-1, 1:n), 5 * n, TRUE), n)),
  sparse = igraph::as_adjacency_matrix(g),
  dense = as.matrix(sparse[seq_len(sqrt(20 * n)), seq_len(sqrt(20 * n))]),
  all_pairs = data.frame(from = c(row(dense)), to = c(col(dense)), tied = c(dense)),
  statnet = network::network(igraph::as_edgelist(g)[seq_len(n / 20), ], directed = FALSE),
  dense_frame = as.data.frame(dense),
  database = {
    path <- tempfile()
    con <- DBI::dbConnect(RSQLite::SQLite(), path)
    ends <- data.frame(a = as.integer(edges$from), b = as.integer(edges$to))
    DBI::dbWriteTable(con, "edges", ends)
    DBI::dbExecute(con, "CREATE INDEX by_a ON edges (a)")
    DBI::dbExecute(con, "CREATE INDEX by_b ON edges (b)")
    DBI::dbDisconnect(con)
    path
  },
  cache = {
    path <- tempfile()
    crawl(remote_graph(make_list_callback(index), cache = path), n %/% 50, start = 1)
    path
  },

  # Samples, and the survey package's design for each.
  crawled = crawl(index, budget),
  linked = crawl(index, budget, access = "links"),
  profiled = crawl(index, budget, access = "profiles"),
  referred = draw_referrals(index, budget, coupons = 3),
  survey = draw_survey(index, budget),
  crawled_design = survey::as.svrepdesign(crawled),
  linked_design = survey::as.svrepdesign(linked),
  profiled_design = survey::as.svrepdesign(profiled),
  referred_design = survey::as.svrepdesign(referred),
  survey_design = {
    respondents <- cbind(people, degree, size = n)[survey$surveyed, ]
    survey::svydesign(~1, fpc = ~size, data = respondents)
  },

  # Surveys and their completions. For nominations, 70% respond and half of the ties are
  # reciprocated.
  reports = as.data.frame(survey),
  fit = complete_network(survey, holdout = 0.5),
  block_fit = complete_network(survey, model_block("group"), holdout = 0.5),
  distance_fit = complete_network(survey, model_distance("location"), holdout = 0.5),
  answered = sample(n, 0.7 * n),
  nominations = {
    both <- data.frame(
      from = as.integer(c(edges$from, edges$to)), to = as.integer(c(edges$to, edges$from))
    )
    both[stats::runif(nrow(both)) < 0.5 & both$from %in% answered, ]
  },
  school = vertex_survey(nominations, answered, people, TRUE, "directed"),
  school_fit = complete_network(school, holdout = 0.4),
  small_survey = draw_survey(dense, round(0.8 * nrow(dense))),
  small_matrix = {
    unobserved <- !seq_len(nrow(dense)) %in% small_survey$surveyed
    replace(dense, outer(unobserved, unobserved, "&"), NA)
  },

  # A coupon study of `n` respondents at ten sites, in which everyone has two recruits.
  rows = {
    id <- seq_len(n)
    recruiter <- ifelse(id > 100, id %/% 20 * 10 + id %% 10, NA)
    day <- as.Date("2024-01-01") + floor(log2(id))
    cbind(people, recruiter, degree = degree + 3, city = letters[id %% 10 + 1], day)
  },
  study = referral_sample(rows, "id", "recruiter", "degree"),
  sites = {
    sizes <- rlang::set_names(rep(n, 10), letters[1:10])
    referral_sample(rows, "id", "recruiter", "degree", site = "city", population = sizes)
  },
  rdsat = {
    path <- tempfile()
    id <- seq_len(n)
    lines <- paste(id, degree + 3, ifelse(id == 1, -1, id), 2L * id, 2L * id + 1L, id %% 2)
    writeLines(c("RDS", paste(n, 2, -1, "y"), lines), path)
    path
  }
)

# The inputs that the `exprs` refer to, for a network of about `size` vertices. Each has a separate
# seed, so it does not depend on which other inputs were built.
build_inputs <- function(size, exprs) {
  input_env <- rlang::env(globalenv(), size = size)
  for (name in names(recipes)) {
    recipe <- bquote(withr::with_seed(.(match(name, names(recipes))), local(.(recipes[[name]]))))
    do.call(delayedAssign, list(name, recipe, input_env, input_env))
  }
  suppressMessages(mget(intersect(unlist(lapply(exprs, all.vars)), names(recipes)), input_env))
}
