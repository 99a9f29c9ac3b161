"""dask-mpi makes a scheduler, a client and workers of the ranks."""

import dask_mpi
from distributed import Client
from mpi4py import MPI

dask_mpi.initialize(interface="lo", dashboard=False, dashboard_address="127.0.0.1:0")

client = Client()
client.wait_for_workers(MPI.COMM_WORLD.size - 2)
ranks = sorted(client.run(lambda: MPI.COMM_WORLD.rank).values())
total = client.submit(sum, client.map(lambda n: n * n, range(10))).result()
print(f"ranks {ranks} found {total}")
