#include "core/survey/ensemble/scorer.h"

#include <algorithm>

namespace netsounder {
namespace {

constexpr size_t kBatch = 32;

// Pads to full vector registers, because a scalar remainder would be rounded differently.
void apply_log(Eigen::ArrayXf& values, float* end) {
  while ((end - values.data()) % 16 != 0) *end++ = 1;
  Eigen::Map<Eigen::ArrayXf, Eigen::AlignedMax> used(values.data(), end - values.data());
  used = used.log();
}

}  // namespace

Scorer::Scorer(const Features& features, const Stack& stack)
    : features_(features),
      stack_(stack),
      traversal_(features.paths()),
      values_(features.count() * kBatch) {
  apply_log(values_, features_.write_path_features(Paths::Counts::Zero(), values_.data()));
  no_path_units_.setZero();
  stack_.add_inputs(no_path_units_, 0, 1, {values_.data(), Paths::kKindCount});
}

// In a sparse survey most partners are interchangeable, so their score is computed once.
Span<Score> Scorer::score_pairs(Vertex u, Span<Vertex> partners) {
  if (partners.empty()) return {};
  if (u != origin_) set_origin(u);
  const auto enqueue_pair = [&](Vertex v, Score& score) {
    features_.prefetch_vertex(v);
    batch_.push_back({v, &score});
    if (batch_.size() == kBatch) score_batch();
  };
  scores_.resize(partners.size());
  bool has_interchangeable = false;
  for (int64_t i = 0; i < partners.size(); ++i) {
    if (features_.is_interchangeable(partners[i])) {
      has_interchangeable = true;
    } else {
      enqueue_pair(partners[i], scores_[i]);
    }
  }
  Score common_score{};
  if (has_interchangeable) enqueue_pair(features_.tables().zero_indegree_vertex, common_score);
  score_batch();
  for (int64_t i = 0; has_interchangeable && i < partners.size(); ++i) {
    if (features_.is_interchangeable(partners[i])) scores_[i] = common_score;
  }
  return scores_;
}

void Scorer::set_origin(Vertex u) {
  origin_ = u;
  traversal_.set_origin(u);
  const Span<float> vertex_features = features_.get_vertex_features(u);
  apply_log(values_, std::copy(vertex_features.begin(), vertex_features.end(), values_.data()));
  for (const int side : {0, 1}) {
    origin_units_[side] = stack_.biases();
    stack_.add_inputs(origin_units_[side], Features::kLowerDegree + side, 2,
                      {values_.data(), vertex_features.size()});
  }
}

// Each stage runs over the entire batch, so that no step stalls on the same pair's previous step.
void Scorer::score_batch() {
  float* out = values_.data();
  for (Pending& pair : batch_) {
    const Span<float> vertex_features = features_.get_vertex_features(pair.partner);
    for (const float value : vertex_features) *out++ = value;
    out = features_.write_pair_features(origin_, pair.partner, out);
    const Paths::Counts paths = traversal_.count_paths_to(pair.partner);
    pair.side = features_.is_less(pair.partner, origin_) ? 0 : 1;
    pair.has_paths = paths.sum() > 0;
    pair.score->allocation = paths[Paths::kAllocation];
    if (pair.has_paths) out = features_.write_path_features(paths, out);
  }
  apply_log(values_, out);

  const float* logs = values_.data();
  const auto take_next_logs = [&logs](int count) {
    return Span<float>(std::exchange(logs, logs + count), count);
  };
  for (const Pending& pair : batch_) {
    Stack::Units units = origin_units_[1 - pair.side];
    stack_.add_inputs(units, Features::kLowerDegree + pair.side, 2,
                      take_next_logs(features_.vertex_feature_count()));
    stack_.add_inputs(units, Features::kLowerDegree + 2 * features_.vertex_feature_count(), 1,
                      take_next_logs(features_.pair_count()));
    if (pair.has_paths) {
      stack_.add_inputs(units, 0, 1, take_next_logs(Paths::kKindCount));
    } else {
      units += no_path_units_;
    }
    pair.score->probability = stack_.compute_output_terms(units).sum() / kNetworkCount;
  }
  for (const Pending& pair : batch_)
    pair.score->probability = compute_logistic(pair.score->probability);
  batch_.clear();
}

}  // namespace netsounder
