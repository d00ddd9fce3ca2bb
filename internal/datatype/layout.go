package datatype

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/gompirun/gompi/internal/reduce"
)

// A layout is a sequence of signed varints. A type in it is one of:
//
//	a basic kind, or formatCodes plus a format
//	-n, for the nth derived type that was completed before
//	0, lower bound, upper bound, number of parts, and for each: offset, count, stride, type
//
// References keep a type that uses another many times as small as it is in memory.

const formatCodes = int(reduce.Complex128)

var errLayout = errors.New("the datatype's layout is malformed or cut short")

// AppendLayout appends a description of t from which another rank can pack and unpack as t does.
func (t *Type) AppendLayout(b []byte) []byte {
	if t.isBasic() {
		return appendInts(b, t.code())
	}
	return t.appendLayout(b, map[*Type]int{})
}

func (t *Type) code() int {
	if t.format != plain {
		return formatCodes + int(t.format)
	}
	return int(t.kind)
}

func (t *Type) appendLayout(b []byte, written map[*Type]int) []byte {
	if t.isBasic() {
		return appendInts(b, t.code())
	}
	if n, ok := written[t]; ok {
		return appendInts(b, -n)
	}
	b = appendInts(b, 0, t.lo, t.hi, len(t.parts))
	for _, p := range t.parts {
		b = p.item.appendLayout(appendInts(b, p.offset, p.count, p.stride), written)
	}
	n := len(written) + 1
	written[t] = n
	return b
}

func appendInts(b []byte, values ...int) []byte {
	for _, v := range values {
		b = binary.AppendVarint(b, int64(v))
	}
	return b
}

// ParseLayout reads what AppendLayout wrote and returns the bytes after it.
// Its time and memory are proportional to len(b).
func ParseLayout(b []byte) (t *Type, rest []byte, err error) {
	p := layoutParser{rest: b}
	if t, err = p.parse(0); err != nil {
		return nil, nil, err
	}
	return t, p.rest, nil
}

type layoutParser struct {
	rest      []byte
	malformed bool
	completed []*Type
}

func (p *layoutParser) next() int {
	v, n := binary.Varint(p.rest)
	if n <= 0 {
		p.malformed = true
		return 0
	}
	p.rest = p.rest[n:]
	return int(v)
}

func (p *layoutParser) parse(depth int) (*Type, error) {
	switch code := p.next(); {
	case p.malformed || code >= formatCodes+int(formatCount) || code < -len(p.completed):
		return nil, errLayout
	case code > formatCodes:
		return Formatted(Format(code - formatCodes)), nil
	case code > 0:
		return Basic(reduce.Kind(code)), nil
	case code < 0:
		return p.completed[-code-1], nil
	case depth >= maxDepth:
		return nil, fmt.Errorf("datatypes nest more than %d deep", maxDepth)
	}
	lo, hi, count := p.next(), p.next(), p.next()
	if p.malformed || count < 0 {
		return nil, errLayout
	}
	var parts []part
	for range count {
		next := part{offset: p.next(), count: p.next(), stride: p.next()}
		var err error
		if next.item, err = p.parse(depth + 1); err != nil {
			return nil, err
		}
		parts = append(parts, next)
	}
	t, err := compose(parts...)
	if err != nil {
		return nil, err
	}
	p.completed = append(p.completed, t)
	return t.withBounds(new(checked), lo, hi)
}
