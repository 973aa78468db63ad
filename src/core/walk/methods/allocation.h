#pragma once

#include <algorithm>
#include <cmath>

#include "core/walk/methods/strata.h"

// How a stratified crawl allocates its queries: which listed vertex to draw, and how many tours to
// start from it. The sampling weights compensate for these choices, so they affect a round's
// variance and never its mean. Tuned constants are explained in stratified.cpp.

namespace netsounder {

// The size measure (relative selection probability) of a listed vertex, by its level. Vertices with
// a high predicted degree are drawn more often: they have many neighbours, and lead to many
// unobserved vertices. With s the vertex's score over kHubScore times the mean score, the size
// measure is 1 + s^2. With profiles it is s^kProfilePower, which is roughly proportional to the
// number of its unobserved ties.
//
// If long lists cost more, the size measure is divided by the square root of the expected cost, as
// in Neyman allocation. Without profiles, a vertex's list length is predicted as the mean length
// times its score over the mean score.
class SizeMeasure {
 public:
  // `entry_count` is the total length of the lists so far.
  SizeMeasure(const Strata& strata, const WalkSettings& settings, double entry_count)
      : uses_profiles_(settings.uses_profiles),
        score_scale_(strata.listed_count() /
                     (kHubScore * strata.sum_size_measures(Strata::get_min_score))),
        cost_per_score_(settings.profiles->entry_cost *
                        (uses_profiles_
                             ? 1
                             : kHubScore * score_scale_ * entry_count / strata.queried_count())) {}

  double operator()(int level) const {
    const double score = Strata::get_min_score(level);
    const double s = score * score_scale_;
    const double size_measure = uses_profiles_ ? std::pow(s, kProfilePower) : 1 + s * s;
    return cost_per_score_ == 0 ? size_measure
                                : size_measure / std::sqrt(1 + cost_per_score_ * score);
  }

 private:
  // Both tuned.
  static constexpr double kHubScore = 3;
  static constexpr double kProfilePower = 1.15;

  bool uses_profiles_;
  double score_scale_;
  double cost_per_score_;
};

// A tour of weight w gives a vertex of degree d the weight w / d, and a typical draw gives its
// vertex the weight |B|, the number listed. The two match at w = |B| h, the balanced weight, where
// h is the harmonic mean degree of the tours' recent visits.
class TourAllocation {
 public:
  void count_initial_visit(double inverse_degree) {
    inverse_degrees_ += inverse_degree;
    ++visits_;
  }

  // Unobserved vertices have lower degrees than those visited in the initial phase, by an unknown
  // amount. So the initial phase's h is capped at kMaxPriorDegree, and counts as only kPriorVisits
  // visits.
  void begin_rounds() {
    // Both tuned.
    constexpr double kPriorVisits = 5;
    constexpr double kMaxPriorDegree = 6;
    inverse_degrees_ =
        kPriorVisits * std::max(inverse_degrees_ / std::max(visits_, 1.0), 1 / kMaxPriorDegree);
    visits_ = kPriorVisits;
  }

  // The sums decay exponentially at a tuned rate: they cover about the last 20 + queries / 5
  // visits.
  void count_tour_visit(int degree, int queries) {
    const double decay = 1 - 5 / (100.0 + queries);
    inverse_degrees_ = decay * inverse_degrees_ + 1.0 / degree;
    visits_ = decay * visits_ + 1;
  }

  double compute_balanced_weight(int listed_count) const {
    return listed_count * visits_ / inverse_degrees_;
  }

  // The expected number of tours from a drawn vertex with `exit_count` unobserved neighbours. With
  // `balanced_tours` tours, each would have the balanced weight. Tours from one vertex are
  // correlated, so their number grows sublinearly in `balanced_tours`.
  double compute_expected_tours(int exit_count, double draw_weight, int listed_count,
                                bool uses_profiles) const {
    // All tuned.
    constexpr double kFactor = 1.1;
    constexpr double kFactorWithProfiles = 0.8;
    constexpr double kPower = 0.7;
    const double balanced_tours = exit_count * draw_weight / compute_balanced_weight(listed_count);
    return std::min<double>(exit_count, (uses_profiles ? kFactorWithProfiles : kFactor) *
                                            std::pow(balanced_tours, kPower));
  }

 private:
  // h is `visits_` / `inverse_degrees_`.
  double visits_ = 0;
  double inverse_degrees_ = 0;
};

}  // namespace netsounder
