// Cartesian topologies.
#include "libmpi/comm/topology_arguments.hpp"

using namespace tagline;

namespace {

const Cartesian& grid_of(const Comm& comm) { return arg::topology<Cartesian>(comm, "Cartesian"); }

int dimension_count(const Cartesian& grid) { return static_cast<int>(grid.dimensions().size()); }

template <class Length>
std::span<Length> lengths(Length* dims, int ndims) {
  if (ndims < 0) fail(ErrorClass::dims, "ndims is negative: ", ndims);
  const std::span<Length> all = arg::array(dims, ndims, "dims");
  for (const int length : all) {
    if (length < 0) fail(ErrorClass::dims, "a dimension has the negative length ", length);
  }
  return all;
}

int node_count(Comm& comm, int ndims, const int* dims) {
  std::int64_t nodes = 1;
  for (const int length : lengths(dims, ndims)) {
    nodes *= length;
    if (nodes > comm.size()) {
      fail(ErrorClass::arg, "the grid has more nodes than the ", comm.size(), " ranks of ",
           comm.label());
    }
  }
  arg::intracommunicator(comm);
  return static_cast<int>(nodes);
}

void require_room(const Cartesian& grid, int maxdims) {
  if (maxdims < dimension_count(grid)) {
    fail(ErrorClass::arg, "maxdims is ", maxdims, ", but the grid has ", dimension_count(grid),
         " dimensions");
  }
}

}  // namespace

int PMPI_Dims_create(int nnodes, int ndims, int dims[]) {
  return guarded(fn::Dims_create, [&] {
    if (nnodes < 1) fail(ErrorClass::dims, "nnodes is not positive: ", nnodes);
    int rest = nnodes;
    int open = 0;
    for (const int length : lengths(dims, ndims)) {
      if (length == 0) {
        ++open;
      } else if (rest % length == 0) {
        rest /= length;
      } else {
        fail(ErrorClass::dims, "the given lengths do not divide ", nnodes, " nodes");
      }
    }
    if (open == 0 && rest != 1)
      fail(ErrorClass::dims, "the given lengths do not make ", nnodes, " nodes");
    const std::vector<int> factors = balanced_factors(rest, open);
    auto next = factors.begin();
    for (int& length : lengths(dims, ndims)) {
      if (length == 0) length = *next++;
    }
  });
}

int PMPI_Cart_create(MPI_Comm comm_old, int ndims, const int dims[], const int periods[],
                     int /*reorder*/, MPI_Comm* comm_cart) {
  return make_comm(fn::Cart_create, comm_old, comm_cart, [&](Comm& c) {
    const int nodes = node_count(c, ndims, dims);
    std::vector<Cartesian::Dimension> dimensions;
    for (const int is_periodic : arg::list(periods, ndims, "periods")) {
      dimensions.push_back({dims[dimensions.size()], is_periodic != 0});
    }
    Ref<Comm> grid = first_ranks(c, nodes);
    if (grid) grid->topology = make<Cartesian>(std::move(dimensions), grid->rank());
    return grid;
  });
}

int PMPI_Cart_map(MPI_Comm comm, int ndims, const int dims[], const int /*periods*/[],
                  int* newrank) {
  return guarded(fn::Cart_map, comm, [&](Comm& c) {
    arg::out(newrank, "newrank") = rank_among_first(c, node_count(c, ndims, dims));
  });
}

int PMPI_Cart_sub(MPI_Comm comm, const int remain_dims[], MPI_Comm* newcomm) {
  return make_comm(fn::Cart_sub, comm, newcomm, [&](Comm& c) {
    const Cartesian& grid = grid_of(c);
    const auto remains = arg::list(remain_dims, dimension_count(grid), "remain_dims");
    std::vector<int> origin = grid.coordinates_of(c.rank());
    std::vector<Cartesian::Dimension> kept;
    for (std::size_t i = 0; i < remains.size(); ++i) {
      if (remains[i] == 0) continue;
      origin[i] = 0;
      kept.push_back(grid.dimensions()[i]);
    }
    Ref<Comm> part = construct::split(c, grid.rank_at(origin), 0);
    part->topology = make<Cartesian>(std::move(kept), part->rank());
    return part;
  });
}

int PMPI_Cartdim_get(MPI_Comm comm, int* ndims) {
  return guarded(fn::Cartdim_get, comm,
                 [&](Comm& c) { arg::out(ndims, "ndims") = dimension_count(grid_of(c)); });
}

int PMPI_Cart_get(MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]) {
  return guarded(fn::Cart_get, comm, [&](Comm& c) {
    const Cartesian& grid = grid_of(c);
    require_room(grid, maxdims);
    for (int i = 0; i < dimension_count(grid); ++i) {
      arg::not_null(dims, "dims")[i] = grid.dimensions()[i].length;
      arg::not_null(periods, "periods")[i] = grid.dimensions()[i].is_periodic ? 1 : 0;
    }
    write_list(grid.coordinates_of(c.rank()), coords, maxdims, "coords");
  });
}

int PMPI_Cart_rank(MPI_Comm comm, const int coords[], int* rank) {
  return guarded(fn::Cart_rank, comm, [&](Comm& c) {
    const Cartesian& grid = grid_of(c);
    arg::out(rank, "rank") = grid.rank_at(arg::list(coords, dimension_count(grid), "coords"));
  });
}

int PMPI_Cart_coords(MPI_Comm comm, int rank, int maxdims, int coords[]) {
  return guarded(fn::Cart_coords, comm, [&](Comm& c) {
    const Cartesian& grid = grid_of(c);
    require_room(grid, maxdims);
    write_list(grid.coordinates_of(arg::node(c, rank)), coords, maxdims, "coords");
  });
}

int PMPI_Cart_shift(MPI_Comm comm, int direction, int disp, int* rank_source, int* rank_dest) {
  return guarded(fn::Cart_shift, comm, [&](Comm& c) {
    const Cartesian& grid = grid_of(c);
    if (direction < 0 || direction >= dimension_count(grid)) {
      fail(ErrorClass::arg, "there is no direction ", direction, " in a grid of ",
           dimension_count(grid), " dimensions");
    }
    const auto neighbor = [&](std::int64_t steps) {
      const int rank = grid.shifted(c.rank(), direction, steps);
      return rank == null_process ? MPI_PROC_NULL : rank;
    };
    arg::out(rank_source, "rank_source") = neighbor(-std::int64_t{disp});
    arg::out(rank_dest, "rank_dest") = neighbor(disp);
  });
}

PROFILING_ALIASES(comm_cartesian);
