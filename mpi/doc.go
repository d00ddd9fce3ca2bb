// Package mpi passes messages between the ranks of a parallel program, as the
// MPI 4.1 standard specifies, inside one cluster and across several.
//
//	func main() {
//		mpi.Main(func(w *mpi.World) error {
//			sum, err := mpi.AllreduceValue(w.Comm, w.Rank(), mpi.Sum)
//			fmt.Println(w.Rank(), "of", w.Size(), "has", sum)
//			return err
//		})
//	}
//
// Start the program with gompirun. In tests, [Run] starts ranks as goroutines.
//
// # Buffers
//
// Methods work on a [Buffer], memory that the caller owns. Generic functions
// build buffers ([Slice], [Value]) or return fresh values ([RecvSlice],
// [AllreduceValue]). Where MPI has MPI_IN_PLACE, pass one buffer twice.
// Once a call has returned, or a [Request] has been collected, the runtime no
// longer touches its buffers.
//
// # Facets
//
// A facet is one cluster's part of a job. Each has its own [World]. A [Port] is
// a communicator over several facets, on which every call works as on any other.
//
// # Errors
//
// Every error matches one [Class] with errors.Is, and is an [*Error] that carries the numbers.
// Constructors of buffers, datatypes and requests return no error: the call that uses them does.
//
// A failure in a collective never leaves the other ranks waiting. If all ranks
// pass invalid arguments, all get an error and the communicator is unharmed. If
// only some do, or ranks disagree on the call, its root or its size, or one
// gives up because its context has ended, the communicator is revoked: every
// rank's calls on it fail with [ErrRevoked] and a message that gives the cause.
//
// # Goroutines
//
// Every call is safe from many goroutines. As in MPI, all ranks must start the
// collectives of one communicator in the same order, so goroutines that run
// collectives side by side each need their own communicator: see [Comm.Dup].
package mpi
