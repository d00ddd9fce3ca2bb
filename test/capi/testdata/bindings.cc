// MPI 2's C++ bindings, whose callbacks go through the MPI's own C++ library.
#include <mpi.h>

#include <iostream>
#include <stdexcept>

static void check(bool ok, const char *what) {
  if (!ok) throw std::logic_error(what);
}

static void add_one_more(const void *in, void *inout, int count, const MPI::Datatype &type) {
  check(type == MPI::INT, "the operation gets its datatype");
  for (int i = 0; i < count; i++) static_cast<int *>(inout)[i] += static_cast<const int *>(in)[i] + 1;
}

static void throw_class(MPI::Comm &, int *code, ...) { throw MPI::Get_error_class(*code); }

int main(int argc, char **argv) {
  MPI::Init(argc, argv);
  MPI::Intracomm comm = MPI::COMM_WORLD.Dup();
  int size = comm.Get_size(), zero = 0, result = 0;

  MPI::Op op;
  op.Init(add_one_more, true);
  comm.Allreduce(&zero, &result, 1, MPI::INT, op);
  check(result == size - 1, "an operation in C++ is called");

#if !defined(OPEN_MPI) || OMPI_HAVE_CXX_EXCEPTION_SUPPORT
  comm.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
  try {
    comm.Send(&zero, 1, MPI::INT, size, 0);
  } catch (MPI::Exception &e) {
    result = e.Get_error_class();
  }
  check(result == MPI_ERR_RANK, "errors become exceptions");
#endif

#ifdef MPICH // Open MPI's library would reach into the handler
  comm.Set_errhandler(MPI::Comm::Create_errhandler(throw_class));
  try {
    comm.Send(&zero, -1, MPI::INT, 0, 0);
  } catch (int error_class) {
    result = error_class;
  }
  check(result == MPI_ERR_COUNT, "a handler may throw");
#endif

  if (comm.Get_rank() == 0) std::cout << "passed on " << size << " ranks\n";
  MPI::Finalize();
}
