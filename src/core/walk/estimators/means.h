#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/graph/graph.h"

// An estimator is a sink for a walk's events that can be read at any time:
//
//   Estimator(const Means&, const WalkSettings&, int64_t min_steps);
//   int64_t steps() const;
//   Estimate compute_estimate(int mean);
//
// It is never read before `min_steps` steps.

namespace netsounder {

// Each mean is the ratio of the totals of two variables over the vertices. Variables are indexed
// from 1, and variable 0 is the constant 1.
struct Means {
  const double* values = nullptr;  // `width` values for each vertex.
  int width = 0;
  Span<int> numerator;
  Span<int> denominator;

  int count() const { return static_cast<int>(numerator.size()); }
  // A negative denominator index requests a total, which is the size times the mean over all
  // vertices.
  int get_mean_denominator(int mean) const { return std::max(denominator[mean], 0); }
  const double* get_values(Vertex v) const { return values + static_cast<int64_t>(v) * width; }
};

struct Estimate {
  static constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

  enum Status : int { kOk, kTooShort, kNoVariation, kDiverged, kScheduleTooShort, kUndercoverage };

  double value = kUnknown;
  double std_error = kUnknown;
  double degrees_of_freedom = kUnknown;
  // The size of a uniform sample that would be as likely as this crawl to miss a class of vertices
  // altogether. A proportion's limits allow for such a class. Unknown if `std_error` suffices.
  double wilson_n = kUnknown;
  Status status = kTooShort;
  double skew = 0;  // The estimate's third cumulant over the cube of its standard error.
  // If the crawl evidently missed part of the network, an upper confidence limit for the proportion
  // of the vertices in that part. Otherwise 0.
  double unreached = 0;
};

}  // namespace netsounder
