package mpi

import (
	"slices"

	"github.com/gompirun/gompi/internal/comm"
)

// The functions here move slices whose lengths only their senders know, at the cost of a small
// collective before the real one. The slices that one call returns share an array, without overlapping.
// Those that end in Gob move values as SendGob does.

// GatherSlices returns every rank's s to the root, in order of rank, and nil elsewhere.
func GatherSlices[T any](c *Comm, s []T, root int) ([][]T, error) {
	var counts []int
	if c.isRoot(root) {
		counts = make([]int, c.RemoteSize())
	}
	if err := c.Gather(Slice([]int{len(s)}), Slice(counts), root); err != nil {
		return nil, err
	}
	return receiveSlices[T](counts, func(recv Blocks) error { return c.Gatherv(Slice(s), recv, root) })
}

// AllgatherSlices returns every rank's s, in order of rank.
func AllgatherSlices[T any](c *Comm, s []T) ([][]T, error) {
	counts, err := AllgatherValue(c, len(s))
	if err != nil {
		return nil, err
	}
	return receiveSlices[T](counts, func(recv Blocks) error { return c.Allgatherv(Slice(s), recv) })
}

// ScatterSlices returns parts[i] of the root to rank i. Other ranks' parts are ignored.
func ScatterSlices[T any](c *Comm, parts [][]T, root int) ([]T, error) {
	if !c.isRoot(root) {
		parts = nil
	} else if err := c.checkParts(comm.Scatter, "ScatterSlices", len(parts)); err != nil {
		return nil, err
	}
	counts, count := lengths(parts), 0
	if err := c.Scatter(Slice(counts), Value(&count), root); err != nil {
		return nil, err
	}
	own := make([]T, count)
	if err := c.Scatterv(Slice(slices.Concat(parts...)).Split(counts, nil), Slice(own), root); err != nil {
		return nil, err
	}
	return own, nil
}

// AlltoallSlices sends parts[i] to rank i, and returns what each rank has sent to the caller.
func AlltoallSlices[T any](c *Comm, parts [][]T) ([][]T, error) {
	if err := c.checkParts(comm.Alltoall, "AlltoallSlices", len(parts)); err != nil {
		return nil, err
	}
	sent, counts := lengths(parts), make([]int, len(parts))
	if err := c.Alltoall(Slice(sent), Slice(counts)); err != nil {
		return nil, err
	}
	return receiveSlices[T](counts, func(recv Blocks) error { return c.Alltoallv(Slice(slices.Concat(parts...)).Split(sent, nil), recv) })
}

// GatherGob returns every rank's v to the root, in order of rank, and nil elsewhere.
func GatherGob[T any](c *Comm, v T, root int) ([]T, error) {
	encoded, err := encodeAll(c, comm.Gather, "GatherGob", v)
	if err == nil {
		encoded, err = GatherSlices(c, encoded[0], root)
	}
	return decodeAll[T](c, "GatherGob", encoded, err)
}

// AllgatherGob returns every rank's v, in order of rank.
func AllgatherGob[T any](c *Comm, v T) ([]T, error) {
	encoded, err := encodeAll(c, comm.Allgather, "AllgatherGob", v)
	if err == nil {
		encoded, err = AllgatherSlices(c, encoded[0])
	}
	return decodeAll[T](c, "AllgatherGob", encoded, err)
}

// ScatterGob returns values[i] of the root to rank i. Other ranks' values are ignored.
func ScatterGob[T any](c *Comm, values []T, root int) (v T, err error) {
	if !c.isRoot(root) {
		values = nil
	}
	encoded, err := encodeAll(c, comm.Scatter, "ScatterGob", values...)
	if err != nil {
		return v, err
	}
	own, err := ScatterSlices(c, encoded, root)
	if err != nil || root < 0 {
		return v, err
	}
	return decode[T](c, "ScatterGob", own)
}

// AlltoallGob sends values[i] to rank i, and returns what each rank has sent to the caller.
func AlltoallGob[T any](c *Comm, values []T) ([]T, error) {
	encoded, err := encodeAll(c, comm.Alltoall, "AlltoallGob", values...)
	if err == nil {
		encoded, err = AlltoallSlices(c, encoded)
	}
	return decodeAll[T](c, "AlltoallGob", encoded, err)
}

func (c *Comm) isRoot(root int) bool { return root == Root || root == c.Rank() && !c.IsInter() }

// refuse fails a collective in a way that does not leave the other ranks waiting for this one.
func (c *Comm) refuse(kind comm.Kind, err error) error {
	_ = c.core().Begin(kind).End(err) // the same error, under another name
	return err
}

func (c *Comm) checkParts(kind comm.Kind, call string, parts int) error {
	if parts != c.RemoteSize() {
		return c.refuse(kind, c.errorf(call, ErrCount, "%d parts for %d ranks", parts, c.RemoteSize()))
	}
	return nil
}

func lengths[T any](parts [][]T) []int {
	counts := make([]int, len(parts))
	for i, part := range parts {
		counts[i] = len(part)
	}
	return counts
}

// receiveSlices has receive fill slices of the given lengths.
func receiveSlices[T any](counts []int, receive func(Blocks) error) (parts [][]T, err error) {
	total := 0
	for _, count := range counts {
		total += count
	}
	all := make([]T, total)
	if err := receive(Slice(all).Split(counts, nil)); err != nil {
		return nil, err
	}
	for _, count := range counts {
		parts, all = append(parts, all[:count:count]), all[count:]
	}
	return parts, nil
}

// encodeAll refuses the collective if a value cannot be encoded.
func encodeAll[T any](c *Comm, kind comm.Kind, call string, values ...T) (encoded [][]byte, err error) {
	encoded = make([][]byte, len(values))
	for i, v := range values {
		if encoded[i], err = encode(c, call, v); err != nil {
			return nil, c.refuse(kind, err)
		}
	}
	return encoded, nil
}

// decodeAll passes on err, if there is one.
func decodeAll[T any](c *Comm, call string, encoded [][]byte, err error) ([]T, error) {
	if err != nil || encoded == nil {
		return nil, err
	}
	values := make([]T, len(encoded))
	for i := range encoded {
		if values[i], err = decode[T](c, call, encoded[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}
