package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
)

const (
	// optionalWait is how long a check waits for optional facets once the required ones are there.
	optionalWait = 10 * time.Second
	// directWait is how long it waits for a better path before it measures.
	directWait = 3 * time.Second
	// checkSuffix makes a check another job than the one that it is for.
	checkSuffix = " (gompirun check)"
)

// Checker tests the way from one facet to the others, which run Checkers too.
type Checker struct {
	*Gateway
	optional []bool
	arrivals []chan float64 // the goodput of each facet's test stream
	notes    []chan checkNote
	left     []chan struct{}
}

// Report is what a Checker found.
type Report struct {
	Sites   []SiteReport
	Pairs   []PairReport // all that any of the sites measured
	Trouble []Trouble    // this site's own
}

// SiteReport describes one site's network.
type SiteReport struct {
	Facet int
	// NAT is empty if the site had no STUN server to ask.
	NAT    string
	Public []string
	BBR    bool
}

// PairReport describes one direction of a link.
type PairReport struct {
	From, To int
	Path     string
	RTT      time.Duration
	Goodput  float64 // bits per second
}

// Trouble is a facet that could not be reached, or only through the relay.
type Trouble struct {
	Facet int
	// Fatal says that the job could not run.
	Fatal    bool
	Problem  string
	Attempts []Attempt
	Remedy   string
}

// A checkNote is one step of a pair's conversation. Each end sends its Site
// when it is ready, then the Goodput that it received, and last its Pairs.
// A first note without a Site says that its sender has stopped waiting.
type checkNote struct {
	Site    *SiteReport
	Goodput float64
	Pairs   []PairReport
}

// StartChecker starts a gateway that meets only other Checkers, and so disturbs no running job.
func StartChecker(c Config) (*Checker, error) {
	k := &Checker{}
	c.JobName += checkSuffix
	c.Facets = slices.Clone(c.Facets)
	for i := range c.Facets {
		k.optional = append(k.optional, c.Facets[i].Optional)
		c.Facets[i].Optional = false // so that links work however few have come
		k.arrivals = append(k.arrivals, make(chan float64, 1))
		k.notes = append(k.notes, make(chan checkNote, 3))
		k.left = append(k.left, make(chan struct{}))
	}
	c.accept = func(facet int, stream *link.Reader) { offer(k.arrivals[facet], k.goodput(facet, stream)) }
	var err error
	if k.Gateway, err = Start(c); err != nil {
		return nil, err
	}
	k.running.Go(k.sortEvents)
	return k, nil
}

func offer[T any](to chan<- T, v T) {
	select {
	case to <- v:
	default:
	}
}

func (k *Checker) sortEvents() {
	for {
		select {
		case <-k.ctx.Done():
			return
		case e := <-k.Events():
			var note checkNote
			if e.Lost != nil {
				close(k.left[e.Facet])
			} else if json.Unmarshal(e.Notice, &note) == nil {
				offer(k.notes[e.Facet], note)
			}
		}
	}
}

// Run waits for the other facets for at most wait, and then sends to each for span.
func (k *Checker) Run(ctx context.Context, wait, span time.Duration) Report {
	peers := k.settleOn(k.gather(ctx, wait))
	own := k.describeSite()
	report := Report{Sites: []SiteReport{own}}
	failures := make([]error, len(k.sites))
	// All sites take their pairs in the same order, so none measures two at once.
	for _, p := range peers {
		failures[p.site.index] = k.measure(ctx, p, own, span, &report)
	}
	for _, p := range peers {
		k.tell(p, checkNote{Pairs: report.Pairs})
	}
	for _, p := range peers {
		if failures[p.site.index] == nil {
			note, _ := await(ctx, k.notes[p.site.index], k.left[p.site.index]) // without it the table is only shorter
			report.Pairs = append(report.Pairs, note.Pairs...)
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for s := range k.others {
		if t := k.diagnose(s, includes(peers, s), failures[s.index], report); t.Problem != "" {
			report.Trouble = append(report.Trouble, t)
		}
	}
	return report
}

func (k *Checker) gather(ctx context.Context, wait time.Duration) []*peer {
	deadline := time.Now().Add(wait)
	shorten := func(d time.Duration) {
		if sooner := time.Now().Add(d); sooner.Before(deadline) {
			deadline = sooner
		}
	}
	for {
		var peers []*peer
		required, direct := true, true
		k.mu.Lock()
		refused := k.meetErr != nil
		for s := range k.others {
			if s.peer == nil || s.peer.facet == nil {
				required = required && k.optional[s.index]
				continue
			}
			peers = append(peers, s.peer)
			lanes := s.peer.link.Stats().Lanes
			direct = direct && (lanes[link.DirectTCP] > 0 || lanes[link.DirectQUIC] > 0 && !s.allows(link.DirectTCP))
		}
		k.mu.Unlock()
		all := len(peers) == len(k.sites)-1
		if all {
			shorten(directWait)
		} else if required {
			shorten(optionalWait)
		}
		if all && direct || refused || ctx.Err() != nil || time.Now().After(deadline) || !k.sleep(20*time.Millisecond, nil) {
			return peers
		}
	}
}

// settleOn fixes who takes part, so that nobody waits for a note that will never come.
func (k *Checker) settleOn(peers []*peer) []*peer {
	k.mu.Lock()
	peers = slices.DeleteFunc(peers, func(p *peer) bool { return p.site.peer != p })
	for _, p := range peers {
		p.begun = true // its end is now a loss, even if some facet has yet to come
	}
	k.mu.Unlock()
	for s := range k.others {
		if !includes(peers, s) {
			k.Notify(s.index, []byte("{}"))
		}
	}
	return peers
}

func includes(peers []*peer, s *site) bool {
	return slices.ContainsFunc(peers, func(p *peer) bool { return p.site == s })
}

func (k *Checker) describeSite() SiteReport {
	<-k.discovered
	k.mu.Lock()
	defer k.mu.Unlock()
	site := SiteReport{Facet: k.config.Self, NAT: string(k.nat), BBR: nat.HasBBR()}
	if k.nat == nat.NoUDP && k.relayErr != nil && len(k.config.STUN) == 0 {
		site.NAT = "" // the silence is the relay's
	}
	for _, addr := range k.mapped {
		site.Public = append(site.Public, addr.Addr().String())
	}
	site.Public = slices.Compact(site.Public)
	return site
}

func (k *Checker) tell(p *peer, note checkNote) {
	body, _ := json.Marshal(note) // goodput is finite, so it encodes
	k.Notify(p.site.index, body)
}

var (
	errLeft = errors.New("it left during the check")
	errLate = errors.New("it had stopped waiting when this site came")
)

// await prefers what came before the facet left.
func await[T any](ctx context.Context, from <-chan T, left <-chan struct{}) (v T, err error) {
	select {
	case v = <-from:
		return v, nil
	case <-ctx.Done():
		return v, context.Cause(ctx)
	case <-left:
	}
	if len(from) > 0 {
		return <-from, nil
	}
	return v, errLeft
}

func (k *Checker) measure(ctx context.Context, p *peer, own SiteReport, span time.Duration, report *Report) error {
	other := p.site.index
	k.tell(p, checkNote{Site: &own})
	note, err := await(ctx, k.notes[other], k.left[other])
	if err != nil {
		return err
	}
	if note.Site == nil {
		return errLate
	}
	report.Sites = append(report.Sites, *note.Site)
	for _, sending := range []bool{p.site.leads(), !p.site.leads()} {
		if !sending {
			rate, err := await(ctx, k.arrivals[other], k.left[other])
			if err != nil {
				return err
			}
			k.tell(p, checkNote{Goodput: rate})
			continue
		}
		if err := flood(ctx, p.link, span); err != nil {
			return err
		}
		if note, err = await(ctx, k.notes[other], k.left[other]); err != nil {
			return err
		}
		stats := p.link.Stats()
		report.Pairs = append(report.Pairs, PairReport{From: own.Facet, To: other, Path: stats.Path, RTT: stats.RTT, Goodput: note.Goodput})
	}
	return nil
}

func flood(ctx context.Context, l *link.Link, span time.Duration) error {
	stream, err := l.Open()
	if err != nil {
		return err
	}
	// During a cut, a write waits until the link ends.
	written := make(chan error, 1)
	go func() {
		defer stream.Close()
		var err error
		block := make([]byte, 64<<10)
		for began := time.Now(); err == nil && ctx.Err() == nil && time.Since(began) < span; {
			_, err = stream.Write(block)
		}
		written <- cmp.Or(err, context.Cause(ctx))
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// goodput reads a stream and returns its rate in bits per second, leaving out the first third, in which lanes find their pace.
// It counts bytes as they arrive, since a repaired loss releases a burst that no wire could carry.
func (k *Checker) goodput(facet int, stream *link.Reader) float64 {
	received := func() int64 {
		k.mu.Lock()
		defer k.mu.Unlock()
		return k.sites[facet].stats().Received
	}
	type mark struct {
		at    time.Duration
		bytes int64
	}
	began, block := time.Now(), make([]byte, 64<<10)
	marks := []mark{{}}
	for err := error(nil); err == nil; {
		_, err = stream.Read(block)
		if at := time.Since(began); at > marks[len(marks)-1].at+10*time.Millisecond {
			marks = append(marks, mark{at, received()})
		}
	}
	end, from := time.Since(began)+time.Microsecond, mark{}
	for _, m := range marks {
		if m.at <= end/3 {
			from = m
		}
	}
	return float64(max(received()-from.bytes, 1)) * 8 / (end - from.at).Seconds()
}

// diagnose is called with k.mu held.
func (k *Checker) diagnose(s *site, met bool, failure error, report Report) Trouble {
	c := &k.config
	t := Trouble{Facet: s.index, Fatal: !k.optional[s.index], Attempts: slices.Clone(s.attempts)}
	if k.relayErr != nil {
		t.Attempts = append(t.Attempts, Attempt{Route: "relay session", Address: c.Relay, Failure: explain(k.relayErr)})
	}
	runIt := fmt.Sprintf("run `gompirun check` with -facet %s at that site, at the same time", s.Name)
	openPort := "let TCP and UDP through to %s in every firewall on the way"
	t.Problem = "not reached: " + s.whereabouts()
	switch {
	case met && failure != nil:
		t.Problem, t.Remedy = failure.Error(), "run the check again at both sites"
	case met:
		t.Fatal, t.Problem = false, ""
		if slices.ContainsFunc(report.Pairs, func(p PairReport) bool { return p.From == c.Self && p.To == s.index && onlyRelayed(p.Path) }) {
			t.Problem = "reached only through the relay"
			t.Remedy = "for a direct path, forward a port to one of the two gateways and name it in that facet's `listen`"
		}
	case k.meetErr != nil:
		t.Problem = k.meetErr.Error()
	case s.peer != nil || s.gone:
		t.Problem, t.Remedy = "it came when this site had stopped waiting", "run the check again, with a longer -wait"
	case k.relayErr != nil:
		t.Remedy = fmt.Sprintf("start `gompirun relay` there, and "+openPort, c.Relay)
	case s.card() != nil && c.Lanes == "quic":
		t.Remedy = "UDP seems blocked at one site: use `lanes: auto`"
	case s.card() != nil:
		t.Remedy = fmt.Sprintf(openPort, c.Relay)
	case c.Relay != "":
		t.Remedy = runIt + ", with the same key"
	case s.Listen != "" || c.Facets[c.Self].Listen != "":
		listen := s.Listen
		if listen == "" {
			listen = c.Facets[c.Self].Listen
		}
		t.Remedy = runIt + "; " + fmt.Sprintf(openPort, listen) + ", or add a `relay`"
	default:
		t.Remedy = "add a `relay` to the job file, or `listen` to one of the two facets"
	}
	return t
}

func onlyRelayed(path string) bool { return !strings.Contains(path, "direct") }
