#include "core/survey/ensemble/predict.h"

#include <algorithm>
#include <cmath>

#include "core/survey/ensemble/partner_sampler.h"
#include "core/survey/ensemble/scorer.h"
#include "core/survey/top_k.h"

namespace netsounder {
namespace {

// Occupies a separate cache line, to prevent false sharing between threads.
template <class T>
struct alignas(64) CacheAligned {
  T value;
};

}  // namespace

// One thread's scratch space, for the pairs within `vertices` that one vertex owns.
class alignas(64) Predictor::Worker {
 public:
  Worker(const Features& features, const Stack& stack, Span<Vertex> vertices, Job& job)
      : view_(features.view()),
        scorer_(features, stack),
        job_(job),
        last_owner_(view_.size(), kOutside) {
    for (const Vertex v : vertices) last_owner_[v] = SurveyView::kNone;
  }

  // Calls visit(v, score) once for each candidate.
  template <class Visit>
  void score_candidates(const Candidates& candidates, Vertex u, const Visit& visit) {
    partners_.clear();
    candidates.append_partners(u, partners_);
    score_filtered_partners(
        u, [&](Vertex v) { return is_new(u, v) && (last_owner_[v] = u) == u; }, visit);
  }

  // Calls visit(v, score) each time that v is drawn, unless v was scored as a candidate.
  template <class Visit>
  void score_sample(const PartnerSampler& partners, Vertex u, Random& random, const Visit& visit) {
    partners_.clear();
    partners.draw_partners(u, random, partners_);
    score_filtered_partners(
        u, [&](Vertex v) { return is_new(u, v) && view_.is_pair_owner(u, v); }, visit);
  }

 private:
  static constexpr Vertex kOutside = -2;

  bool is_new(Vertex u, Vertex v) const {
    return last_owner_[v] != kOutside && last_owner_[v] != u;
  }

  template <class Filter, class Visit>
  void score_filtered_partners(Vertex u, const Filter& filter, const Visit& visit) {
    size_t retained_count = 0;
    for (const Vertex v : partners_) {
      partners_[retained_count] = v;
      retained_count += filter(v) ? 1 : 0;
    }
    partners_.resize(retained_count);
    work_since_progress_ += retained_count + 1;
    if (work_since_progress_ > kProgressInterval) {
      work_since_progress_ = 0;
      job_.report_progress(0);
    }
    const Span<Score> scores = scorer_.score_pairs(u, partners_);
    for (size_t i = 0; i < retained_count; ++i) visit(partners_[i], scores[i]);
  }

  static constexpr size_t kProgressInterval = 4096;

  const SurveyView& view_;
  Scorer scorer_;
  Job& job_;
  size_t work_since_progress_ = 0;
  std::vector<Vertex> partners_;
  std::vector<Vertex> last_owner_;
};

constexpr int64_t kRowsPerTask = 64;

template <class Visit>
void Predictor::for_each_row(Span<Vertex> vertices, const Visit& visit_row) const {
  std::vector<Worker> workers;
  workers.reserve(job_.threads());
  for (int i = 0; i < job_.threads(); ++i) workers.emplace_back(features_, stack_, vertices, job_);
  const int64_t blocks = (vertices.size() + kRowsPerTask - 1) / kRowsPerTask;
  job_.run(blocks, [&](int64_t block, int thread) {
    const int64_t end = std::min(vertices.size(), (block + 1) * kRowsPerTask);
    for (int64_t i = block * kRowsPerTask; i < end; ++i)
      visit_row(vertices[i], workers[thread], thread);
    job_.report_progress(1 / static_cast<double>(blocks));
  });
}

std::vector<double> Predictor::score_pairs(Span<Vertex> from, Span<Vertex> to) const {
  constexpr int64_t kPairsPerTask = 8192;
  const auto get_owner = [&](int i) {
    return view().is_pair_owner(from[i], to[i]) ? from[i] : to[i];
  };
  // Pairs are grouped by owner, in at most as many buckets as there are pairs.
  const auto buckets = static_cast<int>(std::clamp<int64_t>(from.size(), 1, view().size()));
  const auto requests = Lists<int>::build_lists(buckets, [&](const auto& add) {
    for (int i = 0; i < from.size(); ++i) {
      if (i % (kPairsPerTask * 64) == 0) job_.report_progress(0);
      add(get_owner(i) % buckets, i);
    }
  });
  const int64_t blocks = (from.size() + kPairsPerTask - 1) / kPairsPerTask;
  std::vector<std::unique_ptr<Scorer>> scorers(job_.threads());
  std::vector<double> probabilities(from.size());
  job_.run(blocks, [&](int64_t block, int thread) {
    if (!scorers[thread]) scorers[thread] = std::make_unique<Scorer>(features_, stack_);
    const int* next = requests.items.begin() + block * kPairsPerTask;
    const int* const end =
        requests.items.begin() + std::min(from.size(), (block + 1) * kPairsPerTask);
    std::vector<Vertex> partners;
    while (next != end) {
      const Vertex u = get_owner(*next);
      partners.clear();
      for (const int* i = next; i != end && get_owner(*i) == u; ++i) {
        partners.push_back(from[*i] == u ? to[*i] : from[*i]);
      }
      for (const Score& score : scorers[thread]->score_pairs(u, partners)) {
        probabilities[*next++] = score.probability;
      }
    }
    job_.report_progress(1 / static_cast<double>(blocks));
  });
  return probabilities;
}

std::vector<LikelyPair> Predictor::find_top_pairs(const Candidates& candidates,
                                                  Span<Vertex> vertices, int64_t count,
                                                  double threshold) const {
  if (count == 0) return {};
  std::vector<CacheAligned<TopK<LikelyPair>>> lists(
      job_.threads(), {{count, LikelyPair::make_cutoff(threshold), job_}});
  for_each_row(vertices, [&](Vertex u, Worker& worker, int thread) {
    TopK<LikelyPair>& list = lists[thread].value;
    worker.score_candidates(candidates, u, [&](Vertex v, Score score) {
      if (score.probability >= list.cutoff().probability) {
        list.offer_item(LikelyPair::make_undirected(u, v, score.probability));
      }
    });
  });
  for (size_t thread = 1; thread < lists.size(); ++thread)
    lists[0].value.merge_from(lists[thread].value);
  return lists[0].value.take_sorted_items();
}

double Predictor::estimate_expected_ties(Span<Vertex> vertices, double draws) const {
  const PartnerSampler partners(
      view(), draws * view().sampling_fraction() / static_cast<double>(view().report_count() + 1));
  std::vector<double> sums(view().size());
  for_each_row(vertices, [&](Vertex u, Worker& worker, int /*thread*/) {
    Random random(1, u);
    double sum = 0;
    worker.score_sample(partners, u, random, [&](Vertex v, Score score) {
      sum += score.probability / partners.compute_intensity(u, v, score.allocation);
    });
    sums[u] = sum;
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

std::vector<TieList> Predictor::draw_ties(const Candidates& candidates, Span<Vertex> vertices,
                                          Span<double> scales, uint64_t seed) const {
  constexpr double kDrawsPerTie = 9;
  const auto sets = static_cast<int>(scales.size());
  const double max_scale = *std::max_element(scales.begin(), scales.end());
  const PartnerSampler partners(view(), kDrawsPerTie);
  // Stored by task, so that the order does not depend on the assignment of tasks to threads.
  std::vector<std::vector<TieList>> task_ties(vertices.size() / kRowsPerTask + 1,
                                              std::vector<TieList>(sets));
  for_each_row(vertices, [&](Vertex u, Worker& worker, int /*thread*/) {
    Random random(seed, u);
    const int64_t index = std::lower_bound(vertices.begin(), vertices.end(), u) - vertices.begin();
    std::vector<TieList>& ties_by_set = task_ties[index / kRowsPerTask];
    worker.score_candidates(candidates, u, [&](Vertex v, Score score) {
      const double probability = std::min(1.0, max_scale * score.probability);
      for_each_sampled_set(sets, probability, random, [&](int set) {
        if (random.draw_uniform() * probability < scales[set] * score.probability)
          ties_by_set[set].push_back({u, v});
      });
    });
    for (int set = 0; set < sets; ++set) {
      worker.score_sample(partners, u, random, [&](Vertex v, Score score) {
        const double p = score.probability;
        const double level = random.draw_uniform() *
                             partners.compute_intensity(u, v, score.allocation) / scales[set];
        // The first test is implied by the second, and avoids most of the logarithms.
        if (level * (1 - p) < p && level < -std::log1p(-p)) ties_by_set[set].push_back({u, v});
      });
    }
  });
  for (size_t task = 1; task < task_ties.size(); ++task) {
    for (int set = 0; set < sets; ++set) {
      const TieList ties = std::move(task_ties[task][set]);
      task_ties[0][set].insert(task_ties[0][set].end(), ties.begin(), ties.end());
    }
  }
  return std::move(task_ties[0]);
}

}  // namespace netsounder
