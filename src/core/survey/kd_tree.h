#pragma once

#include <vector>

#include "core/job.h"
#include "core/survey/points.h"

namespace netsounder {

// A balanced k-d tree over a subset of the points. A point's rank is its index in `members`, and
// its slot is its index in the tree's storage order. Node 0 is the root.
class KdTree {
 public:
  struct Node {
    int begin = 0;
    int end = 0;
    int min_rank = 0;
    int max_rank = 0;
    int left = 0;
    int right = 0;

    bool is_leaf() const { return left == 0; }
    int size() const { return end - begin; }
  };

  struct Box {
    const double* low;
    const double* high;
  };

  KdTree(const Points& points, Span<int> members, Job& job);

  int size() const { return static_cast<int>(ranks_.size()); }
  int node_count() const { return static_cast<int>(nodes_.size()); }
  const Node& node(int index) const { return nodes_[index]; }
  int rank(int slot) const { return ranks_[slot]; }
  Box get_node_box(int index) const {
    const double* low = boxes_.data() + int64_t{2} * index * dimensions_;
    return {low, low + dimensions_};
  }
  Box get_point_box(int slot) const { return {point(slot), point(slot)}; }

  // These three functions return squared distances.
  double compute_slot_distance(int slot, int other) const {
    return compute_squared_distance(point(slot), point(other), dimensions_);
  }
  double compute_min_distance(Box a, Box b) const;
  double compute_max_distance(Box a, Box b) const;

 private:
  struct Scratch;

  const double* point(int slot) const { return values_.data() + int64_t{slot} * dimensions_; }
  int add_node(int begin, int end, Scratch& scratch, Job& job);
  void split_points(int begin, int middle, int end, int axis, Scratch& scratch);

  int dimensions_;
  std::vector<int> ranks_;
  std::vector<double> values_;
  std::vector<Node> nodes_;
  std::vector<double> boxes_;
};

}  // namespace netsounder
