"""mpi4py frees its private communicator in a delete callback, and MPI reuses the handle."""

from mpi4py import MPI

world = MPI.COMM_WORLD
early = world.Dup()
used = world.Dup()
used.allreduce(1)
used.Free()
first = world.Dup()
reverse = world.Split(0, -world.rank)
early.Free()
if reverse.rank == 0:
    reverse.Send(bytearray(1000), 1, 77)
elif reverse.rank == 1:
    reverse.Recv(bytearray(1000), 0, 77)
first.Free()
reverse.Free()
