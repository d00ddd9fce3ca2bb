package mpiio

import "github.com/gompirun/gompi/internal/buffer"

// A Conversion stands between one buffer and a file whose data has another representation.
type Conversion interface {
	// Size returns the bytes of the buffer's data in the file.
	Size() int
	// Encode fills file from the buffer.
	Encode(file []byte) error
	// Decode fills the buffer as far as file reaches, and returns how far that is in wire form.
	Decode(file []byte) (int, error)
}

// External32 is the Conversion of a buffer to the standard's portable representation.
type External32 struct{ Buffer buffer.Desc }

// Size implements Conversion.
func (e External32) Size() int { return e.Buffer.Count() * e.Buffer.Type().ExternalSize() }

// Encode implements Conversion.
func (e External32) Encode(file []byte) error { return e.Buffer.LoadExternal(file) }

// Decode implements Conversion.
func (e External32) Decode(file []byte) (int, error) { return e.Buffer.StoreExternal(file) }

// Native is the Conversion that only copies, as from a device.
type Native struct{ Buffer buffer.Desc }

// Size implements Conversion.
func (n Native) Size() int { return n.Buffer.Size() }

// Encode implements Conversion.
func (n Native) Encode(file []byte) error { return n.Buffer.Load(file) }

// Decode implements Conversion.
func (n Native) Decode(file []byte) (int, error) { return len(file), n.Buffer.Store(file) }
