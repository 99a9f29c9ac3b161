#include "runtime/io/direct.hpp"

#include <algorithm>
#include <memory>

#include "runtime/io/slice.hpp"

namespace tagline::io {
namespace {

// Small enough to stay in the cache between two copies.
constexpr std::int64_t staging_bytes = 512 << 10;

// Through a mapping, a piece may cost a page fault, which is dearer than a system call. It pays for
// pieces and gaps up to `widest_narrow_gap`, if this many lie together.
constexpr std::int64_t fewest_mapped_runs = 8;
// Reads are cheaper than writes, so for them it also takes this much of the file.
constexpr std::int64_t shortest_loaded = 64 << 10;

std::int64_t write_runs(const PosixFile& file, const Selection& selection, const std::byte* in) {
  for (RunCursor runs(*selection.type, selection.offset, selection.length); !runs.done();) {
    const Run run = runs.next();
    file.write({selection.origin + run.displacement, run.length}, in);
    in += run.length;
  }
  return selection.length;
}

std::int64_t read_runs(const PosixFile& file, const Selection& selection, std::byte* out) {
  std::int64_t done = 0;
  for (RunCursor runs(*selection.type, selection.offset, selection.length); !runs.done();) {
    Run run = runs.next();
    run.displacement += selection.origin;
    if (const std::int64_t got = file.read(run, out + done); got < run.length) return done + got;
    done += run.length;
  }
  return done;
}

// Where short runs lie close together, one read takes in the gaps as well.
std::int64_t read_sifting(const PosixFile& file, const Selection& selection, std::byte* out) {
  const auto sieve = std::make_unique_for_overwrite<std::byte[]>(staging_bytes);
  std::int64_t done = 0;
  while (done < selection.length) {
    const Selection rest = selection.part(done, std::min(selection.length - done, staging_bytes));
    const Selection near = rest.part(0, rest.bytes_before(rest.position_of(0) + staging_bytes));
    const Run hull = near.hull();
    std::int64_t got = 0;
    if (hull.length > near.length / near.mean_run * cheap_gap) {
      got = read_runs(file, near, out + done);
    } else {
      got = near.bytes_before(hull.displacement + file.read(hull, sieve.get()));
      if (got > 0) {
        const auto wanted = slice(*near.type, near.origin - hull.displacement, near.offset, got);
        pack({sieve.get(), 1, wanted.get()}, 0, out + done, got);
      }
    }
    done += got;
    if (got < near.length) break;
  }
  return done;
}

std::int64_t move_by_calls(const PosixFile& file, Direction direction, const Selection& selection,
                           std::byte* data) {
  if (direction == Direction::write) return write_runs(file, selection, data);
  const bool has_short_runs = selection.mean_run < std::min(selection.length, cheap_gap);
  if (selection.is_increasing && has_short_runs) return read_sifting(file, selection, data);
  return read_runs(file, selection, data);
}

bool move_by_mapping(const PosixFile& file, Direction direction, const Selection& near,
                     std::byte* data) {
  const Run hull = near.hull();
  if (direction == Direction::read && hull.length < shortest_loaded) return false;
  const auto pieces = slice(*near.type, near.origin - hull.displacement, near.offset, near.length);
  if (direction == Direction::read) {
    return file.load(
        hull, [&](std::byte* memory) { pack({memory, 1, pieces.get()}, 0, data, near.length); });
  }
  return file.store(hull, near.length, data + near.length - 1, [&](std::byte* memory) {
    unpack({memory, 1, pieces.get()}, 0, data, near.length);
  });
}

std::int64_t move_bytes(const PosixFile& file, Direction direction, const Selection& selection,
                        std::byte* data) {
  const std::int64_t runs = std::min(selection.length, selection.mean_cluster) / selection.mean_run;
  if (!file.is_local() || !selection.is_increasing || selection.mean_run > widest_narrow_gap ||
      runs < fewest_mapped_runs)
    return move_by_calls(file, direction, selection, data);
  std::int64_t done = 0;
  while (done < selection.length) {
    const Selection rest = selection.part(done, selection.length - done);
    const Selection near =
        rest.part(0, rest.bytes_before(rest.position_of(0) + PosixFile::longest_mapped));
    const std::int64_t moved = move_by_mapping(file, direction, near, data + done)
                                   ? near.length
                                   : move_by_calls(file, direction, near, data + done);
    done += moved;
    if (moved < near.length) break;
  }
  return done;
}

}  // namespace

std::int64_t move_directly(const PosixFile& file, Direction direction, const Selection& selection,
                           const Buffer& data) {
  if (selection.length == 0) return 0;
  const PosixFile::Coherence coherence(file, selection.hull(), direction);
  if (data.is_contiguous()) return move_bytes(file, direction, selection, data.start());
  const std::int64_t most = std::min(selection.length, staging_bytes);
  const auto staging = std::make_unique_for_overwrite<std::byte[]>(most);
  std::int64_t done = 0;
  while (done < selection.length) {
    const Selection part = selection.part(done, std::min(most, selection.length - done));
    if (direction == Direction::write) pack(data, done, staging.get(), part.length);
    const std::int64_t moved = move_bytes(file, direction, part, staging.get());
    if (direction == Direction::read) unpack(data, done, staging.get(), moved);
    done += moved;
    if (moved < part.length) break;
  }
  return done;
}

}  // namespace tagline::io
