# Estimates from respondent-driven samples: reference values, coverage, speed and scaling.
#   Rscript bench/referral.R DATA [reference] [speed] [reading] [scale]
#     [outcomes] [sizes] [sites]
# DATA also holds data/referral: the RDS package's example studies and their populations.
# `speed` needs the packages RDS and RDStreeboot, and `reading` the first.
library(netsounder)
source("bench/common.R")
options(cli.progress_show_after = Inf, width = 120, scipen = 3)

get_study_path <- function(name) file.path(get_data_directory(), "data", "referral", name)
read_study_table <- function(name) utils::read.csv(get_study_path(paste0(name, ".csv")))

read_study <- function(name, degree = "degree") {
  suppressMessages(referral_sample(read_study_table(name), "id", "recruiter.id", degree))
}

print_rows <- function(title, rows, digits = 3) {
  cat("\n", title, "\n", sep = "")
  print(do.call(rbind, rows), digits = digits, row.names = FALSE)
}

run_reference <- function() {
  compute_differences <- function(name, degree, formula, population, expected) {
    study <- read_study(name, degree)
    actual <- vapply(c("rds1", "rds2", "ss"), function(method) {
      coef(estimate_mean(study, formula, method = method, population = population))
    }, 0)
    limits <- confint(estimate_mean(study, formula, method = "rds2", interval = "bootstrap"))
    data.frame(study = name, t(abs(actual - expected)), boot_low = limits[1], boot_high = limits[2])
  }
  print_rows(
    "Distance from the RDS package 0.9-10 (targets 1e-8, 1e-8, 0.002); tree bootstrap", list(
      compute_differences(
        "fauxmadrona", "degree", ~disease, 1000, c(0.159198094, 0.164149290, 0.1945)
      ),
      compute_differences(
        "fauxsycamore", "degree", ~disease, 715, c(0.108722673, 0.145475382, 0.2034)
      ),
      compute_differences(
        "faux", "network.size", ~ I(X == "blue"), 1000, c(0.310913286, 0.310334113, 0.3087)
      )
    )
  )
  timed <- suppressMessages(referral_sample(
    read_study_table("fauxtime"), "SER", "recruiter.id", "NETWORK",
    time = "DATEINTERVIEW", population = 3000
  ))
  actual <- c(
    coef(estimate_mean(timed, ~var1, method = "hcg")),
    coef(
      estimate_structure(timed, ~ recruitment_homophily(var1) + activity(var1), method = "rds2")
    ),
    coef(estimate_structure(
      read_study("fauxmadrona"),
      ~ recruitment_homophily(disease) + activity(disease) + homophily(disease),
      method = "rds2"
    ))
  )
  expected <- c(0.1467, 1.00224397, 0.92697659, 1.23634151, 1.77053904, 1.60397807)
  print_rows("HCG (target 0.002), homophily and activity (1e-6)", list(
    data.frame(term = names(actual), distance = abs(actual - expected))
  ))
}

# A graph whose attribute `y` indicates disease, or membership of the largest class of `label`.
load_labelled_graph <- function(name, label) {
  if (label == "disease") {
    tables <- lapply(paste0(name, "_pop_", c("edges", "vertices")), read_study_table)
    g <- igraph::simplify(igraph::graph_from_data_frame(tables[[1]], FALSE, tables[[2]]))
  } else {
    g <- read_network(name)
  }
  labels <- igraph::vertex_attr(g, label)
  class <- if (label == "disease") 1 else names(which.max(table(labels)))
  igraph::set_vertex_attr(g, "y", value = labels == class)
}

run_speed <- function(replicates = 500) {
  data <- read_study_table("fauxmadrona")
  study <- read_study("fauxmadrona")
  time_netsounder <- function(...) {
    measure_median_seconds(tidy(estimate_mean(study, ~disease, replicates = replicates, ...)))
  }
  parent <- match(data$recruiter.id, data$id)
  trees <- list(
    nodes = seq_along(parent), degree = data$degree, traits = data["disease"],
    edges = data.frame(node1 = parent[!is.na(parent)], node2 = which(!is.na(parent)))
  )
  suppressMessages(loadNamespace("RDS"))
  frame <- RDS::as.rds.data.frame(data, network.size = "degree", population.size = 1000)
  treeboot <- measure_median_seconds(
    RDStreeboot::treeboot.RDS(trees, c(0.025, 0.975), replicates), 1
  )
  gile <- measure_median_seconds(utils::capture.output(RDS::RDS.bootstrap.intervals(
    frame, "disease",
    weight.type = "Gile's SS", uncertainty = "Gile", N = 1000,
    number.of.bootstrap.samples = replicates
  )), 1)
  time_rds <- function(weights) {
    measure_median_seconds(utils::capture.output(RDS::RDS.bootstrap.intervals(
      frame, "disease",
      weight.type = weights, N = 1000, number.of.bootstrap.samples = replicates
    )), 1)
  }
  frame$order <- seq_len(nrow(frame))
  attr(frame, "time") <- "order"
  make_row <- function(task, seconds, peer, target) {
    data.frame(task, seconds, peer, speedup = peer / seconds, target)
  }
  print_rows(paste("fauxmadrona, 500 respondents,", replicates, "replicates"), list(
    make_row(
      "tree bootstrap (RDStreeboot)", time_netsounder(method = "rds2", interval = "bootstrap"),
      treeboot, 50
    ),
    make_row(
      "SS, tree bootstrap (RDS)", time_netsounder(interval = "bootstrap", population = 1000), gile,
      100
    ),
    make_row("SS, default interval (RDS)", time_netsounder(population = 1000), gile, 100),
    make_row("RDS-I (RDS)", time_netsounder(method = "rds1"), time_rds("RDS-I"), 100),
    make_row("RDS-II (RDS)", time_netsounder(method = "rds2"), time_rds("RDS-II"), 100),
    make_row("HCG (RDS)", time_netsounder(method = "hcg", population = 1000), time_rds("HCG"), 100)
  ))
}

# The minimum processor time of a few runs, in milliseconds. Fast calls are repeated within a run.
measure_min_ms <- function(call) {
  measure_ms <- function(times) {
    timing <- system.time(for (i in seq_len(times)) suppressMessages(call()), gcFirst = FALSE)
    1e3 * sum(timing[c("user.self", "sys.self")]) / times
  }
  first <- measure_ms(1)
  if (first > 2000) first else min(replicate(3, measure_ms(ceiling(100 / (first + 1)))))
}

# as.rds.data.frame() only validates the links. referral_sample() also computes waves and trees,
# which take time quadratic in the row count in the RDS package, as does its file reader.
run_reading <- function() {
  suppressMessages(loadNamespace("RDS"))
  make_row <- function(task, rows, run_netsounder, peer, run_peer) {
    ms <- measure_min_ms(run_netsounder)
    peer_ms <- measure_min_ms(run_peer)
    data.frame(task, rows = as.integer(rows), ms, peer, peer_ms, speedup = peer_ms / ms)
  }
  time_file <- function(size) {
    id <- seq_len(size)
    path <- withr::local_tempfile(lines = c("RDS", paste(length(id), "2 -1 y"), paste(
      id, 3 + stats::rpois(size, 8), replace(id, 1, -1L), 2L * id, 2L * id + 1L, id %% 2
    )))
    run_netsounder <- function() read_rdsat(path)
    if (size > 5000) {
      return(make_row("file", size, run_netsounder, "read.table", function() {
        utils::read.table(path, skip = 2)
      }))
    }
    make_row("file", size, run_netsounder, "read.rdsat", function() RDS::read.rdsat(path))
  }
  time_table <- function(size, ids) {
    make_labels <- if (ids == "text") function(id) paste0("P", id) else identity
    id <- seq_len(size)
    data <- data.frame(
      id = make_labels(id), by = replace(make_labels(id %/% 2L), 1, 0L),
      degree = 3 + stats::rpois(size, 8)
    )
    task <- paste("table, ids as", ids)
    run_netsounder <- function() referral_sample(data, "id", "by", "degree")
    convert_rds <- function() RDS::as.rds.data.frame(data, "id", "by", "degree")
    compute_rds_waves <- function() {
      lapply(c(RDS::get.wave, RDS::get.seed.id), do.call, list(convert_rds()))
    }
    rbind(
      make_row(task, size, run_netsounder, "as.rds.data.frame", convert_rds),
      if (size <= 5000) {
        make_row(task, size, run_netsounder, "the same, with waves and seeds", compute_rds_waves)
      }
    )
  }
  sizes <- c(500, 5000, 2e5)
  print_rows(digits = 2, "Reading a study (target: twice the RDS package)", c(
    lapply(sizes, time_file), lapply(sizes, time_table, "numbers"),
    lapply(sizes, time_table, "text")
  ))
}

run_scaling <- function() {
  measure_size <- function(size, chain) {
    recruiter <- c(rep(NA, 10), (1 + seq_len(size - 10)) %/% 2)
    if (chain) recruiter <- c(NA, seq_len(size - 1))
    data <- data.frame(
      id = seq_len(size), recruiter = recruiter, degree = 3 + stats::rpois(size, 8),
      y = stats::rbinom(size, 1, 0.3)
    )
    run <- measure_peak_memory(data = list(data = data, chain = chain), {
      measure_seconds <- function(expr) system.time(expr)[["elapsed"]]
      c(
        read = measure_seconds(study <- referral_sample(data, "id", "recruiter", "degree")),
        rds1 = measure_seconds(estimate_mean(study, ~y, method = "rds1")),
        ss = measure_seconds(estimate_mean(study, ~y, population = 3 * nrow(data))),
        bootstrap = if (chain) {
          NA
        } else {
          measure_seconds(estimate_mean(study, ~y, interval = "bootstrap"))
        }
      )
    })
    data.frame(size = as.integer(size), chain, t(run$value), megabytes = run$megabytes)
  }
  print_rows(
    "Seconds (2,000 replicates), and the whole process's peak memory",
    Map(measure_size, c(1e3, 1e4, 1e5, 1e5), c(FALSE, FALSE, FALSE, TRUE))
  )
}

networks <- c(
  fauxmadrona = "disease", fauxsycamore = "disease", email_eu_core = "department",
  twitch_ptbr = "mature", polblogs = "leaning", lastfm_asia = "target"
)

# Adds outcomes with prevalences of 2%, 20% and 50%: random, concentrated in one class, or
# concentrated at high degrees.
with_outcomes <- function(g) {
  scores <- list(
    random = 0, class = 2 * igraph::V(g)$y, hub = 0.6 * scale(log1p(igraph::degree(g)))[, 1]
  )
  for (kind in names(scores)) {
    rank_fraction <- rank(-scores[[kind]] - stats::rnorm(igraph::vcount(g))) / igraph::vcount(g)
    for (percent in c(2, 20, 50)) {
      g <- igraph::set_vertex_attr(g, paste0(kind, percent), value = rank_fraction <= percent / 100)
    }
  }
  g
}

# The proportion of `samples` in which each row of `limits()` contains its `truth`. NA counts as
# non-coverage.
measure_coverage <- function(samples, truth, limits) {
  hits <- replicate(samples, {
    actual <- limits()
    (actual[, 1] <= truth & truth <= actual[, 2]) %in% TRUE
  })
  rlang::set_names(rowMeans(matrix(hits, length(truth))), names(truth))
}

run_outcomes <- function(samples = 500) {
  measure_case <- function(name, size = 200, seeds = 10, ...) {
    g <- with_outcomes(load_labelled_graph(name, networks[[name]]))
    terms <- c(outer(c("random", "class", "hub"), c(2, 20, 50), paste0))
    truth <- c(vapply(igraph::vertex_attr(g)[terms], mean, 0), degree = mean(igraph::degree(g)))
    graph <- index_graph(g)
    actual <- measure_coverage(samples, truth, function() {
      confint(
        estimate_mean(draw_referrals(graph, size, seeds), stats::reformulate(names(truth)), ...)
      )
    })
    data.frame(network = name, size, seeds, bootstrap = ...length() > 0, t(actual))
  }
  default_cases <- lapply(names(networks), measure_case)
  print_rows("Coverage (target 0.92; 0.90 with three seeds or half sampled)", c(default_cases, list(
    measure_case("polblogs", seeds = 3), measure_case("polblogs", 600),
    measure_case("fauxmadrona", 500),
    measure_case("twitch_ptbr", interval = "bootstrap", replicates = 500)
  )))
}

run_sizes <- function(samples = 200) {
  rows <- lapply(names(networks), function(name) {
    g <- with_outcomes(load_labelled_graph(name, networks[[name]]))
    graph <- index_graph(g)
    marked <- igraph::V(g)$class20
    degree <- igraph::degree(g)
    ends <- matrix(marked[igraph::as_edgelist(g, names = FALSE)], ncol = 2)
    truth <- c(
      object = sum(degree > 0), service = sum(degree > 0), recapture = sum(degree > 0),
      hcg = mean(marked),
      homophily = 2 * mean(ends) * mean(!ends) / mean(ends[, 1] != ends[, 2]),
      activity = mean(degree[marked]) / mean(degree[!marked])
    )
    data.frame(network = name, t(measure_coverage(samples, truth, function() {
      study <- draw_referrals(graph, 300)
      sizes <- rbind(
        estimate_size(study, ~random20, sum(igraph::V(g)$random20[degree > 0])),
        estimate_size(study, ~hub20, sum(igraph::V(g)$hub20[degree > 0])),
        estimate_size(study, draw_referrals(graph, 300), link = "id")
      )
      rbind(
        cbind(sizes$conf.low, sizes$conf.high),
        confint(estimate_mean(study, ~class20, method = "hcg")),
        confint(estimate_structure(study, ~ homophily(class20) + activity(class20)))
      )
    })))
  })
  print_rows("Coverage of sizes (target 0.90) and of other estimates, from 300 respondents", rows)
}

run_sites <- function(count = 20, size = 5000) {
  run <- measure_peak_memory(data = list(count = count, size = size), {
    rows <- count * size
    data <- data.frame(
      city = rep(paste0("c", seq_len(count)), each = size), id = seq_len(size),
      recruiter = c(rep(NA, 10), (1 + seq_len(size - 10)) %/% 2),
      degree = 3 + stats::rpois(rows, 8),
      people = 10 * size, matrix(stats::rbinom(50 * rows, 1, 0.3), rows)
    )
    terms <- stats::reformulate(paste0("X", 1:50))
    measure_seconds <- function(expr) system.time(expr)[["elapsed"]]
    c(
      read = measure_seconds(
        study <- referral_sample(
          data, "id", "recruiter", "degree", site = "city", population = "people"
        )
      ),
      pooled = measure_seconds(as.data.frame(estimate_mean(study, terms))),
      each_site = measure_seconds(as.data.frame(estimate_mean(study, terms, by = ~city)))
    )
  })
  print_rows("20 sites, 100,000 respondents, 50 outcomes (target 10 s, 1,000 MB)", list(
    data.frame(t(run$value), megabytes = run$megabytes)
  ))
}

benchmarks <- list(
  reference = run_reference, speed = run_speed, reading = run_reading,
  scale = run_scaling, outcomes = run_outcomes, sizes = run_sizes, sites = run_sites
)
requested <- commandArgs(trailingOnly = TRUE)[-1]
if (length(requested) > 0) benchmarks <- benchmarks[match.arg(requested, names(benchmarks), TRUE)]
for (benchmark in benchmarks) {
  set.seed(1)
  benchmark()
}
