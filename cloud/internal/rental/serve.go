package rental

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// ErrNotMade says that a cluster could not be made, that the cause has been printed, and that nothing of it is left.
var ErrNotMade = errors.New("no cluster was made")

// Program is what [Serve] takes from its process.
type Program struct {
	Open           func(context.Context, Place) (Provider, error)
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// session serves one request.
type session struct {
	Program
	verb   string
	store  store
	saying sync.Mutex
}

// Serve does what gompirun asks on standard input. The end of that input, or of ctx,
// ends the work; what has been made for a job, or half made, is then removed.
func Serve(ctx context.Context, program Program) (err error) {
	var r request
	if err := json.NewDecoder(program.Stdin).Decode(&r); err != nil {
		return fmt.Errorf("reading gompirun's request: %w", err)
	}
	if r.Version != protocolVersion {
		return fmt.Errorf("gompicloud speaks version %d, and gompirun %d: install both from one release", protocolVersion, r.Version)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		_, _ = io.Copy(io.Discard, program.Stdin) // an error is an end too
		cancel(errors.New("interrupted"))
	}()
	s := &session{Program: program, verb: r.Verb}
	if s.store, err = findStore(); err != nil {
		return err
	}
	for i := range r.Facets {
		r.Facets[i].Place = r.Facets[i].resolved()
	}
	for i := range r.Places {
		r.Places[i] = r.Places[i].resolved()
	}
	switch r.Verb {
	case "plan":
		return s.eachFacet(ctx, r.Facets, s.plan)
	case "rent":
		return s.eachFacet(ctx, r.Facets, s.rent)
	case "up":
		return s.up(ctx, r.Facets)
	case "list":
		return s.list(ctx, r)
	case "down":
		return s.down(ctx, r)
	}
	return fmt.Errorf("gompicloud cannot %q", r.Verb)
}

func (s *session) eachFacet(ctx context.Context, facets []Facet, work func(context.Context, Provider, Facet) error) error {
	for _, f := range facets {
		p, err := s.Open(ctx, f.Place)
		if err != nil && s.verb == "rent" {
			s.sayOf(f)("%v", err)
			return ErrNotMade
		}
		if err == nil {
			f.Place = p.Place()
			err = work(ctx, p, f)
		}
		if err != nil {
			return fmt.Errorf("facet %s: %w", f.Name, err)
		}
	}
	return nil
}

func (s *session) say(format string, args ...any) {
	s.saying.Lock()
	defer s.saying.Unlock()
	fmt.Fprintf(s.Stderr, "gompirun: "+format+"\n", args...)
}

func (s *session) sayOf(f Facet) sayer {
	return func(format string, args ...any) { s.say("facet %s: %s", f.Name, fmt.Sprintf(format, args...)) }
}
