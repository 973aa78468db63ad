# The default crawl's intervals for classes of which it may sample few members.
#   Rscript bench/rare-classes.R DATA [CRAWLS] [NETWORK...]

library(netsounder)
source("bench/common.R")
options(width = 120)
arguments <- commandArgs(trailingOnly = TRUE)
crawls <- if (length(arguments) > 1) as.numeric(arguments[2]) else 300
networks <- arguments[-(1:2)]
if (length(networks) == 0) {
  networks <- c("ego_facebook", "lastfm_asia", "facebook_pages", "github", "polblogs")
}

# The four largest communities, random classes, the top 1% by degree, and a fifth of the leaves.
build_classes <- function(g) {
  degree <- igraph::degree(g)
  community <- as.integer(igraph::membership(igraph::cluster_louvain(g)))
  draw_class <- function(fraction) rank(stats::runif(length(degree))) <= fraction * length(degree)
  largest <- lapply(order(-tabulate(community))[1:4], `==`, community)
  c(rlang::set_names(largest, paste0("community", 1:4)), list(
    rare2 = draw_class(0.002), rare10 = draw_class(0.01), rare50 = draw_class(0.05),
    hubs = degree > stats::quantile(degree, 0.99), leaves = degree == 1 & draw_class(0.2)
  ))
}

score_network <- function(name) {
  g <- read_network(name)
  classes <- igraph::vertex_attr(g) <- build_classes(g)
  truth <- vapply(classes, mean, 0)
  index <- index_graph(g)
  budgets <- c(200, if (igraph::vcount(g) > 3000) round(igraph::vcount(g) / 10))
  cells <- expand.grid(access = names(accesses), budget = budgets, stringsAsFactors = FALSE)
  do.call(rbind, Map(function(access, budget) {
    limits <- replicate(crawls, {
      cr <- do.call(crawl, c(list(index, budget), accesses[[access]]))
      confint(estimate_mean(cr, stats::reformulate(names(classes))))
    })
    missed <- limits[, 1, ] > truth + 1e-12 | limits[, 2, ] < truth - 1e-12
    data.frame(
      network = name, access, budget, class = names(classes), truth,
      misses = rowSums(missed, na.rm = TRUE) / crawls, none = rowMeans(is.na(missed)),
      width = apply(limits[, 2, ] - limits[, 1, ], 1, stats::median, na.rm = TRUE)
    )
  }, cells$access, cells$budget))
}

set.seed(1)
results <- do.call(rbind, lapply(networks, score_network))
print_results("Every cell.", results)
kinds <- list(class = sub("[0-9]+$", "", results$class), access = results$access)
print_results("Non-coverage rates.", stats::aggregate(results["misses"], kinds, function(x) {
  c(mean = mean(x), max = max(x))
}))
