#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/graph.h"

namespace netsounder {

// Assigns consecutive vertex numbers to the ids of a remote network, in order of first occurrence.
class IdInterner {
 public:
  int size() const { return static_cast<int>(starts_.size()); }
  const char* get_id(Vertex v) const { return &text_[starts_[v]]; }

  // A large table exceeds the CPU cache, so the lookups for a list are prefetched together.
  std::vector<Vertex> intern_ids(const std::vector<const char*>& ids) {
    std::vector<uint32_t> hashes(ids.size());
    for (size_t i = 0; i < ids.size(); ++i) {
      hashes[i] = static_cast<uint32_t>(std::hash<std::string_view>()(ids[i]));
      __builtin_prefetch(&slots_[hashes[i] & get_mask()]);
    }
    for (const uint32_t hash : hashes) __builtin_prefetch(&text_[slots_[hash & get_mask()].start]);
    std::vector<Vertex> vertices(ids.size());
    for (size_t i = 0; i < ids.size(); ++i) vertices[i] = intern_id(ids[i], hashes[i]);
    return vertices;
  }

 private:
  static constexpr Vertex kEmpty = -1;
  static constexpr size_t kInitialSlots = 1024;

  struct Slot {
    uint32_t hash = 0;
    Vertex vertex = kEmpty;
    size_t start = 0;
  };

  size_t get_mask() const { return slots_.size() - 1; }

  Vertex intern_id(const char* id, uint32_t hash) {
    size_t index = hash & get_mask();
    for (; slots_[index].vertex != kEmpty; index = (index + 1) & get_mask()) {
      const Slot& slot = slots_[index];
      if (slot.hash == hash && std::strcmp(&text_[slot.start], id) == 0) return slot.vertex;
    }
    slots_[index] = {hash, size(), text_.size()};
    starts_.push_back(text_.size());
    text_.append(id).push_back('\0');
    if (2 * starts_.size() > slots_.size()) grow_table();
    return size() - 1;
  }

  void grow_table() {
    std::vector<Slot> old_slots(2 * slots_.size());
    old_slots.swap(slots_);
    for (const Slot& slot : old_slots) {
      if (slot.vertex == kEmpty) continue;
      size_t index = slot.hash & get_mask();
      while (slots_[index].vertex != kEmpty) index = (index + 1) & get_mask();
      slots_[index] = slot;
    }
  }

  std::string text_;  // The ids in order, each null-terminated.
  std::vector<size_t> starts_;
  std::vector<Slot> slots_ = std::vector<Slot>(kInitialSlots);
};

}  // namespace netsounder
