#include "core/survey/block_search.h"

#include "core/bound/counts.h"
#include "core/survey/kd_tree.h"

namespace netsounder {
namespace {

struct Range {
  double low;
  double high;
};

std::vector<int> find_present_types(Span<int> counts) {
  std::vector<int> present;
  for (int type = 0; type < counts.size(); ++type) {
    if (counts[type] > 0) present.push_back(type);
  }
  return present;
}

// A k-d tree over the types' memberships, which bounds the tie probabilities between two nodes.
class TypeTree {
 public:
  TypeTree(const BlockTypes& types, Span<int> counts, Job& job)
      : types_(types),
        counts_(counts),
        job_(job),
        groups_(types.memberships.dimensions),
        present_(find_present_types(counts)),
        tree_(types.memberships, present_, job),
        rates_(int64_t{tree_.node_count()} * groups_, Range{1, 0}),
        vertices_(tree_.node_count()) {
    for (int index = 0; index < tree_.node_count(); ++index) summarise_node(index);
  }

  int64_t count_vertex_pairs(const TypePair& pair) const {
    return count_pairs_between(counts_[pair.first], counts_[pair.second],
                               pair.first == pair.second);
  }

  // Calls `visit_pair` for each pair of types, except those in a pair of nodes for which
  // `prune_nodes(range of probabilities, number of pairs)` is true. Likelier pairs tend to come
  // first.
  template <class Prune, class Visit>
  void search_pairs(const Prune& prune_nodes, const Visit& visit_pair) {
    constexpr int kProgressInterval = 256;
    std::vector<NodePair> stack{make_node_pair(0, 0)};
    for (int64_t visits = 1; !stack.empty(); ++visits) {
      if (visits % kProgressInterval == 0) job_.report_progress(0);
      const auto [a, b, range] = stack.back();
      stack.pop_back();
      if (prune_nodes(range, count_pairs_between(vertices_[a], vertices_[b], a == b))) continue;
      const KdTree::Node& node_a = tree_.node(a);
      const KdTree::Node& node_b = tree_.node(b);
      const auto old_size = static_cast<int64_t>(stack.size());
      if (node_a.is_leaf() && node_b.is_leaf()) {
        visit_leaf_pairs(node_a, node_b, visit_pair);
      } else if (a == b) {
        stack.insert(stack.end(), {make_node_pair(node_a.left, node_a.left),
                                   make_node_pair(node_a.left, node_a.right),
                                   make_node_pair(node_a.right, node_a.right)});
      } else if (node_a.size() >= node_b.size()) {
        stack.insert(stack.end(),
                     {make_node_pair(node_a.left, b), make_node_pair(node_a.right, b)});
      } else {
        stack.insert(stack.end(),
                     {make_node_pair(a, node_b.left), make_node_pair(a, node_b.right)});
      }
      std::sort(stack.begin() + old_size, stack.end(),
                [](const NodePair& x, const NodePair& y) { return x.range.high < y.range.high; });
    }
  }

 private:
  // Node `a` is `b`, or comes before it.
  struct NodePair {
    int a;
    int b;
    Range range;
  };

  static int64_t count_pairs_between(int64_t count_a, int64_t count_b, bool same) {
    return same ? count_pairs(count_a) : count_a * count_b;
  }

  int type(int slot) const { return present_[tree_.rank(slot)]; }

  void summarise_node(int index) {
    job_.report_progress(0);
    Range* rates = rates_.data() + int64_t{index} * groups_;
    for (int slot = tree_.node(index).begin; slot < tree_.node(index).end; ++slot) {
      vertices_[index] += counts_[type(slot)];
      const double* type_rates = types_.rates[type(slot)];
      for (int g = 0; g < groups_; ++g) {
        rates[g] = {std::min(rates[g].low, type_rates[g]), std::max(rates[g].high, type_rates[g])};
      }
    }
  }

  // Memberships sum to 1. Each is at least its minimum, and in the worst case the `unallocated`
  // remainder has the extreme rate.
  Range bound_probability(int membership_node, int rates_node) const {
    const KdTree::Box memberships = tree_.get_node_box(membership_node);
    const Range* rates = rates_.data() + int64_t{rates_node} * groups_;
    Range fixed{0, 0};
    Range extreme{1, 0};
    double unallocated = 1;
    double corner_bound = 0;
    for (int g = 0; g < groups_; ++g) {
      unallocated -= memberships.low[g];
      fixed.low += memberships.low[g] * rates[g].low;
      fixed.high += memberships.low[g] * rates[g].high;
      corner_bound += memberships.high[g] * rates[g].high;
      extreme = {std::min(extreme.low, rates[g].low), std::max(extreme.high, rates[g].high)};
    }
    const double rounding = 1e-12 * extreme.high;
    return {fixed.low + unallocated * extreme.low - rounding,
            std::min(corner_bound, fixed.high + unallocated * extreme.high) + rounding};
  }

  NodePair make_node_pair(int a, int b) const {
    const Range range_a = bound_probability(a, b);
    const Range range_b = bound_probability(b, a);
    return {a, b, {std::max(range_a.low, range_b.low), std::min(range_a.high, range_b.high)}};
  }

  template <class Visit>
  void visit_leaf_pairs(const KdTree::Node& node_a, const KdTree::Node& node_b,
                        const Visit& visit_pair) const {
    for (int slot = node_a.begin; slot < node_a.end; ++slot) {
      for (int other = std::max(node_b.begin, slot); other < node_b.end; ++other) {
        visit_pair(
            TypePair{types_.compute_probability(type(slot), type(other)), type(slot), type(other)});
      }
    }
  }

  const BlockTypes& types_;
  Span<int> counts_;
  Job& job_;
  int groups_;
  std::vector<int> present_;
  KdTree tree_;
  std::vector<Range> rates_;
  std::vector<int64_t> vertices_;
};

}  // namespace

std::vector<TypePair> find_top_type_pairs(const BlockTypes& types, Span<int> counts, int64_t count,
                                          Job& job) {
  TypeTree tree(types, counts, job);
  std::vector<TypePair> candidates;
  double cutoff = 0;
  size_t capacity = 1;
  const auto trim_candidates = [&] {
    std::sort(candidates.begin(), candidates.end(),
              [](const TypePair& a, const TypePair& b) { return a.probability > b.probability; });
    int64_t pairs = 0;
    size_t retained_count = 0;
    for (; retained_count < candidates.size() && candidates[retained_count].probability >= cutoff;
         ++retained_count) {
      pairs += tree.count_vertex_pairs(candidates[retained_count]);
      if (pairs >= count) cutoff = candidates[retained_count].probability;
    }
    candidates.resize(retained_count);
    capacity = 2 * retained_count;
  };
  tree.search_pairs([&](Range range, int64_t /*pairs*/) { return range.high < cutoff; },
                    [&](const TypePair& pair) {
                      if (pair.probability < cutoff) return;
                      candidates.push_back(pair);
                      if (candidates.size() >= capacity) trim_candidates();
                    });
  trim_candidates();
  return candidates;
}

int64_t count_likely_pairs(const BlockTypes& types, Span<int> counts, double threshold,
                           int64_t limit, Job& job) {
  TypeTree tree(types, counts, job);
  int64_t count = 0;
  tree.search_pairs(
      [&](Range range, int64_t pairs) {
        if (range.low >= threshold) count += pairs;
        return range.low >= threshold || range.high < threshold || count > limit;
      },
      [&](const TypePair& pair) {
        if (pair.probability >= threshold) count += tree.count_vertex_pairs(pair);
      });
  return count;
}

}  // namespace netsounder
