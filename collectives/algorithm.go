package collectives

// An Algorithm is a way to run a collective. Each serves the collectives that its comment names;
// asking another for it is an error that lists those which do. One that cannot serve a particular call,
// such as Ring for an operation that is not commutative, yields to Auto.
//
// Below, p is the number of ranks. Few rounds suit small buffers, and few bytes suit large ones.
type Algorithm string

// The algorithms. Their names are those of the variable GOMPI_ALGORITHM.
const (
	// Auto chooses from the size of the data, the number of ranks and their places.
	Auto Algorithm = "auto"
	// Tree halves the ranks again and again, in log p rounds: Bcast, Reduce, Gather, Scatter and, up and then down, Barrier and Allreduce.
	Tree Algorithm = "tree"
	// Chain passes pieces along a line of ranks, each of which sends the data once: Bcast, Reduce, Scan.
	Chain Algorithm = "chain"
	// Linear has the root deal with each rank directly: Gather, Scatter.
	Linear Algorithm = "linear"
	// Dissemination signals ranks ever farther ahead, in log p rounds: Barrier.
	Dissemination Algorithm = "dissemination"
	// Doubling swaps whole buffers with ever farther partners, in log p rounds: Allreduce, Scan.
	Doubling Algorithm = "doubling"
	// Halving swaps ever smaller halves and then the results, and sends the data twice: Allreduce.
	Halving Algorithm = "halving"
	// Ring passes blocks round a circle, and sends the data once or twice: Allgather, Allreduce.
	Ring Algorithm = "ring"
	// Bruck forwards other ranks' blocks, to need only log p rounds: Allgather, Alltoall.
	Bruck Algorithm = "bruck"
	// Pairwise sends each block straight to its rank: Allgather, Alltoall, ReduceScatter.
	Pairwise Algorithm = "pairwise"
	// Star has rank 0 serve all the others: Barrier, Allreduce.
	Star Algorithm = "star"
)
