"""Looks MPICH's functions up in its library, as Julia's bindings do."""

import ctypes

mpi = ctypes.CDLL("libmpich.so.12")
WORLD, INT = 0x44000000, 0x4C000405
me, value, status = ctypes.c_int(), ctypes.c_int(), (ctypes.c_int * 8)()
mpi.MPI_Init(None, None)
mpi.MPI_Comm_rank(WORLD, ctypes.byref(me))
for _ in range(5):
    if me.value == 0:
        mpi.MPI_Send(ctypes.byref(value), 1, INT, 1, 0, WORLD)
    else:
        mpi.MPI_Recv(ctypes.byref(value), 1, INT, 0, 0, WORLD, status)
mpi.MPI_Finalize()
