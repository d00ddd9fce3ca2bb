package node

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/record"
)

// anySite is whom the accepting end of a lane expects.
const anySite = -1

// identity is what a node says of itself, on a lane and on its card. Its
// encoding never changes, so that any two versions can tell that they differ.
type identity struct {
	Version int      `json:"version"`
	Job     string   `json:"job"`
	Digest  [32]byte `json:"digest"`
	Site    int      `json:"facet"`
	Run     string   `json:"run"` // random: it tells one start of a site from the next
	Lanes   string   `json:"lanes"`
}

// After TLS, each end of a lane sends a hello, reads the other's, and does the same with a verdict.
type hello struct {
	identity
	// Peers holds the run of each site that the sender is linked to.
	Peers map[int]string `json:"peers,omitempty"`
}

// A verdict without a Refusal accepts the lane. Refusals are worded for the other site's user.
type verdict struct {
	Refusal string `json:"refusal,omitempty"`
	// Expelled says that the receiver's run is over, as far as the sender is concerned.
	Expelled bool `json:"expelled,omitempty"`
}

// A conflictError says what keeps two nodes from ever working together.
type conflictError struct{ error }

func (n *Node) conflict(other identity) error {
	own, words := n.self, n.config.Words
	var err error
	switch {
	case other.Version != own.Version:
		err = fmt.Errorf("it speaks protocol version %d and this %s speaks %d: run the same release at every site", other.Version, words.Program, own.Version)
	case other.Job != own.Job:
		err = fmt.Errorf("it has a different %s, for the job %q rather than %q: give every site the same", words.Settings, other.Job, own.Job)
	case other.Digest != own.Digest:
		err = fmt.Errorf("it has a different %s: give every site the same", words.Settings)
	case other.Lanes != own.Lanes && other.Lanes != "auto" && own.Lanes != "auto":
		err = fmt.Errorf("it allows only %s lanes and this site only %s: use -lanes auto at one of them", other.Lanes, own.Lanes)
	default:
		return nil
	}
	return conflictError{err}
}

// establish makes conn, whose TLS handshake is complete, a lane of the link to
// the site at its other end, which it returns. It aborts conn if that fails.
func (n *Node) establish(ctx context.Context, conn laneConn, route link.Route, expected int) (site int, err error) {
	stop := context.AfterFunc(ctx, conn.Abort)
	began := time.Now()
	other, err := n.exchangeHellos(conn, route, expected)
	if !stop() {
		err = ctx.Err()
	}
	if err == nil {
		conn.StartFrames()
		err = n.roster.addLane(other.identity, conn, route, time.Since(began))
	}
	if err != nil {
		conn.Abort()
	}
	return other.Site, err
}

func (n *Node) exchangeHellos(conn laneConn, route link.Route, expected int) (other hello, err error) {
	if err := exchange(conn, hello{n.self, n.roster.linkedRuns()}, &other); err != nil {
		return other, err
	}
	conflict := n.conflict(other.identity)
	awaited := n.config.isOther(other.Site) && (expected == anySite || expected == other.Site)
	var own, theirs verdict
	if conflict == nil && awaited {
		own = n.roster.vet(other, route)
	} else if conflict == nil {
		own.Refusal = "it was looking for another " + n.config.Words.Site
	}
	err = exchange(conn, own, &theirs)
	// Closing drops what is unsent, and the other end is owed the reason. It closes when it has it.
	if (conflict != nil || own.Refusal != "") && (expected == anySite || theirs.Refusal == "") {
		lingerFor(conn, refusalLinger)
	}
	switch {
	case conflict != nil:
		return other, n.noteConflict(other.identity, conflict, expected == anySite)
	case theirs.Refusal != "":
		if awaited {
			n.noteVerdict(other.identity, theirs)
		}
		return other, errors.New(theirs.Refusal)
	case own.Refusal != "":
		return other, fmt.Errorf("another %s, or another run of it, answers there", n.config.Words.Site)
	}
	return other, err
}

func exchange(conn laneConn, own, theirs any) error {
	if err := record.Write(conn, own); err != nil {
		return err
	}
	return record.Read(conn, theirs)
}

func (n *Node) noteConflict(other identity, conflict error, incoming bool) error {
	switch {
	case other.Job == n.self.Job+checkSuffix:
		// The site itself may come once its check is over.
		if n.config.isOther(other.Site) {
			n.roster.noteRefusal(other.Site, "it was running `gompirun check`, not the job")
		}
		return errors.New(conflict.Error())
	case other.Job == n.self.Job:
		n.roster.refuse(other.Site, conflict)
	case incoming: // another job may be at an address by chance
		n.sayOnce("refused a site: %v", conflict)
	}
	return conflict
}

func (n *Node) noteVerdict(other identity, v verdict) {
	switch p := n.roster.standing(other.Site).peer; {
	case !v.Expelled:
		n.roster.noteRefusal(other.Site, v.Refusal)
	case p != nil && p.run == other.Run:
		p.link.Abort(errors.New(v.Refusal))
	default:
		n.roster.refuse(other.Site, errors.New(v.Refusal))
	}
}

const refusalLinger = 500 * time.Millisecond

// lingerFor waits until the other end closes conn, or for d.
func lingerFor(conn laneConn, d time.Duration) {
	defer time.AfterFunc(d, conn.Abort).Stop()
	_, _ = conn.Read(make([]byte, 1))
}
