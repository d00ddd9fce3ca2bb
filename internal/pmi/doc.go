// Package pmi is version 1 of the Process Management Interface, by which the ranks
// of one facet find each other: a key-value store with a barrier, spoken in lines
// over a socket. gompirun, mpiexec.hydra and srun --mpi=pmi2 all serve it. Where
// nothing does, as in a Kubernetes Indexed Job, rank 0 serves it.
package pmi
