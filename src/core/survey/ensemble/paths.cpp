#include "core/survey/ensemble/paths.h"

#include <algorithm>
#include <cmath>

namespace netsounder {
namespace {

// Both limits keep the cost linear. A common hub or a low similarity carries little information.
constexpr int kMaxIndegree = 256;
constexpr size_t kMaxSimilarLinks = 96;

// Tuned for speed: the number of links above which a respondent is a hub, and the costs of a link
// lookup and of a list search, in units of following one link.
constexpr int64_t kHubLinks = 512;
constexpr int64_t kLookupCost = 2;
constexpr int64_t kSearchCost = 32;

using Link = Paths::Link;

bool is_hub(Span<Link> links) { return links.size() > kHubLinks; }

// `multiplier` is 0 or 1, and replaces an unpredictable branch.
inline void add_link(Paths::Counts& counts, const Link& link, float multiplier = 1) {
  const float tied = link.tie > 0 ? multiplier : 0;
  const float similarity = multiplier * link.similarity;
  counts[Paths::kTied] += tied;
  counts[Paths::kTiedAllocation] += multiplier * link.tie;
  counts[Paths::kTiedSimilarity] += tied * similarity;
  counts[Paths::kSimilarity] += similarity;
  counts[Paths::kSquaredSimilarity] += similarity * similarity;
}

// Adds the path through respondent `w`, who nominated both endpoints.
void add_common_nominator(Paths::Counts& counts, const Paths& paths, int w) {
  counts[Paths::kCommonNominator] += 1;
  counts[Paths::kAllocation] += 1 / static_cast<float>(paths.view().nominees(w).degree);
  counts[Paths::kClustered] += paths.clustering(w);
}

struct Neighbourhood {
  std::vector<Link> links;
  float similarity_cutoff = 0;  // The highest similarity of an omitted link.
  float triangles = 0;
};

// Links to the respondents that are tied to `w`, and to those most similar to it. `packed_counts`
// is scratch space that is all zero on entry and on return.
Neighbourhood build_neighbourhood(const SurveyView& view, int w, std::vector<int>& packed_counts) {
  Neighbourhood neighbourhood;
  std::vector<Link>& links = neighbourhood.links;
  const auto add_count = [&](int other, int count) {
    if (packed_counts[other] == 0) links.push_back({other, 0, 0});
    packed_counts[other] += count;
  };
  // The lowest bit flags a tie, and the higher bits count the common nominees.
  const Span<int> tied = view.nominators(view.respondent(w));
  for (const int other : tied) add_count(other, 1);
  for (const Vertex v : view.nominees(w)) {
    if (view.nominators(v).size() > kMaxIndegree) continue;
    for (const int other : view.nominators(v)) {
      if (other != w) add_count(other, 2);
    }
  }
  const auto length = static_cast<float>(view.nominees(w).degree);
  for (Link& link : links) {
    const int packed = std::exchange(packed_counts[link.other], 0);
    const auto common = static_cast<float>(packed >> 1);
    const float inverse =
        1 / std::sqrt(length * static_cast<float>(view.nominees(link.other).degree));
    link.similarity = common * inverse;
    if ((packed & 1) == 0) continue;
    link.tie = inverse;
    neighbourhood.triangles += common;
  }
  const auto untied = links.begin() + tied.size();
  if (links.size() > tied.size() + kMaxSimilarLinks) {
    const auto last = untied + kMaxSimilarLinks;
    std::nth_element(untied, last, links.end(),
                     [](const Link& a, const Link& b) { return a.similarity > b.similarity; });
    neighbourhood.similarity_cutoff = last->similarity;
    links.erase(last, links.end());
  }
  links.shrink_to_fit();
  return neighbourhood;
}

}  // namespace

Paths::Paths(const SurveyView& view, Job& job) : view_(view) {
  const int count = view.respondent_count();
  std::vector<Neighbourhood> neighbourhoods(count);
  std::vector<float> clustering(count);
  std::vector<int> packed_counts(count);
  for (int w = 0; w < count; ++w) {
    if (w % 64 == 0) job.report_progress(0);
    neighbourhoods[w] = build_neighbourhood(view, w, packed_counts);
    // A pair within a list is observed if it has a respondent as an endpoint. `prior_density` has
    // the weight of one such respondent.
    const float other_nominees = std::max(1.0F, static_cast<float>(view.nominees(w).degree) - 1);
    const float prior_density = 1 / (2 + std::sqrt(other_nominees));
    clustering[w] = (neighbourhoods[w].triangles / other_nominees + prior_density) /
                    (view.indegree(view.respondent(w)) + 1);
  }
  tables_.clustering = SharedArray<float>::take_ownership(std::move(clustering));
  // Retaining only the links that both endpoints retained makes the counts symmetric.
  tables_.links = Lists<Link>::build_lists(count, [&](const auto& add) {
    for (int w = 0; w < count; ++w) {
      if (w % 4096 == 0) job.report_progress(0);
      for (const Link& link : neighbourhoods[w].links) {
        const float cutoff = std::max(neighbourhoods[w].similarity_cutoff,
                                      neighbourhoods[link.other].similarity_cutoff);
        if (link.tie > 0 || link.similarity > cutoff) add(w, link);
      }
    }
  });
}

Paths::Traversal::Traversal(const Paths& paths)
    : paths_(paths), reached_(paths.view_.respondent_count(), Counts::Zero()) {
  const Lists<Link>& links = paths.tables_.links;
  for (int w = 0; w < links.count(); ++w) {
    if (is_hub(links[w])) hubs_.push_back(w);
  }
  if (hubs_.empty()) return;
  is_looked_up_.resize(links.count());
  hub_links_ = Lists<Link>::build_lists(links.count(), [&](const auto& add) {
    for (int hub = 0; hub < static_cast<int>(hubs_.size()); ++hub) {
      for (const Link& link : links[hubs_[hub]]) add(link.other, {hub, link.similarity, link.tie});
    }
  });
}

void Paths::Traversal::set_origin(Vertex u) {
  const Lists<Link>& links = paths_.tables_.links;
  for (const int w : origins_) {
    reached_[w].setZero();
    if (is_hub(links[w]) && lookup_budget_ > 0) continue;
    for (const Link& link : links[w]) reached_[link.other].setZero();
  }
  for (const int w : looked_up_) {
    reached_[w].setZero();
    is_looked_up_[w] = 0;
  }
  looked_up_.clear();

  origins_ = paths_.view_.nominators(u);
  lookup_budget_ = 0;
  int64_t followed = origins_.size();
  for (const int w : origins_) {
    add_common_nominator(reached_[w], paths_, w);
    if (is_hub(links[w])) {
      lookup_budget_ += links[w].size() / kLookupCost;
    } else {
      for (const Link& link : links[w]) add_link(reached_[link.other], link);
      followed += links[w].size();
    }
  }
  // Including the number of hubs keeps `hub_paths_` smaller than the survey.
  max_ends_ = kSearchCost * (followed + static_cast<int64_t>(hubs_.size()));
}

void Paths::Traversal::look_up_hub_links(Span<int> ends) {
  lookup_budget_ -= ends.size();
  for (const int w : ends) {
    if (lookup_budget_ <= 0) break;
    if (is_looked_up_[w] != 0) continue;
    is_looked_up_[w] = 1;
    looked_up_.push_back(w);
    lookup_budget_ -= hub_links_[w].size();
    Counts counts = reached_[w];
    for (const Link& link : hub_links_[w]) {
      add_link(counts, link, reached_[hubs_[link.other]][kCommonNominator]);
    }
    reached_[w] = counts;
  }
  if (lookup_budget_ <= 0) follow_hub_links();
}

void Paths::Traversal::follow_hub_links() {
  for (const int w : origins_) {
    const Span<Link> links = paths_.tables_.links[w];
    if (!is_hub(links)) continue;
    for (const Link& link : links) {
      if (is_looked_up_[link.other] == 0) add_link(reached_[link.other], link);
    }
  }
}

Paths::Counts Paths::Traversal::count_paths_by_search(Vertex v) {
  const auto has_nominated = [&](int w) {
    const Neighbours nominees = paths_.view_.nominees(w);
    return std::binary_search(nominees.begin(), nominees.end(), v);
  };
  Counts counts = Counts::Zero();
  for (const int w : origins_) {
    if (has_nominated(w)) add_common_nominator(counts, paths_, w);
    const Span<Link> links = paths_.tables_.links[w];
    if (is_hub(links)) {
      counts += get_hub_paths(v)[std::lower_bound(hubs_.begin(), hubs_.end(), w) - hubs_.begin()];
      continue;
    }
    for (const Link& link : links) {
      if (has_nominated(link.other)) add_link(counts, link);
    }
  }
  return counts;
}

// The paths from each hub, along one of its links, to `v`.
const std::vector<Paths::Counts>& Paths::Traversal::get_hub_paths(Vertex v) {
  std::vector<Counts>& counts = hub_paths_[v];
  if (!counts.empty()) return counts;
  counts.assign(hubs_.size(), Counts::Zero());
  for (const int w : paths_.view_.nominators(v)) {
    for (const Link& link : hub_links_[w]) add_link(counts[link.other], link);
  }
  return counts;
}

}  // namespace netsounder
