# Crawls of the three mock services with rate limits and kills, compared with undisturbed crawls.
#   Rscript bench/services.R
# The network has 5,000 accounts, two of which are followed by half. Each of the states hidden,
# deactivated, suspended and deleted has 2% of the accounts. Processes are killed with SIGKILL.
library(netsounder)
source("bench/common.R")
source("tests/testthat/helper-services.R")

options(cli.progress_show_after = Inf)
budget <- 1000
set.seed(1)
network <- load_service_mocks()$simulate_follows(5000, trouble = 0.02, celebrities = 2)

rows <- lapply(names(services), function(name) {
  run <- run_disrupted_crawl(services[[name]], network, budget, kills = 20, limit = 150, wait = 1)
  data.frame(
    service = name,
    identical = identical(extract_crawl_results(run$resumed), extract_crawl_results(run$baseline)),
    unavailable = count_unlisted(run$baseline), undisturbed = run$baseline_requests,
    kills = run$kills, rejections = run$rejections, requests = run$requests,
    allowed = budget + run$kills + run$rejections
  )
})
table <- do.call(rbind, rows)
print_results(paste("Requests that the server counted, at a budget of", budget), table)
stopifnot(table$identical, table$kills == 20, table$requests <= table$allowed)
