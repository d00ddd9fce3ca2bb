package mpi

// Failed returns the ranks of c that are known here to have died, in order. On
// an intercommunicator they are ranks of the remote group.
//
// It also acknowledges their deaths. Until then a receive from AnySource fails
// with [ErrProcFailed], since the dead rank might have been the sender, and so does Agree.
func (c *Comm) Failed() []int { return c.core().Failed() }

// Revoke makes every pending and later call on c fail with [ErrRevoked], on all
// its ranks, except Failed, Shrink, Agree and Free. One rank calls it, and it does
// not wait. Use it to bring all ranks to the code that recovers from a failure.
func (c *Comm) Revoke() { c.core().Revoke() }

// Shrink returns a new communicator of c's living ranks, in their order. All of
// them call it, and all get the same group even if ranks die meanwhile. One that
// dies late in the call may still be a member, and fails the calls that involve it.
// If a rank's context ends first, the others get a communicator that it revokes.
//
// A job goes on only where its first facet is. At a rank that has lost that facet as a whole,
// as when the link is cut for good, Shrink and Agree fail with [ErrProcFailed].
func (c *Comm) Shrink() (*Comm, error) { return newComm(c.core().Shrink()) }

// Agree reports whether every living rank of c, in both groups, passed true. All
// of them call it, and all get the same result even if ranks die meanwhile.
//
// If a rank died without voting and not everyone has acknowledged that with Failed,
// all get an [ErrProcFailed] too. The result is still valid.
func (c *Comm) Agree(ok bool) (bool, error) { return c.core().Agree(ok) }

// Failures returns a channel that is closed the next time this rank learns of
// a death anywhere in the job. To miss none, take the channel before calling Failed.
func (w *World) Failures() <-chan struct{} { return w.runtime().Boot().Engine.Failures() }
