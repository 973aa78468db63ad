#include "core/variance/laplacian.h"

#include <algorithm>
#include <utility>

namespace netsounder {
namespace {

// The prefetch distance of the matrix product, in list entries.
constexpr int kLookahead = 24;

// Rows are summed in blocks of this length, so that rounding error does not grow with the degree.
constexpr int kBlockLength = 512;

constexpr double kMinJumpWeight = 1e-9;

}  // namespace

WalkLaplacian::WalkLaplacian(const Graph& graph, ReversibleWalk walk, Job& job)
    : forest_(graph, job) {
  copy_edges(graph, walk, job);
  if (walk.jumps > 0) build_degree_classes(walk);
  factorise_forest(walk);
}

void WalkLaplacian::copy_edges(const Graph& graph, ReversibleWalk walk, Job& job) {
  offsets_.reserve(graph.size() + 1);
  offsets_.push_back(0);
  neighbours_.resize(static_cast<size_t>(graph.degree_sum()) + kLookahead);
  if (walk.metropolis) weights_.resize(graph.degree_sum());
  int entry = 0;
  for (const Vertex u : vertices()) {
    if (offsets_.size() % 4096 == 0) job.report_progress(0);
    for (const Vertex v : graph.neighbours(u)) {
      if (walk.metropolis)
        weights_[entry] = walk.compute_edge_weight(std::max(graph.degree(u), graph.degree(v)));
      neighbours_[entry++] = forest_.renumbered[v];
    }
    offsets_.push_back(entry);
  }
}

void WalkLaplacian::build_degree_classes(ReversibleWalk walk) {
  const int n = static_cast<int>(vertices().size());
  // The first row has the largest degree.
  std::vector<int> count(degree(0) + 1);
  for (int row = 0; row < n; ++row) ++count[degree(row)];
  std::vector<int> class_of_degree(count.size());
  std::vector<int> sizes;
  int cumulative_count = 0;
  for (int d = 0; d <= degree(0); ++d) {
    if (count[d] == 0) continue;
    cumulative_count += count[d];
    class_of_degree[d] = static_cast<int>(classes_.size());
    const double weight = walk.jumps * walk.compute_edge_weight(d) / n;
    classes_.push_back({weight, weight * cumulative_count});
    sizes.push_back(count[d]);
  }
  double higher_degree_weight = 0;
  for (size_t k = classes_.size(); k-- > 0;) {
    classes_[k].total += higher_degree_weight;
    higher_degree_weight += classes_[k].weight * sizes[k];
  }
  class_indices_.resize(n);
  for (int row = 0; row < n; ++row) class_indices_[row] = class_of_degree[degree(row)];
}

void WalkLaplacian::factorise_forest(ReversibleWalk walk) {
  const std::vector<int>& parent = forest_.parent;
  const int n = static_cast<int>(parent.size());
  std::vector<double> parent_weights(n);
  std::vector<double> off_forest_weights(n);
  for (int u = 0; u < n; ++u) {
    double off_forest_weight = classes_.empty() ? 0 : classes_[class_indices_[u]].total;
    for (int entry = offsets_[u]; entry < offsets_[u + 1]; ++entry) {
      const int v = neighbours_[entry];
      const double weight = weights_.empty() ? 1 : weights_[entry];
      if (v == parent[u]) {
        parent_weights[u] = weight;
      } else if (v < u || parent[v] != u) {
        off_forest_weight += weight;
      }
    }
    off_forest_weights[u] = off_forest_weight;
  }
  double min_jump_weight = walk.jumps > 0 ? walk.jumps * walk.compute_edge_weight(degree(0)) : 0;
  // L is singular along the constant vector. A small jump weight leaves a tiny pivot at the root,
  // which would amplify rounding error in that direction. So ground the root, and omit negligible
  // jump weights from the bound.
  if (forest_.connected) {
    off_forest_weights[0] += n > 1 ? parent_weights[1] : 1;
    if (min_jump_weight * n < kMinJumpWeight) min_jump_weight = 0;
  }
  set_forest(parent, parent_weights, std::move(off_forest_weights),
             std::vector<double>(n, min_jump_weight));
}

Lanes WalkLaplacian::apply_operator(const Columns& x, Columns& product) const {
  Lanes quadratic_form =
      weights_.empty() ? multiply_edges(x, product, [](int) { return 1.0; })
                       : multiply_edges(x, product, [this](int entry) { return weights_[entry]; });
  if (!classes_.empty()) quadratic_form += add_jumps(x, product);
  return quadratic_form;
}

// Summing differences avoids the cancellation in D x - A x when x is large and smooth.
template <class Weight>
Lanes WalkLaplacian::multiply_edges(const Columns& x, Columns& product, Weight get_weight) const {
  const Lanes* values = x.data();
  const int* offsets = offsets_.data();
  const int* neighbours = neighbours_.data();
  Lanes quadratic_form = Lanes::Zero();
  for (size_t u = 0; u < x.size(); ++u) {
    const Lanes row_value = values[u];
    Lanes sum = Lanes::Zero();
    for (int entry = offsets[u], end = offsets[u + 1]; entry < end;) {
      Lanes block_sum = Lanes::Zero();
      for (const int block_end = entry + std::min(kBlockLength, end - entry); entry < block_end;
           ++entry) {
        __builtin_prefetch(values + neighbours[entry + kLookahead]);
        block_sum += get_weight(entry) * (row_value - values[neighbours[entry]]);
      }
      sum += block_sum;
    }
    product[u] = sum;
    quadratic_form += row_value * sum;
  }
  return quadratic_form;
}

// Jumps connect every pair of vertices, with a weight that depends only on the larger degree, so
// cumulative sums over the degree classes apply them in linear time.
Lanes WalkLaplacian::add_jumps(const Columns& x, Columns& product) const {
  Columns sums(classes_.size(), Lanes::Zero());
  for (size_t u = 0; u < x.size(); ++u) sums[class_indices_[u]] += x[u];
  Columns weighted_sums(classes_.size());
  Lanes running_sum = Lanes::Zero();
  for (size_t k = 0; k < classes_.size(); ++k) {
    running_sum += sums[k];
    weighted_sums[k] = classes_[k].weight * running_sum;
  }
  running_sum.setZero();
  for (size_t k = classes_.size(); k-- > 0;) {
    weighted_sums[k] += running_sum;
    running_sum += classes_[k].weight * sums[k];
  }
  Lanes quadratic_form = Lanes::Zero();
  for (size_t u = 0; u < x.size(); ++u) {
    const Lanes term = classes_[class_indices_[u]].total * x[u] - weighted_sums[class_indices_[u]];
    product[u] += term;
    quadratic_form += x[u] * term;
  }
  return quadratic_form;
}

}  // namespace netsounder
