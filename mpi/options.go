package mpi

import (
	"time"

	"github.com/gompirun/gompi/internal/boot"
)

// Option is a setting of Main, Init or Run.
type Option func(*config)

type config struct {
	boot     boot.Options
	facets   []Facet
	oneWorld bool
}

func configure(opts []Option) (cfg config) {
	for _, opt := range opts {
		opt(&cfg)
	}
	return cfg
}

// WithSurvival lets the job go on when a rank or a facet dies, if all ranks ask
// for it. The calls that involve a dead rank fail with [ErrProcFailed], as do all
// collectives of its communicators. See Failed, Revoke, Shrink and Agree on [Comm].
func WithSurvival() Option { return func(cfg *config) { cfg.boot.Survive = true } }

// WithStallReport sets how long a call may block before it reports, once, on
// standard error, what it waits for and from whom. The default is a minute, and
// zero or less means never. The environment variable GOMPI_STALL overrides it.
func WithStallReport(after time.Duration) Option {
	if after <= 0 {
		after = -1
	}
	return func(cfg *config) { cfg.boot.StallAfter = after }
}

// Facet describes a facet of goroutine ranks, for WithFacets. Every field may be left out.
type Facet struct {
	Name         string   // the default is "facet0", "facet1" and so on
	Size         int      // the default is Run's n
	RanksPerHost int      // spreads the ranks over pretended hosts; the default is one host
	Ports        []string // the named ports that it is on, besides "all"
	Optional     bool     // it is on no port, and joins at the start; the first facet cannot be
}

// WithFacets makes Run start several facets, each with its own world.
func WithFacets(facets ...Facet) Option { return func(cfg *config) { cfg.facets = facets } }

// WithOneWorld makes the world of Run span all facets that are not optional, as gompirun -one-world does.
func WithOneWorld() Option { return func(cfg *config) { cfg.oneWorld = true } }
