// GPU buffers in each kind of call. These run on the stand-in driver and on a real one.
#include <unistd.h>

#include <string>

#include "include/mpi-ext.h"
#include "tests/gpu/memory.hpp"

namespace {

constexpr int counts[] = {0, 1, 6, 300, 9000, 65536, 700001};

// A committed type of ints, and the indices that it selects, in order.
struct Shape {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  Ints indices;
};

std::vector<Shape> shapes(int rows) {
  std::vector<Shape> all(4);
  MPI_Type_vector(rows, 2, 5, MPI_INT, &all[0].type);
  Ints lengths, starts;
  MPI_Datatype members = MPI_DATATYPE_NULL, element = MPI_DATATYPE_NULL,
               backwards = MPI_DATATYPE_NULL;
  MPI_Type_indexed(2, Ints{1, 2}.data(), Ints{0, 2}.data(), MPI_INT, &members);
  MPI_Type_create_resized(members, 0, 5 * sizeof(int), &element);
  MPI_Type_contiguous(rows, element, &all[1].type);
  const int few = std::min(rows, 200);
  MPI_Type_vector(few, 1, -5, MPI_INT, &backwards);
  const MPI_Aint last = 5 * MPI_Aint{sizeof(int)} * (few - 1);
  MPI_Type_create_hindexed_block(1, 1, &last, backwards, &all[2].type);
  for (int row = 0; row < rows; ++row) {
    all[0].indices.insert(all[0].indices.end(), {5 * row, 5 * row + 1});
    all[1].indices.insert(all[1].indices.end(), {5 * row, 5 * row + 2, 5 * row + 3});
    if (row >= few) continue;
    all[2].indices.push_back(5 * (few - 1 - row));
    lengths.push_back(1 + row * row % 3);
    starts.push_back(5 * row + row % 2);
    for (int i = 0; i < lengths.back(); ++i) all[3].indices.push_back(starts.back() + i);
  }
  MPI_Type_indexed(few, lengths.data(), starts.data(), MPI_INT, &all[3].type);
  for (MPI_Datatype* part : {&members, &element, &backwards}) MPI_Type_free(part);
  for (Shape& shape : all) OK(MPI_Type_commit(&shape.type));
  return all;
}

void for_each_shape(int rows, const auto& test) {
  for (Shape& shape : shapes(rows)) {
    test(shape);
    OK(MPI_Type_free(&shape.type));
  }
}

// What is left of counting(count, first) after it has been copied over -1 with that shape.
Ints selected(const Shape& shape, int count, int first) {
  Ints values(count, -1);
  for (const int index : shape.indices) values[index] = first + index;
  return values;
}

}  // namespace

GPU_TEST(
    "a message of any length goes between all kinds of memory, and leaves the rest of the room") {
  in_all_memory([&](Memory from, Memory to) {
    for (const int count : counts) {
      const Array data(from, counting(count, rank));
      const Array room(to, Ints(count + 3, -1));
      MPI_Status status;
      OK(MPI_Sendrecv(data.at(), count, MPI_INT, next, 0, room.at(), count + 3, MPI_INT, previous,
                      0, MPI_COMM_WORLD, &status));
      Ints expected = counting(count, previous);
      expected.resize(count + 3, -1);
      REQUIRE(room.holds(expected));
      REQUIRE(count_in(status, MPI_INT) == count);
    }
  });
}

GPU_TEST("many long messages may be under way at once") {
  constexpr int messages = 24, count = 150000;
  const Array data(Memory::device, counting(messages * count, rank));
  const Array room(Memory::device, Ints(std::size_t{messages} * count));
  std::vector<MPI_Request> requests;
  for (int i = 0; i < messages; ++i) {
    OK(MPI_Irecv(room.at(std::int64_t{i} * count), count, MPI_INT, previous, i, MPI_COMM_WORLD,
                 &requests.emplace_back()));
    OK(MPI_Isend(data.at(std::int64_t{i} * count), count, MPI_INT, next, i, MPI_COMM_WORLD,
                 &requests.emplace_back()));
  }
  OK(MPI_Waitall(2 * messages, requests.data(), MPI_STATUSES_IGNORE));
  REQUIRE(room.holds(counting(messages * count, previous)));
}

GPU_TEST("a datatype with gaps moves its own bytes and no others") {
  for (const int rows : {3, 40001}) {
    for_each_shape(rows, [&](const Shape& shape) {
      in_all_memory([&](Memory from, Memory to) {
        const Array data(from, counting(5 * rows, rank));
        const Array room(to, Ints(5L * rows, -1));
        OK(MPI_Sendrecv(data.at(), 1, shape.type, next, 0, room.at(), 1, shape.type, previous, 0,
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        REQUIRE(room.holds(selected(shape, 5 * rows, previous)));
      });
    });
  }
}

GPU_TEST("one datatype may join variables of the host and of a device") {
  int head = rank, tail = -rank;
  const Array body(Memory::device, counting(1000, rank));
  MPI_Aint addresses[3];
  MPI_Get_address(&head, &addresses[0]);
  MPI_Get_address(body.at(), &addresses[1]);
  MPI_Get_address(&tail, &addresses[2]);
  MPI_Datatype type = MPI_DATATYPE_NULL;
  OK(MPI_Type_create_hindexed(3, Ints{1, 1000, 1}.data(), addresses, MPI_INT, &type));
  OK(MPI_Type_commit(&type));
  OK(MPI_Sendrecv_replace(MPI_BOTTOM, 1, type, next, 0, previous, 0, MPI_COMM_WORLD,
                          MPI_STATUS_IGNORE));
  REQUIRE((head == previous && tail == -previous && body.holds(counting(1000, previous))));
  OK(MPI_Type_free(&type));
}

GPU_TEST("the regions of a custom datatype may lie on a device") {
  const auto count_regions = [](void*, void*, MPI_Count, MPI_Count* regions) {
    return *regions = 1, MPI_SUCCESS;
  };
  const auto list_regions = [](void*, void* object, MPI_Count, MPI_Count, void** bases,
                               MPI_Count* lengths, MPI_Datatype*) {
    bases[0] = static_cast<Array*>(object)->at();
    lengths[0] = static_cast<MPI_Count>(static_cast<Array*>(object)->bytes());
    return MPI_SUCCESS;
  };
  MPI_Datatype type = MPI_DATATYPE_NULL;
  OK(MPIX_Type_create_custom(nullptr, nullptr, nullptr, nullptr, nullptr, count_regions,
                             list_regions, nullptr, 0, &type));
  Array data(Memory::device, counting(100000, rank));
  Array room(Memory::device, Ints(100000));
  OK(MPI_Sendrecv(&data, 1, type, next, 0, &room, 1, type, previous, 0, MPI_COMM_WORLD,
                  MPI_STATUS_IGNORE));
  REQUIRE(room.holds(counting(100000, previous)));
  OK(MPI_Type_free(&type));
}

GPU_TEST("both the data and its packed form may lie on a device") {
  for_each_shape(1000, [&](const Shape& shape) {
    in_all_memory([&](Memory first, Memory second) {
      const Array data(first, counting(5000, 7));
      const Array packed(second, Ints(2 * shape.indices.size()));
      const auto bytes = static_cast<int>(packed.bytes());
      int position = 0;
      OK(MPI_Pack(data.at(), 1, shape.type, packed.at(), bytes, &position, MPI_COMM_WORLD));
      MPI_Aint external = position;
      OK(MPI_Pack_external("external32", data.at(), 1, shape.type, packed.at(), bytes, &external));

      data.set(Ints(5000, -1));
      position = 0;
      OK(MPI_Unpack(packed.at(), bytes, &position, data.at(), 1, shape.type, MPI_COMM_WORLD));
      REQUIRE(data.holds(selected(shape, 5000, 7)));
      data.set(Ints(5000, -1));
      external = position;
      OK(MPI_Unpack_external("external32", packed.at(), bytes, &external, data.at(), 1,
                             shape.type));
      REQUIRE(data.holds(selected(shape, 5000, 7)));
    });
  });
}

GPU_TEST("collectives take all kinds of memory, which need not be the same at all ranks") {
  in_all_memory([&](Memory from, Memory to) {
    for (const int count : {2, 70000}) {
      const int total = count * size;
      const Array data(from, counting(total, rank));
      const Array room(to, Ints(total));
      Ints sums(total), blocks(total);
      for (int i = 0; i < total; ++i) {
        sums[i] = size * i + size * (size - 1) / 2;
        blocks[i] = i / count + rank * count + i % count;
      }
      OK(MPI_Allreduce(data.at(), room.at(), total, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
      REQUIRE(room.holds(sums));
      OK(MPI_Reduce_scatter_block(data.at(), room.at(), count, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
      REQUIRE(room.values()[count - 1] == sums[(rank + 1) * count - 1]);
      OK(MPI_Alltoall(data.at(), count, MPI_INT, room.at(), count, MPI_INT, MPI_COMM_WORLD));
      REQUIRE(room.holds(blocks));
      OK(MPI_Scan(data.at(), room.at(), total, MPI_INT, MPI_MIN, MPI_COMM_WORLD));
      REQUIRE(room.holds(counting(total, 0)));
      OK(MPI_Reduce_local(data.at(), room.at(), total, MPI_INT, MPI_MAX));
      REQUIRE(room.holds(counting(total, rank)));
      OK(MPI_Bcast(room.at(), total, MPI_INT, size - 1, MPI_COMM_WORLD));
      REQUIRE(room.holds(counting(total, size - 1)));
    }
  });
}

GPU_TEST("a persistent reduction reads its buffer at each start, and outlives its datatype") {
  const auto add = [](void* in, void* inout, int* count, MPI_Datatype*) {
    for (int i = 0; i < 2 * *count; ++i) static_cast<int*>(inout)[i] += static_cast<int*>(in)[i];
  };
  MPI_Op op = MPI_OP_NULL;
  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Op_create(add, 1, &op));
  OK(MPI_Type_contiguous(2, MPI_INT, &pair));
  OK(MPI_Type_commit(&pair));
  const Array data(Memory::device, Ints(20));
  OK(MPI_Allreduce_init(MPI_IN_PLACE, data.at(), 10, pair, op, MPI_COMM_WORLD, MPI_INFO_NULL,
                        &request));
  OK(MPI_Type_free(&pair));
  for (const int value : {3, 5}) {
    data.set(Ints(20, value));
    OK(MPI_Start(&request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    REQUIRE(data.holds(Ints(20, value * size)));
  }
  OK(MPI_Request_free(&request));
  OK(MPI_Op_free(&op));
}

GPU_TEST("a window's memory and the buffers of its accesses may lie on a device") {
  constexpr int count = 30000;
  const bool is_dynamic = GENERATE(false, true);
  in_all_memory([&](Memory exposed, Memory local) {
    const Array memory(exposed, Ints(count));
    const Array data(local, counting(count, rank));
    const Array room(local, Ints(count));
    MPI_Win window = MPI_WIN_NULL;
    std::vector<MPI_Aint> starts(size);
    const auto bytes = static_cast<MPI_Aint>(memory.bytes());
    if (is_dynamic) {
      OK(MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window));
      OK(MPI_Win_attach(window, memory.at(), bytes));
      MPI_Get_address(memory.at(), &starts[rank]);
      OK(MPI_Allgather(MPI_IN_PLACE, 1, MPI_AINT, starts.data(), 1, MPI_AINT, MPI_COMM_WORLD));
    } else {
      OK(MPI_Win_create(memory.at(), bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window));
    }
    OK(MPI_Win_fence(0, window));
    OK(MPI_Put(data.at(), count, MPI_INT, next, starts[next], count, MPI_INT, window));
    OK(MPI_Win_fence(0, window));
    REQUIRE(memory.holds(counting(count, previous)));
    OK(MPI_Win_fence(0, window));
    OK(MPI_Accumulate(data.at(), count, MPI_INT, rank, starts[rank], count, MPI_INT, MPI_MAX,
                      window));
    OK(MPI_Win_fence(0, window));
    OK(MPI_Get(room.at(), count, MPI_INT, next, starts[next], count, MPI_INT, window));
    OK(MPI_Win_fence(MPI_MODE_NOSUCCEED, window));
    const int first = std::max(rank, next);
    REQUIRE(room.holds(counting(count, first)));

    OK(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window));
    OK(MPI_Compare_and_swap(data.at(50), room.at(), room.at(1), MPI_INT, next, starts[next],
                            window));
    OK(MPI_Win_flush(next, window));
    OK(MPI_Fetch_and_op(data.at(9), room.at(2), MPI_INT, next, starts[next], MPI_SUM, window));
    OK(MPI_Win_unlock(next, window));
    REQUIRE((room.values()[1] == first && room.values()[2] == rank + 50));
    OK(MPI_Win_free(&window));
    REQUIRE(memory.values()[0] == 2 * previous + 59);
  });
}

GPU_TEST("files are written from a device and read into one") {
  int leader = getpid();
  OK(MPI_Bcast(&leader, 1, MPI_INT, 0, MPI_COMM_WORLD));
  const std::string path = "gpu-test-" + std::to_string(leader);
  const char* representation = GENERATE("native", "external32");
  MPI_File file = MPI_FILE_NULL;
  OK(MPI_File_open(MPI_COMM_WORLD, path.c_str(),
                   MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                   &file));
  MPI_Datatype interleaved = MPI_DATATYPE_NULL;
  OK(MPI_Type_create_resized(MPI_INT, 0, 4L * size, &interleaved));
  OK(MPI_Type_commit(&interleaved));
  OK(MPI_File_set_view(file, 4L * rank, MPI_INT, interleaved, representation, MPI_INFO_NULL));
  int first = rank;
  for_each_shape(2000, [&](const Shape& shape) {
    const Array data(Memory::device, counting(10000, ++first));
    const Array room(Memory::device, Ints(10000, -1));
    OK(MPI_File_write_at_all(file, 0, data.at(), 1, shape.type, MPI_STATUS_IGNORE));
    OK(MPI_File_read_at(file, 0, room.at(), 1, shape.type, MPI_STATUS_IGNORE));
    REQUIRE(room.holds(selected(shape, 10000, first)));
    OK(MPI_File_write_at(file, 0, data.at(), 10000, MPI_INT, MPI_STATUS_IGNORE));
    OK(MPI_File_read_at_all(file, 0, room.at(), 10000, MPI_INT, MPI_STATUS_IGNORE));
    REQUIRE(room.holds(counting(10000, first)));
  });
  OK(MPI_Type_free(&interleaved));
  OK(MPI_File_close(&file));
}

GPU_TEST("the library says that it takes CUDA's memory") {
  REQUIRE(MPIX_Query_cuda_support() == 1);
  MPI_Info info = MPI_INFO_NULL;
  char kinds[100];
  int room = sizeof kinds, is_set = 0;
  OK(MPI_Comm_get_info(MPI_COMM_WORLD, &info));
  OK(MPI_Info_get_string(info, "mpi_memory_alloc_kinds", &room, kinds, &is_set));
  REQUIRE(std::string(kinds) == "mpi,system,cuda");
  OK(MPI_Info_free(&info));
}
