# Runs both jobs, as a user would, on the copy of the package in one library.
# Usage, from outside the checkout: Rscript main-jobs.R LIBRARY

library(netsounder, lib.loc = commandArgs(TRUE))
set.seed(1)
g <- example_graph("polblogs")

estimate <- estimate_mean(crawl(g, budget = 300), ~degree)
print(estimate)
stopifnot(abs(coef(estimate) - mean(igraph::degree(g))) < 4 * sqrt(diag(vcov(estimate))))

fit <- complete_network(draw_survey(g, 500), holdout = 0.6)
certificate <- certify(fit, k = 500)
print(certificate)
real <- g[from = certificate$edges$from, to = certificate$edges$to] > 0
stopifnot(certificate$precision > 0, mean(real) >= certificate$precision)

cited <- toString(format(citation("netsounder", lib.loc = commandArgs(TRUE))))
stopifnot(grepl("Avrachenkov", cited), grepl("Hanneke", cited))
