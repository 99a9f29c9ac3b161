#include "runtime/base/attributes.hpp"

namespace tagline {

std::optional<void*> Attributes::find(const Keyval& key) const {
  for (const Entry& entry : entries_) {
    if (entry.key.get() == &key) return entry.value;
  }
  return std::nullopt;
}

void Attributes::set(Object& owner, Keyval& key, void* value) {
  const Ref<Keyval> kept(&key);
  erase(owner, key);
  entries_.push_back({kept, value});
}

void Attributes::erase(Object& owner, Keyval& key) {
  const auto value = find(key);
  if (!value) return;
  const Ref<Keyval> kept(&key);
  key.discard(owner, *value);
  std::erase_if(entries_, [&](const Entry& entry) { return entry.key.get() == &key; });
}

void Attributes::copy_to(Object& owner, Attributes& duplicate) const {
  for (const Entry& entry : std::vector<Entry>(entries_)) {
    if (const auto value = entry.key->copy(owner, entry.value)) {
      duplicate.entries_.push_back({entry.key, *value});
    }
  }
}

void Attributes::clear(Object& owner) {
  while (!entries_.empty()) erase(owner, *entries_.back().key);
}

}  // namespace tagline
