#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/job.h"
#include "core/span.h"

namespace netsounder {

// For each pair (from[i], to[i]) of the `n` vertices, the index of its first occurrence in either
// direction. Takes linear time and, unlike R's match(), can be interrupted.
inline std::vector<int> find_first_occurrences(Span<int> from, Span<int> to, int n, Job& job) {
  constexpr int kProgressInterval = 1 << 16;
  const auto count = static_cast<int>(from.size());
  const auto for_each_pair = [&](const auto& visit) {
    for (int i = 0; i < count; ++i) {
      if (i % kProgressInterval == 0)
        job.report_progress(kProgressInterval / (3.0 * (count + kProgressInterval)));
      visit(i);
    }
  };
  const auto get_lower_endpoint = [&](int i) { return std::min(from[i], to[i]); };

  // A stable counting sort by the lower endpoint.
  std::vector<int> next(n + 1);
  for_each_pair([&](int i) { ++next[get_lower_endpoint(i) + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<int> sorted(count);
  for_each_pair([&](int i) { sorted[next[get_lower_endpoint(i)]++] = i; });

  // Indexed by higher endpoint: its most recent lower endpoint, and that pair's first index.
  std::vector<int> partner(n, -1);
  std::vector<int> first_index(n);
  std::vector<int> first(count);
  for_each_pair([&](int rank) {
    const int i = sorted[rank];
    const int high = std::max(from[i], to[i]);
    if (partner[high] != get_lower_endpoint(i)) {
      partner[high] = get_lower_endpoint(i);
      first_index[high] = i;
    }
    first[i] = first_index[high];
  });
  return first;
}

}  // namespace netsounder
