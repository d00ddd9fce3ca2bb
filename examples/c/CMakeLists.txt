# With gompi's mpicc and mpiexec on PATH:
#
#   cmake -S examples/c -B build && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.10)
project(examples C)
find_package(MPI REQUIRED)

add_executable(pi pi.c)
target_link_libraries(pi MPI::MPI_C)

enable_testing()
add_test(NAME pi COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:pi>)
