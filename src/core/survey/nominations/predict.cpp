#include "core/survey/nominations/predict.h"

#include <algorithm>
#include <memory>

#include "core/survey/nominations/row.h"
#include "core/survey/top_k.h"

namespace netsounder {
namespace {

constexpr int64_t kRowsPerTask = 64;

// Tuning constant: the number of far cells that are scored per expected nomination in a row.
constexpr double kFarCellsPerNomination = 3;

int64_t count_blocks(Span<Vertex> rows) { return (rows.size() + kRowsPerTask - 1) / kRowsPerTask; }

}  // namespace

class alignas(64) NominationPredictor::Worker {
 public:
  explicit Worker(const NominationPredictor& model)
      : row(model.reports_), model_(model), features_(row.width()) {}

  double compute_probability(Vertex v) {
    row.write_features(v, features_.data());
    features_ = features_.log();
    Stack::Units units = model_.stack_.biases();
    model_.stack_.add_inputs(units, 0, 1, {features_.data(), features_.size()});
    return compute_logistic(model_.stack_.compute_output_terms(units).sum() / kNetworkCount);
  }

  // Calls visit(v, probability) for the cells of row `u` that are enumerated, not sampled.
  template <class Visit>
  void score_near_cells(Vertex u, const Visit& visit) {
    if (!model_.exhaustive_) {
      for (const Vertex v : row.near()) visit(v, compute_probability(v));
      return;
    }
    for (Vertex v = 0; v < model_.reports_.size(); ++v) {
      if (v != u) visit(v, compute_probability(v));
    }
  }

  double compute_far_count() const {
    return kFarCellsPerNomination * model_.reports_.mean_outdegree();
  }

  std::vector<Vertex>& sample_far_cells(double count, Random& random) {
    far_.clear();
    if (!model_.exhaustive_) row.draw_far_vertices(count, random, far_);
    return far_;
  }

  RowFeatures row;

 private:
  const NominationPredictor& model_;
  Eigen::ArrayXf features_;
  std::vector<Vertex> far_;
};

// Calls visit(index into `rows`, worker, thread), with the worker's origin set to that row.
template <class Visit>
void NominationPredictor::for_each_row(Span<Vertex> rows, const Visit& visit) const {
  std::vector<std::unique_ptr<Worker>> workers(job_.threads());
  job_.run(count_blocks(rows), [&](int64_t block, int thread) {
    if (!workers[thread]) workers[thread] = std::make_unique<Worker>(*this);
    for (int64_t i = block * kRowsPerTask; i < std::min(rows.size(), (block + 1) * kRowsPerTask);
         ++i) {
      if (exhaustive_) job_.report_progress(0);
      workers[thread]->row.set_origin(rows[i]);
      visit(i, *workers[thread], thread);
    }
    job_.report_progress(1 / static_cast<double>(count_blocks(rows)));
  });
}

std::vector<double> NominationPredictor::score_pairs(Span<Vertex> from, Span<Vertex> to) const {
  const auto requests = Lists<int>::build_lists(reports_.size(), [&](const auto& add) {
    for (int i = 0; i < from.size(); ++i) add(from[i], i);
  });
  std::vector<Vertex> rows;
  for (Vertex u = 0; u < reports_.size(); ++u) {
    if (!requests[u].empty()) rows.push_back(u);
  }
  std::vector<double> probabilities(from.size());
  for_each_row(rows, [&](int64_t index, Worker& worker, int /*thread*/) {
    for (const int i : requests[rows[index]]) probabilities[i] = worker.compute_probability(to[i]);
  });
  return probabilities;
}

std::vector<LikelyPair> NominationPredictor::find_top_pairs(Span<Vertex> rows, int64_t count,
                                                            double threshold) const {
  if (count == 0) return {};
  std::vector<TopK<LikelyPair>> lists(job_.threads(),
                                      {count, LikelyPair::make_cutoff(threshold), job_});
  for_each_row(rows, [&](int64_t index, Worker& worker, int thread) {
    const Vertex u = rows[index];
    const auto offer_cell = [&](Vertex v, double probability) {
      if (probability >= lists[thread].cutoff().probability) {
        lists[thread].offer_item({probability, compute_hash_gap(u, v), u, v});
      }
    };
    worker.score_near_cells(u, offer_cell);
    Random random(0, u);
    std::vector<Vertex>& far = worker.sample_far_cells(worker.compute_far_count(), random);
    std::sort(far.begin(), far.end());
    far.erase(std::unique(far.begin(), far.end()), far.end());
    for (const Vertex v : far) offer_cell(v, worker.compute_probability(v));
  });
  for (size_t thread = 1; thread < lists.size(); ++thread) lists[0].merge_from(lists[thread]);
  return lists[0].take_sorted_items();
}

// Each near cell is a Bernoulli draw. Far cells are proposed at a known intensity, and accepted at
// the rate probability / intensity. So a far cell is undersampled only if its probability exceeds
// its intensity.
std::vector<std::vector<Tie>> NominationPredictor::draw_ties(Span<Vertex> rows, int sets,
                                                             uint64_t seed) const {
  using Sets = std::vector<std::vector<Tie>>;
  std::vector<Sets> blocks(count_blocks(rows), Sets(sets));
  for_each_row(rows, [&](int64_t index, Worker& worker, int /*thread*/) {
    const Vertex u = rows[index];
    Sets& block_sets = blocks[index / kRowsPerTask];
    Random random(seed, u);
    worker.score_near_cells(u, [&](Vertex v, double probability) {
      for_each_sampled_set(sets, probability, random, [&](int set) {
        block_sets[set].push_back({u, v});
      });
    });
    for (int set = 0; set < sets; ++set) {
      for (const Vertex v : worker.sample_far_cells(worker.compute_far_count(), random)) {
        const double intensity = worker.compute_far_count() * worker.row.compute_far_intensity(v);
        if (random.draw_uniform() * intensity < worker.compute_probability(v))
          block_sets[set].push_back({u, v});
      }
    }
  });
  Sets result(sets);
  for (Sets& block : blocks) {
    for (int set = 0; set < sets; ++set)
      result[set].insert(result[set].end(), block[set].begin(), block[set].end());
    block.clear();
  }
  return result;
}

}  // namespace netsounder
