#pragma once

#include <vector>

#include "core/random.h"
#include "core/survey/ensemble/view.h"

namespace netsounder {

// Draws partners for a vertex among the non-respondents, with a known intensity that is high where
// ties are likely. A third are drawn uniformly, a third in proportion to in-degree, and a third
// from the lists of the vertex's nominators. Over all pairs there are about `draws_per_tie` draws
// per expected tie.
class PartnerSampler {
 public:
  PartnerSampler(const SurveyView& view, double draws_per_tie)
      : view_(view), rate_(draws_per_tie / (3 * view.sampling_fraction())) {
    for (Vertex v = 0; v < view.size(); ++v) {
      if (view.is_respondent(v)) continue;
      unsurveyed_.push_back(v);
      nominees_.insert(nominees_.end(), view.nominators(v).size(), v);
    }
    const double mean_indegree = static_cast<double>(view.report_count() + 1) / view.size();
    degree_offset_ = std::min(0.5, mean_indegree);
  }

  // Appends the partners to `drawn`, possibly with repeats.
  void draw_partners(Vertex u, Random& random, std::vector<Vertex>& drawn) const {
    const auto repeat_draws = [&](double expected_count, const auto& draw_vertex) {
      for (auto remaining = static_cast<int64_t>(expected_count + random.draw_uniform());
           remaining > 0; --remaining) {
        const Vertex v = draw_vertex();
        if (v != u) drawn.push_back(v);
      }
    };
    for (const std::vector<Vertex>* pool : {&unsurveyed_, &nominees_}) {
      if (pool->empty()) continue;
      repeat_draws(compute_pool_draws(u),
                   [&] { return (*pool)[random.draw_below(static_cast<int>(pool->size()))]; });
    }
    for (const int w : view_.nominators(u)) {
      const Neighbours list = view_.nominees(w);
      repeat_draws(rate_, [&] {
        const Vertex v = list.first[random.draw_below(list.degree)];
        return view_.is_respondent(v) ? u : v;
      });
    }
  }

  // The expected number of times that draw_partners(u) gives `v`. `allocation` is the pair's
  // Paths::kAllocation count.
  double compute_intensity(Vertex u, Vertex v, double allocation) const {
    const double degree_probability =
        nominees_.empty() ? 0 : view_.indegree(v) / static_cast<double>(nominees_.size());
    return compute_pool_draws(u) *
               (1 / static_cast<double>(unsurveyed_.size()) + degree_probability) +
           rate_ * allocation;
  }

 private:
  double compute_pool_draws(Vertex u) const { return rate_ * (view_.indegree(u) + degree_offset_); }

  const SurveyView& view_;
  double rate_;
  double degree_offset_;
  std::vector<Vertex> unsurveyed_;
  std::vector<Vertex> nominees_;
};

}  // namespace netsounder
