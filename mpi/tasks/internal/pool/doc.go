// Package pool is the untyped core of package tasks.
//
// Calls flow down a tree, and outcomes flow back up:
//
//	root       the job's first rank: the driver's calls, and the journal
//	scheduler  the lowest living rank of each facet
//	worker     every rank
//
// A parent lends calls to its children and remembers each loan. A call is on
// loan to one child at a time, or to one gang, and an outcome counts only if it
// settles a loan. That is why each result is delivered once, however often its
// task has run. When a child dies, its loans go back into the parent's queue.
//
// A call that a task submits enters at its facet's scheduler, and goes up to the
// root only if it is stolen, cannot run in the facet, or may be in the journal.
//
// The root alone appoints schedulers, each for a numbered term. Workers drop all
// they hold when they hear of a later term, since the root has taken it back.
//
// Large results and files are blobs, which stay on the rank that made them while
// outcomes and calls carry only their digests. Whoever needs one pulls it, through
// the schedulers and the root if it is in another facet, and each keeps a copy.
// The root's catalog frees blobs that no future has pinned, and runs again the
// call that made one that is lost.
//
// One lock per rank guards all three roles. Handlers only change state and fill
// outboxes; node.settle then lends, reports and sends.
package pool
