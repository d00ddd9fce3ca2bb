package engine

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/trace"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/wire"
)

// Any is the wildcard for Recv.Source and Recv.Tag.
const Any = match.Any

// Config describes a rank's surroundings.
type Config struct {
	Self   wire.Addr
	Facets []control.Facet
	// EagerLimit, if set, replaces that of every transport.
	EagerLimit *int
	// StallAfter is how long a call blocks before it reports to Log; 0 is never.
	StallAfter time.Duration
	Log        io.Writer
	// Grace is how long a broken connection leaves the launcher to name the cause.
	Grace time.Duration
	Pace  Pace
	Trace *trace.Recorder
}

// Network is the engine's way to other ranks.
type Network struct {
	Route func(peer wire.Addr) transport.Transport
	// PollSockets notices idle sockets that have become readable. It may be nil.
	PollSockets func()
}

// Engine is one rank's end of all its transfers. It is safe from many goroutines.
type Engine struct {
	config   Config
	network  Network
	wake     chan struct{} // for the background goroutine
	life     context.Context
	end      context.CancelFunc
	running  sync.WaitGroup
	wanBytes atomic.Int64

	mu lock

	stopped   error // set once no call may start
	leaving   stage
	departure departure

	peers   map[wire.Addr]*Peer
	facets  map[wire.Addr]control.Facet // by the address of rank 0
	dead    []*PeerError
	newDead chan struct{}

	unstarted Request // the latest

	contexts      map[uint64]*Context
	recentContext *Context
	lastContextID uint64

	// What progress has to visit.
	readers    []*Peer
	backlog    []*Peer // with bytes to write
	lenders    []*Peer // with loans out
	fetches    fifo    // receives that copy from their sender's memory
	hasSockets bool

	rounds      uint64 // of progress, by anyone
	callerPolls uint64 // by the program's own goroutines
	peeks       uint64 // apart from callerPolls, which a loop can keep off every multiple of peeksPerRound
	completions uint64
	spinners    int
	sleepers    int
	armed       bool // the background goroutine sleeps until a stream wakes it

	pools
}

// New returns an engine that transports can attach streams to. Call Start before anything else.
func New(config Config) *Engine {
	e := &Engine{
		config:   config,
		wake:     make(chan struct{}, 1),
		peers:    map[wire.Addr]*Peer{},
		facets:   map[wire.Addr]control.Facet{},
		newDead:  make(chan struct{}),
		contexts: map[uint64]*Context{},
	}
	e.life, e.end = context.WithCancel(context.Background())
	for _, facet := range config.Facets {
		e.facets[facet.Addr(0)] = facet
	}
	return e
}

// Start begins moving messages.
func (e *Engine) Start(network Network) {
	e.network = network
	e.running.Go(e.background)
}

// AddFacet introduces an optional facet that has joined.
func (e *Engine) AddFacet(facet control.Facet) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.facets[facet.Addr(0)] = facet
}

// WANBytes returns how many bytes this rank has sent towards other facets.
func (e *Engine) WANBytes() int64 { return e.wanBytes.Load() }

// Wake implements transport.Host.
func (e *Engine) Wake() { signal(e.wake) }

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// leave unlocks at the end of a call, passing any unfinished work to the background goroutine.
func (e *Engine) leave() {
	if e.armed && (len(e.backlog) > 0 || e.fetches.head != nil) {
		e.armed = false
		e.Wake()
	}
	e.mu.Unlock()
}
