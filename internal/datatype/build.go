package datatype

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/gompirun/gompi/internal/reduce"
)

// maxDepth bounds the nesting of types, and so every recursion over them.
const maxDepth = 1024

// checked is arithmetic that remembers an overflow.
type checked struct{ overflow bool }

func (c *checked) add(a, b int) int {
	sum := a + b
	c.overflow = c.overflow || (sum > a) != (b > 0)
	return sum
}

func (c *checked) sub(a, b int) int {
	difference := a - b
	c.overflow = c.overflow || (difference < a) != (b > 0)
	return difference
}

func (c *checked) mul(a, b int) int {
	high, low := bits.Mul(uint(max(a, -a)), uint(max(b, -b)))
	c.overflow = c.overflow || high != 0 || low > math.MaxInt
	return a * b
}

// spread widens one item's bounds to the whole part's.
func (p part) spread(c *checked, lo, hi int) (int, int) {
	last := c.add(p.offset, c.mul(p.count-1, p.stride))
	return c.add(min(p.offset, last), lo), c.add(max(p.offset, last), hi)
}

// interval is the smallest range that covers all those added to it.
type interval struct {
	lo, hi int
	set    bool
}

func (v *interval) cover(lo, hi int) {
	if v.set {
		lo, hi = min(lo, v.lo), max(hi, v.hi)
	}
	*v = interval{lo, hi, true}
}

// compose builds the type that sends parts in order. It keeps the slice.
func compose(parts ...part) (*Type, error) {
	t := &Type{dense: true, align: 1, parts: parts[:0]}
	var c checked
	var data, natural, byHand interval
	for _, p := range parts {
		if p.count < 0 {
			return nil, fmt.Errorf("count or block length %d is %w", p.count, ErrNegative)
		}
		item := p.item
		if p.count > 0 && item.resized {
			byHand.cover(p.spread(&c, item.lo, item.hi))
		}
		if p.count == 0 || item.size == 0 {
			continue
		}
		natural.cover(p.spread(&c, item.lo, item.hi))
		lo, hi := p.spread(&c, item.trueLo, item.trueHi)
		t.dense = t.dense && p.isRun() && (!data.set || lo == data.hi)
		t.addOrder(p, data)
		data.cover(lo, hi)
		t.size = c.add(t.size, c.mul(p.count, item.size))
		t.align, t.depth = max(t.align, item.align), max(t.depth, item.depth+1)
		t.addElements(p)
		t.parts = append(t.parts, p)
	}
	if t.depth > maxDepth {
		return nil, fmt.Errorf("datatypes nest more than %d deep", maxDepth)
	}
	t.trueLo, t.trueHi = data.lo, data.hi
	c.sub(data.hi, data.lo)
	if c.overflow {
		return nil, errTooLarge
	}
	t.shape = shapeOf(t.parts)
	t.kind = (t.even | t.odd).only()
	t.wire = t.dense && t.trueLo == 0
	if t.resized = byHand.set; t.resized {
		natural = byHand
	}
	return t.withBounds(&c, natural.lo, natural.hi)
}

// withBounds finishes a type that is not yet shared.
func (t *Type) withBounds(c *checked, lo, hi int) (*Type, error) {
	t.lo, t.hi = lo, hi
	extent := c.sub(hi, lo)
	t.seamless = t.dense && extent == t.size
	if c.overflow {
		return nil, errTooLarge
	}
	return t, nil
}

// addOrder notes how p's elements lie to each other, and to the data before them.
func (t *Type) addOrder(p part, before interval) {
	item := p.item
	if !before.set {
		t.first = p.offset + item.first
	}
	t.descends = t.descends || item.descends || p.count > 1 && p.stride+item.first < item.last ||
		before.set && p.offset+item.first < t.last
	t.overlaps = t.overlaps || item.overlaps || p.count > 1 && p.stride+item.first < item.trueHi ||
		before.set && p.offset+item.first < before.hi
	t.last = p.offset + (p.count-1)*p.stride + item.last
}

// isRun reports whether the part is adjacent bytes in wire form.
func (p part) isRun() bool { return p.item.dense && (p.count == 1 || p.stride == p.item.size) }

func (t *Type) addElements(p part) {
	even, odd := p.item.even, p.item.odd
	switch {
	case p.count > 1 && p.item.elements%2 == 1:
		even, odd = even|odd, even|odd
	case t.elements%2 == 1:
		even, odd = odd, even
	}
	t.even, t.odd = t.even|even, t.odd|odd
	if t.elements == 0 {
		t.element = p.item.element
	} else if t.element != p.item.element {
		t.element = nil
	}
	t.formats |= p.item.formats
	t.externalSize += p.count * p.item.externalSize
	t.elements += p.count * p.item.elements
}

// only returns the set's one member, or Invalid.
func (s kindSet) only() reduce.Kind {
	if bits.OnesCount16(uint16(s)) != 1 {
		return reduce.Invalid
	}
	return reduce.Kind(bits.TrailingZeros16(uint16(s)))
}
