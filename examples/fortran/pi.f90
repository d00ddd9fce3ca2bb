! Pi by the midpoint rule. Nothing here is particular to gompi.
!
!   lib/bin/mpifort -o pi examples/fortran/pi.f90
!   gompirun -facets 2 -n 2 -one-world ./pi
program midpoint
  use mpi
  implicit none
  integer, parameter :: steps = 1000000
  integer :: rank, ranks, i, error
  double precision :: share = 0, pi

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)

  do i = rank, steps - 1, ranks
    share = share + 4 / (1 + ((i + 0.5d0) / steps)**2) / steps
  end do
  call MPI_Reduce(share, pi, 1, MPI_DOUBLE_PRECISION, MPI_SUM, 0, MPI_COMM_WORLD, error)

  if (rank == 0) print '(a, f12.10, a, i0, a)', 'pi is ', pi, ', from ', ranks, ' ranks'
  call MPI_Finalize(error)
end program
