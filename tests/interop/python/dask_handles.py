"""Pickles MPI objects, and uses them on Dask workers that no launcher started."""

import os
import pickle

import numpy as np
from distributed import Client
from mpi4py import MPI


def use(handles: dict) -> int:
    assert MPI.Get_library_version().startswith("Tagline")
    assert handles["null"] == MPI.COMM_NULL
    assert handles["self"] == MPI.COMM_SELF
    assert handles["world"] == MPI.COMM_WORLD
    numbers = np.arange(12, dtype="i")
    for comm in handles["self"], handles["world"]:
        assert comm.size == 1
        column = np.zeros(3, dtype="i")
        comm.Sendrecv([numbers, 1, handles["column"]], 0, recvbuf=column)
        assert column.tolist() == [0, 4, 8]
        assert comm.allreduce(7, handles["sum"]) == 7
    totals = numbers.copy()
    handles["sum"].Reduce_local(numbers, totals)
    pickle.loads(handles["difference"]).Reduce_local(5 * numbers, totals)
    assert np.array_equal(totals, 3 * numbers)
    record = handles["record"]
    assert (record.size, record.extent, record.combiner) == (20, 64, MPI.COMBINER_RESIZED)
    return os.getpid()


def subtract(left: MPI.buffer, right: MPI.buffer, _datatype: MPI.Datatype) -> None:
    result = np.frombuffer(right, "i")
    result[:] = np.frombuffer(left, "i") - result


def main() -> None:
    column = MPI.INT.Create_vector(3, 1, 4).Commit()
    record = MPI.Datatype.Create_struct([1, 1], [0, 8], [MPI.DOUBLE, column])
    handles = {
        "null": MPI.COMM_NULL,
        "self": MPI.COMM_SELF,
        "world": MPI.COMM_WORLD,
        "sum": MPI.SUM,
        # Dask would use cloudpickle for this one, which fails on it with any MPI library.
        "difference": pickle.dumps(MPI.Op.Create(subtract)),
        "column": column,
        "record": record.Create_resized(0, 64).Commit(),
    }
    with Client(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
        processes = set(client.run(use, handles).values())
        assert client.submit(use, handles).result() in processes
    print(f"{len(processes - {os.getpid()})} workers used the handles")


if __name__ == "__main__":
    main()
