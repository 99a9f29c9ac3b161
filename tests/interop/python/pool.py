"""mpi4py.futures maps a function over its workers, and brings an exception back."""

from mpi4py.futures import MPIPoolExecutor

if __name__ == "__main__":
    with MPIPoolExecutor(max_workers=2) as pool:
        total = sum(pool.map(pow, range(10), [2] * 10))
        error = pool.submit(divmod, 1, 0).exception()
        print(f"{pool.num_workers} workers found {total} and a {type(error).__name__}")
