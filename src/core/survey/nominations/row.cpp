#include "core/survey/nominations/row.h"

#include <algorithm>
#include <cmath>

namespace netsounder {
namespace {

// Both limits keep the cost linear. Membership of a very long list carries little information, and
// a hub's nominators can be subsampled.
constexpr int kMaxExpandedDegree = 1024;
constexpr int64_t kMaxSummedTerms = 256;

constexpr int kBaseFeatureCount = 27;

int64_t compute_stride(int64_t count) { return (count + kMaxSummedTerms - 1) / kMaxSummedTerms; }

}  // namespace

RowFeatures::RowFeatures(const Reports& reports) : reports_(reports), paths_(reports.size()) {
  for (const Reports::Grouping& grouping : reports.groupings()) {
    nominator_counts_.emplace_back(grouping.levels);
  }
}

int RowFeatures::compute_width(const Reports& reports) {
  const auto covariates =
      static_cast<int>(reports.groupings().size() + 2 * reports.measures().size());
  return (kBaseFeatureCount + covariates + 3) / 4 * 4;
}

RowFeatures::PathCounts& RowFeatures::mark_near(Vertex v) {
  if (!paths_[v].near) near_.push_back(v);
  paths_[v].near = true;
  return paths_[v];
}

void RowFeatures::count_groups(float step) {
  for (size_t i = 0; i < nominator_counts_.size(); ++i) {
    const Span<int> codes = reports_.groupings()[i].codes;
    for (const Vertex w : reports_.nominators(origin_)) {
      if (codes[w] >= 0) nominator_counts_[i][codes[w]] += step;
    }
  }
}

void RowFeatures::add_paths_through(Vertex nominator) {
  const Neighbours nominees = reports_.nominees(nominator);
  const Span<Vertex> nominators = reports_.nominators(nominator);
  for (const Vertex v : nominees.degree > kMaxExpandedDegree ? Neighbours{} : nominees) {
    if (v == origin_) continue;
    PathCounts& paths = mark_near(v);
    ++paths.common_nominators;
    paths.allocation += 1 / static_cast<float>(nominees.degree);
  }
  for (const Vertex v : nominators.size() > kMaxExpandedDegree ? Span<Vertex>{} : nominators) {
    if (v == origin_) continue;
    PathCounts& paths = mark_near(v);
    ++paths.nominated_nominators;
    paths.nominated_allocation += 1 / static_cast<float>(nominators.size());
    paths.mutual += nominees.contains(v) ? 1 : 0;
  }
}

void RowFeatures::set_origin(Vertex u) {
  if (origin_ >= 0) count_groups(-1);
  for (const Vertex v : near_) paths_[v] = {};
  near_.clear();
  origin_ = u;
  count_groups(1);

  const float indegree = reports_.person(u).indegree;
  float allocation = 1 / reports_.mean_outdegree();
  float reciprocity = reports_.reciprocity();
  for (const Vertex w : reports_.nominators(u)) {
    mark_near(w).is_nominator = true;
    add_paths_through(w);
    const Reports::Person& nominator = reports_.person(w);
    allocation += 1 / nominator.outdegree;
    reciprocity +=
        (nominator.mutual + reports_.reciprocity()) / (nominator.sent_to_respondents + 1);
  }

  total_similarity_ = total_squared_similarity_ = 1e-6F;
  float walk_weight = 0;
  float closed_paths = 0;
  walk_sums_.clear();
  for (const Vertex v : near_) {
    PathCounts& paths = paths_[v];
    const Reports::Person& other = reports_.person(v);
    const float common =
        paths.common_nominators + paths.nominated_nominators + (paths.is_nominator ? 2.0F : 0.0F);
    paths.similarity = common * common / ((indegree + 1) * (other.indegree + other.outdegree + 1));
    total_similarity_ += other.responded * paths.similarity;
    total_squared_similarity_ += other.responded * paths.similarity * paths.similarity;
    closed_paths += paths.is_nominator ? paths.common_nominators : 0;
    walk_sums_.push_back(walk_weight += other.outdegree > 0 ? paths.allocation : 0);
  }
  float activity = 1;
  for (const Reports::Grouping& grouping : reports_.groupings()) {
    if (grouping.codes[u] >= 0) activity *= grouping.activity[grouping.codes[u]];
  }
  origin_features_ = {indegree + 0.5F, allocation / (indegree + 1), reciprocity / (indegree + 1),
                      (closed_paths + 0.5F) / (indegree * indegree + 2), activity};
}

// Sums, over the nominators of `v`, their similarity to the origin by ties and by groups.
RowFeatures::NominatorSums RowFeatures::sum_over_nominators(Vertex v) const {
  const Span<Vertex> nominators = reports_.nominators(v);
  const int64_t stride = compute_stride(nominators.size());
  const auto scale = static_cast<float>(stride);
  NominatorSums sums;
  for (int64_t i = 0; i < nominators.size(); i += stride) {
    const PathCounts& paths = paths_[nominators[i]];
    if (!paths.near) continue;
    const float weight = scale / reports_.person(nominators[i]).outdegree;
    sums.walk_weight += weight * paths.allocation;
    sums.nominated_allocation += weight * paths.nominated_allocation;
    sums.similarity += scale * paths.similarity;
    sums.squared_similarity += scale * paths.similarity * paths.similarity;
  }
  for (const Reports::Grouping& grouping : reports_.groupings()) {
    const int level = grouping.codes[origin_];
    if (level < 0) continue;
    float same = 0;
    for (int64_t i = 0; i < nominators.size(); i += stride)
      same += grouping.codes[nominators[i]] == level ? scale : 0;
    const float expected =
        static_cast<float>(nominators.size()) * grouping.respondent_proportions[level];
    sums.group_lift *= std::sqrt((same + 1) / (expected + 1));
  }
  return sums;
}

// The network takes the logarithm of each feature, so a small constant is added to those that can
// be 0, and a Boolean is coded as two positive numbers. These constants only scale the inputs.
void RowFeatures::write_features(Vertex v, float* out) const {
  float* const end = out + width();
  const PathCounts& paths = paths_[v];
  const Reports::Person& other = reports_.person(v);
  const NominatorSums sums = sum_over_nominators(v);
  const Neighbours nominees = reports_.nominees(v);
  const int64_t stride = compute_stride(nominees.degree);
  float nominee_similarity = 0;
  for (int64_t i = 0; i < nominees.degree; i += stride)
    nominee_similarity += paths_[nominees.first[i]].similarity;
  nominee_similarity *= static_cast<float>(stride);
  const float allocation_floor = 0.1F / reports_.mean_outdegree();
  const float reciprocity =
      (other.mutual + 2 * reports_.reciprocity()) / (other.sent_to_respondents + 2);
  const float is_nominator = paths.is_nominator ? 1 : 0;
  for (const float value :
       {1 + 3 * is_nominator,
        paths.allocation + allocation_floor,
        other.indegree + 0.5F,
        1 + other.responded,
        other.responded > 0 ? other.outdegree + 0.5F : reports_.mean_outdegree(),
        reciprocity,
        paths.is_nominator ? reciprocity : 1,
        paths.is_nominator ? other.outdegree : 1,
        paths.common_nominators + 0.5F,
        paths.nominated_nominators + 0.5F,
        paths.nominated_allocation + allocation_floor,
        paths.mutual + 0.5F,
        paths.similarity + 0.01F,
        paths.is_nominator ? paths.similarity + 0.01F : 1,
        sums.walk_weight + allocation_floor / 4,
        sums.nominated_allocation + allocation_floor / 4,
        sums.similarity / total_similarity_ + 0.01F,
        sums.squared_similarity / total_squared_similarity_ + 0.01F,
        nominee_similarity / (other.outdegree + 1) + 0.01F,
        sums.group_lift}) {
    *out++ = value;
  }
  out = std::copy(origin_features_.begin(), origin_features_.end(), out);
  std::fill(write_covariate_features(v, out), end, 1.0F);
}

// Writes: whether `v` and the origin have the same level of each grouping; the mixing of their
// levels; the lift of the origin's nominators in the levels of `v`; and for each numeric covariate,
// the absolute and the signed difference.
float* RowFeatures::write_covariate_features(Vertex v, float* out) const {
  constexpr double kDistanceOffset = 0.2;
  float mixing = 1;
  float nominator_lift = 1;
  for (size_t i = 0; i < nominator_counts_.size(); ++i) {
    const Reports::Grouping& grouping = reports_.groupings()[i];
    const int level = grouping.codes[v];
    *out++ = level >= 0 && level == grouping.codes[origin_] ? 3 : 1;
    mixing *= std::sqrt(grouping.get_lift(grouping.codes[origin_], level));
    if (level < 0) continue;
    const float expected =
        reports_.person(origin_).indegree * grouping.respondent_proportions[level];
    nominator_lift *= std::sqrt((nominator_counts_[i][level] + 1) / (expected + 1));
  }
  *out++ = mixing;
  *out++ = nominator_lift;
  for (const Span<double> values : reports_.measures()) {
    const double gap = values[v] - values[origin_];
    *out++ = std::isnan(gap) ? 1 : static_cast<float>(std::abs(gap) + kDistanceOffset);
    *out++ = std::isnan(gap) ? 1 : static_cast<float>(std::exp(std::clamp(gap, -4.0, 4.0)));
  }
  return out;
}

void RowFeatures::draw_far_vertices(double count, Random& random,
                                    std::vector<Vertex>& drawn) const {
  const auto repeat_draws = [&](const auto& draw_vertex) {
    for (auto remaining = static_cast<int64_t>(count / count_far_sources() + random.draw_uniform());
         remaining > 0; --remaining) {
      const Vertex v = draw_vertex();
      if (v != origin_ && !is_near(v)) drawn.push_back(v);
    }
  };
  const auto draw_from_pool = [&](Span<Vertex> pool) {
    if (!pool.empty())
      repeat_draws([&] { return pool[random.draw_below(static_cast<int>(pool.size()))]; });
  };
  repeat_draws([&] { return random.draw_below(reports_.size()); });
  draw_from_pool(reports_.all_nominees());
  for (const Reports::Grouping& grouping : reports_.groupings()) {
    if (grouping.codes[origin_] >= 0) draw_from_pool(grouping.members[grouping.codes[origin_]]);
  }
  if (walk_sums_.empty() || walk_sums_.back() == 0) return;
  repeat_draws([&] {
    const double cumulative_weight = random.draw_uniform() * walk_sums_.back();
    const auto next = std::upper_bound(walk_sums_.begin(), walk_sums_.end(), cumulative_weight);
    const Neighbours nominees = reports_.nominees(near_[next - walk_sums_.begin()]);
    return nominees.first[random.draw_below(nominees.degree)];
  });
}

double RowFeatures::compute_far_intensity(Vertex v) const {
  double probability = 1.0 / reports_.size() +
                       reports_.person(v).indegree /
                           std::max<double>(static_cast<double>(reports_.all_nominees().size()), 1);
  for (const Reports::Grouping& grouping : reports_.groupings()) {
    const int level = grouping.codes[origin_];
    if (level >= 0 && level == grouping.codes[v])
      probability += 1 / static_cast<double>(grouping.members[level].size());
  }
  if (!walk_sums_.empty() && walk_sums_.back() > 0)
    probability += sum_over_nominators(v).walk_weight / walk_sums_.back();
  return probability / count_far_sources();
}

}  // namespace netsounder
