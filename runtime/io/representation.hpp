// Data representations (section 14.5): how the basic elements of a buffer look in a file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/base/function_ref.hpp"
#include "runtime/datatype/buffer.hpp"

namespace tagline::io {

// A range of the basic elements of a buffer.
struct Elements {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t packed_offset = 0;
  std::int64_t packed_bytes = 0;
  std::int64_t file_bytes = 0;
};

// Visits the stretches of one basic type in a range of the packed bytes of an endless row of
// `type`, with their counts of whole elements, until `visit` gives false.
bool walk_elements(const Datatype& type, std::int64_t offset, std::int64_t length,
                   FunctionRef<bool(const Datatype&, std::int64_t)> visit);

// As it stands, it stores the bytes of memory.
class Representation {
 public:
  explicit Representation(std::string_view name) : name_(name) {}
  Representation(const Representation&) = delete;
  Representation& operator=(const Representation&) = delete;
  virtual ~Representation() = default;

  const std::string& name() const { return name_; }
  // The bytes that the data of one element of any type takes in the file.
  std::int64_t size_of(const Datatype& type) const;

  virtual bool is_user_defined() const { return false; }
  virtual bool converts() const { return false; }
  virtual std::int64_t size_of_basic(const Datatype& basic) const { return basic.size(); }
  virtual void encode(const Buffer& data, const Elements& range, std::byte* out) const;
  virtual void decode(const Buffer& data, const Elements& range, const std::byte* in) const;

 private:
  std::string name_;
};

// Representations last as long as the process. Both throw if the name is wrong.
const Representation& find_representation(std::string_view name);
void register_representation(std::unique_ptr<const Representation> representation);

}  // namespace tagline::io
