# A budget in requests on a directed service: the default crawl compared with the recipe of
# netsounder 0.1.0, which walked the mutual ties and requested each account's profile separately.
#   Rscript bench/requests.R [crawls] [cores]
# Each network has 100,000 accounts, three of them followed by half. Pages hold 100 ids, and batches
# 25. Each method is scored against the mean over the accounts that it can reach.
library(netsounder)

options(cli.progress_show_after = Inf, width = 120)
arguments <- as.integer(commandArgs(TRUE))
crawls <- c(arguments, 100)[1]
cores <- c(arguments[-1], 2)[1]
budget <- 2000

# Follow targets are drawn by power-law popularity. A proportion `within` of the follows is redrawn
# among accounts with the follower's label.
simulate_network <- function(follows, reciprocation, within, exponent, n = 1e5) {
  label <- stats::runif(n) < 0.3
  popularity <- stats::runif(n)^(-1 / (exponent - 1))
  from <- rep(seq_len(n), 1 + stats::rnbinom(n, 1.5, mu = follows - 1))
  to <- sample.int(n, length(from), TRUE, popularity)
  for (group in c(TRUE, FALSE)) {
    rewired <- which(label[from] == group & stats::runif(length(from)) < within)
    to[rewired] <- sample.int(n, length(rewired), TRUE, popularity * (label == group))
  }
  reciprocated <- stats::runif(length(from)) < reciprocation
  celebrity_followers <- c(replicate(3, sample.int(n, n / 2)))
  pairs <- cbind(
    c(from, to[reciprocated], celebrity_followers),
    c(to, from[reciprocated], rep(1:3, each = n / 2))
  )
  g <- igraph::simplify(igraph::graph_from_edgelist(pairs))
  pairs <- igraph::as_edgelist(g)
  build_lists <- function(id_column) {
    split(
      as.character(as.integer(pairs[, 3 - id_column])), factor(as.integer(pairs[, id_column]), 1:n)
    )
  }
  mutual <- igraph::components(igraph::as.undirected(g, "mutual"))
  list(
    follows = unname(build_lists(1)), followers = unname(build_lists(2)), label = label,
    mutual = which(mutual$membership == which.max(mutual$csize)),
    counts = list(followers = tabulate(pairs[, 2], n), follows = tabulate(pairs[, 1], n))
  )
}

make_page_callback <- function(lists) {
  function(id, cursor) {
    ids <- lists[[as.integer(id)]]
    offset <- if (is.null(cursor)) 0 else cursor
    rows <- offset + seq_len(min(100, length(ids) - offset))
    list_page(ids[rows], if (offset + 100 < length(ids)) offset + 100)
  }
}

# With `inflated = TRUE`, a tenth of the accounts report one extra, deleted follower.
run_default_crawl <- function(network, start, ties, inflated = FALSE) {
  get_profiles <- function(ids) {
    rows <- as.integer(ids)
    list2DF(list(
      id = ids, followers = network$counts$followers[rows] + inflated * (rows %% 10 == 0),
      follows = network$counts$follows[rows], label = network$label[rows]
    ))
  }
  api <- remote_graph(
    make_page_callback(network$follows), get_profiles,
    followers = make_page_callback(network$followers), ties = ties, batch = 25
  )
  crawl(api, budget, unit = "requests", start = start)
}

run_recipe_crawl <- function(network, start) {
  requests <- 0
  charge_requests <- function(count) if ((requests <<- requests + count) > budget) stop("spent")
  api <- remote_graph(
    function(id) {
      lists <- list(network$follows[[as.integer(id)]], network$followers[[as.integer(id)]])
      charge_requests(sum(pmax(1, ceiling(lengths(lists) / 100))))
      intersect(lists[[1]], lists[[2]])
    },
    function(id) {
      charge_requests(1)
      row <- as.integer(id)
      list(followers = network$counts$followers[row], label = network$label[row])
    },
    retries = 0
  )
  tryCatch(crawl(api, budget, start = start), error = function(e) e$crawl)
}

score_method <- function(network, members, run_method) {
  truth <- c(mean(network$counts$followers[members]), mean(network$label[members]))
  candidate_starts <- network$mutual[network$counts$followers[network$mutual] < 100]
  fits <- parallel::mclapply(seq_len(crawls), mc.cores = cores, function(seed) {
    set.seed(seed)
    cr <- run_method(sample(candidate_starts, 1))
    cbind(tidy(estimate_mean(cr, ~ followers + label)), queries = cr$queries)
  })
  extract_column <- function(name) vapply(fits, `[[`, numeric(2), name)
  covered <- (extract_column("conf.low") <= truth & truth <= extract_column("conf.high")) %in% TRUE
  data.frame(
    term = c("followers", "label"), truth, queries = rowMeans(extract_column("queries")),
    bias = rowMeans(extract_column("estimate") - truth),
    mse = rowMeans((extract_column("estimate") - truth)^2), coverage = rowMeans(matrix(covered, 2))
  )
}

shapes <- list(
  sparse = list(follows = 8, reciprocation = 0.4, within = 0.3, exponent = 3),
  heavy = list(follows = 15, reciprocation = 0.3, within = 0, exponent = 2.5),
  divided = list(follows = 10, reciprocation = 0.5, within = 0.7, exponent = 3.5)
)
for (shape in names(shapes)) {
  set.seed(1)
  network <- do.call(simulate_network, shapes[[shape]])
  all_accounts <- seq_along(network$label)
  rows <- list(
    recipe = score_method(network, network$mutual, function(start) {
      run_recipe_crawl(network, start)
    }),
    default = score_method(network, all_accounts, function(start) {
      run_default_crawl(network, start, "either")
    }),
    mutual = score_method(network, union(network$mutual, 1:3), function(start) {
      run_default_crawl(network, start, "mutual")
    }),
    inflated = score_method(network, all_accounts, function(start) {
      run_default_crawl(network, start, "either", inflated = TRUE)
    })
  )
  table <- cbind(network = shape, method = rep(names(rows), each = 2), do.call(rbind, rows))
  table$of_recipe <- table$mse / rows$recipe$mse
  print(table, digits = 3, row.names = FALSE)
}
cat("Targets for the default: of_recipe at most 0.5, and coverage at least 0.92.\n")
