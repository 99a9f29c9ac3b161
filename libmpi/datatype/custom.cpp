// MPIX_Type_create_custom, and the calls of the program's callbacks.
#include "runtime/datatype/custom.hpp"
#include "libmpi/datatype/contents_builder.hpp"
#include "libmpi/support/error_codes.hpp"

// It uses the types of the ABI, which the headers above bring.
#include "include/mpi-ext.h"

using namespace tagline;

namespace {

struct Callbacks {
  MPIX_Type_custom_state_function* state;
  MPIX_Type_custom_state_free_function* state_free;
  MPIX_Type_custom_query_function* query;
  MPIX_Type_custom_pack_function* pack;
  MPIX_Type_custom_unpack_function* unpack;
  MPIX_Type_custom_region_count_function* region_count;
  MPIX_Type_custom_region_function* regions;
  void* context;
  bool in_order;
};

class UserSerializer final : public Serializer {
 public:
  explicit UserSerializer(const Callbacks& callbacks) : user_(callbacks) {}

  bool needs_order() const override { return user_.in_order; }

  void* make_state(const Subject& subject) const override {
    if (!user_.state) return user_.context;
    void* state = nullptr;
    check_callback(user_.state(user_.context, subject.base, subject.count, &state),
                   "a datatype's state callback");
    return state;
  }

  void free_state(void* state) const override {
    if (!user_.state || !user_.state_free) return;
    check_callback(user_.state_free(state), "a datatype's state_free callback");
  }

  std::int64_t packed_size(const Subject& subject) const override {
    return ask(user_.query, subject, "a datatype's query callback");
  }

  std::int64_t pack(const Subject& subject, std::int64_t offset, void* out,
                    std::int64_t room) const override {
    if (!user_.pack) fail(ErrorClass::type, "the datatype has a packed part, but no pack callback");
    MPI_Count used = 0;
    check_callback(user_.pack(subject.state, subject.base, subject.count, offset, out, room, &used),
                   "a datatype's pack callback");
    return used;
  }

  void unpack(const Subject& subject, std::int64_t offset, const void* in,
              std::int64_t length) const override {
    if (!user_.unpack) {
      fail(ErrorClass::type, "the datatype has a packed part, but no unpack callback");
    }
    check_callback(user_.unpack(subject.state, subject.base, subject.count, offset, in, length),
                   "a datatype's unpack callback");
  }

  std::vector<Buffer> regions(const Subject& subject) const override {
    const MPI_Count count = ask(user_.region_count, subject, "a datatype's region_count callback");
    if (count == 0) return {};
    std::vector<void*> bases(count);
    std::vector<MPI_Count> lengths(count);
    std::vector<MPI_Datatype> types(count, MPI_BYTE);
    check_callback(user_.regions(subject.state, subject.base, subject.count, count, bases.data(),
                                 lengths.data(), types.data()),
                   "a datatype's region callback");
    std::vector<Buffer> all(count);
    const Nested in_a_transfer;
    for (MPI_Count i = 0; i < count; ++i) all[i] = arg::buffer(bases[i], lengths[i], types[i]);
    return all;
  }

 private:
  // For the two callbacks that give an amount, which is zero without them.
  template <class Function>
  static MPI_Count ask(Function* function, const Subject& subject, const char* name) {
    MPI_Count amount = 0;
    if (function)
      check_callback(function(subject.state, subject.base, subject.count, &amount), name);
    if (amount < 0) fail(ErrorClass::count, name, " gave the negative count ", amount);
    return amount;
  }

  Callbacks user_;
};

}  // namespace

int PMPIX_Type_create_custom(MPIX_Type_custom_state_function* statefn,
                             MPIX_Type_custom_state_free_function* state_freefn,
                             MPIX_Type_custom_query_function* queryfn,
                             MPIX_Type_custom_pack_function* packfn,
                             MPIX_Type_custom_unpack_function* unpackfn,
                             MPIX_Type_custom_region_count_function* region_countfn,
                             MPIX_Type_custom_region_function* regionfn, void* context, int inorder,
                             MPI_Datatype* type) {
  return construct_type(fn::Type_create_custom, type, [&] {
    if ((packfn || unpackfn) && !queryfn) {
      fail(ErrorClass::arg, "a pack or unpack callback needs a query callback");
    }
    if (!region_countfn != !regionfn) {
      fail(ErrorClass::arg, "give both the region_count and the region callback, or neither");
    }
    return Datatype::make_custom(
        make<UserSerializer>(Callbacks{statefn, state_freefn, queryfn, packfn, unpackfn,
                                       region_countfn, regionfn, context, inorder != 0}));
  });
}

PROFILING_ALIASES(datatype_custom);
