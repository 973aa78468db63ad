#include "core/referral/draw.h"
#include "core/referral/forest.h"
#include "r_convert.h"
#include "r_job.h"

using namespace netsounder;

namespace {

// In R a seed's recruiter is NA.
std::vector<int> convert_recruiters_from_r(const Rcpp::IntegerVector& positions) {
  std::vector<int> recruiters(positions.begin(), positions.end());
  for (int& recruiter : recruiters)
    recruiter = recruiter == NA_INTEGER ? kNoRecruiter : recruiter - 1;
  return recruiters;
}

Rcpp::IntegerVector convert_recruiters_to_r(Span<int> recruiters) {
  Rcpp::IntegerVector positions = as_one_based(recruiters);
  std::replace(positions.begin(), positions.end(), kNoRecruiter + 1, NA_INTEGER);
  return positions;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_order_forest(const Rcpp::IntegerVector& recruiters,
                            const Rcpp::IntegerVector& ranking) {
  const ForestOrder order =
      order_forest(convert_recruiters_from_r(recruiters), as_zero_based(ranking));
  return Rcpp::List::create(Rcpp::Named("respondents") = as_one_based(order.respondents),
                            Rcpp::Named("parents") = convert_recruiters_to_r(order.parents),
                            Rcpp::Named("waves") = order.waves);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_referrals(const Rcpp::List& index, const Rcpp::List& settings, double seed) {
  CouponDesign design;
  design.size = settings["size"];
  design.seeds = settings["seeds"];
  design.start = as_zero_based(settings["start"]);
  design.seeds_by_degree = settings["seeds_by_degree"];
  design.coupons = settings["coupons"];
  design.redemption = settings["redemption"];
  RJob job("Recruiting");
  const CouponStudy study = with_corruption_handler([&] {
    return draw_coupon_study(as_graph(index), design, Random(static_cast<uint64_t>(seed), 0), job);
  });
  return Rcpp::List::create(Rcpp::Named("respondents") = as_one_based(study.respondents),
                            Rcpp::Named("recruiters") = convert_recruiters_to_r(study.recruiters));
}
