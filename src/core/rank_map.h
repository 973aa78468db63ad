#pragma once

#include <cstdint>
#include <vector>

#include "core/graph/graph.h"

namespace netsounder {

// Maps integer keys to their rank in order of insertion, in memory proportional to their number.
template <class Key>
class RankMap {
 public:
  static constexpr int kAbsent = -1;

  // Holds `capacity` keys without growing.
  explicit RankMap(int capacity = 128) {
    while (size_t{1} << bits_ < 2 * static_cast<size_t>(capacity)) ++bits_;
    slots_.resize(size_t{1} << bits_);
    keys_.reserve(capacity);
  }

  // For keys from 0 to `bound` - 1, most of which may be inserted. No two keys collide.
  static RankMap create_dense(int bound) {
    RankMap map(bound);
    map.multiplier_ = uint64_t{1} << (64 - map.bits_);
    return map;
  }

  int size() const { return static_cast<int>(keys_.size()); }
  const std::vector<Key>& keys() const { return keys_; }

  int find(Key key) const { return slots_[find_slot(key)].rank; }

  // GCC deletes calls to a function that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void prefetch(Key key) const {
    __builtin_prefetch(&slots_[hash_to_slot(key)]);
  }

  // The rank of `key`, which is inserted if it is new.
  int find_or_insert(Key key) {
    Slot& slot = slots_[find_slot(key)];
    if (slot.rank != kAbsent) return slot.rank;
    const int rank = size();
    slot = {key, rank};
    keys_.push_back(key);
    if (2 * keys_.size() > slots_.size()) grow_table();
    return rank;
  }

  // Returns whether `key` is new.
  bool insert(Key key) {
    const int next = size();
    return find_or_insert(key) == next;
  }

 private:
  struct Slot {
    Key key = 0;
    int rank = kAbsent;
  };

  size_t hash_to_slot(Key key) const {
    return (static_cast<uint64_t>(key) * multiplier_) >> (64 - bits_);
  }

  size_t find_slot(Key key) const {
    size_t slot = hash_to_slot(key);
    while (slots_[slot].key != key && slots_[slot].rank != kAbsent) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  // Grows fourfold while the table is small, to rehash less often.
  [[gnu::noinline]] void grow_table() {
    constexpr int kFastGrowthBits = 16;
    bits_ += bits_ < kFastGrowthBits ? 2 : 1;
    slots_.assign(size_t{1} << bits_, Slot{});
    for (int rank = 0; rank < size(); ++rank) slots_[find_slot(keys_[rank])] = {keys_[rank], rank};
  }

  int bits_ = 8;
  uint64_t multiplier_ = 0x9e3779b97f4a7c15;
  std::vector<Slot> slots_;
  std::vector<Key> keys_;
};

using VertexMap = RankMap<Vertex>;

}  // namespace netsounder
