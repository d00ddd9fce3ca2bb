package train

import "github.com/gompirun/gompi/mpi"

// outer joins facets that take local steps.
//
// All facets share an anchor. After each round, a facet sends how far its parameters
// have moved from the anchor, and trains on. Half a round later the anchor takes a
// Nesterov step along the mean movement, and each facet adds the difference between
// the new anchor and the parameters that it reported: it keeps what it learned meanwhile.
//
// The schedule counts steps, so the speed of the link has no effect on the result.
type outer struct {
	team            *team
	params          layout
	cfg             Config
	moves, weighing *exchange

	anchor, velocity []float32
	residual         []float32 // the error feedback of moves, or nil
	sentWeight       float32   // of the steps in its last report
	weight           float32   // of this facet's steps since it last reported
	phase            phase
	held             []float32 // when sent, the reported parameters; when arrived, what to add to the parameters
	scratch          []float32
	total            tally
	door             *door
	joining          bool // an exchange has told that a facet waits to join
	merged           bool // no step has been taken since all facets were equal
}

type phase int

const (
	idle phase = iota
	sent
	arrived
)

func newOuter(m *team, params layout, cfg Config, residual []float32, d *door) *outer {
	n := params.length()
	return &outer{
		team: m, params: params, cfg: cfg, residual: residual, door: d,
		moves: m.newExchange(cfg.Compression, n, residual), weighing: m.newExchange(None, len(tally{}), nil),
		anchor: make([]float32, n), velocity: make([]float32, n), held: make([]float32, n), scratch: make([]float32, n, n+1),
	}
}

// afterStep is told the number of steps so far, and the facet's weight in the last.
func (o *outer) afterStep(steps int, weight float32) error {
	o.weight += weight
	o.merged = false
	switch steps % o.cfg.LocalSteps {
	case 0:
		return o.send()
	case o.cfg.LocalSteps / 2:
		return o.apply()
	}
	if o.phase == sent && o.team.leads() {
		o.team.poll()
	}
	return nil
}

func (o *outer) send() error {
	if err := o.apply(); err != nil {
		return err
	}
	if err := o.params.download(o.held); err != nil {
		return err
	}
	if o.team.leads() {
		for i, reported := range o.held {
			o.scratch[i] = (reported - o.anchor[i]) * o.weight
		}
		// A report of no steps may be ignored, so it must not use up the residual.
		if o.moves.residual = o.residual; o.weight == 0 {
			o.moves.residual = nil
		}
		o.total = tally{o.weight, o.door.knocking()}
		o.weighing.start(o.total[:])
		o.moves.start(o.scratch)
	}
	o.phase, o.sentWeight, o.weight = sent, o.weight, 0
	return nil
}

// meanMove waits for the facets' weighted mean movement.
func (o *outer) meanMove() ([]float32, error) {
	defer o.team.all.World().Span("wait for facets", "").End()
	if o.team.leads() {
		if err := o.weighing.finish(o.total[:]); err != nil {
			return nil, err
		}
		if err := o.moves.finish(o.scratch); err != nil {
			return nil, err
		}
		if o.total[weightOf] == 0 {
			clear(o.scratch)
		}
		scale(o.scratch, o.scratch, 1/max(o.total[weightOf], 1))
	}
	n := len(o.scratch)
	message := o.scratch[:n+1]
	message[n] = o.total[knocking]
	if err := o.team.facet.Bcast(mpi.Slice(message), 0); err != nil {
		return nil, err
	}
	o.joining = o.joining || message[n] > 0
	return o.scratch, nil
}

// receive ends the exchange under way, if any, without touching the parameters.
func (o *outer) receive() error {
	if o.phase != sent {
		return nil
	}
	moves, err := o.meanMove()
	if err != nil {
		return err
	}
	rate, momentum := o.cfg.OuterRate, o.cfg.OuterMomentum
	for i, move := range moves {
		o.velocity[i] = float32(momentum*o.velocity[i]) + move
		o.anchor[i] += float32(rate * (move + float32(momentum*o.velocity[i])))
		o.held[i] = o.anchor[i] - o.held[i]
	}
	o.phase = arrived
	return nil
}

func (o *outer) apply() error {
	if err := o.receive(); err != nil || o.phase == idle {
		return err
	}
	if err := o.params.download(o.scratch); err != nil {
		return err
	}
	add(o.scratch, o.held)
	o.phase = idle
	return o.params.upload(o.scratch)
}

// merge sets every facet's parameters to their mean.
func (o *outer) merge() error {
	if o.merged {
		return nil
	}
	if err := o.send(); err != nil {
		return err
	}
	moves, err := o.meanMove()
	if err != nil {
		return err
	}
	add(o.anchor, moves)
	o.phase, o.merged = idle, true
	return o.params.upload(o.anchor)
}

// abandon gives up the exchange on a team that has been revoked. Its steps count in the next report.
func (o *outer) abandon() {
	if o.phase == sent {
		o.phase, o.weight = idle, o.weight+o.sentWeight
	}
	if o.team.leads() {
		_ = mpi.WaitAll(append(o.weighing.requests, o.moves.requests...)...)
	}
}
