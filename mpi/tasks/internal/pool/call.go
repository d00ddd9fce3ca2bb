package pool

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// Key names a call in futures and in the journal. With a journal it is a hash
// of what the call computes, and so is the same in every run.
type Key struct{ Hi, Lo uint64 }

func (k Key) String() string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, 16), k.Hi), k.Lo))
}

// ParseKey undoes String.
func ParseKey(text string) (Key, error) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != 16 {
		return Key{}, fmt.Errorf("%q is not a task's key", text)
	}
	return keyOf(raw), nil
}

func keyOf(raw []byte) Key {
	return Key{binary.BigEndian.Uint64(raw), binary.BigEndian.Uint64(raw[8:])}
}

// owner is the worker that holds a call's future, or a copy of a blob. The driver's term is 0.
type owner struct{ Term, Rank int32 }

// callID is unique in the pool. A Key is not: a parent that runs again repeats its children's.
type callID struct {
	Owner owner
	Seq   uint64
}

// call is one invocation of a function. Roles on one rank share it, so it is
// copied to be changed. It is small because millions may be queued.
type call struct {
	Seq       uint64
	Key       Key
	Spec      *spec
	Args      []byte
	Inputs    *inputs // nil if there are none
	Submitted int64   // Unix nanoseconds, only with a journal
	Priority  int32
	Tries     tries
	future    *Future // of the driver's calls, at the root
}

// spec is what consecutive calls tend to share.
type spec struct {
	Func string
	Terms
	Owner  owner
	Parent Key
	Depth  int32
	Replay bool // the call, or one of its descendants, may be in the journal
	Remake bool // it runs again for a result that was lost
	Gang   gangPlan
}

// Terms are the options of a call, but for its priority.
type Terms struct {
	Need      Need
	Retries   int
	TimeLimit time.Duration
	Gather    bool // the argument is the list of the inputs' values
	Transient bool // a large result may stay where it can be lost
}

// gangPlan says which ranks of the pool's communicator run a parallel task. It is empty until they are chosen.
type gangPlan struct {
	Ranks []int
	Tag   int
}

type inputs struct {
	List []Input

	// These are set where the call was submitted, and guarded by node.mu.
	missing int
	sources []*Future // keep the inputs pinned until the call has its result
}

// Input is the result of a future among a call's arguments, or else a file, which has no Key.
type Input struct {
	Key    Key
	Value  []byte // nil if it is large, until the task has fetched it
	Blobs  []store.Blob
	Shared bool // it comes from Put or NewFile
}

// tries counts the attempts that have come to nothing.
type tries struct {
	Errors  int32
	Losses  int32
	Crashes int32 // the losses that the task itself may have caused
}

func (c *call) id() callID   { return callID{c.Spec.Owner, c.Seq} }
func (c *call) width() int   { return c.Spec.Need.Ranks }
func (c *call) ganged() bool { return len(c.Spec.Gang.Ranks) > 0 }
func (c *call) attempt() int { return int(1 + c.Tries.Errors + c.Tries.Losses) }

func (c *call) inputs() []Input {
	if c.Inputs == nil {
		return nil
	}
	return c.Inputs.List
}

func (c *call) blobs() (blobs []store.Blob) {
	for _, input := range c.inputs() {
		blobs = append(blobs, input.Blobs...)
	}
	return blobs
}

// light reports whether the call is small enough to send to the root as a recipe.
func (c *call) light() bool {
	size := len(c.Args)
	for _, input := range c.inputs() {
		size += len(input.Value)
	}
	return size < largeValue
}

func (c *call) withTries(t tries) *call {
	changed := *c
	changed.Tries = t
	return &changed
}

// part returns the share of a gang's call that takes the given number of ranks.
func (c *call) part(plan gangPlan, ranks int) *call {
	part, s := *c, *c.Spec
	s.Gang, s.Need = plan, Need{Ranks: ranks}
	part.Spec = &s
	return &part
}

// urgency puts deeper calls first within a priority, which keeps few parents waiting.
func (c *call) urgency() int64 { return int64(c.Priority)<<32 + int64(c.Spec.Depth) }

// verdict says how an attempt ended. Of a gang's members, the highest speaks for all.
type verdict uint8

const (
	succeeded verdict = iota
	followed          // it failed because another member had
	failed
	lost // a rank died
)

type outcome struct {
	ID       callID
	Verdict  verdict
	Value    []byte       // nil if it is large
	Blobs    []store.Blob // a large value, then the files that the value names
	Failure  *Failure
	Attempts int
	// These are set only with a journal.
	Place          *mpi.Place
	Started, Ended int64
}

// Need is what a call asks of its ranks.
type Need struct {
	Ranks        int
	Must, Prefer Where
}

func (n Need) String() string {
	ranks := fmt.Sprintf("%d ranks", n.Ranks)
	if n.Ranks == 1 {
		ranks = "a rank"
	}
	return ranks + n.Must.String()
}

// Where selects ranks. The zero Where selects all.
type Where struct {
	Facet, Host string
	Rank        int
	ByRank, GPU bool
}

// And adds other's conditions to w's, replacing those of the same kind.
func (w Where) And(other Where) Where {
	if other.ByRank {
		w.Rank, w.ByRank = other.Rank, true
	}
	w.Facet, w.Host, w.GPU = cmp.Or(other.Facet, w.Facet), cmp.Or(other.Host, w.Host), w.GPU || other.GPU
	return w
}

func (w Where) selects(m *member) bool {
	rank := m.Place.Rank
	if w.Facet == "" {
		rank = m.InAll
	}
	return (w.Facet == "" || w.Facet == m.Place.FacetName) &&
		(w.Host == "" || strings.EqualFold(w.Host, m.Place.Host)) &&
		(!w.ByRank || w.Rank == rank) && (!w.GPU || m.GPU)
}

func (w Where) count(members []member) (n int) {
	for i := range members {
		if w.selects(&members[i]) {
			n++
		}
	}
	return n
}

func (w Where) String() (text string) {
	if w.ByRank {
		text += fmt.Sprintf(" numbered %d", w.Rank)
	}
	if w.GPU {
		text += " with a GPU"
	}
	if w.Host != "" {
		text += fmt.Sprintf(" on host %q", w.Host)
	}
	if w.Facet != "" {
		text += fmt.Sprintf(" in facet %q", w.Facet)
	}
	return text
}

// member is a rank that works for the pool.
type member struct {
	Place mpi.Place
	InAll int // its rank in port "all", or mpi.Undefined in an optional facet
	Home  int // its rank in node.home
	GPU   bool
}

func describe(p mpi.Place) string {
	if p.FacetName == "" {
		return fmt.Sprintf("rank %d on %s", p.Rank, p.Host)
	}
	return fmt.Sprintf("rank %d of facet %s on %s", p.Rank, p.FacetName, p.Host)
}
