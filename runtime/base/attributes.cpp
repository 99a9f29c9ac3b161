#include "runtime/base/attributes.hpp"

namespace tagline {

const AttributeValue* Attributes::find(const Keyval& key) const {
  const auto place = places_.find(&key);
  return place == places_.end() ? nullptr : &place->second->value;
}

// A callback may have set the same key meanwhile.
void Attributes::add(const Entry& entry) {
  std::list<Entry> added{entry};
  const auto [place, is_new] = places_.try_emplace(entry.key.get(), added.begin());
  if (!is_new) entries_.erase(std::exchange(place->second, added.begin()));
  entries_.splice(entries_.end(), added);
}

void Attributes::set(Object& owner, Keyval& key, AttributeValue value) {
  const Ref<Keyval> kept(&key);
  erase(owner, key);
  add({kept, value});
}

void Attributes::erase(Object& owner, Keyval& key) {
  const AttributeValue* value = find(key);
  if (!value) return;
  const Ref<Keyval> kept(&key);
  key.discard(owner, AttributeValue(*value));
  if (const auto place = places_.extract(&key)) entries_.erase(place.mapped());
}

void Attributes::copy_to(Object& owner, Attributes& duplicate) const {
  for (const Entry& entry : std::list<Entry>(entries_)) {
    if (const auto value = entry.key->copy(owner, entry.value)) {
      duplicate.add({entry.key, *value});
    }
  }
}

void Attributes::clear(Object& owner) {
  while (!entries_.empty()) erase(owner, *entries_.back().key);
}

}  // namespace tagline
