#include "core/survey/block_pairs.h"

#include <utility>

#include "core/survey/top_k.h"

namespace netsounder {
namespace {

// The vertices of one type, sorted by hash_vertex().
using Members = std::vector<std::pair<double, Vertex>>;

// Offers each of `sources` paired with the `targets` of greater hash. Round r offers every source
// its r-th nearest target, which quickly brings the cutoff of `top_pairs` near its final value.
void offer_pairs(const Members& sources, const Members& targets, double probability,
                 TopK<LikelyPair>& top_pairs, Job& job) {
  std::vector<std::pair<Members::const_iterator, Members::const_iterator>> cursors;
  auto next = targets.begin();
  for (auto source = sources.begin(); source != sources.end(); ++source) {
    while (next != targets.end() && *next <= *source) ++next;
    if (next != targets.end()) cursors.emplace_back(source, next);
  }
  while (!cursors.empty()) {
    size_t retained_count = 0;
    for (auto [source, target] : cursors) {
      const auto [from, to] = std::minmax(source->second, target->second);
      const bool is_accepted =
          top_pairs.offer_item({probability, target->first - source->first, from, to});
      if (is_accepted && ++target != targets.end()) cursors[retained_count++] = {source, target};
    }
    cursors.resize(retained_count);
    if (retained_count > 0) job.report_progress(0);
  }
}

}  // namespace

std::vector<int> count_types(const BlockTypes& types, Span<int> vertex_types,
                             Span<Vertex> vertices) {
  std::vector<int> counts(types.size());
  for (const Vertex v : vertices) ++counts[vertex_types[v]];
  return counts;
}

std::vector<LikelyPair> find_likeliest_pairs(const BlockTypes& types, Span<int> vertex_types,
                                             Span<Vertex> vertices, int64_t count, Job& job) {
  if (count == 0) return {};
  std::vector<Members> members(types.size());
  for (const Vertex v : vertices) members[vertex_types[v]].emplace_back(hash_vertex(v), v);
  for (Members& type_members : members) std::sort(type_members.begin(), type_members.end());

  TopK<LikelyPair> top_pairs(count, LikelyPair::make_cutoff(0), job);
  top_pairs.reserve();
  const std::vector<int> counts = count_types(types, vertex_types, vertices);
  for (const auto [probability, first, second] : find_top_type_pairs(types, counts, count, job)) {
    offer_pairs(members[first], members[second], probability, top_pairs, job);
    if (first != second) offer_pairs(members[second], members[first], probability, top_pairs, job);
  }
  return top_pairs.take_sorted_items();
}

}  // namespace netsounder
