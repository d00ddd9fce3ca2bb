package node

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"slices"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/internal/mesh"
)

const (
	// optionalWait is how long a check waits for optional sites once the required ones are there.
	optionalWait = 10 * time.Second
	// directWait is how long it waits for a better path before it measures.
	directWait = 3 * time.Second
	// checkSuffix makes a check another job than the one that it is for.
	checkSuffix  = " (gompirun check)"
	floodService = "flood"
)

// Checker implements mesh.Checker.
type Checker struct {
	*Node
	others []checkedSite
}

type checkedSite struct {
	optional bool
	goodput  chan float64 // of its test stream
	notes    chan checkNote
}

// A checkNote is one step of a pair's conversation. Each end sends its Site
// when it is ready, then the Goodput that it received, and last its Pairs.
// A first note without a Site says that its sender has stopped waiting.
type checkNote struct {
	Site    *mesh.SiteReport
	Goodput float64
	Pairs   []mesh.PairReport
	// Last, which no site sends, follows the notes of one that has left.
	Last bool `json:"-"`
}

// StartChecker implements mesh.StartChecker.
func StartChecker(c Config) (*Checker, error) {
	k := &Checker{}
	c.Job += checkSuffix
	c.Sites = slices.Clone(c.Sites)
	for i, site := range c.Sites {
		k.others = append(k.others, checkedSite{site.Optional, make(chan float64, 1), make(chan checkNote, 4)})
		c.Sites[i].Optional = false // so that links work however few have come
	}
	var err error
	if k.Node, err = Start(c); err != nil {
		return nil, err
	}
	floods := k.Listen(floodService)
	k.running.Go(func() { k.takeFloods(floods) })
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
			if note := (checkNote{Last: e.Lost != nil}); note.Last || json.Unmarshal(e.Notice, &note) == nil {
				offer(k.others[e.Site].notes, note)
			}
		}
	}
}

// Run implements mesh.Checker.
func (k *Checker) Run(ctx context.Context, wait, span time.Duration) mesh.Report {
	peers := k.roster.begin(k.gather(ctx, wait))
	met := make([]bool, len(k.others))
	for _, p := range peers {
		met[p.site] = true
	}
	for site := range k.config.others {
		if !met[site] {
			k.tell(site, checkNote{}) // so that it waits for no note, should it come now
		}
	}
	own := k.describeSite()
	report := mesh.Report{Sites: []mesh.SiteReport{own}}
	failures := make([]error, len(k.others))
	// All sites take their pairs in the same order, so none measures two at once.
	for _, p := range peers {
		failures[p.site] = k.measure(ctx, p, own, span, &report)
	}
	mtus := k.probeMTUs(ctx, peers)
	for _, p := range peers {
		k.tell(p.site, checkNote{Pairs: report.Pairs})
	}
	for _, p := range peers {
		if failures[p.site] == nil {
			note, _ := k.nextNote(ctx, p.site) // without it the table is only shorter
			report.Pairs = append(report.Pairs, note.Pairs...)
		}
	}
	for site := range k.config.others {
		switch {
		case !met[site]:
			report.Trouble = append(report.Trouble, k.whyNotReached(site))
		case failures[site] != nil:
			report.Trouble = append(report.Trouble, k.trouble(site, failures[site].Error(), "run the check again at both sites"))
		default:
			report.Trouble = append(report.Trouble, k.judgePath(site, report.Pairs, mtus[site])...)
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
		for site := range k.config.others {
			s := k.roster.standing(site)
			if !s.greeted {
				required = required && k.others[site].optional
				continue
			}
			peers = append(peers, s.peer)
			lanes := s.peer.link.Stats().Lanes
			direct = direct && (lanes[link.DirectTCP] > 0 || lanes[link.DirectQUIC] > 0 && !k.config.allows(link.DirectTCP, s.lanes))
		}
		all := len(peers) == len(k.others)-1
		if all {
			shorten(directWait)
		} else if required {
			shorten(optionalWait)
		}
		if all && direct || k.roster.failure() != nil || ctx.Err() != nil || time.Now().After(deadline) || !k.sleep(20*time.Millisecond, nil) {
			return peers
		}
	}
}

// begin returns the peers that are still linked. The end of one is then a loss, even if some site has yet to come.
func (r *roster) begin(peers []*peer) []*peer {
	r.mu.Lock()
	defer r.mu.Unlock()
	peers = slices.DeleteFunc(peers, func(p *peer) bool { return r.sites[p.site].peer != p })
	for _, p := range peers {
		p.begun = true
	}
	return peers
}

func (k *Checker) describeSite() mesh.SiteReport {
	<-k.rendezvous.discovered
	o := k.rendezvous.view()
	site := mesh.SiteReport{Site: k.config.Self, NAT: string(o.nat), BBR: nat.HasBBR()}
	if o.nat == nat.NoUDP && o.relayErr != nil && len(k.config.STUN) == 0 {
		site.NAT = "" // the silence is the relay's
	}
	for _, addr := range o.mapped {
		site.Public = append(site.Public, addr.Addr().String())
	}
	site.Public = slices.Compact(site.Public)
	return site
}

func (k *Checker) tell(site int, note checkNote) {
	body, _ := json.Marshal(note) // goodput is finite, so it encodes
	k.Notify(site, body)
}

var (
	errLeft = errors.New("it left during the check")
	errLate = errors.New("it had stopped waiting when this site came")
)

func (k *Checker) nextNote(ctx context.Context, site int) (checkNote, error) {
	select {
	case note := <-k.others[site].notes:
		if note.Last {
			return note, errLeft
		}
		return note, nil
	case <-ctx.Done():
		return checkNote{}, context.Cause(ctx)
	}
}

func (k *Checker) measure(ctx context.Context, p *peer, own mesh.SiteReport, span time.Duration, report *mesh.Report) error {
	k.tell(p.site, checkNote{Site: &own})
	note, err := k.nextNote(ctx, p.site)
	if err != nil {
		return err
	}
	if note.Site == nil {
		return errLate
	}
	report.Sites = append(report.Sites, *note.Site)
	for _, sending := range []bool{own.Site < p.site, own.Site > p.site} {
		if !sending {
			select {
			case rate := <-k.others[p.site].goodput:
				k.tell(p.site, checkNote{Goodput: rate})
				continue
			case <-p.ctx.Done():
				return errLeft
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		if err := k.flood(ctx, p.site, span); err != nil {
			return err
		}
		if note, err = k.nextNote(ctx, p.site); err != nil {
			return err
		}
		stats := p.link.Stats()
		report.Pairs = append(report.Pairs, mesh.PairReport{From: own.Site, To: p.site, Path: stats.Path, RTT: stats.RTT, Goodput: note.Goodput})
	}
	return nil
}

// flood sends to a site for span. If the link fails meanwhile, the next note says so.
func (k *Checker) flood(ctx context.Context, site int, span time.Duration) error {
	conn, err := k.Dial(ctx, site, floodService)
	if err != nil {
		return err
	}
	defer conn.Close()
	sending, stop := context.WithTimeout(ctx, span)
	defer stop()
	context.AfterFunc(sending, func() { conn.Close() })
	for block := make([]byte, 256<<10); err == nil; {
		_, err = conn.Write(block)
	}
	return context.Cause(ctx)
}

func (k *Checker) takeFloods(floods net.Listener) {
	for {
		conn, err := floods.Accept()
		if err != nil {
			return
		}
		site := slices.IndexFunc(k.config.Sites, func(s mesh.Site) bool { return s.Name == conn.RemoteAddr().String() })
		k.running.Go(func() { offer(k.others[site].goodput, k.goodput(site, conn)) })
	}
}

// goodput reads a flood and returns its rate in bits per second, leaving out the first third, in which lanes find their pace.
// It counts bytes as they arrive, since a repaired loss releases a burst that no wire could carry.
func (k *Checker) goodput(site int, flood net.Conn) float64 {
	defer flood.Close()
	type mark struct {
		at    time.Duration
		bytes int64
	}
	began, block := time.Now(), make([]byte, 256<<10)
	marks := []mark{{}}
	for err := error(nil); err == nil; {
		_, err = flood.Read(block)
		if at := time.Since(began); at > marks[len(marks)-1].at+10*time.Millisecond {
			marks = append(marks, mark{at, k.roster.stats(site).Received})
		}
	}
	end, from := time.Since(began)+time.Microsecond, mark{}
	for _, m := range marks {
		if m.at <= end/3 {
			from = m
		}
	}
	return float64(max(k.roster.stats(site).Received-from.bytes, 1)) * 8 / (end - from.at).Seconds()
}
