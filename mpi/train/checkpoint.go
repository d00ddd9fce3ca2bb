package train

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
)

// A checkpoint file is little-endian:
//
//	magic, uint32 version, uint64 size of the file
//	uint64 steps, text identity, text arrangement, uint64 facets
//	for each facet: uint64 sections, and for each: text name, uint64 length, float32 values
//	in version 2, for each facet: text of Config.State
//	uint32 CRC-32C of all before it
//
// A text is a uint64 length and that many bytes. A file with no Config.State is written as version 1.
const (
	magic         = "gompi train\n"
	formatVersion = 2
	headerSize    = len(magic) + 4 + 8
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

type checkpoint struct {
	steps       int
	identity    string
	arrangement string
	// facets holds the first facet's whole state, then what differs in each other, if anything does.
	facets []sections
	// states holds the program's own state in each of those, or is nil if the program has none.
	states [][]byte
}

type sections map[string][]float32

func (c checkpoint) encode() []byte {
	version := uint32(formatVersion)
	if c.states == nil {
		version = 1
	}
	b := binary.LittleEndian.AppendUint32([]byte(magic), version)
	number := func(n int) { b = binary.LittleEndian.AppendUint64(b, uint64(n)) }
	text := func(s string) { number(len(s)); b = append(b, s...) }
	number(0) // the size, once it is known
	number(c.steps)
	text(c.identity)
	text(c.arrangement)
	number(len(c.facets))
	for _, s := range c.facets {
		number(len(s))
		for _, name := range slices.Sorted(maps.Keys(s)) {
			text(name)
			number(len(s[name]))
			b, _ = binary.Append(b, binary.LittleEndian, s[name]) // floats cannot fail
		}
	}
	for _, state := range c.states {
		number(len(state))
		b = append(b, state...)
	}
	binary.LittleEndian.PutUint64(b[headerSize-8:], uint64(len(b)+crc32.Size))
	return binary.LittleEndian.AppendUint32(b, crc32.Checksum(b, castagnoli))
}

// decodeCheckpoint returns errors that follow the words "checkpoint FILE".
func decodeCheckpoint(b []byte) (c checkpoint, err error) {
	switch {
	case !bytes.HasPrefix([]byte(magic), b[:min(len(b), len(magic))]):
		return c, errors.New("is not a gompi checkpoint")
	case len(b) < headerSize+crc32.Size:
		return c, fmt.Errorf("is cut off after %d bytes", len(b))
	}
	version, size := binary.LittleEndian.Uint32(b[len(magic):]), binary.LittleEndian.Uint64(b[headerSize-8:])
	end := len(b) - crc32.Size
	switch {
	case version < 1 || version > formatVersion:
		return c, fmt.Errorf("has format version %d, and this release of gompi reads versions 1 to %d", version, formatVersion)
	case uint64(len(b)) < size:
		return c, fmt.Errorf("is cut off: it has %d of its %d bytes", len(b), size)
	case crc32.Checksum(b[:end], castagnoli) != binary.LittleEndian.Uint32(b[end:]):
		return c, errors.New("is damaged: its checksum is wrong")
	}

	r := reader{rest: b[headerSize:end]}
	c.steps, c.identity, c.arrangement = r.number(), string(r.run(1)), string(r.run(1))
	for facets := r.number(); facets > 0 && !r.failed; facets-- {
		s := sections{}
		for count := r.number(); count > 0 && !r.failed; count-- {
			name, raw := string(r.run(1)), r.run(4)
			s[name] = make([]float32, len(raw)/4)
			_, _ = binary.Decode(raw, binary.LittleEndian, s[name]) // the lengths match
		}
		c.facets = append(c.facets, s)
	}
	for version > 1 && len(c.states) < len(c.facets) {
		c.states = append(c.states, r.run(1))
	}
	if r.failed || len(r.rest) > 0 || len(c.facets) == 0 {
		return c, errors.New("is damaged: its sections do not add up to its size")
	}
	return c, nil
}

// reader remembers a failure, so that its caller need look only once.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) number() int {
	if len(r.rest) < 8 || binary.LittleEndian.Uint64(r.rest) > math.MaxInt {
		r.failed = true
		return 0
	}
	n := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[8:]
	return int(n)
}

// run reads a length, and that many items of the given size.
func (r *reader) run(size int) []byte {
	n := r.number()
	if n > len(r.rest)/size {
		r.failed = true
		return nil
	}
	items := r.rest[:n*size]
	r.rest = r.rest[n*size:]
	return items
}
