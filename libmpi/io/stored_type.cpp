#include "libmpi/io/stored_type.hpp"

#include <algorithm>
#include <unordered_map>

#include "abi.hpp"
#include "runtime/datatype/constructors.hpp"
#include "runtime/datatype/contents.hpp"

namespace tagline {
namespace {

using Numbers = std::vector<std::int64_t>;

// Reads back a constructor's arguments, in the order of its parameters. It has checked them.
class Arguments {
 public:
  explicit Arguments(const Contents& contents) : contents_(contents) {}

  Numbers integers(std::int64_t many) { return take(contents_.integers, integers_, many); }
  Numbers counts(std::int64_t many) { return is_large() ? large(many) : integers(many); }
  Numbers addresses(std::int64_t many) {
    return is_large() ? large(many) : take(contents_.addresses, addresses_, many);
  }
  std::int64_t integer() { return integers(1)[0]; }
  std::int64_t count() { return counts(1)[0]; }
  std::int64_t address() { return addresses(1)[0]; }

 private:
  bool is_large() const { return !contents_.large_counts.empty(); }
  Numbers large(std::int64_t many) { return take(contents_.large_counts, large_, many); }
  static Numbers take(const auto& list, std::int64_t& used, std::int64_t many) {
    used += many;
    return {list.begin() + used - many, list.begin() + used};
  }

  const Contents& contents_;
  std::int64_t integers_ = 0;
  std::int64_t addresses_ = 0;
  std::int64_t large_ = 0;
};

Ref<const Datatype> subarray(Arguments& given, const Datatype& old) {
  const std::int64_t ndims = given.integer();
  const Numbers sizes = given.counts(ndims);
  const Numbers subsizes = given.counts(ndims);
  const Numbers starts = given.counts(ndims);
  std::vector<SubarrayAxis> axes(ndims);
  for (std::int64_t i = 0; i < ndims; ++i) axes[i] = {sizes[i], subsizes[i], starts[i]};
  if (given.integer() != MPI_ORDER_C) std::ranges::reverse(axes);
  return make_subarray(axes, old);
}

Ref<const Datatype> distributed_array(Arguments& given, const Datatype& old) {
  std::int64_t processes = given.integer();
  const std::int64_t rank = given.integer();
  const std::int64_t ndims = given.integer();
  const Numbers sizes = given.counts(ndims);
  const Numbers distributions = given.integers(ndims);
  Numbers blocks = given.integers(ndims);
  const Numbers grid = given.integers(ndims);
  std::vector<DistributedAxis> axes(ndims);
  for (std::int64_t i = 0; i < ndims; ++i) {
    if (distributions[i] == MPI_DISTRIBUTE_NONE) {
      blocks[i] = sizes[i];
    } else if (blocks[i] == MPI_DISTRIBUTE_DFLT_DARG) {
      blocks[i] = distributions[i] == MPI_DISTRIBUTE_BLOCK ? (sizes[i] - 1) / grid[i] + 1 : 1;
    }
    processes /= grid[i];
    axes[i] = {sizes[i], blocks[i], grid[i], rank / processes % grid[i]};
  }
  if (given.integer() != MPI_ORDER_C) std::ranges::reverse(axes);
  return make_distributed_array(axes, old);
}

class Translator {
 public:
  explicit Translator(const io::Representation& representation) : representation_(representation) {}

  const Datatype& stored(const Datatype& type) {
    Ref<const Datatype>& known = known_[&type];
    if (!known) known = translate(type);
    return *known;
  }

 private:
  Ref<const Datatype> translate(const Datatype& type) {
    const Contents* contents = type.contents();
    if (!contents || contents->types.empty()) {
      return make_contiguous(representation_.size_of(type), predefined_type(Predefined::byte));
    }
    Arguments given(*contents);
    const Datatype& old = stored(*contents->types[0]);
    switch (contents->combiner) {
      case MPI_COMBINER_DUP: return &old;
      case MPI_COMBINER_CONTIGUOUS: return make_contiguous(given.count(), old);
      case MPI_COMBINER_VECTOR:
      case MPI_COMBINER_HVECTOR: {
        const Numbers shape = given.counts(2);
        const std::int64_t stride =
            contents->combiner == MPI_COMBINER_HVECTOR
                ? given.address()
                : checked_product(given.count(), shape[0] > 1 ? old.extent() : 0);
        return make_vector(shape[0], shape[1], stride, old);
      }
      case MPI_COMBINER_SUBARRAY: return subarray(given, old);
      case MPI_COMBINER_DARRAY: return distributed_array(given, old);
      case MPI_COMBINER_RESIZED: {
        const Numbers bounds = given.addresses(2);
        return make_resized(old, bounds[0], bounds[1]);
      }
      default: return list(*contents, given);
    }
  }

  // The indexed types and structures.
  Ref<const Datatype> list(const Contents& contents, Arguments& given) {
    const int combiner = contents.combiner;
    const bool has_one_length =
        combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
    const bool counts_extents =
        combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_INDEXED;
    const std::int64_t count = given.count();
    const Numbers lengths = given.counts(has_one_length ? 1 : count);
    const Numbers places = counts_extents ? given.counts(count) : given.addresses(count);
    TypeBuilder builder;
    for (std::int64_t i = 0; i < count; ++i) {
      const Datatype& old = stored(*contents.types[combiner == MPI_COMBINER_STRUCT ? i : 0]);
      builder.add(checked_product(places[i], counts_extents ? old.extent() : 1),
                  lengths[has_one_length ? 0 : i], old);
    }
    return builder.finish();
  }

  const io::Representation& representation_;
  std::unordered_map<const Datatype*, Ref<const Datatype>> known_;
};

}  // namespace

Ref<const Datatype> stored_type(const Datatype& type, const io::Representation& representation) {
  if (!representation.converts()) return &type;
  Translator translator(representation);
  return &translator.stored(type);
}

}  // namespace tagline
