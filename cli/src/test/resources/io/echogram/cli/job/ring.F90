! A ring in each of Fortran's three bindings, which BINDING chooses. Prints what it has sent.
program ring
  use echogram
#if BINDING == 2008
  use mpi_f08
#elif BINDING == 90
  use mpi
#endif
  implicit none
#if BINDING == 77
  include 'mpif.h'
#endif
#if BINDING == 2008
  type(MPI_Request) :: requests(2)
  type(MPI_Comm) :: copy
#else
  integer :: requests(2), copy
#endif
  integer :: me, ranks, next, step, error, counts(64), places(64)
  double precision :: outgoing(64), incoming(64)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, error)
  next = mod(me + 1, ranks)
  outgoing = me
  call echogram_begin("exchange")
  do step = 1, 5
    call MPI_Irecv(incoming, 64, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, 7, copy, requests(1), error)
    call MPI_Isend(outgoing, step, MPI_DOUBLE_PRECISION, next, 7, copy, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  end do
  call echogram_end()
  counts = 1
  places = [(step, step = 0, 63)]
  call MPI_Alltoallv(outgoing, counts, places, MPI_DOUBLE_PRECISION, incoming, counts, places, &
                     MPI_DOUBLE_PRECISION, copy, error)
  call MPI_Comm_free(copy, error)
  print '("rank-", i0, ",rank-", i0, ",5,120")', me, next
  call MPI_Finalize(error)
end program
