# Build the site into site/, after tools/test.R: Rscript tools/site.R
destination: site
template:
  bootstrap: 5

reference:
- title: Specify a network
  desc: In memory, behind a web API, or in a database.
  contents:
  - index_graph
  - remote_graph
  - bluesky_graph
  - db_graph
  - as.data.frame.netsounder_remote
  - starts_with("example_")

- title: Estimate from a sample
  desc: Each estimation function takes a crawl, a referral sample or a survey.
  contents:
  - has_concept("estimation functions")
  - estimate_size
  - ends_with(".netsounder_estimate")
  - replicate_weights
  - as.igraph.netsounder_crawl

- title: Crawl
  contents:
  - crawl
  - pool
  - starts_with("walk_")

- title: Plan a crawl
  contents:
  - plan_budget
  - compare_estimators
  - asymptotic_variance

- title: Analyse a referral study
  desc: Respondent-driven samples, in which people recruit each other with coupons.
  contents:
  - referral_sample
  - read_rdsat
  - referral_estimators
  - matches("referral")

- title: Survey vertices
  contents:
  - plan_survey
  - vertex_survey
  - draw_survey
  - summary.netsounder_survey
  - as.network.netsounder_survey

- title: Complete a network from a survey
  contents:
  - complete_network
  - estimate_with
  - next_respondents
  - top_edges
  - simulate.netsounder_completion
  - plot.netsounder_completion

- title: Choose a model of the ties
  contents:
  - starts_with("model_")

- title: Bound the mistakes
  contents:
  - certify
  - mistake_bound
