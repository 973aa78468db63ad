# Referral studies. bench/referral.R compares their timings with the RDS package, which takes
# minutes.

add_reference_case(
  "draw_referrals", quote(draw_referrals(index, budget)), quote(igraph::bfs(g, 1)), "bfs"
)
links <- quote(igraph::graph_from_data_frame(stats::na.omit(rows[c("recruiter", "id")])))
add_reference_case(
  "referral_sample", quote(referral_sample(rows, "id", "recruiter", "degree")), links, "igraph"
)
add_reference_case(
  "referral_sample: sites",
  quote(referral_sample(rows, "id", "recruiter", "degree", site = "city", time = "day")),
  links, "igraph"
)
add_reference_case("as.igraph: referrals", quote(as.igraph(study)), links, "igraph")
add_reference_case(
  "read_rdsat", quote(read_rdsat(rdsat)), quote(utils::read.table(rdsat, skip = 2)), "read.table"
)
fitted <- quote(stats::lm(ill ~ 1, rows, weights = 1 / degree))
for (method in c("rds1", "rds2", "ss", "hcg")) {
  population <- if (method %in% c("ss", "hcg")) quote(10 * n)
  add_reference_case(
    paste("referrals:", method),
    bquote(estimate_mean(study, ~ill, method = .(method), population = .(population))),
    fitted, "weighted lm"
  )
}
uses <- alist(
  bootstrap = estimate_mean(referred, ~ill, interval = "bootstrap"),
  "by site" = estimate_mean(sites, ~ill, by = ~city),
  trend = compare_groups(estimate_mean(study, ~ill, by = ~ I(id %% 4)), "trend"),
  homophily = estimate_structure(study, ~ homophily(ill) + recruitment(group)),
  size = estimate_size(study, ~ill, count = n),
  summary = summary(study),
  transform = transform(study, old = age > 50),
  subset = subset(sites, city == "a"),
  plan = plan_referrals(0.05, estimate_mean(study, ~ill))
)
for (name in names(uses)) {
  add_reference_case(paste("referrals:", name), uses[[name]], fitted, "weighted lm")
}
