#pragma once

#include "core/graph/graph.h"
#include "core/job.h"
#include "core/survey/points.h"

namespace netsounder {

struct Threshold {
  double squared;  // Negative for the graph with no edges.
  int64_t mistakes;
};

// The smallest distance threshold that minimises the number of mistakes on the pairs with a
// respondent. Every edge of `observed` has a respondent as an endpoint.
Threshold fit_threshold(const Points& points, const Graph& observed, Span<Vertex> respondents,
                        Job& job);

}  // namespace netsounder
