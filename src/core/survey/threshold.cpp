#include "core/survey/threshold.h"

#include <algorithm>

#include "core/survey/close_pairs.h"

namespace netsounder {
namespace {

std::vector<double> sort_edge_lengths(const Points& points, const Graph& graph) {
  std::vector<double> lengths;
  lengths.reserve(graph.degree_sum() / 2);
  for (Vertex from = 0; from < graph.size(); ++from) {
    for (const Vertex to : graph.neighbours(from)) {
      if (from < to) lengths.push_back(points.compute_squared_distance(from, to));
    }
  }
  std::sort(lengths.begin(), lengths.end());
  return lengths;
}

std::vector<Vertex> order_respondents_first(Span<Vertex> respondents, int size) {
  std::vector<Vertex> order(respondents.begin(), respondents.end());
  std::vector<bool> is_respondent(size);
  for (const Vertex v : respondents) is_respondent[v] = true;
  for (Vertex v = 0; v < size; ++v) {
    if (!is_respondent[v]) order.push_back(v);
  }
  return order;
}

}  // namespace

// With E observed edges, a threshold that includes 2E observed pairs makes at least E mistakes, as
// the empty graph does. So only the closest 2E pairs matter, whatever the length of the longest
// edge.
Threshold fit_threshold(const Points& points, const Graph& observed, Span<Vertex> respondents,
                        Job& job) {
  const std::vector<double> lengths = sort_edge_lengths(points, observed);
  const auto edges = static_cast<int64_t>(lengths.size());
  const KdTree tree(points, order_respondents_first(respondents, observed.size()), job);
  const std::vector<ClosePair> pairs =
      find_closest_pairs(tree, static_cast<int>(respondents.size()), 2 * edges, job);

  Threshold best{-1, edges};
  int64_t predicted = 0;
  for (int64_t true_positives = 1; true_positives <= edges; ++true_positives) {
    const double squared = lengths[true_positives - 1];
    if (true_positives < edges && lengths[true_positives] == squared) continue;
    while (predicted < static_cast<int64_t>(pairs.size()) && pairs[predicted].squared <= squared) {
      ++predicted;
    }
    const int64_t mistakes = (predicted - true_positives) + (edges - true_positives);
    if (mistakes < best.mistakes) best = {squared, mistakes};
  }
  return best;
}

}  // namespace netsounder
