#include "core/survey/tilt/statistics.h"

#include <algorithm>
#include <utility>

namespace netsounder {
namespace {

int compute_arc_change(Arcs from, Arcs to, Arcs arc) {
  return static_cast<int>((to & arc) != 0) - static_cast<int>((from & arc) != 0);
}

double divide_or_zero(double numerator, double denominator) {
  return denominator > 0 ? numerator / denominator : 0;
}

}  // namespace

NetworkStatistics::NetworkStatistics(int size, TieRule ties, std::vector<Span<int>> labels)
    : ties_(ties),
      labels_(std::move(labels)),
      neighbours_(size),
      outdegrees_(size),
      total_degrees_(size) {
  for (const Span<int> codes : labels_) {
    const std::vector<double> levels(*std::max_element(codes.begin(), codes.end()) + 1);
    mixing_.push_back({levels, levels});
  }
}

Arcs NetworkStatistics::apply_tie_rule(Arcs arcs) const {
  if (ties_ == TieRule::kDirected) return arcs;
  return arcs == kBoth || (arcs != 0 && ties_ == TieRule::kEither) ? kBoth : 0;
}

int NetworkStatistics::count_common_neighbours(Vertex u, Vertex v) const {
  constexpr size_t kSearchRatio = 16;
  if (neighbours_[u].size() > neighbours_[v].size()) std::swap(u, v);
  const std::vector<Vertex>& shorter = neighbours_[u];
  const std::vector<Vertex>& longer = neighbours_[v];
  int common_count = 0;
  if (shorter.size() * kSearchRatio < longer.size()) {
    for (const Vertex w : shorter)
      common_count += std::binary_search(longer.begin(), longer.end(), w) ? 1 : 0;
    return common_count;
  }
  for (size_t i = 0, j = 0; i < shorter.size() && j < longer.size();) {
    const Vertex a = shorter[i];
    const Vertex b = longer[j];
    common_count += static_cast<int>(a == b);
    i += static_cast<size_t>(a <= b);
    j += static_cast<size_t>(b <= a);
  }
  return common_count;
}

void NetworkStatistics::update_resolved_counts(Vertex from, Vertex to, int step) {
  if (step == 0) return;
  resolved_arcs_ += step;
  for (size_t i = 0; i < labels_.size(); ++i) {
    const int a = labels_[i][from];
    const int b = labels_[i][to];
    if (a < 0 || b < 0) continue;
    Mixing& mixing = mixing_[i];
    mixing.total += step;
    mixing.same += a == b ? step : 0;
    mixing.marginal_products += step * mixing.received[a];
    mixing.sent[a] += step;
    mixing.marginal_products += step * mixing.sent[b];
    mixing.received[b] += step;
  }
}

void NetworkStatistics::update_arc_counts(Vertex u, Vertex v, Arcs from, Arcs to) {
  outdegrees_[u] += compute_arc_change(from, to, kForward);
  outdegrees_[v] += compute_arc_change(from, to, kBackward);
  const int step = compute_arc_change(from, to, kForward) + compute_arc_change(from, to, kBackward);
  arcs_ += step;
  squared_degree_sum_ += 2.0 * step * (total_degrees_[u] + total_degrees_[v] + step);
  total_degrees_[u] += step;
  total_degrees_[v] += step;
  reciprocated_ += (to == kBoth ? 2 : 0) - (from == kBoth ? 2 : 0);
  update_resolved_counts(u, v,
                         compute_arc_change(apply_tie_rule(from), apply_tie_rule(to), kForward));
  update_resolved_counts(v, u,
                         compute_arc_change(apply_tie_rule(from), apply_tie_rule(to), kBackward));
}

void NetworkStatistics::propose_change(Vertex u, Vertex v, Arcs from, Arcs to) {
  const int tie_change = compute_arc_change(apply_tie_rule(from), apply_tie_rule(to), kBoth);
  change_ = {u, v, from, to, tie_change, triangles_, wedges_};
  update_arc_counts(u, v, from, to);
  if (tie_change == 0) return;
  const auto adjacent_edges =
      static_cast<double>(neighbours_[u].size() + neighbours_[v].size()) - (tie_change < 0 ? 2 : 0);
  pairs_ += tie_change;
  wedges_ += tie_change * adjacent_edges;
  triangles_ += tie_change * count_common_neighbours(u, v);
}

void NetworkStatistics::commit_change() {
  if (change_.tie_change == 0) return;
  for (const auto& [vertex, other] :
       {std::pair(change_.u, change_.v), std::pair(change_.v, change_.u)}) {
    std::vector<Vertex>& list = neighbours_[vertex];
    const auto insertion_point = std::lower_bound(list.begin(), list.end(), other);
    if (change_.tie_change > 0) {
      list.insert(insertion_point, other);
    } else {
      list.erase(insertion_point);
    }
  }
}

void NetworkStatistics::undo_change() {
  update_arc_counts(change_.u, change_.v, change_.to, change_.from);
  pairs_ -= change_.tie_change;
  triangles_ = change_.triangles;
  wedges_ = change_.wedges;
}

// Assortativity is Newman's (2003): (e - c) / (1 - c), where e is the proportion of arcs within a
// level and c is that proportion if the endpoints were independent.
void NetworkStatistics::write_values(double* values) const {
  values[kEdges] = ties_ == TieRule::kDirected ? resolved_arcs_ : pairs_;
  values[kDegreeDispersion] = divide_or_zero(
      squared_degree_sum_ * static_cast<double>(total_degrees_.size()), 4 * arcs_ * arcs_);
  values[kTransitivity] = divide_or_zero(3 * triangles_, wedges_);
  values[kReciprocity] = divide_or_zero(reciprocated_, arcs_);
  for (size_t i = 0; i < mixing_.size(); ++i) {
    const Mixing& mixing = mixing_[i];
    values[kLabels + i] = divide_or_zero(mixing.same * mixing.total - mixing.marginal_products,
                                         mixing.total * mixing.total - mixing.marginal_products);
  }
}

}  // namespace netsounder
