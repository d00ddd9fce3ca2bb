// Package preload puts gompi's C library under a program, in place of the MPI that the program was built for.
package preload
