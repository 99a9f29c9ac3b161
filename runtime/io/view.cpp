#include "runtime/io/view.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/base/error.hpp"

namespace tagline::io {
namespace {

// Far beyond any file system, and low enough that a sum of two positions cannot overflow.
constexpr std::int64_t largest_position = INT64_MAX / 2;

enum class Order : std::uint8_t { increasing, overlapping, decreasing };

// How the runs of a layout follow each other.
struct Shape {
  // The order that results if another run starts at `start`.
  Order followed_at(std::int64_t start) const {
    if (start < last_start) return Order::decreasing;
    return std::max(order, start < last_end ? Order::overlapping : Order::increasing);
  }
  // One if the gap to such a run would be wide.
  int wide_gaps_to(std::int64_t start) const {
    return __int128_t{start} - last_end > widest_narrow_gap ? 1 : 0;
  }

  std::int64_t last_start = 0;
  std::int64_t last_end = 0;
  std::int64_t runs = 0;
  Order order = Order::increasing;
  std::int64_t wide_gaps = 0;
};

class Surveyor {
 public:
  Shape shape_of(const Layout& layout) {
    if (layout.kind == Layout::Kind::run) return {0, layout.size, 1};
    if (const auto known = known_.find(&layout); known != known_.end()) return known->second;
    const Shape shape = layout.kind == Layout::Kind::strided ? of_loop(layout) : of_list(layout);
    return known_[&layout] = shape;
  }

 private:
  Shape of_loop(const Layout& loop) {
    const Shape inner = shape_of(*loop.inner);
    const std::int64_t reach = (loop.count - 1) * loop.stride;
    return {reach + inner.last_start, reach + inner.last_end, loop.count * inner.runs,
            inner.followed_at(loop.stride),
            loop.count * inner.wide_gaps + (loop.count - 1) * inner.wide_gaps_to(loop.stride)};
  }

  Shape of_list(const Layout& list) {
    Shape all;
    for (std::size_t i = 0; i < list.entries.size(); ++i) {
      const auto [at, end] = list.entries[i];
      const Shape part =
          list.part(i) ? shape_of(*list.part(i)) : Shape{0, end - list.start_of(i), 1};
      all = {at + part.last_start, at + part.last_end, all.runs + part.runs,
             std::max(all.followed_at(at), part.order),
             all.wide_gaps + all.wide_gaps_to(at) + part.wide_gaps};
    }
    return all;
  }

  std::unordered_map<const Layout*, Shape> known_;
};

// The class is MPI_ERR_IO because programs written for MPICH test for that.
Shape checked_shape(const Datatype& type, const char* role, bool is_writable) {
  const Shape shape = Surveyor().shape_of(*type.map().placed.layout);
  if (type.true_lower_bound() < 0 || type.extent() < 0) {
    fail(ErrorClass::io, "the ", role, " has a negative displacement or extent");
  }
  if (shape.order == Order::decreasing) {
    fail(ErrorClass::io, "the displacements of the ", role,
         " decrease; sort them, and reorder the data with the buffer's datatype");
  }
  if (shape.order == Order::overlapping && is_writable) {
    fail(ErrorClass::io, "parts of the ", role, " overlap, which needs MPI_MODE_RDONLY");
  }
  return shape;
}

ViewType bytes() {
  const Datatype* byte = &predefined_type(Predefined::byte);
  return {byte, byte};
}

}  // namespace

std::int64_t Selection::bytes_before(std::int64_t position) const {
  std::int64_t low = 0;
  std::int64_t high = length;
  while (low < high) {
    const std::int64_t middle = low + (high - low) / 2;
    if (position_of(middle) < position) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Run Selection::hull() const {
  if (length == 0) return {0, 0};
  if (is_increasing) return {position_of(0), position_of(length - 1) + 1 - position_of(0)};
  const std::int64_t first_copy = offset / type->size();
  const std::int64_t last_copy = (offset + length - 1) / type->size();
  return {origin + first_copy * type->extent() + type->true_lower_bound(),
          (last_copy - first_copy) * type->extent() + type->true_extent()};
}

View::View()
    : etype_(bytes()), filetype_(bytes()), representation_(&find_representation("native")) {}

View::View(ViewType etype, ViewType filetype, const Representation& representation,
           bool is_writable)
    : etype_(std::move(etype)), filetype_(std::move(filetype)), representation_(&representation) {
  const Datatype& type = *filetype_.stored;
  checked_shape(*etype_.stored, "etype", is_writable);
  const Shape shape = checked_shape(type, "filetype", is_writable);
  if (type.size() % unit() != 0) {
    fail(ErrorClass::type, "the filetype's ", type.size(), " bytes are not whole etypes of ",
         unit());
  }
  is_increasing_ = shape.order == Order::increasing;
  if (!type.is_dense()) mean_run_ = type.size() / shape.runs;
  const std::int64_t wide_gaps = shape.wide_gaps + shape.wide_gaps_to(type.extent());
  if (wide_gaps > 0) mean_cluster_ = type.size() / wide_gaps;
}

std::int64_t View::unit() const { return std::max<std::int64_t>(etype_.stored->size(), 1); }

std::int64_t View::place_of(std::int64_t offset) const {
  if (offset < 0) fail(ErrorClass::arg, "offset ", offset, " is negative");
  if (offset > largest_position / unit()) fail(ErrorClass::arg, "offset ", offset, " is too large");
  return offset * unit();
}

Selection View::select(std::int64_t place, std::int64_t length) const {
  if (length == 0 || is_empty()) return {};
  const Datatype& type = *filetype_.stored;
  const __int128_t end = __int128_t{place} + length;
  const __int128_t last_copy = (end - 1) / type.size();
  const __int128_t reach =
      last_copy * type.extent() + displacement + type.true_lower_bound() + type.true_extent();
  if (end > largest_position || reach > largest_position) {
    fail(ErrorClass::arg, "an access at offset ", place / unit(), " ends beyond the largest file");
  }
  const bool copies_collide = type.extent() < type.true_extent() && last_copy > place / type.size();
  return {&type,
          displacement,
          place,
          length,
          mean_run_,
          mean_cluster_,
          is_increasing_ && !copies_collide};
}

std::int64_t View::position_of(std::int64_t place) const {
  return is_empty() ? displacement : select(place, 1).position_of(0);
}

std::int64_t View::end_offset(std::int64_t file_size) const {
  if (is_empty() || file_size <= displacement) return 0;
  const Datatype& type = *filetype_.stored;
  const std::int64_t copies =
      type.extent() > 0 ? (file_size - displacement) / type.extent() + 1 : 1;
  const Selection all{&type, displacement, 0,
                      std::min(copies, largest_position / type.size()) * type.size()};
  return (all.bytes_before(file_size) + unit() - 1) / unit();
}

}  // namespace tagline::io
