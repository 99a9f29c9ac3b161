"""Workers send dictionaries that hold 8 MB arrays, while rank 0 polls Iprobe and calls recv.

Usage: polling.py matched|unmatched
"""

import sys

import mpi4py
import numpy as np

mpi4py.rc.recv_mprobe = {"matched": True, "unmatched": False}[sys.argv[1]]
from mpi4py import MPI  # noqa: E402 (the import reads the setting)

ROUNDS = 3
LENGTH = 1_000_000
world = MPI.COMM_WORLD


def values(worker: int, step: int) -> np.ndarray:
    """Each message has its own length, so a receive that took another than it probed would show."""
    return np.arange(LENGTH + 100 * worker + step, dtype=np.float64) * worker + step


def collect() -> None:
    next_step = dict.fromkeys(range(1, world.size), 0)
    status = MPI.Status()
    while min(next_step.values()) < ROUNDS:
        if not world.Iprobe(MPI.ANY_SOURCE, MPI.ANY_TAG, status):
            continue
        # Users receive both from the source that they probed and from any.
        source = status.source if status.tag % 2 else MPI.ANY_SOURCE
        message = world.recv(source=source, status=status)
        worker, step = status.source, status.tag
        assert (message["worker"], step) == (worker, next_step[worker])
        assert np.array_equal(message["values"], values(worker, step))
        next_step[worker] += 1
    print(f"{sum(next_step.values())} dictionaries are intact")


if world.rank == 0:
    collect()
else:
    for step in range(ROUNDS):
        world.send({"worker": world.rank, "values": values(world.rank, step)}, 0, step)
