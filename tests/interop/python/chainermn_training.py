"""Fits a line with ChainerMN. If asked to, rank 1 raises an exception that nobody catches.

Usage: chainermn_training.py healthy|collective|recv      (where the others then wait)
"""

import sys

import chainer
import chainermn
import numpy as np

mode = sys.argv[1]
comm = chainermn.create_communicator("naive")
model = chainer.links.Linear(1, 1, nobias=True, initialW=0)
optimizer = chainermn.create_multi_node_optimizer(chainer.optimizers.SGD(lr=0.25), comm)
optimizer.setup(model)

# Each rank's own data has another slope. Only averaged gradients lead to the mean of them.
x = np.ones((1, 1), np.float32)
y = x * comm.rank
for step in range(20):
    if step == 5 and mode != "healthy" and comm.rank == 1:
        raise ValueError("rank 1 gives up")
    if step == 5 and mode == "recv":
        comm.recv_obj(source=1)
    optimizer.update(lambda: chainer.functions.mean_squared_error(model(x), y))
print(f"rank {comm.rank} found the slope {model.W.array.item():.3f}")
