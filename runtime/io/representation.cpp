#include "runtime/io/representation.hpp"

#include <algorithm>
#include <vector>

#include "runtime/base/error.hpp"
#include "runtime/base/lasting.hpp"
#include "runtime/datatype/constructors.hpp"
#include "runtime/datatype/external32.hpp"

namespace tagline::io {
namespace {

class External32 final : public Representation {
 public:
  External32() : Representation("external32") {}

  bool converts() const override { return true; }
  std::int64_t size_of_basic(const Datatype& basic) const override {
    return external32_size(basic);
  }

  void encode(const Buffer& data, const Elements& range, std::byte* out) const override {
    const auto packed = std::make_unique_for_overwrite<std::byte[]>(range.packed_bytes);
    pack(data, range.packed_offset, packed.get(), range.packed_bytes);
    for_each_stretch(data, range, packed.get(), [&](const Buffer& stretch, std::int64_t bytes) {
      pack_external32(stretch, std::exchange(out, out + bytes));
    });
  }

  void decode(const Buffer& data, const Elements& range, const std::byte* in) const override {
    const auto packed = std::make_unique_for_overwrite<std::byte[]>(range.packed_bytes);
    for_each_stretch(data, range, packed.get(), [&](const Buffer& stretch, std::int64_t bytes) {
      unpack_external32(stretch, std::exchange(in, in + bytes), bytes);
    });
    unpack(data, range.packed_offset, packed.get(), range.packed_bytes);
  }

 private:
  // Visits the packed form as buffers of basic types, each with its length in the file.
  static void for_each_stretch(const Buffer& data, const Elements& range, std::byte* packed,
                               FunctionRef<void(const Buffer&, std::int64_t)> visit) {
    walk_elements(*data.type, range.packed_offset, range.packed_bytes,
                  [&](const Datatype& basic, std::int64_t count) {
                    visit({packed, count, &basic}, count * external32_size(basic));
                    packed += count * basic.size();
                    return true;
                  });
  }
};

struct Representations {
  std::vector<const Representation*> all{new Representation("native"),
                                         new Representation("internal"), new External32};
};

std::vector<const Representation*>& all_representations() { return lasting<Representations>().all; }

const Representation* look_up(std::string_view name) {
  for (const Representation* known : all_representations()) {
    if (known->name() == name) return known;
  }
  return nullptr;
}

void require_same_size(const Representation& representation, const Elements& range) {
  if (range.file_bytes == range.packed_bytes) return;
  fail(ErrorClass::conversion, "the data representation ", representation.name(),
       " changes the size of the data, but has no conversion function");
}

}  // namespace

bool walk_elements(const Datatype& type, std::int64_t offset, std::int64_t length,
                   FunctionRef<bool(const Datatype&, std::int64_t)> visit) {
  const auto& signature = type.map().signature;
  if (length == 0) return true;
  if (signature.empty()) return visit(type, length / type.size());
  if (signature.size() == 1) return walk_elements(*signature[0].type, offset, length, visit);
  offset %= type.size();
  for (std::size_t i = 0; length > 0; i = (i + 1) % signature.size()) {
    const std::int64_t bytes = signature[i].count * signature[i].type->size();
    const std::int64_t taken = std::clamp<std::int64_t>(bytes - offset, 0, length);
    if (!walk_elements(*signature[i].type, offset, taken, visit)) return false;
    offset = std::max<std::int64_t>(offset - bytes, 0);
    length -= taken;
  }
  return true;
}

std::int64_t Representation::size_of(const Datatype& type) const {
  if (!converts() || type.size() == 0) return type.size();
  if (type.map().signature.empty()) return size_of_basic(type);
  std::int64_t size = 0;
  for (const SignatureTerm& term : type.map().signature) {
    if (__builtin_add_overflow(size, checked_product(term.count, size_of(*term.type)), &size)) {
      fail(ErrorClass::value_too_large, "the datatype is too large in ", name_);
    }
  }
  return size;
}

void Representation::encode(const Buffer& data, const Elements& range, std::byte* out) const {
  require_same_size(*this, range);
  pack(data, range.packed_offset, out, range.packed_bytes);
}

void Representation::decode(const Buffer& data, const Elements& range, const std::byte* in) const {
  require_same_size(*this, range);
  unpack(data, range.packed_offset, in, range.packed_bytes);
}

const Representation& find_representation(std::string_view name) {
  if (const Representation* found = look_up(name)) return *found;
  fail(ErrorClass::unsupported_datarep, "the data representation \"", name,
       "\" is not native, internal, external32 or a registered one");
}

void register_representation(std::unique_ptr<const Representation> representation) {
  if (look_up(representation->name())) {
    fail(ErrorClass::dup_datarep, "the data representation ", representation->name(),
         " is already defined");
  }
  all_representations().push_back(representation.release());
}

}  // namespace tagline::io
