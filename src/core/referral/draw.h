#pragma once

#include <vector>

#include "core/graph/graph.h"
#include "core/job.h"
#include "core/random.h"

namespace netsounder {

struct CouponDesign {
  int size = 0;
  int seeds = 0;
  std::vector<Vertex> start;  // distinct; the first seeds
  bool seeds_by_degree = true;
  int coupons = 0;
  double redemption = 1;  // the probability that a coupon is redeemed
};

struct CouponStudy {
  std::vector<Vertex> respondents;  // in order of enrolment
  std::vector<int> recruiters;      // indices into `respondents`, or kNoRecruiter
};

// Samples without replacement, and draws a new seed whenever every chain has ended. The study has
// fewer than `design.size` respondents only if every non-isolated vertex has enrolled.
CouponStudy draw_coupon_study(const Graph& graph, const CouponDesign& design, Random random,
                              Job& job);

}  // namespace netsounder
