#include "core/survey/kd_tree.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

namespace netsounder {
namespace {

constexpr int kLeafSize = 16;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

}  // namespace

struct KdTree::Scratch {
  struct Key {
    double value;
    int rank;
    int slot;
  };

  std::vector<Key> keys;
  std::vector<double> values;
};

KdTree::KdTree(const Points& points, Span<int> members, Job& job)
    : dimensions_(points.dimensions), ranks_(members.size()) {
  std::iota(ranks_.begin(), ranks_.end(), 0);
  values_.reserve(members.size() * dimensions_);
  for (const int member : members) {
    values_.insert(values_.end(), points[member], points[member] + dimensions_);
  }
  Scratch scratch{std::vector<Scratch::Key>(ranks_.size()), std::vector<double>(values_.size())};
  add_node(0, size(), scratch, job);
}

// The points are reordered with their ranks, so that every node's points are contiguous.
void KdTree::split_points(int begin, int middle, int end, int axis, Scratch& scratch) {
  const auto keys = scratch.keys.begin();
  for (int slot = begin; slot < end; ++slot) {
    keys[slot - begin] = {point(slot)[axis], ranks_[slot], slot};
  }
  // Points that coincide are split by rank, so that a search can prune them by rank.
  std::nth_element(keys, keys + (middle - begin), keys + (end - begin),
                   [](const Scratch::Key& a, const Scratch::Key& b) {
                     return std::tie(a.value, a.rank) < std::tie(b.value, b.rank);
                   });
  double* output = scratch.values.data();
  for (int slot = begin; slot < end; ++slot) {
    ranks_[slot] = keys[slot - begin].rank;
    const double* source = point(keys[slot - begin].slot);
    for (int i = 0; i < dimensions_; ++i) *output++ = source[i];
  }
  std::copy(scratch.values.data(), output, values_.data() + int64_t{begin} * dimensions_);
}

int KdTree::add_node(int begin, int end, Scratch& scratch, Job& job) {
  const auto index = static_cast<int>(nodes_.size());
  Node node{begin, end, size(), -1};
  boxes_.insert(boxes_.end(), dimensions_, kInfinity);
  boxes_.insert(boxes_.end(), dimensions_, -kInfinity);
  double* low = boxes_.data() + int64_t{2} * index * dimensions_;
  double* high = low + dimensions_;
  for (int slot = begin; slot < end; ++slot) {
    const int rank = ranks_[slot];
    node.min_rank = std::min(node.min_rank, rank);
    node.max_rank = std::max(node.max_rank, rank);
    for (int axis = 0; axis < dimensions_; ++axis) {
      low[axis] = std::min(low[axis], point(slot)[axis]);
      high[axis] = std::max(high[axis], point(slot)[axis]);
    }
  }
  nodes_.push_back(node);
  if (node.size() <= kLeafSize) return index;

  job.report_progress(0);
  int widest = 0;
  for (int axis = 1; axis < dimensions_; ++axis) {
    if (high[axis] - low[axis] > high[widest] - low[widest]) widest = axis;
  }
  const int middle = begin + node.size() / 2;
  split_points(begin, middle, end, widest, scratch);
  node.left = add_node(begin, middle, scratch, job);
  node.right = add_node(middle, end, scratch, job);
  nodes_[index] = node;
  return index;
}

double KdTree::compute_min_distance(Box a, Box b) const {
  return sum_squares(dimensions_, [a, b](int axis) {
    return std::max(0.0, std::max(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]));
  });
}

double KdTree::compute_max_distance(Box a, Box b) const {
  return sum_squares(dimensions_, [a, b](int axis) {
    return std::max(a.high[axis] - b.low[axis], b.high[axis] - a.low[axis]);
  });
}

}  // namespace netsounder
