"""Rank 1 raises an exception that nobody catches, while the other ranks wait for it.

Usage: uncaught.py collective|recv
"""

import sys

# Its BLAS may keep idle threads, which must not stop the job from being ended.
import numpy as np
from mpi4py import MPI

world = MPI.COMM_WORLD
world.Barrier()
if world.rank == 1:
    raise ValueError("rank 1 gives up")
if sys.argv[1] == "collective":
    world.Allreduce(MPI.IN_PLACE, np.ones(10))
else:
    world.recv(source=1)
print("a rank went on")
