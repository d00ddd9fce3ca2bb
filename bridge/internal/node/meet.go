package node

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/gompirun/gompi/internal/mesh"
)

// This file is the roster's part in the meeting: the messages that nodes post, and when all have come.

// The first byte of a message that nodes post on a link.
const (
	messageGreeting = 'g' // always the first
	messageMet      = 'm' // the sender's meeting is over
	messageLost     = 'l' // from the first site to an optional one: do not wait for this site
	messageNotice   = 'n'
)

type greeting struct {
	Body        []byte `json:"body"`
	Incarnation int    `json:"incarnation,omitempty"`
	// Assigned is the incarnation that the first site gives to an optional one.
	Assigned int `json:"assigned,omitempty"`
}

type loss struct {
	Site     int    `json:"site"`
	Greeting []byte `json:"greeting"`
	Cause    string `json:"cause"`
}

// outcome is for use once met is closed.
func (r *roster) outcome() ([]mesh.Member, error) { return slices.Clone(r.members), r.meetErr }

func (r *roster) isMeeting() bool {
	select {
	case <-r.met:
		return false
	default:
		return true
	}
}

// failure returns why the meeting failed, if it has.
func (r *roster) failure() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.meetErr
}

// giveUp fails the meeting, unless it is over.
func (r *roster) giveUp(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failMeeting(err)
}

// refuse fails the meeting over a site that it needs, and otherwise only tells the user.
func (r *roster) refuse(site int, cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch c := &r.config; {
	case r.leaving:
	case !c.isOther(site):
		r.sayOnce("refused another site: %v", cause)
	case !c.Sites[site].Optional && r.sites[site].peer == nil && r.isMeeting():
		r.failMeeting(fmt.Errorf("cannot join %s: %w", c.title(site), cause))
	default:
		r.sayOnce("refused a site that came as %s: %v", c.title(site), cause)
	}
}

// missing lists the sites for which the meeting waits.
func (r *roster) missing() []int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(r.config.others), func(site int) bool { return !r.awaits(site) })
}

// handle takes a message from p.
func (r *roster) handle(p *peer, message []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(message) == 0 || (p.member == nil) != (message[0] == messageGreeting):
		return errors.New("a message is out of turn")
	case message[0] == messageGreeting:
		return r.handleGreeting(p, message[1:])
	case message[0] == messageLost:
		return r.handleLoss(message[1:])
	case message[0] == messageMet:
		p.begun = true
	case message[0] == messageNotice:
		p.begun = true
		r.emit(mesh.Event{Member: *p.member, Notice: message[1:]})
	}
	return nil
}

// The methods below are called with r.mu held.

func (r *roster) awaits(site int) bool {
	return !r.config.Sites[site].Optional && r.sites[site].lost == nil && !r.sites[site].introduced()
}

func (r *roster) failMeeting(err error) {
	if r.isMeeting() {
		r.meetErr = err
		close(r.met)
		r.broadcast()
	}
}

// checkMet ends the meeting if every required site has introduced itself.
func (r *roster) checkMet() {
	if !r.isMeeting() || slices.ContainsFunc(slices.Collect(r.config.others), r.awaits) {
		return
	}
	for site, s := range r.sites {
		switch {
		case site == r.config.Self:
			s.latest = mesh.Member{Site: site, Incarnation: r.incarnation, Greeting: r.config.Greeting}
		case r.config.Sites[site].Optional:
			s.latest = mesh.Member{Site: site}
		}
		r.members = append(r.members, s.latest)
		if s.peer != nil {
			r.greet(s.peer)
			s.peer.link.Post([]byte{messageMet})
		}
	}
	r.events.add(r.held...)
	r.held = nil
	close(r.met)
}

func (r *roster) greet(p *peer) {
	if p.greeted {
		return
	}
	p.greeted = true
	s, g := &r.sites[p.site], greeting{Body: r.config.Greeting, Incarnation: r.incarnation}
	if r.config.Self == 0 && r.config.Sites[p.site].Optional {
		s.assigned++
		g.Assigned = s.assigned
	}
	p.post(messageGreeting, g)
	for site := range r.config.others {
		r.tellOfLoss(p, site)
	}
	for _, message := range s.unsent {
		p.link.Post(message)
	}
	s.unsent = nil
}

// tellOfLoss lets an optional site join a job that has outlived a required one.
func (r *roster) tellOfLoss(p *peer, site int) {
	if s := &r.sites[site]; r.config.Self == 0 && r.config.Sites[p.site].Optional && s.lost != nil {
		p.post(messageLost, loss{Site: site, Greeting: s.latest.Greeting, Cause: s.lost.Error()})
	}
}

func (r *roster) handleGreeting(p *peer, body []byte) error {
	var g greeting
	if err := json.Unmarshal(body, &g); err != nil {
		return err
	}
	p.member = &mesh.Member{Site: p.site, Incarnation: g.Incarnation, Greeting: g.Body}
	r.sites[p.site].latest = *p.member
	if p.site == 0 && r.isMeeting() {
		r.incarnation = g.Assigned
	}
	if r.config.Sites[p.site].Optional {
		r.emit(mesh.Event{Member: *p.member, Joined: true})
	}
	r.checkMet()
	r.broadcast()
	return nil
}

func (r *roster) handleLoss(body []byte) error {
	var l loss
	if err := json.Unmarshal(body, &l); err != nil {
		return err
	}
	if !r.config.isOther(l.Site) || r.config.Sites[l.Site].Optional || r.sites[l.Site].lost != nil || !r.isMeeting() {
		return nil //nolint:nilerr // a loss that is known already is no fault of the message
	}
	s := &r.sites[l.Site]
	s.latest.Greeting, s.lost = l.Greeting, errors.New(l.Cause)
	r.held = append(r.held, mesh.Event{Member: s.latest, Lost: s.lost})
	if s.peer != nil {
		s.peer.link.Abort(s.lost)
	}
	r.checkMet()
	r.broadcast()
	return nil
}
