package rma

import (
	"slices"
	"sync/atomic"
	"unsafe"
)

// control is the state of one rank's window that its neighbours share. Any of them may be killed
// between two instructions, so the mutex names its holder, and every change to the queue of claims
// leaves at worst a claim in it twice.
type control struct {
	*controlWords
	queue []claim // guarded by the mutex
}

type controlWords struct {
	closed atomic.Bool // the owner has freed the window
	_      [cacheLine - 4]byte

	mutex  atomic.Uint32 // the holder's rank plus 1; it makes accumulates atomic, and guards the queue
	length uint32        // of the queue
	_      [cacheLine - 8]byte

	releases atomic.Uint32 // counts claims that left the queue, for those that wait to watch
	_        [cacheLine - 4]byte
}

const cacheLine = 128

// controlSize has room for a claim of each rank.
func controlSize(ranks int) int {
	return int(unsafe.Sizeof(controlWords{})) + (ranks+1)*int(unsafe.Sizeof(claim(0)))
}

func controlIn(memory []byte, ranks int) control {
	queue := (*claim)(unsafe.Pointer(&memory[unsafe.Sizeof(controlWords{})]))
	return control{(*controlWords)(unsafe.Pointer(&memory[0])), unsafe.Slice(queue, ranks+1)}
}

func (c control) tryLock(rank int) bool { return c.mutex.CompareAndSwap(0, uint32(rank)+1) }
func (c control) unlock()               { c.mutex.Store(0) }
func (c control) unlocked() bool        { return c.mutex.Load() == 0 }

// freeMutex takes the mutex from a holder that is dead.
func (c control) freeMutex(dead func(rank int) bool) {
	if holder := c.mutex.Load(); holder != 0 && dead(int(holder)-1) {
		c.mutex.CompareAndSwap(holder, 0)
	}
}

// A lockMode says how a rank wants the lock of a window. The modes cross the wire.
type lockMode uint8

const (
	noLock lockMode = iota
	sharedLock
	exclusiveLock
	// overtakingLock is a shared lock that passes those who wait. LockAll takes its locks as
	// they are used, in any order, and could otherwise deadlock behind two exclusive claims.
	overtakingLock
)

// A claim is a rank that holds the lock or waits for it: twice the rank, plus 1 if it is exclusive.
type claim uint32

func (c claim) rank() int       { return int(c >> 1) }
func (c claim) exclusive() bool { return c&1 != 0 }

// The methods below need the mutex.

// enqueue adds the claim of a rank that has none.
func (c control) enqueue(rank int, mode lockMode) {
	n, added := int(c.length), claim(rank)<<1
	if mode == exclusiveLock {
		added |= 1
	}
	place := n
	if mode == overtakingLock {
		place = len(c.holders())
	}
	if c.queue[n] = added; place < n {
		c.queue[n] = c.queue[n-1]
	}
	c.length++
	for i := n - 1; i > place; i-- {
		c.queue[i] = c.queue[i-1]
	}
	c.queue[place] = added
}

// holders returns the claims that have the lock: the first, and the shared ones that follow a shared one.
func (c control) holders() []claim {
	queue := c.queue[:c.length]
	if i := slices.IndexFunc(queue, claim.exclusive); i >= 0 {
		return queue[:max(i, 1)]
	}
	return queue
}

func (c control) holds(rank int) bool {
	return slices.ContainsFunc(c.holders(), func(c claim) bool { return c.rank() == rank })
}

// remove drops the claims of the ranks that leave says.
func (c control) remove(leaves func(rank int) bool) {
	for i := int(c.length) - 1; i >= 0; i-- {
		if !leaves(c.queue[i].rank()) {
			continue
		}
		c.releases.Add(1)
		for j := i + 1; j < int(c.length); j++ {
			c.queue[j-1] = c.queue[j]
		}
		c.length--
	}
}

func (c control) release(rank int) { c.remove(func(r int) bool { return r == rank }) }
