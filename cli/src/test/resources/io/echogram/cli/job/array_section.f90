! A row is not contiguous, so MPI_Isend gets a temporary copy, which is freed as the call returns.
program array_section
  use mpi
  implicit none
  integer :: error, request
  double precision :: row(16)
  double precision, allocatable :: grid(:, :)
  call MPI_Init(error)
  allocate(grid(4, 16), source=1d0)
  call MPI_Isend(grid(1, :), 16, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_WORLD, request, error)
  call MPI_Recv(row, 16, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Finalize(error)
end program
