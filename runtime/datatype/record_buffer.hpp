// Buffers over the runtime's own records, for messages between ranks.
#pragma once

#include <span>
#include <type_traits>

#include "runtime/datatype/buffer.hpp"

namespace tagline {

template <class Records>
Buffer records_buffer(const Records& records) {
  static_assert(std::has_unique_object_representations_v<typename Records::value_type>,
                "padding would be sent unset");
  return byte_buffer(records.data(), std::ssize(std::as_bytes(std::span(records))));
}

template <class Record>
Buffer record_buffer(const Record& record) {
  return records_buffer(std::span(&record, 1));
}

}  // namespace tagline
