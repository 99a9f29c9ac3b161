#include "tests/faults/traffic.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace {

using Word = std::uint64_t;
using Words = std::span<Word>;

void insist(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "wrong: %s\n", what);
  MPI_Abort(MPI_COMM_WORLD, 99);
}

class Step {
 public:
  Step(MPI_Comm comm, Word seed) : comm_(comm), seed_(seed), random_(seed) {
    MPI_Comm_rank(comm, &rank_);
    MPI_Comm_size(comm, &size_);
  }
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;

  // The library has given the buffers back, so to touch one of a failed step crashes the rank.
  ~Step() {
    for (const Words room : rooms_) {
      if (is_ok_) {
        munmap(room.data(), room.size_bytes() + 1);
      } else {
        insist(mmap(room.data(), room.size_bytes() + 1, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED,
               "a mapping");
      }
    }
  }

  bool run(bool may_revoke) {
    using Activity = void (Step::*)();
    static constexpr std::array<Activity, 10> activities{
        &Step::pass_on,     &Step::flood,       &Step::gather_from_any, &Step::pass_partitions,
        &Step::collectives, &Step::collectives, &Step::overlap,         &Step::make_comms,
        &Step::use_window,  &Step::use_file};
    constexpr std::size_t first_with_own_comms = 7;
    const std::size_t which = below(activities.size());
    if (may_revoke && which < first_with_own_comms && below(16) == 0) revoker_ = below(size_);
    (this->*activities[which])();
    return is_ok_;
  }

 private:
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }

  // For every protocol, from a word to 2 MiB.
  int some_count(int most_bits = 18) {
    return 1 + below(std::size_t{1} << (most_bits - below(3) * below(most_bits / 2)));
  }

  int next() const { return (rank_ + 1) % size_; }
  int previous() const { return (rank_ + size_ - 1) % size_; }
  Word word(int owner, std::size_t index) const {
    return seed_ * 31 + owner * Word{1'000'003} + index;
  }

  Words room(std::size_t count) {
    void* start = mmap(nullptr, count * sizeof(Word) + 1, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    insist(start != MAP_FAILED, "a mapping");
    return rooms_.emplace_back(static_cast<Word*>(start), count);
  }

  Words own(std::size_t count) {
    const Words data = room(count);
    for (std::size_t i = 0; i < count; ++i) data[i] = word(rank_, i);
    return data;
  }

  void expect(Words data, int owner, const char* what, std::size_t first = 0) const {
    for (std::size_t i = 0; i < data.size(); ++i) insist(data[i] == word(owner, first + i), what);
  }

  // The others may be waiting for this rank, which is about to give up.
  bool ok(int code) {
    if (is_success(code)) return true;
    is_ok_ = false;
    MPIX_Comm_revoke(comm_);
    return false;
  }

  void revoke_if_chosen() const {
    if (rank_ == revoker_) MPIX_Comm_revoke(comm_);
  }

  // For a step that has made something, and must not use it unless all have.
  bool have_all(int code) {
    int flag = is_success(code) ? 1 : 0;
    return ok(MPIX_Comm_agree(comm_, &flag)) && ok(flag != 0 ? MPI_SUCCESS : MPIX_ERR_PROC_FAILED);
  }

  void pass_on() {
    const int count = some_count();
    const Words out = own(count);
    const Words in = room(count);
    const Words spread = room(2 * in.size());
    const int way = below(4);
    MPI_Datatype gaps = MPI_DATATYPE_NULL;
    MPI_Type_vector(count, 1, 2, MPI_UINT64_T, &gaps);
    MPI_Type_commit(&gaps);
    MPI_Request send = MPI_REQUEST_NULL;
    (way == 1 ? MPI_Issend : MPI_Isend)(out.data(), count, MPI_UINT64_T, next(), 0, comm_, &send);
    revoke_if_chosen();
    MPI_Message message = MPI_MESSAGE_NULL;
    const bool is_received =
        way == 2 ? ok(MPI_Recv(spread.data(), 1, gaps, previous(), MPI_ANY_TAG, comm_,
                               MPI_STATUS_IGNORE))
        : way == 3
            ? ok(MPI_Mprobe(previous(), 0, comm_, &message, MPI_STATUS_IGNORE)) &&
                  ok(MPI_Mrecv(in.data(), count, MPI_UINT64_T, &message, MPI_STATUS_IGNORE))
            : ok(MPI_Recv(in.data(), count, MPI_UINT64_T, previous(), 0, comm_, MPI_STATUS_IGNORE));
    for (std::size_t i = 0; way == 2 && i < in.size(); ++i) in[i] = spread[2 * i];
    if (is_received) expect(in, previous(), "a message");
    ok(MPI_Wait(&send, MPI_STATUS_IGNORE));
    MPI_Type_free(&gaps);
  }

  // Enough to fill FIFOs and to run out of credits.
  void flood() {
    constexpr int messages = 300;
    const int count = some_count(12);
    const Words out = own(count);
    const Words in = room(std::size_t{messages} * count);
    std::vector<MPI_Request> sends(messages);
    for (MPI_Request& send : sends)
      MPI_Isend(out.data(), count, MPI_UINT64_T, next(), 1, comm_, &send);
    revoke_if_chosen();
    for (std::size_t i = 0; i < messages && is_ok_; ++i) {
      const Words part = in.subspan(i * count, count);
      if (ok(MPI_Recv(part.data(), count, MPI_UINT64_T, previous(), 1, comm_, MPI_STATUS_IGNORE)))
        expect(part, previous(), "one of many messages");
    }
    for (MPI_Request& send : sends) ok(MPI_Wait(&send, MPI_STATUS_IGNORE));
  }

  void gather_from_any() {
    const int count = some_count();
    const int root = below(size_);
    const bool blocks = below(2) == 0;
    revoke_if_chosen();
    if (rank_ != root) ok(MPI_Send(own(count).data(), count, MPI_UINT64_T, root, 2, comm_));
    for (int i = 1; rank_ == root && i < size_ && is_ok_; ++i) {
      const Words in = room(count);
      MPI_Status status;
      MPI_Request request = MPI_REQUEST_NULL;
      if (!blocks) MPI_Irecv(in.data(), count, MPI_UINT64_T, MPI_ANY_SOURCE, 2, comm_, &request);
      if (ok(blocks ? MPI_Recv(in.data(), count, MPI_UINT64_T, MPI_ANY_SOURCE, 2, comm_, &status)
                    : MPI_Wait(&request, &status))) {
        expect(in, status.MPI_SOURCE, "a message from any rank");
      }
      if (request != MPI_REQUEST_NULL) ok(MPI_Wait(&request, MPI_STATUS_IGNORE));
    }
    if (is_ok_) ok(MPI_Barrier(comm_));
  }

  void pass_partitions() {
    constexpr int parts = 4;
    const int count = some_count(16);
    const Words out = own(std::size_t{parts} * count);
    const Words in = room(out.size());
    std::array<MPI_Request, 2> both{};
    MPI_Precv_init(in.data(), parts, count, MPI_UINT64_T, previous(), 3, comm_, MPI_INFO_NULL,
                   both.data());
    MPI_Psend_init(out.data(), parts, count, MPI_UINT64_T, next(), 3, comm_, MPI_INFO_NULL,
                   &both[1]);
    MPI_Startall(2, both.data());
    MPI_Pready(0, both[1]);
    revoke_if_chosen();
    MPI_Pready_range(1, parts - 1, both[1]);
    if (ok(MPI_Wait(both.data(), MPI_STATUS_IGNORE))) expect(in, previous(), "partitions");
    ok(MPI_Wait(&both[1], MPI_STATUS_IGNORE));
    for (MPI_Request& request : both) MPI_Request_free(&request);
  }

  void expect_sums(Words sums, int ranks, std::size_t first = 0) const {
    for (std::size_t i = 0; i < sums.size(); ++i) {
      insist(sums[i] == ranks * word(0, first + i) + Word{1'000'003} * ranks * (ranks - 1) / 2,
             "a sum");
    }
  }

  void collective() {
    const std::size_t count = some_count(15);
    const auto each = static_cast<int>(count);
    const int root = below(size_);
    const Words out = own(count * size_);
    const Words in = room(out.size());
    const auto expect_blocks = [&](std::size_t first, const char* what) {
      for (int owner = 0; owner < size_; ++owner)
        expect(in.subspan(owner * count, count), owner, what, first);
    };
    switch (below(8)) {
      case 0:
        if (ok(MPI_Bcast(out.data(), each * size_, MPI_UINT64_T, root, comm_)))
          expect(out, root, "a broadcast");
        return;
      case 1:
        if (ok(MPI_Allreduce(out.data(), in.data(), each * size_, MPI_UINT64_T, MPI_SUM, comm_)))
          expect_sums(in, size_);
        return;
      case 2:
        if (ok(MPI_Allgather(out.data(), each, MPI_UINT64_T, in.data(), each, MPI_UINT64_T, comm_)))
          expect_blocks(0, "an allgather");
        return;
      case 3:
        if (ok(MPI_Alltoall(out.data(), each, MPI_UINT64_T, in.data(), each, MPI_UINT64_T, comm_)))
          expect_blocks(rank_ * count, "an alltoall");
        return;
      case 4:
        if (ok(MPI_Gather(out.data(), each, MPI_UINT64_T, in.data(), each, MPI_UINT64_T, root,
                          comm_)) &&
            rank_ == root)
          expect_blocks(0, "a gather");
        return;
      case 5:
        if (ok(MPI_Scan(out.data(), in.data(), each, MPI_UINT64_T, MPI_SUM, comm_)))
          expect_sums(in.first(count), rank_ + 1);
        return;
      case 6:
        if (ok(MPI_Reduce_scatter_block(out.data(), in.data(), each, MPI_UINT64_T, MPI_SUM, comm_)))
          expect_sums(in.first(count), size_, rank_ * count);
        return;
      default: ok(MPI_Barrier(comm_));
    }
  }

  void collectives() {
    for (int i = 0; i < 6 && is_ok_; ++i) {
      if (i == 3) revoke_if_chosen();
      collective();
    }
  }

  void overlap() {
    const int count = some_count(16);
    const Words out = own(count);
    const std::array sums{room(count), room(count), room(count)};
    std::array<MPI_Request, 3> requests{};
    MPI_Iallreduce(out.data(), sums[0].data(), count, MPI_UINT64_T, MPI_SUM, comm_,
                   requests.data());
    MPI_Iallreduce(out.data(), sums[1].data(), count, MPI_UINT64_T, MPI_SUM, comm_, &requests[1]);
    MPI_Allreduce_init(out.data(), sums[2].data(), count, MPI_UINT64_T, MPI_SUM, comm_,
                       MPI_INFO_NULL, &requests[2]);
    MPI_Start(&requests[2]);
    revoke_if_chosen();
    for (std::size_t i = 0; i < requests.size(); ++i) {
      if (ok(MPI_Wait(&requests[i], MPI_STATUS_IGNORE))) expect_sums(sums[i], size_);
    }
    MPI_Request_free(&requests[2]);
  }

  // A half that has lost nobody must still learn that the other has.
  void make_comms() {
    if (size_ < 2) return;
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Comm merged = MPI_COMM_NULL;
    if (have_all(MPI_Comm_split(comm_, rank_ % 2, rank_, &half)) &&
        have_all(MPI_Intercomm_create(half, 0, comm_, 1 - rank_ % 2, 4, &inter))) {
      int flag = rank_ % 2 + 1;
      const int code = MPIX_Comm_agree(inter, &flag);
      insist(!is_success(code) || flag == 2 - rank_ % 2, "the other group's flag");
      int size = 0;
      if (ok(MPI_Intercomm_merge(inter, rank_ % 2, &merged)))
        insist(MPI_Comm_size(merged, &size) == MPI_SUCCESS && size == size_, "a merge");
    }
    for (MPI_Comm made : {half, inter, merged}) {
      if (made != MPI_COMM_NULL) MPI_Comm_free(&made);
    }
  }

  void use_window() {
    const int count = some_count(16);
    const auto bytes = static_cast<MPI_Aint>(2 * sizeof(Word) * count);
    Word* base = room(2 * static_cast<std::size_t>(count)).data();
    MPI_Win window = MPI_WIN_NULL;
    if (!ok(below(2) == 0 ? MPI_Win_create(base, bytes, sizeof(Word), MPI_INFO_NULL, comm_, &window)
                          : MPI_Win_allocate(bytes, sizeof(Word), MPI_INFO_NULL, comm_,
                                             static_cast<void*>(&base), &window))) {
      return;
    }
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    const Words exposed(base, 2 * static_cast<std::size_t>(count));
    std::ranges::fill(exposed, 0);
    access(window, exposed.first(count), exposed.last(count));
    insist(MPI_Win_free(&window) == MPI_SUCCESS && window == MPI_WIN_NULL, "freeing a window");
  }

  void access(MPI_Win window, Words put_here, Words summed_here) {
    const auto count = static_cast<int>(put_here.size());
    const Words out = own(count);
    const Words in = room(count);
    const int lock = below(2) == 0 ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE;
    if (!ok(MPI_Win_fence(0, window)) ||
        !ok(MPI_Put(out.data(), count, MPI_UINT64_T, next(), 0, count, MPI_UINT64_T, window)) ||
        !ok(MPI_Win_fence(0, window)))
      return;
    expect(put_here, previous(), "a put");

    if (!ok(MPI_Win_lock(lock, 0, 0, window)) ||
        !ok(MPI_Accumulate(out.data(), count, MPI_UINT64_T, 0, count, count, MPI_UINT64_T, MPI_SUM,
                           window)) ||
        !ok(MPI_Get(in.data(), count, MPI_UINT64_T, 0, 0, count, MPI_UINT64_T, window)) ||
        !ok(MPI_Win_unlock(0, window))) {
      return;
    }
    expect(in, size_ - 1, "a get");

    MPI_Group all = MPI_GROUP_NULL;
    MPI_Win_get_group(window, &all);
    if (ok(MPI_Win_post(all, 0, window)) && ok(MPI_Win_start(all, 0, window)) &&
        ok(MPI_Win_complete(window)) && ok(MPI_Win_wait(window)) && rank_ == 0) {
      expect_sums(summed_here, size_);
    }
    MPI_Group_free(&all);
  }

  void use_file() {
    const int count = some_count(12);
    const std::string name = "file" + std::to_string(seed_);
    MPI_File file = MPI_FILE_NULL;
    if (!ok(MPI_File_open(comm_, name.c_str(),
                          MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                          &file)))
      return;
    const Words out = own(count);
    const Words in = room(count);
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    MPI_Type_create_resized(MPI_UINT64_T, 0, static_cast<MPI_Aint>(size_ * sizeof(Word)), &spread);
    MPI_Type_commit(&spread);
    if (ok(MPI_File_write_shared(file, out.data(), 1, MPI_UINT64_T, MPI_STATUS_IGNORE)) &&
        ok(MPI_File_set_view(file, static_cast<MPI_Offset>((size_ + rank_) * sizeof(Word)),
                             MPI_UINT64_T, spread, "native", MPI_INFO_NULL)) &&
        ok(MPI_File_write_at_all(file, 0, out.data(), count, MPI_UINT64_T, MPI_STATUS_IGNORE)) &&
        ok(MPI_File_read_at_all(file, 0, in.data(), count, MPI_UINT64_T, MPI_STATUS_IGNORE))) {
      expect(in, rank_, "a file");
    }
    MPI_Type_free(&spread);
    ok(MPI_File_close(&file));
    insist(file == MPI_FILE_NULL, "closing a file");
  }

  MPI_Comm comm_;
  Word seed_;
  std::mt19937_64 random_;
  int rank_ = 0;
  int size_ = 0;
  int revoker_ = -1;
  bool is_ok_ = true;
  std::vector<Words> rooms_;
};

}  // namespace

bool take_traffic_step(MPI_Comm comm, std::uint64_t seed, bool may_revoke) {
  return Step(comm, seed).run(may_revoke);
}

bool is_success(int code) {
  if (code == MPI_SUCCESS) return true;
  char words[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, words, &length);
  insist(code == MPIX_ERR_PROC_FAILED || code == MPIX_ERR_PROC_FAILED_PENDING ||
             code == MPIX_ERR_REVOKED,
         words);
  return false;
}
