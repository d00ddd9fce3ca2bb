package datatype

import (
	"errors"
	"fmt"

	"golang.org/x/sys/cpu"

	"github.com/gompirun/gompi/internal/reduce"
)

// A Type is an MPI datatype. All offsets are in bytes from the base address of an item.
type Type struct {
	size     int
	elements int
	kind     reduce.Kind // of all basic elements; Invalid if they differ
	dense    bool        // the bytes from trueLo to trueHi are the wire form
	wire     bool        // dense from the base address
	seamless bool        // dense, and items follow each other without gaps

	lo, hi         int // MPI's lower and upper bound
	trueLo, trueHi int
	resized        bool // lo and hi were set by hand, here or below, and outrank natural bounds
	align          int
	depth          int
	even, odd      kindSet // the kinds at even and odd positions, which reveal (value, index) pairs

	element      *Type  // the basic type of all elements; nil if they differ
	format       Format // of a basic type
	formats      formatSet
	externalSize int

	first, last        int  // the offsets of the first and the last element on the wire
	descends, overlaps bool // some element starts before the one before it does, or before that one ends

	parts []part // none in a basic or empty type
	shape shape
}

// A part is count items, stride bytes apart, the first at offset.
type part struct {
	offset, count, stride int
	item                  *Type
}

type kindSet uint16

// ErrNegative is in a constructor's error for a negative count or block length.
var ErrNegative = errors.New("negative")

var errTooLarge = errors.New("the datatype's size or extent overflows an int")

// Size returns the bytes of one item on the wire.
func (t *Type) Size() int { return t.size }

// Extent returns the lower bound, and the distance between consecutive items.
func (t *Type) Extent() (lb, extent int) { return t.lo, t.extent() }

func (t *Type) extent() int { return t.hi - t.lo }

// TrueExtent returns where an item's data begins and how far it reaches, whatever Resized said.
func (t *Type) TrueExtent() (lb, extent int) { return t.trueLo, t.trueHi - t.trueLo }

// Kind returns the kind of all t's basic elements, or Invalid if they differ or there are none.
func (t *Type) Kind() reduce.Kind { return t.kind }

// Element returns the basic type of all t's elements, or nil if they differ or there are none.
func (t *Type) Element() *Type { return t.element }

// IsWire reports whether the bytes at the base address already are the wire form of count items.
func (t *Type) IsWire(count int) bool {
	return t.wire && (t.seamless || count == 1) || count == 0
}

// Bytes returns the size of count items on the wire.
func (t *Type) Bytes(count int) (int, error) {
	if count < 0 {
		return 0, fmt.Errorf("count %d is negative", count)
	}
	var c checked
	if bytes := c.mul(count, t.size); !c.overflow {
		return bytes, nil
	}
	return 0, fmt.Errorf("%d items of %d bytes overflow an int", count, t.size)
}

// Span returns the offsets between which the data of count items lies.
func (t *Type) Span(count int) (lo, hi int, err error) {
	if bytes, err := t.Bytes(count); bytes == 0 {
		return 0, 0, err
	}
	var c checked
	lo, hi = part{count: count, stride: t.extent()}.spread(&c, t.trueLo, t.trueHi)
	if c.overflow {
		return 0, 0, fmt.Errorf("%d items with an extent of %d bytes overflow an int", count, t.extent())
	}
	return lo, hi, nil
}

// Elements counts the basic elements in a message, and reports whether it ends where one does.
func (t *Type) Elements(bytes int) (n int, whole bool) {
	if t.size == 0 {
		return 0, bytes == 0
	}
	n, bytes = bytes/t.size*t.elements, bytes%t.size
	for _, p := range t.parts {
		if bytes < p.count*p.item.size {
			rest, whole := p.item.Elements(bytes)
			return n + rest, whole
		}
		n += p.count * p.item.elements
		bytes -= p.count * p.item.size
	}
	return n, bytes == 0
}

// BytesOf is the reverse of Elements: it returns the size of a message of n elements. t is not empty.
func (t *Type) BytesOf(n int) int {
	bytes := n / t.elements * t.size
	n %= t.elements
	for _, p := range t.parts {
		if n < p.count*p.item.elements {
			return bytes + p.item.BytesOf(n)
		}
		bytes, n = bytes+p.count*p.item.size, n-p.count*p.item.elements
	}
	return bytes
}

func (t *Type) String() string {
	name := t.kind.String()
	if t.element != nil && t.element.format != plain {
		name = formatNames[t.element.format]
	}
	if t.isBasic() {
		return name
	}
	return fmt.Sprintf("datatype of %d %s elements in %d bytes", t.elements, name, t.size)
}

func (t *Type) isBasic() bool { return t.size > 0 && len(t.parts) == 0 }

func newBasic(k reduce.Kind, f Format, size, align int) *Type {
	dense := !cpu.IsBigEndian || size == 1
	t := &Type{
		size: size, externalSize: size, elements: 1, kind: k, format: f, formats: 1 << f,
		dense: dense, wire: dense, seamless: dense, hi: size, trueHi: size, align: align, even: 1 << k,
		shape: shape{size: size, runs: 1, word: k.WordSize()},
	}
	if t.element = t; t.formats&halvedFormats != 0 {
		t.externalSize /= 2
	}
	return t
}

var basics = func() (types [reduce.KindCount]*Type) {
	for k := reduce.Bool; k <= reduce.Complex128; k++ {
		types[k] = newBasic(k, plain, k.Size(), k.WordSize())
	}
	for k := range reduce.Kind(reduce.KindCount) {
		if value, index := k.Parts(); reduce.PairOf(value, index) != reduce.Invalid {
			offsets := []int{0, max(value.Size(), index.Size())}
			types[k], _ = Struct([]int{1, 1}, offsets, []*Type{types[value], types[index]})
		}
	}
	return types
}()

// Basic returns the type of one element of kind k, or nil if there is no such kind.
// A pair is laid out as a C struct of its value and its index.
func Basic(k reduce.Kind) *Type {
	if k >= reduce.KindCount {
		return nil
	}
	return basics[k]
}
