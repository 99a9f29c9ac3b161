// What a blocking call waits for. It is put into words only when a wait has lasted long.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/base/process_id.hpp"

namespace tagline {

class Comm;

// One thing that has yet to happen.
struct Need {
  // Set in the sequence numbers of nonblocking collectives, which are counted apart.
  static constexpr std::uint32_t nonblocking_sequences = 1U << 31;

  // Whether it cannot happen any more once all its providers finalize.
  bool fails_with_providers() const { return !is_external && !is_met_by_finalizing; }

  std::string what;                   // "from rank 0, tag 7, on MPI_COMM_WORLD"
  std::vector<ProcessId> providers;   // Any one of them could make it happen.
  bool is_external = false;           // So could something outside the job's MPI calls.
  bool is_cancellable = false;        // Another thread could end it with MPI_Cancel.
  bool is_met_by_finalizing = false;  // A provider that finalizes may still pass it on.
  // The collective that it is part of, if any.
  const Comm* collective_on = nullptr;
  std::uint32_t sequence = 0;
  int root = -1;
};

struct Needs {
  std::vector<Need> items;
  bool one_suffices = false;  // As in MPI_Waitany.
  bool is_final = false;      // The process is done with MPI, and only waits for the others to be.
  bool awaits_other_job = false;  // At a port, where any job may yet come, or to part from one.
};

class Awaited {
 public:
  virtual void describe(Needs& needs) const = 0;
  // A descriptor that turns readable when the wait may be over, if UCX's would not.
  virtual int descriptor() const { return -1; }

 protected:
  ~Awaited() = default;
};

// An Awaited made of a function that fills in Needs.
template <class Describe>
class DescribedBy final : public Awaited {
 public:
  explicit DescribedBy(Describe describer) : describer_(describer) {}
  void describe(Needs& needs) const override { describer_(needs); }

 private:
  Describe describer_;
};

}  // namespace tagline
