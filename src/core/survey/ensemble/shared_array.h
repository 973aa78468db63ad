#pragma once

#include <memory>
#include <utility>

#include "core/span.h"

namespace netsounder {

// A read-only array that is cheap to copy. It either owns newly computed values, or borrows the
// values of a stored fit, which can then predict without being rebuilt.
template <class T>
class SharedArray : public Span<T> {
 public:
  SharedArray() = default;
  explicit SharedArray(Span<T> borrowed) : Span<T>(borrowed) {}

  template <class Container>
  static SharedArray take_ownership(Container values) {
    const auto storage = std::make_shared<const Container>(std::move(values));
    SharedArray shared({storage->data(), static_cast<int64_t>(storage->size())});
    shared.owner_ = storage;
    return shared;
  }

 private:
  std::shared_ptr<const void> owner_;
};

}  // namespace netsounder
