#pragma once

#include <vector>

#include "core/graph/graph.h"
#include "core/job.h"

namespace netsounder {

// A survey's counts by group. Groups are numbered from 0 in order of decreasing size.
struct BlockSurvey {
  Graph observed;
  Span<int> labels;     // For each vertex; negative unless it is a respondent.
  Span<int> sizes;      // The respondents in each group.
  Span<int> eligible;   // For each vertex, the respondents in each group that it may be tied to.
                        // Empty if it may be tied to all.
  Span<double> tied;    // For each two groups, the tied pairs of respondents,
  Span<double> untied;  // and the eligible untied pairs. A prior adds its pseudo-counts to both.

  int groups() const { return static_cast<int>(sizes.size()); }
};

// Vertices of one type have the same membership probabilities.
struct GroupAssignment {
  std::vector<int> types;
  std::vector<double> memberships;  // The probabilities of each type, stored contiguously.
};

enum class Assignment : uint8_t { kPosterior, kMinimax };

// Returns an empty result if `memberships` would have more than `max_values` elements.
GroupAssignment assign_groups(const BlockSurvey& survey, Assignment rule, int64_t max_values,
                              Job& job);

}  // namespace netsounder
