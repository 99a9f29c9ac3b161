"""h5py writes and reads two files that are open at once, and each gives its own data."""

import h5py
import numpy as np
from mpi4py import MPI

LENGTH = 50_000
world = MPI.COMM_WORLD


def row(file_number: int, rank: int) -> np.ndarray:
    return np.arange(LENGTH) * (file_number + 1) + rank


def open_both(mode: str) -> list[h5py.File]:
    return [h5py.File(name, mode, driver="mpio", comm=world) for name in ("a.h5", "b.h5")]


files = open_both("w")
for number, file in enumerate(files):
    file.attrs["number"] = number
    file.create_dataset("rows", (world.size, LENGTH), "i8")[world.rank] = row(number, world.rank)
for number, file in enumerate(files):
    columns = file.create_dataset("columns", (LENGTH, world.size), "i8", compression="gzip")
    with columns.collective:
        columns[:, world.rank] = row(number, world.rank)
for file in files:
    file.close()

files = open_both("r")
other = (world.rank + 1) % world.size
for number, file in enumerate(files):
    assert file.attrs["number"] == number
    assert np.array_equal(file["rows"][other], row(number, other))
    columns = file["columns"]
    with columns.collective:
        assert np.array_equal(columns[:, other], row(number, other))
for file in files:
    file.close()
print(f"rank {world.rank} read both files")
