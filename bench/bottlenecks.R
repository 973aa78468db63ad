# Interval coverage on networks where a crawl can miss a community. Needs the ergm package, for its
# data, or the path of its faux.magnolia.high.RData.
#   Rscript bench/bottlenecks.R DATA [SCHOOL]

library(netsounder)
source("bench/common.R")
options(width = 120)

# A simulated school, whose friendships form long chains within each grade.
read_school <- function(path = commandArgs(trailingOnly = TRUE)[2]) {
  name <- "faux.magnolia.high"
  if (is.na(path)) utils::data(list = name, package = "ergm", envir = environment()) else load(path)
  net <- get(name)
  g <- igraph::make_graph(t(network::as.edgelist(net)), network::network.size(net), FALSE)
  grades <- network::get.vertex.attribute(net, "Grade")
  extract_largest_component(igraph::set_vertex_attr(g, "y", value = grades))
}

with_degree_variable <- function(g) igraph::set_vertex_attr(g, "y", value = igraph::degree(g))

# The hardest variable for a crawl by links: membership of the largest community.
with_community_variable <- function(g) {
  community <- igraph::membership(igraph::cluster_louvain(g))
  igraph::set_vertex_attr(g, "y", value = community == which.max(tabulate(community)))
}

# Three accounts are each tied to half of the network.
make_hub_graph <- function(n = 1e5) {
  g <- igraph::sample_pa(n, m = 6, directed = FALSE)
  for (hub in 1:3) g <- igraph::add_edges(g, rbind(hub, sample(n, n / 2)))
  with_degree_variable(igraph::simplify(g))
}

# Communities of 3,000 and 2,000 vertices, with different means, joined by 10 edges.
make_split_graph <- function() {
  make_community <- function(n, m) igraph::sample_pa(n, m = m, directed = FALSE)
  g <- make_community(3000, 6) + make_community(2000, 3)
  g <- igraph::add_edges(g, rbind(sample(3000, 10), 3000 + sample(2000, 10)))
  igraph::set_vertex_attr(g, "y", value = stats::rnorm(5000, rep(c(30, 35), c(3000, 2000)), 5))
}

published_walks <- c("rds", "mh", "nonbacktracking", "tours", "frontier", "rl")
crawl_options <- c(accesses, Map(function(method) list(method = method), published_walks))

# If `seeds > 0`, each crawl has that many uniform starts. The RDS crawls of `gain` always have one.
measure_coverage <- function(name, g, budgets, access_options = crawl_options, seeds = 0,
                             reps = 1000) {
  index <- index_graph(g)
  truth <- mean(igraph::V(g)$y)
  cases <- expand.grid(way = names(access_options), budget = budgets, stringsAsFactors = FALSE)
  rds <- compare_estimators(index, ~y, "rds", budgets, 4 * reps)
  do.call(rbind, Map(function(option, budget) {
    runs <- replicate(reps, {
      start <- if (seeds > 0) sample(igraph::V(g)$name, seeds)
      fit <- estimate_mean(
        do.call(crawl, c(list(index, budget, start = start), access_options[[option]])), ~y
      )
      limits <- confint(fit)
      c(coef(fit) - truth, limits[1] <= truth && truth <= limits[2])
    })
    data.frame(
      network = name, budget, access = option, covers = mean(runs[2, ] %in% 1),
      misses = mean(runs[2, ] %in% 0), no_interval = mean(is.na(runs[2, ])),
      gain = rds$mse[rds$budget == budget] / mean(runs[1, ]^2, na.rm = TRUE)
    )
  }, cases$way, cases$budget))
}

set.seed(1)
print_results("The hard suite.", rbind(
  measure_coverage("school", read_school(), c(44, 132)),
  measure_coverage("ego_facebook", with_degree_variable(read_network("ego_facebook")), c(202, 404)),
  measure_coverage(
    "deezer_europe", with_degree_variable(read_network("deezer_europe")), c(200, 1000)
  ),
  measure_coverage(
    "20 starts", with_degree_variable(read_network("facebook_pages")), 400, seeds = 20
  ),
  measure_coverage("two communities", make_split_graph(), 400),
  measure_coverage("celebrities", make_hub_graph(), c(100, 500, 2000), accesses[1:3], reps = 400)
))
fast_mixing <- lapply(c("github", "deezer_hu", "blogcatalog"), function(name) {
  g <- with_degree_variable(read_network(name))
  measure_coverage(name, g, round(c(0.02, 0.1) * igraph::vcount(g)), accesses["links"], reps = 200)
})
print_results(
  "Fast-mixing networks. Target: no_interval at most 0.05.", do.call(rbind, fast_mixing)
)
by_membership <- with_community_variable(read_network("ego_facebook"))
print_results(
  "A class that coincides with a community.",
  measure_coverage("community", by_membership, c(202, 404))
)
