#pragma once

#include <algorithm>

#include "core/walk/methods/strata.h"
#include "core/walk/settings.h"

namespace netsounder {

// Decides when a stratified crawl with `draw_cost` > 0 makes a uniform draw. It makes kInitialDraws
// draws first, so that even a short crawl samples more than one part of the network. After that,
// draws take the fraction
//
//   kMinFraction + kUnreachedSlope m^2
//
// of the total cost, where m is the estimated proportion of the vertices that the tours do not
// reach. All the constants are tuned: see stratified.cpp.
class DrawSchedule {
 public:
  explicit DrawSchedule(const WalkSettings& settings) : settings_(&settings) {}

  void count_draw() { ++draws_; }

  // The sums decay exponentially: they cover about the last 20 + queries / 5 rounds.
  void begin_round(const Strata& strata) {
    const double decay = 1 - 1 / (20 + 0.2 * strata.queried_count());
    rounds_ = decay * rounds_ + 1;
    unobserved_ *= decay;
  }

  // Records a tour's visit, which represents `weight` unobserved vertices.
  void count_unobserved(double weight) { unobserved_ += weight; }

  bool is_due(const Strata& strata) const {
    constexpr int kInitialDraws = 3;
    constexpr double kMinFraction = 0.02;
    constexpr double kUnreachedSlope = 0.3;
    const double cost = settings_->draw_cost;
    if (cost == 0) return false;
    const double unreached = estimate_unreached_proportion(strata);
    const double fraction = kMinFraction + kUnreachedSlope * unreached * unreached;
    const double total_cost = draws_ * (cost - 1) + strata.queried_count();
    return draws_ < kInitialDraws || (draws_ + 0.5) * cost <= fraction * total_cost;
  }

 private:
  double estimate_unreached_proportion(const Strata& strata) const {
    constexpr double kMinRounds = 3;
    if (settings_->population == 0) return kDefaultUnreached;
    if (rounds_ < kMinRounds) return 0;
    const double reached = strata.queried_count() + strata.listed_count() + unobserved_ / rounds_;
    return std::max(0.0, 1 - reached / settings_->population);
  }

  const WalkSettings* settings_;
  double draws_ = 0;
  // Sums over the recent rounds.
  double unobserved_ = 0;
  double rounds_ = 0;
};

}  // namespace netsounder
