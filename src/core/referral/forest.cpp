#include "core/referral/forest.h"

namespace netsounder {

ForestOrder order_forest(Span<int> recruiters, Span<int> ranking) {
  constexpr int kNone = -1;
  const int size = static_cast<int>(recruiters.size());
  std::vector<int> first_recruit(size, kNone);
  std::vector<int> next_sibling(size, kNone);
  for (int rank = size - 1; rank >= 0; --rank) {
    const int i = ranking[rank];
    if (recruiters[i] == kNoRecruiter) continue;
    next_sibling[i] = first_recruit[recruiters[i]];
    first_recruit[recruiters[i]] = i;
  }

  ForestOrder order;
  for (auto* column : {&order.respondents, &order.parents, &order.waves}) column->reserve(size);
  const auto append_respondent = [&order](int respondent, int parent) {
    order.respondents.push_back(respondent);
    order.parents.push_back(parent);
    order.waves.push_back(parent == kNoRecruiter ? 0 : order.waves[parent] + 1);
  };
  int head = 0;
  for (const int seed : ranking) {
    if (recruiters[seed] != kNoRecruiter) continue;
    append_respondent(seed, kNoRecruiter);
    for (; head < static_cast<int>(order.respondents.size()); ++head) {
      for (int i = first_recruit[order.respondents[head]]; i != kNone; i = next_sibling[i]) {
        append_respondent(i, head);
      }
    }
  }
  return order;
}

}  // namespace netsounder
