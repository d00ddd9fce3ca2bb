// Package capi tests libmpi from outside, with C, C++, Fortran, C# and Python
// programs under gompirun. testdata/suite must also pass on MPICH itself.
package capi
