#pragma once

#include "core/graph/checks.h"
#include "core/walk/settings.h"

namespace netsounder {

// The profiles of a graph in memory report each vertex's true degree.
class GraphProfiles final : public Profiles {
 public:
  explicit GraphProfiles(Graph graph) : graph_(graph) {}

  int get_profile_degree(Vertex v) const override { return get_bounded_list(graph_, v).degree; }

 private:
  Graph graph_;
};

}  // namespace netsounder
