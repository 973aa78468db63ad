#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/graph/graph.h"

namespace netsounder {

// The page and batch sizes of a simulated service.
struct ServiceLimits {
  double page_size = HUGE_VAL;  // Ids per page of a neighbour list.
  int batch_size = 0;           // Vertices per attribute request, or 0 without such requests.
};

// Counts the requests of successive crawls, as R/remote-batches.R would make them. A crawl that
// uses profiles requests the attributes of every listed vertex. Any other crawl requests those of
// the queried vertices, one full batch at a time.
class RequestMeter {
 public:
  RequestMeter(Graph graph, ServiceLimits limits, bool uses_profiles)
      : graph_(graph), limits_(limits), fetches_profiles_(uses_profiles && limits.batch_size > 0) {}

  void reset_counts() {
    ++crawl_index_;
    requests_ = 0;
    queries_ = 0;
    if (fetches_profiles_) fetched_by_.resize(graph_.size());
  }

  double requests() const { return requests_; }

  // The value for `Profiles::entry_cost`. A batch is half empty on average.
  double compute_entry_cost() const {
    return fetches_profiles_ ? (1 / limits_.page_size + 1.0 / limits_.batch_size) / 1.5
                             : 1 / limits_.page_size;
  }

  double count_requests(Vertex v) const {
    const Neighbours list = graph_.neighbours(v);
    const double pages = std::max(1.0, std::ceil(list.degree / limits_.page_size));
    if (!fetches_profiles_)
      return pages + (limits_.batch_size > 0 && queries_ % limits_.batch_size == 0 ? 1 : 0);
    const auto is_new = [this](Vertex w) { return fetched_by_[w] != crawl_index_; };
    const auto new_count = static_cast<double>(std::count_if(list.begin(), list.end(), is_new));
    return pages + (is_new(v) ? 1 : 0) + std::ceil(new_count / limits_.batch_size);
  }

  void add_requests(double requests) { requests_ += requests; }

  void count_query(Vertex v) {
    ++queries_;
    if (!fetches_profiles_) return;
    fetched_by_[v] = crawl_index_;
    for (const Vertex w : graph_.neighbours(v)) fetched_by_[w] = crawl_index_;
  }

 private:
  Graph graph_;
  ServiceLimits limits_;
  bool fetches_profiles_;
  int crawl_index_ = 0;
  double requests_ = 0;
  int64_t queries_ = 0;
  std::vector<int> fetched_by_;  // For each vertex, the last crawl to fetch its profile.
};

}  // namespace netsounder
