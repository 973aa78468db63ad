# Crawls in memory. igraph's random walk is the baseline for the ordinary walks. The stratified
# crawl reads every entry of the lists that it fetches, which no baseline does.

walks <- alist(
  stratified = walk_stratified(), rds = walk_rds(), mh = walk_mh(), rl = walk_rl(),
  nonbacktracking = walk_nonbacktracking(), tours = walk_tours(), frontier = walk_frontier()
)
igraph_walk <- quote(estimate_with_igraph(g, degree, budget))
for (name in names(walks)) {
  walk <- walks[[name]]
  add_case(
    paste("estimate_mean:", name),
    bquote(estimate_mean(index, ~degree, budget = budget, method = .(walk))),
    igraph_walk, "random_walk", name != "stratified"
  )
  add_case(
    paste("compare_estimators:", name),
    bquote(compare_estimators(index, ~degree, .(walk), budget, 32, threads = 1)),
    bquote(replicate(32, .(igraph_walk))), "random_walk", name != "stratified"
  )
}
for (name in names(accesses)) {
  crawl_call <- as.call(c(quote(crawl), quote(index), quote(budget), accesses[[name]]))
  add_reference_case(paste("crawl:", name), crawl_call, igraph_walk, "random_walk")
}
crawl_cases <- alist(
  "crawl: continued" = crawl(crawl(index, budget %/% 2), budget),
  "crawl: in requests" = crawl(index, budget, unit = "requests"),
  "crawl: pooled" = estimate_mean(c(crawled, linked), ~degree),
  estimate_size = estimate_size(linked),
  "as.igraph: crawl" = as.igraph(crawled),
  "plan_budget: pilot" = plan_budget(crawled, ~age, 0.1)
)
for (name in names(crawl_cases)) {
  add_reference_case(name, crawl_cases[[name]], igraph_walk, "random_walk")
}
add_peer_case(
  "clustering", quote(estimate_mean(index, ~clustering, budget = n)),
  quote(igraph::transitivity(g, "local")), "transitivity"
)
products <- quote(for (i in 1:50) sparse %*% degree)
add_reference_case(
  "asymptotic_variance", quote(asymptotic_variance(index, ~degree)), products, "50 products"
)
add_reference_case(
  "plan_budget", quote(plan_budget(index, ~degree, 0.1, "rds", "steps")), products, "50 products"
)
