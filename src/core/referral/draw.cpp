#include "core/referral/draw.h"

#include <unordered_map>

#include "core/graph/checks.h"
#include "core/referral/forest.h"

namespace netsounder {
namespace {

// Draws 0, ..., size - 1 in random order, in time and memory proportional to the number of draws.
class LazyPermutation {
 public:
  explicit LazyPermutation(int size) : remaining_(size) {}

  bool empty() const { return remaining_ == 0; }

  int draw_next(Random& random) {
    const int slot = random.draw_below(remaining_);
    const int value = get_value(slot);
    const int last = get_value(--remaining_);
    swapped_[slot] = last;
    return value;
  }

 private:
  int get_value(int slot) const {
    const auto entry = swapped_.find(slot);
    return entry == swapped_.end() ? slot : entry->second;
  }

  int remaining_;
  std::unordered_map<int, int> swapped_;
};

class Recruitment {
 public:
  Recruitment(const Graph& graph, const CouponDesign& design, Random random)
      : graph_(graph),
        design_(design),
        random_(random),
        seed_order_(design.seeds_by_degree ? graph.degree_sum() : graph.size()),
        enrolled_(graph.size()) {}

  CouponStudy run_study(Job& job) {
    for (const Vertex seed : design_.start) enrol_vertex(seed, kNoRecruiter);
    while (size() < design_.seeds) {
      if (!add_seed()) break;
    }
    for (int recruiter = 0; size() < design_.size; ++recruiter) {
      if (recruiter == size() && !add_seed()) break;
      distribute_coupons(recruiter);
      if (recruiter % 1024 == 1023) job.report_progress(1024.0 / design_.size);
    }
    return study_;
  }

 private:
  int size() const { return static_cast<int>(study_.respondents.size()); }

  void enrol_vertex(Vertex v, int recruiter) {
    enrolled_[v] = true;
    study_.respondents.push_back(v);
    study_.recruiters.push_back(recruiter);
  }

  // A vertex occurs in the concatenated neighbour lists as many times as its degree, so a uniform
  // entry is a draw in proportion to degree.
  bool add_seed() {
    while (!seed_order_.empty()) {
      const int index = seed_order_.draw_next(random_);
      const Vertex v = design_.seeds_by_degree ? get_bounded_list(graph_, 0).first[index] : index;
      if (get_bounded_list(graph_, v).degree == 0 || enrolled_[v]) continue;
      enrol_vertex(v, kNoRecruiter);
      return true;
    }
    return false;
  }

  void distribute_coupons(int recruiter) {
    eligible_.clear();
    for (const Vertex v : get_valid_list(graph_, study_.respondents[recruiter])) {
      if (!enrolled_[v]) eligible_.push_back(v);
    }
    for (int remaining = design_.coupons;
         remaining > 0 && !eligible_.empty() && size() < design_.size; --remaining) {
      const int chosen = random_.draw_below(static_cast<int>(eligible_.size()));
      if (random_.draw_uniform() < design_.redemption) enrol_vertex(eligible_[chosen], recruiter);
      eligible_[chosen] = eligible_.back();
      eligible_.pop_back();
    }
  }

  const Graph& graph_;
  const CouponDesign& design_;
  Random random_;
  LazyPermutation seed_order_;
  std::vector<bool> enrolled_;
  std::vector<Vertex> eligible_;
  CouponStudy study_;
};

}  // namespace

CouponStudy draw_coupon_study(const Graph& graph, const CouponDesign& design, Random random,
                              Job& job) {
  return Recruitment(graph, design, random).run_study(job);
}

}  // namespace netsounder
