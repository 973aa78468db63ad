#include "core/survey/ensemble/candidates.h"

#include <algorithm>
#include <cmath>

#include "core/survey/likely_pair.h"

namespace netsounder {
namespace {

template <class Lists>
double count_pairs_above(const Lists& lists, float min_product) {
  double pairs = 0;
  for (int list = 0; list < lists.count(); ++list) {
    const auto members = lists[list];
    for (int64_t first = 0, last = members.size() - 1; first < last;) {
      if (members[first].weight * members[last].weight < min_product) {
        --last;
      } else {
        pairs += static_cast<double>(last - first++);
      }
    }
  }
  return pairs;
}

}  // namespace

Candidates::Candidates(const Features& features, double budget, const Graph& extra_pairs, Job& job)
    : view_(features.view()), extra_pairs_(extra_pairs) {
  constexpr double kFamilies = 4;
  const double unsurveyed_count = view_.size() - view_.respondent_count();
  if (unsurveyed_count * (unsurveyed_count - 1) / 2 <= kFamilies * budget) {
    for (Vertex v = 0; v < view_.size(); ++v) {
      if (!view_.is_respondent(v)) unsurveyed_.push_back(v);
    }
    std::sort(unsurveyed_.begin(), unsurveyed_.end(),
              [this](Vertex u, Vertex v) { return view_.is_pair_owner(u, v); });
    return;
  }

  const auto build_family = [&](const auto& for_each_membership) {
    std::vector<Member> members;
    for (Vertex v = 0; v < view_.size(); ++v) {
      if (view_.is_respondent(v)) continue;
      // Equal weights would all fall on the same side of the cutoff, so each is perturbed.
      const auto jitter = static_cast<float>(1 + 0.1 * hash_vertex(v));
      for_each_membership(v, [&](int list, float weight) {
        members.push_back({list, v, weight * jitter});
      });
    }
    add_family(std::move(members), budget, job);
  };
  const auto compute_weight = [this](Vertex v) { return view_.indegree(v) + 0.5F; };
  build_family([&](Vertex v, const auto& add) { add(0, compute_weight(v)); });
  build_family([&](Vertex v, const auto& add) {
    for (const int w : view_.nominators(v))
      add(w, std::sqrt(features.paths().clustering(w) * compute_weight(v)));
  });
  for (const Embedding& model : features.embeddings().communities) {
    build_family([&model](Vertex v, const auto& add) {
      const auto point = model.point(v);
      const float min_weight = std::max(0.2F * point.maxCoeff(), 1.5F * point.mean());
      for (int group = 0; group < point.size(); ++group) {
        if (point[group] >= min_weight) add(group, point[group]);
      }
    });
  }
  for (const Span<int> codes : features.covariates().categories) {
    std::vector<float> sizes(view_.size());
    for (const int code : codes) {
      if (code >= 0) ++sizes[code];
    }
    build_family([&](Vertex v, const auto& add) {
      if (codes[v] >= 0) add(codes[v], compute_weight(v) / std::sqrt(sizes[codes[v]]));
    });
  }
}

void Candidates::add_family(std::vector<Member> members, double budget, Job& job) {
  constexpr int kBisections = 24;
  if (members.empty()) return;
  const auto group_by = [&members](int count, int Member::*key) {
    return Lists<Member>::build_lists(count, [&](const auto& add) {
      for (const Member& member : members) add(member.*key, member);
    });
  };
  Family family;
  family.by_vertex = group_by(view_.size(), &Member::vertex);
  std::stable_sort(members.begin(), members.end(),
                   [](const Member& a, const Member& b) { return a.weight > b.weight; });
  int lists = 0;
  for (const Member& member : members) lists = std::max(lists, member.list + 1);
  family.by_list = group_by(lists, &Member::list);

  double low = 0.5 * members.back().weight * members.back().weight;
  double high = 2.0 * members.front().weight * members.front().weight;
  for (int step = 0; step < kBisections; ++step) {
    job.report_progress(0);
    const double middle = std::sqrt(low * high);
    (count_pairs_above(family.by_list, static_cast<float>(middle)) > budget ? low : high) = middle;
  }
  family.min_product = static_cast<float>(low);
  families_.push_back(std::move(family));
}

void Candidates::append_partners(Vertex u, std::vector<Vertex>& result) const {
  if (!unsurveyed_.empty()) {
    const auto first_owned =
        std::partition_point(unsurveyed_.begin(), unsurveyed_.end(),
                             [&](Vertex v) { return !view_.is_pair_owner(u, v); });
    result.insert(result.end(), first_owned, unsurveyed_.end());
    return;
  }
  for (const Family& family : families_) {
    for (const Member& membership : family.by_vertex[u]) {
      for (const Member& other : family.by_list[membership.list]) {
        if (membership.weight * other.weight < family.min_product) break;
        if (view_.is_pair_owner(u, other.vertex)) result.push_back(other.vertex);
      }
    }
  }
  for (const Vertex v : extra_pairs_.neighbours(u)) {
    if (view_.is_pair_owner(u, v)) result.push_back(v);
  }
}

}  // namespace netsounder
