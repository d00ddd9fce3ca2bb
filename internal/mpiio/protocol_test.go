package mpiio

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestARegularPatternTakesAFewBytes(t *testing.T) {
	var extents []extent
	for i := range 100_000 {
		extents = append(extents, extent{1<<40 + 24*i, 8})
	}
	encoded := appendExtents(nil, extents)
	if back, err := parseExtents(nil, encoded, 800_000); len(encoded) > 20 || err != nil || !slices.Equal(back, extents) {
		t.Errorf("%d bytes gave %d extents: %v", len(encoded), len(back), err)
	}
	if _, err := parseExtents(nil, encoded, 799_999); err == nil {
		t.Error("extents of more bytes than the limit were taken")
	}
}

func FuzzParseRequest(f *testing.F) {
	for seed := range uint64(6) {
		f.Add(request{verb: verb(seed), number: 7, extents: randomExtents(rand.New(rand.NewPCG(seed, 2)), 1000)}.append(nil))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		var r, again request
		if r.parse(b) != nil {
			return
		}
		if totalLength(r.extents) > requestSize || slices.ContainsFunc(r.extents, func(e extent) bool { return e.offset < 0 || e.end() <= e.offset }) {
			t.Fatalf("%v was taken", r.extents)
		}
		if err := again.parse(r.append(nil)); err != nil || again.verb != r.verb || again.number != r.number || !slices.Equal(again.extents, r.extents) {
			t.Fatalf("%v came back as %v: %v", r, again, err)
		}
	})
}
