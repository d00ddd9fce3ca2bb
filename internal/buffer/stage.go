package buffer

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/gompirun/gompi/internal/mpierr"
)

// Stage is host memory that holds a buffer's wire form for the length of a call.
type Stage struct {
	Data    []byte
	scratch *[]byte
	unpin   func()
}

// scratchPools holds idle memory by the logarithm of its capacity. Larger stages are left to the collector.
var scratchPools [27]sync.Pool

// NewStage returns size bytes with any contents. They are pinned if near is on a device.
func NewStage(size int, near Desc) (Stage, error) {
	if size == 0 {
		return Stage{}, nil
	}
	if near.OnDevice() {
		host, release, err := (*deviceBase)(near.at).memory.Stage(size)
		if err != nil {
			return Stage{}, mpierr.New(mpierr.Buffer, "pinning %d bytes of host memory: %w", size, err)
		}
		return Stage{Data: host[:size], unpin: release}, nil
	}
	return Scratch(size), nil
}

// Scratch returns size bytes of ordinary memory with any contents.
func Scratch(size int) Stage {
	class := bits.Len(uint(max(size, 64) - 1))
	if class >= len(scratchPools) {
		return Stage{Data: make([]byte, size)}
	}
	scratch, ok := scratchPools[class].Get().(*[]byte)
	if !ok {
		scratch = new(make([]byte, 1<<class))
	}
	return Stage{Data: (*scratch)[:size], scratch: scratch}
}

// Release gives the memory back and empties s.
func (s *Stage) Release() {
	if s.scratch != nil {
		scratchPools[bits.Len(uint(len(*s.scratch)-1))].Put(s.scratch)
	}
	if s.unpin != nil {
		s.unpin()
	}
	*s = Stage{}
}

// Streams reports whether d is device memory in wire form, which LoadAt and StoreAt move in pieces.
func (d Desc) Streams() bool { return d.bits&indirect == onDevice }

// LoadAt reads len(wire) bytes at offset from a buffer that Streams.
func (d Desc) LoadAt(wire []byte, offset int) error {
	base := (*deviceBase)(d.at)
	if err := base.memory.CopyOut(wire, base.offset+offset); err != nil {
		return mpierr.New(mpierr.Buffer, "copying %d bytes from the device: %w", len(wire), err)
	}
	return nil
}

// StoreAt writes wire at offset to a buffer that Streams.
func (d Desc) StoreAt(wire []byte, offset int) error {
	base := (*deviceBase)(d.at)
	if err := base.memory.CopyIn(base.offset+offset, wire); err != nil {
		return mpierr.New(mpierr.Buffer, "copying %d bytes to the device: %w", len(wire), err)
	}
	return nil
}

// PackAt fills wire with d's wire form from byte offset on, as far as both reach. d is on the host.
func (d Desc) PackAt(wire []byte, offset int) {
	if data, ok := d.Direct(); ok {
		copy(wire, data[offset:])
		return
	}
	d.typ.PackAt(wire, d.at, d.count, offset)
}

// UnpackAt is the reverse of PackAt.
func (d Desc) UnpackAt(wire []byte, offset int) {
	if data, ok := d.Direct(); ok {
		copy(data[offset:], wire)
		return
	}
	d.typ.UnpackAt(d.at, d.count, wire, offset)
}

// pieceSize is how much of a buffer with gaps is put in wire form at a time. It stays in the first-level cache.
const pieceSize = 16 << 10

// Copy moves the first size bytes of from's wire form into to. Both are on the host.
func Copy(to, from Desc, size int) {
	if data, ok := from.Direct(); ok {
		to.UnpackAt(data[:size], 0)
		return
	}
	if data, ok := to.Direct(); ok {
		from.PackAt(data[:size], 0)
		return
	}
	stage := Scratch(min(size, pieceSize))
	for at := 0; at < size; at += pieceSize {
		piece := stage.Data[:min(pieceSize, size-at)]
		from.PackAt(piece, at)
		to.UnpackAt(piece, at)
	}
	stage.Release()
}

// Load fills wire, which has d.Size() bytes, from d.
func (d Desc) Load(wire []byte) error {
	switch {
	case len(wire) == 0:
		return nil
	case d.Streams():
		return d.LoadAt(wire, 0)
	case d.OnDevice():
		return d.mirror(false, func(base unsafe.Pointer) { d.typ.Pack(wire, base, d.count) })
	}
	d.typ.Pack(wire, d.at, d.count)
	return nil
}

// Store fills d, or as much of it as wire covers.
func (d Desc) Store(wire []byte) error {
	switch {
	case len(wire) == 0:
		return nil
	case d.Streams():
		return d.StoreAt(wire, 0)
	case d.OnDevice():
		return d.mirror(true, func(base unsafe.Pointer) { d.typ.Unpack(base, d.count, wire) })
	}
	d.typ.Unpack(d.at, d.count, wire)
	return nil
}

// writingBack keeps two receives into interleaved device buffers from undoing each other.
var writingBack sync.Mutex

// mirror runs use on a host copy of a device buffer with gaps. One large copy
// is far cheaper than one for each piece.
func (d Desc) mirror(writeBack bool, use func(base unsafe.Pointer)) error {
	lo, hi := d.bounds()
	before := max(0, -lo)
	stage, err := NewStage(before+max(hi, 1), d)
	if err != nil {
		return err
	}
	defer stage.Release()
	if writeBack {
		writingBack.Lock()
		defer writingBack.Unlock()
	}
	span := stage.Data[before+lo : before+hi]
	if err := d.LoadAt(span, lo); err != nil {
		return err
	}
	use(unsafe.Pointer(&stage.Data[before]))
	if writeBack {
		return d.StoreAt(span, lo)
	}
	return nil
}
