#pragma once

#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "core/survey/ensemble/shared_array.h"

namespace netsounder {

// Lists of variable length, stored contiguously.
template <class Item>
struct Lists {
  SharedArray<uint32_t> offsets;
  SharedArray<Item> items;

  // `emit(add)` must call add(list, item) for every item. It is run twice.
  template <class Emit>
  static Lists build_lists(int count, const Emit& emit) {
    std::vector<uint32_t> offsets(count + 1);
    int64_t total = 0;
    emit([&](int list, const Item& /*item*/) {
      ++offsets[list + 1];
      ++total;
    });
    if (total > UINT32_MAX) throw std::length_error("The survey is too large for the ensemble.");
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    std::vector<Item> items(total);
    std::vector<uint32_t> next(offsets);
    emit([&](int list, const Item& item) { items[next[list]++] = item; });
    return {SharedArray<uint32_t>::take_ownership(std::move(offsets)),
            SharedArray<Item>::take_ownership(std::move(items))};
  }

  int count() const { return static_cast<int>(offsets.size()) - 1; }
  Span<Item> operator[](int list) const {
    return {items.begin() + offsets[list], offsets[list + 1] - offsets[list]};
  }
};

}  // namespace netsounder
