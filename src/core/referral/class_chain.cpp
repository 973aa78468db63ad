#include "core/referral/class_chain.h"

#include <algorithm>

namespace netsounder {

namespace {

// Whether every class flagged in `unvisited` is reachable from the first such class along positive
// `transitions`.
bool can_reach_all_classes(const Eigen::MatrixXd& transitions, std::vector<bool> unvisited) {
  std::vector<int64_t> stack{std::find(unvisited.begin(), unvisited.end(), true) -
                             unvisited.begin()};
  if (stack[0] == transitions.rows()) return false;
  unvisited[stack[0]] = false;
  while (!stack.empty()) {
    const int64_t from = stack.back();
    stack.pop_back();
    for (int64_t to = 0; to < transitions.cols(); ++to) {
      if (!unvisited[to] || transitions(from, to) == 0) continue;
      unvisited[to] = false;
      stack.push_back(to);
    }
  }
  return std::find(unvisited.begin(), unvisited.end(), true) == unvisited.end();
}

}  // namespace

ClassChain::ClassChain(Span<int> parent, Span<int> classes, Span<double> inverse_degree)
    : parent_(parent), classes_(classes), inverse_degree_(inverse_degree) {
  const int count = std::max(1, 1 + *std::max_element(classes.begin(), classes.end()));
  members_.setZero(count);
  transition_.setZero(count, count);
  std::vector<bool> observed(count);
  for (int64_t i = 0; i < classes.size(); ++i) {
    if (classes[i] >= 0) observed[classes[i]] = true;
    if (has_weight(i)) members_[classes[i]] += 1;
    if (has_transition(i)) transition_(classes[parent[i]], classes[i]) += 1;
  }
  defined_ = (members_.array() > 0).count() == std::count(observed.begin(), observed.end(), true) &&
             can_reach_all_classes(transition_, observed) &&
             can_reach_all_classes(transition_.transpose(), observed);
  if (!defined_) return;

  // For any distribution b on the observed classes, the fundamental matrix Z = (I - P + 1 b')^-1
  // gives the stationary distribution, s' = b' Z, and its derivative, ds' = s' dP Z (Schweitzer
  // 1968).
  recruits_ = transition_.rowwise().sum();
  const Eigen::VectorXd initial = members_ / members_.sum();
  Eigen::MatrixXd system = Eigen::MatrixXd::Identity(count, count);
  for (int from = 0; from < count; ++from) {
    if (recruits_[from] > 0) {
      transition_.row(from) /= recruits_[from];
    } else {
      transition_.row(from) = initial;
    }
    system.row(from) += initial.transpose() - transition_.row(from);
  }
  fundamental_ = system.inverse();
  stationary_ = fundamental_.transpose().lazyProduct(initial);
}

std::vector<double> ClassChain::compute_weights() const {
  std::vector<double> weights(classes_.size());
  for (int64_t i = 0; i < classes_.size(); ++i) {
    if (!has_weight(i) || members_[classes_[i]] == 0) continue;
    weights[i] = inverse_degree_[i] * stationary_[classes_[i]] / members_[classes_[i]];
  }
  return weights;
}

// The delta method. With T[a] the sum of the terms in class a, a respondent changes the sum in
// three ways:
// - by the respondent's term;
// - by adding one to n[a], which lowers the weights of their class: -T[a] / n[a];
// - as a recruit from class a into class b, by changing row a of P and so s. With h = Z (T / s),
//   that gives s[a] / recruits[a] * (h[b] - (P h)[a]).
std::vector<double> ClassChain::compute_influence(Span<double> terms) const {
  Eigen::VectorXd totals = Eigen::VectorXd::Zero(members_.size());
  for (int64_t i = 0; i < terms.size(); ++i) {
    if (has_weight(i)) totals[classes_[i]] += terms[i];
  }
  const Eigen::VectorXd gradient =
      (members_.array() > 0).select(totals.cwiseQuotient(stationary_), 0);
  const Eigen::VectorXd effects = fundamental_.lazyProduct(gradient);
  const Eigen::VectorXd expected = transition_.lazyProduct(effects);
  std::vector<double> influence(terms.begin(), terms.end());
  for (int64_t i = 0; i < terms.size(); ++i) {
    if (has_weight(i)) influence[i] -= totals[classes_[i]] / members_[classes_[i]];
    if (!has_transition(i)) continue;
    const int from = classes_[parent_[i]];
    influence[i] += stationary_[from] / recruits_[from] * (effects[classes_[i]] - expected[from]);
  }
  return influence;
}

}  // namespace netsounder
