#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace netsounder {

// A read-only, non-owning view of an array.
template <class T>
class Span {
 public:
  Span() = default;
  Span(const T* data, int64_t size) : data_(data), size_(size) {}
  Span(const std::vector<T>& values)  // NOLINT(google-explicit-constructor)
      : data_(values.data()), size_(static_cast<int64_t>(values.size())) {}

  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  const T& operator[](int64_t index) const { return data_[index]; }
  int64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  const T* data_ = nullptr;
  int64_t size_ = 0;
};

}  // namespace netsounder
