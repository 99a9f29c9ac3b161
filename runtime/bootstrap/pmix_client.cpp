// PMIx's convenience macros call into its library in some versions, so none is used here.
#include "runtime/bootstrap/pmix_client.hpp"

#include <pmix.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <memory>
#include <optional>
#include <utility>

#include "runtime/base/error.hpp"
#include "runtime/base/scoped_state.hpp"
#include "runtime/base/shared_library.hpp"
#include "runtime/bootstrap/cores.hpp"
#include "runtime/bootstrap/namespaces.hpp"
#include "runtime/bootstrap/pmix_folder.hpp"

namespace tagline {
namespace {

constexpr const char* address_key = "tagline.address";

// One that is already loaded wins, then the user's library path and the system's, then the build's.
SharedLibrary open_library() {
  SharedLibrary library;
  library.try_load("libpmix.so.2").try_load(TAGLINE_PMIX_LIBDIR "/libpmix.so.2");
  if (library.handle) return library;
  fail(ErrorClass::other, "the launcher offers PMIx, but its library cannot be loaded (", dlerror(),
       "); put the folder of libpmix.so.2 on LD_LIBRARY_PATH, or use srun --mpi=pmi2");
}

struct Pmix : SharedLibrary {
  TAGLINE_SYMBOL(PMIx_Abort);
  TAGLINE_SYMBOL(PMIx_Commit);
  TAGLINE_SYMBOL(PMIx_Error_string);
  TAGLINE_SYMBOL(PMIx_Fence_nb);
  TAGLINE_SYMBOL(PMIx_Finalize);
  TAGLINE_SYMBOL(PMIx_Get);
  TAGLINE_SYMBOL(PMIx_Init);
  TAGLINE_SYMBOL(PMIx_Put);
};

struct FreeValue {
  void operator()(pmix_value_t* value) const {
    if (value->type == PMIX_STRING) std::free(value->data.string);
    if (value->type == PMIX_BYTE_OBJECT) std::free(value->data.bo.bytes);
    std::free(value);
  }
};
using Value = std::unique_ptr<pmix_value_t, FreeValue>;

class PmixClient final : public Bootstrap {
 public:
  PmixClient();

  void publish_address(std::string_view address) override;
  std::string address_of(int rank) override;
  std::string host_name_of(int rank) override;
  void begin_fence() override;
  bool fence_has_ended() override;
  int descriptor() const override { return fence_event_; }
  // A process can say that it is done, and later begin again for a session.
  void set_in_use(bool in_use) override {
    if (in_use && !is_initialized_) initialize();
  }
  void allow_sudden_end(bool owes_fence) override {
    if (!owes_fence) leave();
  }
  void leave() override {
    if (std::exchange(is_initialized_, false)) pmix_.PMIx_Finalize(nullptr, 0);
  }
  // PRRTE may hang for good if the process exits by itself just as it is about to be ended.
  void abort(int status) noexcept override {
    if (!is_initialized_) return;
    pmix_.PMIx_Abort(status, "MPI_Abort", nullptr, 0);
    if (!is_slurm()) sleep(2);
  }

 private:
  bool is_slurm() const { return job_.name.starts_with("slurm.pmix."); }
  void initialize();
  Placement find_placement() const;
  void check(pmix_status_t status, const char* action) const;
  // Each gives nothing if the launcher has no such value.
  Value get(pmix_rank_t rank, const char* key) const;
  std::optional<int> get_number(pmix_rank_t rank, const char* key) const;
  std::string get_text(pmix_rank_t rank, const char* key) const;

  // Called on PMIx's own thread, which outlives a client whose fence failed.
  static void end_fence(pmix_status_t status, void* unused);
  static inline constinit std::atomic<pmix_status_t> fence_status_ = PMIX_SUCCESS;
  static inline constinit int fence_event_ = -1;

  Pmix pmix_{open_library()};
  pmix_proc_t self_{};
  pmix_info_t collect_{};
  bool is_initialized_ = false;
  bool in_fence_ = false;
};

PmixClient::PmixClient() {
  if (pmix_.missing) fail(ErrorClass::other, "the PMIx library lacks ", pmix_.missing);
  fence_event_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (fence_event_ < 0) fail(ErrorClass::other, "cannot create an eventfd: ", system_reason(errno));
  initialize();
  std::string_view(PMIX_COLLECT_DATA).copy(collect_.key, PMIX_MAX_KEYLEN);
  collect_.value.type = PMIX_BOOL;
  collect_.value.data.flag = true;
  job_.name = self_.nspace;
  job_.rank = static_cast<int>(self_.rank);
  job_.size = get_number(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE).value_or(0);
  if (job_.size <= job_.rank) fail(ErrorClass::other, "PMIx does not give the size of the job");
  job_.application = get_number(self_.rank, PMIX_APPNUM).value_or(0);
  job_.universe_size =
      std::max(job_.size, get_number(PMIX_RANK_WILDCARD, PMIX_UNIV_SIZE).value_or(0));
  job_.placement = find_placement();
  compare_namespaces_with_ancestors(job_, -1);
  job_.usable_cores =
      usable_cores("PMIX_RANK", job_.placement.ranks_on_host(job_.placement.host_of(job_.rank)));
}

// PMIx starts a thread, which must take none of the program's signals.
void PmixClient::initialize() {
  const SignalsBlocked blocked;
  check(pmix_.PMIx_Init(&self_, nullptr, 0), "reach the launcher");
  is_initialized_ = true;
}

// All of this came with the job's description, so no message is sent. A rank whose host is unknown
// counts as alone there. Hosts go by name, since Slurm gives every rank the asker's PMIX_NODEID.
Placement PmixClient::find_placement() const {
  if (get_number(PMIX_RANK_WILDCARD, PMIX_LOCAL_SIZE) == job_.size) {
    return Placement::on_one_host(job_.size);
  }
  return Placement::from_hosts(job_.size, [&](int rank) {
    const std::string host = get_text(rank, PMIX_HOSTNAME);
    return host.empty() ? text("rank ", rank) : host;
  });
}

void PmixClient::publish_address(std::string_view address) {
  pmix_value_t value{};
  value.type = PMIX_BYTE_OBJECT;
  value.data.bo = {const_cast<char*>(address.data()), address.size()};
  check(pmix_.PMIx_Put(PMIX_GLOBAL, address_key, &value), "take an address");
  check(pmix_.PMIx_Commit(), "publish an address");
}

std::string PmixClient::address_of(int rank) {
  const Value value = get(rank, address_key);
  if (!value || value->type != PMIX_BYTE_OBJECT) fail_for_lack_of_address(rank);
  return {value->data.bo.bytes, value->data.bo.size};
}

std::string PmixClient::host_name_of(int rank) { return get_text(rank, PMIX_HOSTNAME); }

// The fence collects no data, so the launcher fetches an address only when it is asked for. But
// under Slurm 22.05 with PMIx 4.2, such a fence joins only the ranks of each host.
void PmixClient::begin_fence() {
  const bool collects = is_slurm();
  const pmix_status_t status = pmix_.PMIx_Fence_nb(nullptr, 0, collects ? &collect_ : nullptr,
                                                   collects ? 1 : 0, end_fence, nullptr);
  if (status == PMIX_OPERATION_SUCCEEDED) return;
  check(status, "begin a fence");
  in_fence_ = true;
}

void PmixClient::end_fence(pmix_status_t status, void* /*unused*/) {
  fence_status_ = status;
  eventfd_write(fence_event_, 1);
}

bool PmixClient::fence_has_ended() {
  if (eventfd_t count = 0; in_fence_ && eventfd_read(fence_event_, &count) == 0) {
    in_fence_ = false;
    check(fence_status_, "bring the ranks together");
  }
  return !in_fence_;
}

void PmixClient::check(pmix_status_t status, const char* action) const {
  if (status == PMIX_SUCCESS) return;
  fail(ErrorClass::other, "PMIx could not ", action, ": ", pmix_.PMIx_Error_string(status));
}

Value PmixClient::get(pmix_rank_t rank, const char* key) const {
  pmix_proc_t process = self_;
  process.rank = rank;
  pmix_value_t* value = nullptr;
  return Value(pmix_.PMIx_Get(&process, key, nullptr, 0, &value) == PMIX_SUCCESS ? value : nullptr);
}

std::optional<int> PmixClient::get_number(pmix_rank_t rank, const char* key) const {
  const Value value = get(rank, key);
  if (!value || (value->type != PMIX_UINT32 && value->type != PMIX_INT)) return std::nullopt;
  return static_cast<int>(value->data.uint32);
}

std::string PmixClient::get_text(pmix_rank_t rank, const char* key) const {
  const Value value = get(rank, key);
  return value && value->type == PMIX_STRING && value->data.string ? value->data.string : "";
}

}  // namespace

bool speaks_pmix() { return true; }

Ref<Bootstrap> join_pmix() { return make<PmixClient>(); }

}  // namespace tagline
