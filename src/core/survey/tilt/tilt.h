#pragma once

#include <array>
#include <vector>

#include "core/job.h"
#include "core/random.h"
#include "core/survey/tilt/statistics.h"

namespace netsounder {

// A pair that a draw may change. Its state is drawn from `probabilities`, and is otherwise
// `observed_state`.
struct FreePair {
  Vertex u;
  Vertex v;
  Arcs observed_state;
  std::array<float, 3> probabilities;  // Of the states kForward, kBackward and kBoth.
};

// The targets of one draw.
struct TiltTarget {
  Span<double> targets;           // In the order of `write_values()`, and NaN for no target.
  Span<double> std_errors;        // The standard error of each target.
  Span<double> sender_effects;    // Each vertex's additive effect on the log odds of nominating,
  Span<double> receiver_effects;  // and on the log odds of being nominated.
  Span<double> outdegrees;        // Each vertex's target out-degree, or NaN.
  double limit;                   // The maximum out-degree.
  int sweeps;
};

// Draws the states of `pairs`, given the `statistics` of the observed network.
//
// The distribution is that of independent pairs, times exp(-(T - t)^2 / (2 s)) for each statistic T
// and its target t. So it is the nearest distribution, in relative entropy, that has those
// statistics: an exponential random graph model with the pairs' log odds as offsets, tapered as by
// Fellows and Handcock (2017).
std::vector<Arcs> draw_tilted_states(NetworkStatistics statistics, Span<FreePair> pairs,
                                     const TiltTarget& target, Random random, Job& job);

}  // namespace netsounder
