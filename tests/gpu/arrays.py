"""mpi4py passes and sums arrays in device memory. The driver is loaded after MPI has started.

Usage: arrays.py cupy | driver      (who makes the arrays)
"""

import ctypes
import sys

import numpy
from mpi4py import MPI


class DriverArray:
    def __init__(self, values: numpy.ndarray) -> None:
        self.like = values
        self.start = ctypes.c_void_p()
        size = ctypes.c_size_t(values.nbytes)
        assert driver.cuMemAlloc_v2(ctypes.byref(self.start), size) == 0
        assert driver.cuMemcpy(self.start, ctypes.c_void_p(values.ctypes.data), size) == 0
        self.__cuda_array_interface__ = {
            **values.__array_interface__,
            "data": (self.start.value, False),
        }

    def get(self) -> numpy.ndarray:
        values = numpy.empty_like(self.like)
        size = ctypes.c_size_t(values.nbytes)
        assert driver.cuMemcpy(ctypes.c_void_p(values.ctypes.data), self.start, size) == 0
        return values


world = MPI.COMM_WORLD
rank, size = world.rank, world.size
world.allreduce(rank)
driver = ctypes.CDLL("libcuda.so.1")
if sys.argv[1] == "cupy":
    from cupy import asarray
else:
    asarray = DriverArray
    context = ctypes.c_void_p()
    assert driver.cuInit(0) == 0
    assert driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert driver.cuCtxSetCurrent(context) == 0

for count in (1, 1000, 1000000):
    numbers = numpy.arange(count, dtype=float)
    data, room = asarray(numbers + rank), asarray(numbers * 0)
    assert driver.cuCtxSynchronize() == 0
    world.Sendrecv(data, (rank + 1) % size, recvbuf=room)
    assert (room.get() == numbers + (rank - 1) % size).all()
    world.Allreduce(data, room)
    assert (room.get() == size * numbers + size * (size - 1) / 2).all()
print("the arrays are intact")
