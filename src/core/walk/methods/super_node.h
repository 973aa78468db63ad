#pragma once

#include <algorithm>
#include <vector>

#include "core/rank_map.h"
#include "core/walk/methods/transition_sampler.h"
#include "core/walk/methods/vertex_bits.h"

namespace netsounder {

// The set of vertices at which tours start and end: either a uniform sample in random order, or the
// starts and the vertices nearest to them. Its members are queried one by one before the first
// tour.
class SuperNode {
 public:
  static constexpr int kOutside = VertexMap::kAbsent;

  struct Member {
    Neighbours list() const { return {first, degree}; }

    const Vertex* first;
    int degree;
    Vertex vertex;
  };

  SuperNode(const WalkSettings& settings, Random& random)
      : exact_bits_(settings.starts.empty() && settings.normaliser != Normaliser::kFirst &&
                    settings.id_bound <= kMaxBitsPerMember * settings.super_size),
        missing_count_(settings.super_size),
        ranks_(settings.starts.empty() && !exact_bits_ ? 2 * missing_count_ : 0) {
    for (const Vertex v : settings.starts) add_member(v);
    if (exact_bits_) draw_members_as_bits(settings.id_bound, random);
    while (settings.starts.empty() && missing_count_ > 0)
      add_member(random.draw_below(settings.id_bound));
  }

  int size() const { return size_; }
  const Member& operator[](int index) const { return members_[index]; }
  bool is_complete() const { return members_.begin() + cursor_ == members_.end(); }
  const Vertex* get_next_query() const { return &members_[cursor_].vertex; }

  // The two responses to get_next_query(): the vertex has this `list`, or it is unavailable.
  void add_list(Vertex v, Neighbours list) {
    members_[size_++] = {list.first, list.degree, v};
    if (missing_count_ > 0) add_neighbours(list);
    advance_cursor();
  }
  void skip_member() {
    ++missing_count_;
    advance_cursor();
  }

  // The remaining methods require is_complete(). The bit filter lets most steps skip the hash
  // table.
  bool may_contain(Vertex v) const { return bits_.has_bit(v); }
  bool contains_vertex(Vertex v) const {
    return may_contain(v) && (exact_bits_ || ranks_.find(v) != kOutside);
  }

  // Ranks number the members from 0. With `exact_bits_` they are in id order, not draw order, so
  // Normaliser::kFirst, which depends on the first member, disables `exact_bits_`.
  int find_rank(Vertex v) const {
    if (!may_contain(v)) return kOutside;
    return exact_bits_ ? bits_.count_bits_below(v) : ranks_.find(v);
  }
  int get_rank(int index) const {
    return exact_bits_ ? bits_.count_bits_below(members_[index].vertex) : index;
  }

 private:
  static constexpr int64_t kBitsPerMember = 32;
  static constexpr int64_t kMaxBitsPerMember = 128;

  void add_member(Vertex v) {
    if (!ranks_.insert(v)) return;
    members_.push_back({nullptr, 0, v});
    --missing_count_;
  }

  void draw_members_as_bits(int id_bound, Random& random) {
    bits_ = VertexBits(id_bound);
    members_.resize(missing_count_);
    missing_count_ = 0;
    Random local_random = random;
    for (Member& member : members_) {
      do member.vertex = local_random.draw_below(id_bound);
      while (!bits_.set_bit(member.vertex));
    }
    random = local_random;
    bits_.build_rank_index();
  }

  [[gnu::noinline]] void add_neighbours(Neighbours list) {
    for (const Vertex* v = list.begin(); v != list.end() && missing_count_ > 0; ++v) add_member(*v);
  }

  void advance_cursor() {
    ++cursor_;
    if (is_complete() && !exact_bits_) finalise_members();
  }

  // Removes the unavailable vertices, and builds the bit filter.
  [[gnu::noinline]] void finalise_members() {
    members_.resize(size_);
    bits_ = VertexBits(kBitsPerMember * size_);
    for (const Member& member : members_) bits_.set_bit(member.vertex);
    if (cursor_ == size_) return;
    cursor_ = size_;
    ranks_ = VertexMap(size_);
    for (const Member& member : members_) ranks_.insert(member.vertex);
  }

  VertexBits bits_;
  bool exact_bits_;  // With one bit per graph vertex, no hash table is needed.
  int missing_count_;
  int size_ = 0;
  int cursor_ = 0;  // Exceeds `size_` by the number of unavailable members.
  std::vector<Member> members_;
  VertexMap ranks_;
};

}  // namespace netsounder
