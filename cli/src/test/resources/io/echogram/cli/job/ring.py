"""A ring of pickled objects, which mpi4py receives by matched probes. Prints what it has sent."""

import sys

from mpi4py import MPI

world = MPI.COMM_WORLD
after = (world.rank + 1) % world.size
size = 0
for step in range(3):
    message = {"step": step, "text": "x" * step}
    size += len(MPI.pickle.dumps(message))
    request = world.isend(message, dest=after)
    world.recv()
    request.wait()
sys.stdout.write(f"rank-{world.rank},rank-{after},3,{size}\n")
