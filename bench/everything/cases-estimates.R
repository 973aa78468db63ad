# Each estimation function on each kind of sample, with its intervals, compared with the survey
# package. That package receives a survey as a simple random sample, and the other samples as
# precomputed replicate weights.

estimators <- alist(
  mean = estimate_mean(x, ~ age + group),
  subgroups = estimate_mean(x, ~age, by = ~group),
  total = estimate_total(x, ~age),
  ratio = estimate_ratio(x, ~location, ~age),
  quantile = estimate_quantile(x, ~age),
  distribution = estimate_distribution(x, ~age, at = 3:5 * 10),
  glm = estimate_glm(x, ill ~ age + location, stats::binomial),
  contrast = compare_groups(estimate_mean(x, ~age, by = ~ill))
)
peers <- alist(
  mean = survey::svymean(~ age + group, x),
  subgroups = survey::svyby(~age, ~group, x, survey::svymean),
  total = survey::svytotal(~age, x),
  ratio = survey::svyratio(~location, ~age, x),
  quantile = survey::svyquantile(~age, x, 1:3 / 4),
  distribution = survey::svymean(~ I(age <= 30) + I(age <= 40) + I(age <= 50), x),
  glm = survey::svyglm(ill ~ age + location, x, family = stats::quasibinomial),
  contrast = survey::svyttest(age ~ ill, x)
)
samples <- c(
  draws = "crawled", links = "linked", profiles = "profiled", referrals = "referred",
  survey = "survey"
)
replace_sample <- function(expr, name) do.call(substitute, list(expr, list(x = as.name(name))))

for (kind in names(samples)) {
  name <- samples[[kind]]
  for (estimator in names(estimators)) {
    add_peer_case(
      paste0(estimator, ": ", kind), call("confint", replace_sample(estimators[[estimator]], name)),
      call("confint", replace_sample(peers[[estimator]], paste0(name, "_design"))), "survey"
    )
  }
  add_peer_case(
    paste("vcov:", kind),
    replace_sample(quote(vcov(estimate_mean(x, ~ age + location + ill))), name),
    replace_sample(
      quote(vcov(survey::svymean(~ age + location + ill, x))), paste0(name, "_design")
    ),
    "survey"
  )
  terms <- if (kind == "referrals") ~ same(group) else ~ transitivity + same(group)
  add_reference_case(
    paste("structure:", kind), replace_sample(bquote(estimate_structure(x, .(terms))), name),
    quote(igraph::transitivity(g)), "transitivity"
  )
  add_reference_case(
    paste("as.svrepdesign:", kind), replace_sample(quote(survey::as.svrepdesign(x)), name),
    quote(survey::as.svrepdesign(
      survey::svydesign(~ I(id %% 30), weights = ~age, data = people[seq_len(budget), ])
    )), "30 replicates"
  )
}
