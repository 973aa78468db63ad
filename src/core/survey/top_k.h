#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/job.h"

namespace netsounder {

// Retains the `count` smallest items below a cutoff, which decreases whenever the buffer is full.
// `count` is positive.
template <class Item>
class TopK {
 public:
  TopK(int64_t count, const Item& cutoff, Job& job)
      : count_(count), capacity_(count + count / 2 + 1), cutoff_(cutoff), job_(job) {}

  // For a list that is expected to fill.
  void reserve() { items_.reserve(capacity_); }

  const Item& cutoff() const { return cutoff_; }
  bool is_below_cutoff(const Item& item) const { return item < cutoff_; }

  bool offer_item(const Item& item) {
    if (!is_below_cutoff(item)) return false;
    items_.push_back(item);
    if (static_cast<int64_t>(items_.size()) == capacity_) trim_items();
    return true;
  }

  // Leaves `other` empty.
  void merge_from(TopK& other) {
    int64_t steps = 0;
    for (const Item& item : std::exchange(other.items_, {})) {
      poll_interrupt(steps);
      offer_item(item);
    }
  }

  std::vector<Item> take_sorted_items() {
    if (static_cast<int64_t>(items_.size()) > count_) trim_items();
    sort_range(items_.data(), items_.data() + items_.size());
    return std::move(items_);
  }

 private:
  void poll_interrupt(int64_t& steps) const {
    if (++steps % (1 << 20) == 0) job_.report_progress(0);
  }

  // Sorting millions of items takes seconds, so partitions are sorted separately, with interrupt
  // checks between them.
  void sort_range(Item* first, Item* last) {
    constexpr int64_t kMaxPartitionSize = 1 << 18;
    job_.report_progress(0);
    if (last - first > kMaxPartitionSize) {
      std::array<Item, 31> sample;
      for (int i = 0; i < 31; ++i) sample[i] = first[(last - first) / 31 * i];
      std::sort(sample.begin(), sample.end());
      Item* middle =
          std::partition(first, last, [&](const Item& item) { return item < sample[15]; });
      if (middle != first) {
        sort_range(first, middle);
        sort_range(middle, last);
        return;
      }
    }
    std::sort(first, last);
  }

  void trim_items() {
    int64_t steps = 0;
    std::nth_element(items_.begin(), items_.begin() + (count_ - 1), items_.end(),
                     [&](const Item& a, const Item& b) {
                       poll_interrupt(steps);
                       return a < b;
                     });
    items_.resize(count_);
    cutoff_ = items_.back();
  }

  int64_t count_;
  int64_t capacity_;
  Item cutoff_;
  Job& job_;
  std::vector<Item> items_;
};

}  // namespace netsounder
