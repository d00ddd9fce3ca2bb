package rental

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// limitWarning is how long before its time limit a job is told of it.
const limitWarning = 10 * time.Minute

// rent gives a job its machines, and removes them when ctx ends, unless up has kept them.
func (s *session) rent(ctx context.Context, p Provider, f Facet) error {
	say, answers := s.sayOf(f), json.NewEncoder(s.Stdout)
	var closing account
	defer func() {
		if closing.Bill != "" && answers.Encode(closing) != nil { // gompirun has been killed
			say("%s", closing.Bill)
		}
	}()
	name, l, machines, err := s.findKept(ctx, p, f)
	var c *cluster
	if name != "" {
		say("using the kept cluster %s", name)
	} else if err == nil {
		c, l, err = s.makeCluster(ctx, p, f)
	}
	if err != nil {
		if ctx.Err() == nil {
			say("%v", err) // now, since the removal may take minutes
		}
		err = ErrNotMade
	}
	_ = answers.Encode(l) // if gompirun has gone, ctx ends
	if err == nil {
		hold(ctx, l.Ends, say)
	}
	if name != "" {
		var used usage
		for _, machine := range machines {
			used.add(machine)
		}
		closing.Bill = fmt.Sprintf("cluster %s is kept until gompirun cloud down, or %s; so far %v", name, clock(l.Ends), used)
	}
	if c == nil {
		return err
	}
	closing.Reclaimed = err == nil && f.Spot && time.Now().Before(l.Ends) && c.wasReclaimed()
	if err := s.removeCluster(c); err != nil {
		return err
	}
	if c.used.hours > 0 {
		closing.Bill = fmt.Sprintf("cluster %s is removed: %v", c.name, c.used)
	}
	return err
}

func (c *cluster) wasReclaimed() bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_, err := c.survey(ctx)
	if errors.Is(err, errEnded) {
		c.say("%v", err)
	}
	return errors.Is(err, errEnded)
}

// hold waits for the end of the job or the time limit.
func hold(ctx context.Context, ends time.Time, say sayer) {
	if left := time.Until(ends); left > 2*limitWarning && sleep(ctx, left-limitWarning) == nil {
		say("its machines reach their time limit in %v", limitWarning)
	}
	if sleep(ctx, time.Until(ends)) == nil {
		say("its machines have reached their time limit: a longer job needs a larger time_limit")
	}
}

// makeCluster returns a cluster whenever something may have been made, even with an error.
func (s *session) makeCluster(ctx context.Context, p Provider, f Facet) (*cluster, lease, error) {
	say := s.sayOf(f)
	say("choosing machines in %s", p.Place())
	offers, err := choose(ctx, p, f.Contract, say)
	if err != nil {
		return nil, lease{}, err
	}
	m := maker{facet: f, tags: newTags(f)}
	m.cluster = newCluster(p, m.tags.Cluster, say)
	if err = s.store.write(record{Name: m.name, Place: p.Place(), Ends: m.tags.Ends}); err == nil {
		m.login, err = newLogin(f.SSH, s.store.dir(m.name))
	}
	if err != nil {
		return nil, lease{}, errors.Join(err, s.store.erase(m.name))
	}
	ctx, cancel := context.WithDeadlineCause(ctx, m.tags.Ends, errors.New("the time limit came before the machines were ready: raise time_limit"))
	defer cancel()
	l, err := m.make(ctx, offers)
	if err == nil {
		say("ready: its gateway listens at %s:%d, and its machines end by %s", l.Hosts[0], f.Port, clock(l.Ends))
	}
	return m.cluster, l, err
}

func (s *session) removeCluster(c *cluster) error {
	if err := c.remove(Machine, Firewall); err != nil {
		return c.leftOver(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), removalLimit)
	defer cancel()
	if _, err := c.removeSome(ctx, []Kind{Placement}); err != nil {
		c.say("cluster %s may have left a placement group, which costs nothing: %v", c.name, err)
	}
	return s.store.erase(c.name)
}

// findKept returns the name of the kept cluster that serves a facet, or "".
func (s *session) findKept(ctx context.Context, p Provider, f Facet) (name string, l lease, machines []Resource, err error) {
	r := s.store.keptFor(f)
	for _, other := range s.store.records() {
		if r == nil && other.Facet == f.Name && time.Now().Before(other.Ends) {
			s.sayOf(f)("the kept cluster %s was made for other settings: it is not used, but runs on", other.Name)
		}
	}
	if r == nil {
		return "", l, nil, nil
	}
	if machines, err = newCluster(p, r.Name, nil).find(ctx, Machine); err != nil {
		return "", l, nil, err
	}
	machines = slices.DeleteFunc(machines, func(m Resource) bool { return m.State != Running || !slices.Contains(r.Hosts, m.Address) })
	if len(machines) < len(r.Hosts) {
		return "", l, nil, fmt.Errorf("only %d of the %d machines of the kept cluster still run: remove it with gompirun cloud down %s", len(machines), len(r.Hosts), r.Name)
	}
	way := login{dir: s.store.dir(r.Name)}
	return r.Name, lease{Hosts: r.Hosts, GPUs: r.GPUs, SSHOptions: way.options(), Ends: r.Ends}, machines, nil
}

// up makes a cluster for each facet that has none, and keeps all of them or none.
func (s *session) up(ctx context.Context, facets []Facet) error {
	var made []*cluster
	var summary strings.Builder
	err := s.eachFacet(ctx, facets, func(ctx context.Context, p Provider, f Facet) error {
		name, l, _, err := s.findKept(ctx, p, f)
		if name == "" && err == nil {
			var c *cluster
			if c, l, err = s.makeCluster(ctx, p, f); c != nil {
				made, name = append(made, c), c.name
			}
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(&summary, "facet %s: cluster %s is kept until gompirun cloud down, or %s\n  hosts: %s\n  log in: ssh -i %q -o 'UserKnownHostsFile=%q' %s@%s\n",
			f.Name, name, clock(l.Ends), strings.Join(l.Hosts, " "), s.store.dir(name)+"/"+keyFile, s.store.dir(name)+"/"+knownHostsFile, loginUser, l.Hosts[0])
		return s.store.write(record{Name: name, Place: p.Place(), Ends: l.Ends, Facet: f.Name, Contract: f.digest(), Hosts: l.Hosts, GPUs: l.GPUs})
	})
	if err = cmp.Or(err, context.Cause(ctx)); err == nil {
		fmt.Fprint(s.Stdout, summary.String())
		return nil
	}
	s.say("%v", err)
	var removals error
	for _, c := range made {
		c.say("removing cluster %s", c.name)
		removals = errors.Join(removals, s.removeCluster(c))
	}
	return cmp.Or(removals, ErrNotMade)
}
