package train

import (
	"math"

	"github.com/gompirun/gompi/mpi"
)

// exchange sums a vector between the facets' leaders. Each sends its own to every
// other, so the sum costs one crossing and nothing is rounded twice. All add the
// same decoded values in the order of the facets, and so get the same bits.
type exchange struct {
	team     *team
	tag      int
	packets  []packet  // by facet
	residual []float32 // what rounding has dropped so far; nil without error feedback
	decoded  []float32
	requests []mpi.Request
}

// newExchange returns nil to a rank that has no part in one.
func (m *team) newExchange(c Compression, n int, residual []float32) *exchange {
	if !m.leads() || len(m.leaders) == 1 {
		return nil
	}
	m.lastTag++
	x := &exchange{team: m, tag: m.lastTag, residual: residual}
	if c != None {
		x.decoded = make([]float32, n)
	}
	for range m.leaders {
		x.packets = append(x.packets, c.newPacket(n))
	}
	return x
}

// start sends this facet's values, and may overwrite them.
func (x *exchange) start(values []float32) {
	m := x.team
	own := x.packets[m.facetIndex]
	add(values, x.residual)
	own.encode(values)
	x.requests = x.requests[:0]
	for facet, leader := range m.leaders {
		if facet != m.facetIndex {
			x.requests = append(x.requests, m.all.Irecv(x.packets[facet].buffer(), leader, x.tag), m.all.Isend(own.buffer(), leader, x.tag))
		}
	}
	if x.residual == nil {
		return
	}
	for i, sent := range x.values(own) {
		// One overflow must not spoil every later step.
		if x.residual[i] = values[i] - sent; math.IsNaN(float64(x.residual[i])) {
			x.residual[i] = 0
		}
	}
}

// finish waits for the other facets, and stores the sum.
func (x *exchange) finish(sum []float32) error {
	if err := mpi.WaitAll(x.requests...); err != nil {
		return err
	}
	x.packets[0].decode(sum)
	for _, p := range x.packets[1:] {
		add(sum, x.values(p))
	}
	return nil
}

func (x *exchange) values(p packet) []float32 {
	if plain, ok := p.(float32Packet); ok {
		return plain
	}
	p.decode(x.decoded)
	return x.decoded
}
