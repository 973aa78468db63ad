#include "core/survey/close_pairs.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/bound/counts.h"
#include "core/survey/likely_pair.h"
#include "core/survey/top_k.h"

namespace netsounder {
namespace {

// Collects the closest pairs below a cutoff.
class PairSearch {
 public:
  PairSearch(const KdTree& tree, int64_t count, const ClosePair& cutoff, Job& job)
      : tree_(tree), top_pairs_(count, cutoff, job) {
    top_pairs_.reserve();
  }

  void search_from_slot(int slot) { visit_node(slot, 0, compute_lower_bound(slot, 0)); }

  std::vector<ClosePair> take_sorted_items() { return top_pairs_.take_sorted_items(); }

 private:
  ClosePair compute_lower_bound(int slot, int node) const {
    return {tree_.compute_min_distance(tree_.get_point_box(slot), tree_.get_node_box(node)),
            tree_.rank(slot), tree_.node(node).min_rank};
  }

  void visit_node(int slot, int index, const ClosePair& lower_bound) {
    const KdTree::Node& node = tree_.node(index);
    if (node.max_rank <= lower_bound.from || !top_pairs_.is_below_cutoff(lower_bound)) return;
    if (node.is_leaf()) {
      for (int other = node.begin; other < node.end; ++other) {
        if (tree_.rank(other) > lower_bound.from) {
          top_pairs_.offer_item(
              {tree_.compute_slot_distance(slot, other), lower_bound.from, tree_.rank(other)});
        }
      }
      return;
    }
    const ClosePair left = compute_lower_bound(slot, node.left);
    const ClosePair right = compute_lower_bound(slot, node.right);
    if (left < right) {
      visit_node(slot, node.left, left);
      visit_node(slot, node.right, right);
    } else {
      visit_node(slot, node.right, right);
      visit_node(slot, node.left, left);
    }
  }

  const KdTree& tree_;
  TopK<ClosePair> top_pairs_;
};

// Counts over pairs of nodes, so that two boxes entirely within or beyond the distance take one
// step.
struct PairCounter {
  const KdTree& tree;
  double squared;
  int64_t limit;
  Job& job;
  int64_t count = 0;
  int64_t visits = 0;

  void visit_nodes(int a, int b) {
    constexpr int kProgressInterval = 4096;
    if (++visits % kProgressInterval == 0) job.report_progress(0);
    if (count > limit ||
        tree.compute_min_distance(tree.get_node_box(a), tree.get_node_box(b)) > squared)
      return;
    const KdTree::Node& node_a = tree.node(a);
    const KdTree::Node& node_b = tree.node(b);
    if (tree.compute_max_distance(tree.get_node_box(a), tree.get_node_box(b)) <= squared) {
      count += a == b ? count_pairs(node_a.size()) : int64_t{node_a.size()} * node_b.size();
    } else if (node_a.is_leaf() && node_b.is_leaf()) {
      count_leaf_pairs(node_a, node_b);
    } else if (a == b) {
      visit_nodes(node_a.left, node_a.left);
      visit_nodes(node_a.left, node_a.right);
      visit_nodes(node_a.right, node_a.right);
    } else if (node_a.size() >= node_b.size()) {
      visit_nodes(node_a.left, b);
      visit_nodes(node_a.right, b);
    } else {
      visit_nodes(a, node_b.left);
      visit_nodes(a, node_b.right);
    }
  }

  // `node_a` is `node_b`, or comes before it.
  void count_leaf_pairs(const KdTree::Node& node_a, const KdTree::Node& node_b) {
    for (int slot = node_a.begin; slot < node_a.end; ++slot) {
      for (int other = std::max(node_b.begin, slot + 1); other < node_b.end; ++other) {
        count += tree.compute_slot_distance(slot, other) <= squared ? 1 : 0;
      }
    }
  }
};

// A stride that visits all of `count` indices, and distributes any run of visits evenly.
int64_t choose_stride(int64_t count) {
  constexpr double kGoldenRatio = 0.6180339887498949;
  auto stride = static_cast<int64_t>(kGoldenRatio * static_cast<double>(count));
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

// Searches from one in `thinning` of the sources. Adjacent slots share cache lines, so they are
// processed in blocks. The blocks are visited with a stride, because a sweep from sparse to dense
// regions would repeatedly replace all the retained pairs.
std::vector<ClosePair> sweep_sources(PairSearch search, const KdTree& tree, int sources,
                                     int thinning, Job& job) {
  constexpr int kBlock = 256;
  const int64_t blocks = (int64_t{tree.size()} + kBlock - 1) / kBlock;
  const int64_t stride = choose_stride(blocks);
  for (int64_t iteration = 0; iteration < blocks; ++iteration) {
    const int64_t begin = iteration * stride % blocks * kBlock;
    const int64_t end = std::min<int64_t>(begin + kBlock, tree.size());
    for (int64_t index = begin; index < end; index += thinning) {
      const auto slot = static_cast<int>(index);
      if (tree.rank(slot) < sources) search.search_from_slot(slot);
    }
    job.report_progress(thinning == 1 ? 1 / static_cast<double>(blocks) : 0);
  }
  return search.take_sorted_items();
}

std::vector<Vertex> sort_by_hash(Span<Vertex> vertices, Job& job) {
  using HashedVertex = std::pair<double, Vertex>;
  TopK<HashedVertex> hashed(vertices.size(), {1, 0}, job);
  for (const Vertex v : vertices) hashed.offer_item({hash_vertex(v), v});
  std::vector<Vertex> sorted;
  sorted.reserve(vertices.size());
  for (const HashedVertex& vertex : hashed.take_sorted_items()) sorted.push_back(vertex.second);
  return sorted;
}

}  // namespace

// Without a cutoff, a search inserts and discards about log(n) pairs for each pair that it retains.
// So a conservative cutoff is first estimated from a sample of the sources, and the search without
// a cutoff is needed only if that estimate is too small.
std::vector<ClosePair> find_closest_pairs(const KdTree& tree, int sources, int64_t count,
                                          Job& job) {
  count = std::min(count, count_pairs(tree.size()) - count_pairs(tree.size() - sources));
  if (count == 0) return {};
  constexpr ClosePair kNoCutoff{std::numeric_limits<double>::infinity(), 0, 0};
  constexpr int kThinning = 64;
  constexpr int kMargin = 32;
  const int64_t sampled = (count + count / 4) / kThinning + kMargin;
  const std::vector<ClosePair> sample =
      sweep_sources({tree, sampled, kNoCutoff, job}, tree, sources, kThinning, job);
  if (static_cast<int64_t>(sample.size()) == sampled) {
    std::vector<ClosePair> pairs =
        sweep_sources({tree, count, sample.back(), job}, tree, sources, 1, job);
    if (static_cast<int64_t>(pairs.size()) == count) return pairs;
  }
  return sweep_sources({tree, count, kNoCutoff, job}, tree, sources, 1, job);
}

std::vector<ClosePair> find_closest_pairs(const Points& points, Span<int> vertices, int64_t count,
                                          Job& job) {
  if (count == 0 || vertices.empty()) return {};
  const std::vector<Vertex> members = sort_by_hash(vertices, job);
  const KdTree tree(points, members, job);
  std::vector<ClosePair> pairs = find_closest_pairs(tree, tree.size(), count, job);
  for (ClosePair& pair : pairs) {
    std::tie(pair.from, pair.to) = std::minmax(members[pair.from], members[pair.to]);
  }
  return pairs;
}

int64_t count_close_pairs(const KdTree& tree, double squared, int64_t limit, Job& job) {
  if (tree.size() < 2) return 0;
  PairCounter counter{tree, squared, limit, job};
  counter.visit_nodes(0, 0);
  return counter.count;
}

}  // namespace netsounder
