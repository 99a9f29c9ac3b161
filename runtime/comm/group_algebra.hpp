// Comparing groups, and making new ones from them (MPI 5.0, 7.3).
#pragma once

#include <cstdint>
#include <span>

#include "runtime/comm/group.hpp"

namespace tagline {

// From the most alike to the least.
enum class Likeness : std::uint8_t { same_order, same_members, different };

Likeness compare(const Group& left, const Group& right);

Ref<const Group> union_of(const Group& left, const Group& right);
Ref<const Group> intersection_of(const Group& left, const Group& right);
Ref<const Group> difference_of(const Group& left, const Group& right);

// These throw ErrorClass::rank unless the ranks are distinct ranks of the group.
Ref<const Group> including(const Group& group, std::span<const int> ranks);
Ref<const Group> excluding(const Group& group, std::span<const int> ranks);

}  // namespace tagline
