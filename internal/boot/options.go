package boot

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gompirun/gompi/internal/awake"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/lan"
)

// The variables that tune a rank, beside those of package lan.
const (
	envTransport  = "GOMPI_TRANSPORT"
	envEagerLimit = "GOMPI_EAGER_LIMIT"
	envStall      = "GOMPI_STALL"
	envLocalSize  = "GOMPI_LOCAL_SIZE"
)

const defaultStall = 60 * time.Second

// Options are what the program asks for. The environment overrides them.
type Options struct {
	// Survive keeps the job going when a rank or facet is lost.
	Survive bool
	// EagerLimit, if set, replaces that of every transport.
	EagerLimit *int
	// StallAfter is how long a call blocks before it is reported: 0 is 60 s, and negative is never.
	StallAfter time.Duration
	// Log takes stall reports; nil is standard error.
	Log io.Writer
}

type settings struct {
	Options
	onlyTCP bool
	fabric  bool
	lan     lan.Config
}

func readSettings(o Options) (s settings, err error) {
	s.Options = o
	if s.Log == nil {
		s.Log = os.Stderr
	}
	if s.StallAfter == 0 {
		s.StallAfter = defaultStall
	}
	if text := variable(envStall); text != "" {
		if s.StallAfter, err = time.ParseDuration(text); err != nil {
			return s, fmt.Errorf("%s=%s: want a time such as 30s or 5m, or 0 for never", envStall, text)
		}
	}
	if text := variable(envEagerLimit); text != "" {
		limit, err := strconv.Atoi(text)
		if err != nil || limit < 0 {
			return s, fmt.Errorf("%s=%s: want a number of bytes", envEagerLimit, text)
		}
		s.EagerLimit = &limit
	}
	switch text := variable(envTransport); text {
	case "", "auto", "shm":
	case "tcp":
		s.onlyTCP = true
	case "ofi":
		s.fabric = true
	default:
		return s, fmt.Errorf("%s=%s: want auto, tcp or ofi", envTransport, text)
	}
	if s.lan, err = lan.ParseConfig(variable(lan.EnvNet), variable(lan.EnvPorts)); err != nil {
		return s, fmt.Errorf("%s or %s: %w", lan.EnvNet, lan.EnvPorts, err)
	}
	return s, nil
}

func variable(name string) string { return strings.ToLower(strings.TrimSpace(os.Getenv(name))) }

func (s *settings) engineConfig(r *Rank, pace engine.Pace) engine.Config {
	return engine.Config{
		Self: r.Self, Facets: r.Job.Facets, Trace: r.Trace, Pace: pace,
		EagerLimit: s.EagerLimit, StallAfter: s.StallAfter, Log: s.Log,
	}
}

// reportStall reports a wait outside the engine, unless stop is called in time.
func (s *settings) reportStall(rank, waits string) (stop func() bool) {
	if s.StallAfter <= 0 {
		return func() bool { return false }
	}
	return awake.AfterFunc(s.StallAfter, func() {
		fmt.Fprintf(s.Log, "gompi: %s has been blocked for %v: %s.\n", rank, s.StallAfter, waits)
	})
}
