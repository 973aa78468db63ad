#pragma once

#include <string>
#include <vector>

#include "core/walk/drivers/crawler.h"
#include "core/walk/estimators/means.h"
#include "r_convert.h"

namespace netsounder {

// The results of as_settings() and as_means() borrow memory from their arguments.
WalkSettings as_settings(const Rcpp::List& settings);
Means as_means(const Rcpp::List& means);
Unit as_unit(const std::string& unit);
std::vector<TimedEvent> as_events(const Rcpp::List& events);

Rcpp::List wrap_crawl(const Crawler& crawler);
Rcpp::List wrap_estimates(const std::vector<Estimate>& estimates);

}  // namespace netsounder
