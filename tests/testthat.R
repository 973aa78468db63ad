library(testthat)
library(netsounder)

test_check("netsounder")
