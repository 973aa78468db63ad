#include "core/walk/methods/strata.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <new>

namespace netsounder {
namespace {

constexpr int kLevelOfOne = 24;  // The level of a score of 1.

// The floor of the base-2 logarithm, read from the exponent bits, plus kLevelOfOne. Level 0
// contains no vertex.
int compute_level(float score) {
  int32_t bits = 0;
  std::memcpy(&bits, &score, sizeof score);
  return (bits >> 23) - 127 + kLevelOfOne;
}

// A piecewise linear base-2 logarithm, defined as 0 at 0. It is used only as a calibration control,
// so it need not be exact.
constexpr int kTableSize = 1024;
constexpr std::array<float, kTableSize + 1> kLogarithms = [] {
  std::array<float, kTableSize + 1> logarithms{};
  for (int k = 1, power = 0; k <= kTableSize; ++k) {
    if (k == 2 << power) ++power;
    logarithms[k] =
        static_cast<float>(power - 1) + static_cast<float>(k) / static_cast<float>(1 << power);
  }
  return logarithms;
}();

}  // namespace

Strata::Strata(const WalkSettings& settings) : settings_(&settings) {
  grow_entries(std::max(settings.id_bound - 1, 0));
}

double Strata::get_min_score(int level) {
  return static_cast<double>(uint64_t{1} << level) / (1 << kLevelOfOne);
}

void Strata::grow_entries(Vertex v) {
  const int64_t size = std::max<int64_t>(v + int64_t{1}, 2 * size_);
  decltype(entries_) entries(static_cast<Entry*>(std::calloc(size, sizeof(Entry))));
  if (!entries) throw std::bad_alloc();
  std::copy_n(entries_.get(), size_, entries.get());
  entries_ = std::move(entries);
  size_ = size;
}

void Strata::register_vertices(Neighbours list) {
  constexpr int kMaxCachedEntries = 1 << 16;
  if (settings_->id_bound == 0) {
    for (const Vertex w : list) register_vertices(w);
  } else if (size_ > kMaxCachedEntries) {
    for (const Vertex w : list) __builtin_prefetch(&entries_[w]);
  }
}

Strata::Auxiliaries Strata::get_auxiliaries(Vertex v) const {
  const Entry& entry = entries_[v];
  if (entry.state != State::kListed) return {};
  return {1, entry.listings == 1 ? 1.0 : 0.0, static_cast<double>(entry.listings),
          kLogarithms[entry.listings], entry.score};
}

void Strata::record_query(Vertex v) {
  Entry& entry = entries_[v];
  ++queried_count_;
  if (entry.state == State::kListed) {
    const Auxiliaries values = get_auxiliaries(v);
    totals_ = {totals_.listed - 1, totals_.listed_once - values.listed_once,
               totals_.listings - values.listings, totals_.log_listings - values.log_listings,
               totals_.score - values.score};
    --listed_count_;
    --counts_[entry.level];
  } else {
    entry.discovery_index = queried_count_;
  }
  entry.state = State::kQueried;
  entry.level = 0;
}

int Strata::add_neighbours(Neighbours list, int early_list_count) {
  if (static_cast<int>(newly_listed_.size()) <= list.degree) {
    newly_listed_.resize(2 * static_cast<size_t>(list.degree) + 1);
    level_changed_.resize(newly_listed_.size());
  }
  return settings_->uses_profiles ? add_neighbours<true>(list, early_list_count)
                                  : add_neighbours<false>(list, early_list_count);
}

// Whether an entry is new, or changes its level, is unpredictable, so both tests are branch-free:
// the vertices are buffered, and moved to their levels afterwards.
template <bool kProfiles>
int Strata::add_neighbours(Neighbours list, int early_list_count) {
  constexpr float kMinScore = 0.5F;  // The score of a vertex with no unobserved ties.
  const float score_increment = 1 / std::sqrt(static_cast<float>(std::max(list.degree, 1)));
  int early_overlap = 0;
  int new_count = 0;
  int changed_count = 0;
  int listed_once = 0;
  int listings = 0;
  float logarithms = 0;
  int unqueried_count = 0;
  for (const Vertex w : list) {
    Entry& entry = entries_[w];
    const int is_new = entry.state == State::kUnobserved ? 1 : 0;
    early_overlap += static_cast<int>(entry.discovery_index <= early_list_count) & (1 - is_new);
    if (entry.state == State::kQueried) continue;
    ++unqueried_count;
    entry.state = State::kListed;
    entry.discovery_index += is_new * queried_count_;
    newly_listed_[new_count] = w;
    new_count += is_new;
    const int old_listings = entry.listings;
    const int new_listings = std::min(old_listings + 1, kTableSize);
    entry.listings = static_cast<uint16_t>(new_listings);
    listings += new_listings - old_listings;
    listed_once += is_new - static_cast<int>(old_listings == 1);
    logarithms += kLogarithms[new_listings] - kLogarithms[old_listings];
    if constexpr (kProfiles) {
      const Profiles& profiles = *settings_->profiles;
      // No tour starts from an unexpanded vertex, so it gets the minimum score.
      const bool has_unobserved_ties = is_new != 0 && !profiles.is_unexpanded(w);
      const float ties = has_unobserved_ties
                             ? static_cast<float>(profiles.get_profile_degree(w)) + kMinScore
                             : entry.score;
      entry.score = std::max(ties - 1, kMinScore);
    } else {
      entry.score += score_increment;
    }
    level_changed_[changed_count] = w;
    changed_count += static_cast<int>(compute_level(entry.score) != entry.level);
  }
  for (int i = 0; i < changed_count; ++i) {
    Entry& entry = entries_[level_changed_[i]];
    const int level = compute_level(entry.score);
    --counts_[entry.level];
    ++counts_[level];
    entry.level = static_cast<uint8_t>(level);
    members_[level].push_back(level_changed_[i]);
    min_level_ = std::min(min_level_, level);
    max_level_ = std::max(max_level_, level);
  }
  newly_listed_count_ = new_count;
  listed_count_ += new_count;
  totals_ = {totals_.listed + new_count, totals_.listed_once + listed_once,
             totals_.listings + listings, totals_.log_listings + logarithms,
             totals_.score + unqueried_count * static_cast<double>(score_increment)};
  return early_overlap;
}

Vertex Strata::draw_from_level(int level, Random& random) {
  std::vector<Vertex>& members = members_[level];
  for (;;) {
    Vertex& member = members[random.draw_below(static_cast<int>(members.size()))];
    if (entries_[member].level == level) return member;
    member = members.back();
    members.pop_back();
  }
}

}  // namespace netsounder
