package mpi

import (
	"bytes"
	"encoding/gob"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/mpierr"
)

// RecvSlice receives a message of any length into a new slice.
func RecvSlice[T any](c *Comm, source, tag int) ([]T, Status, error) {
	element, invalid := buffer.TypeOf[T]()
	if invalid != nil {
		return nil, Status{}, mpierr.In(invalid, "RecvSlice", c.core().Name())
	}
	m, probed, err := c.core().Mprobe("RecvSlice", source, tag, true)
	if err != nil {
		return nil, statusOf(probed), err
	}
	s := make([]T, probed.Bytes/max(1, element.Size()))
	status, err := m.Irecv("RecvSlice", buffer.Slice(s)).Wait()
	if err != nil {
		return nil, statusOf(status), err
	}
	return s, statusOf(status), nil
}

// BcastSlice returns the root's s, whose length only the root need know. The other ranks get a new slice.
func BcastSlice[T any](c *Comm, s []T, root int) ([]T, error) {
	length := len(s)
	if err := c.Bcast(Value(&length), root); err != nil {
		return nil, err
	}
	if c.receivesFrom(root) {
		s = make([]T, length)
	}
	if err := c.Bcast(Slice(s), root); err != nil {
		return nil, err
	}
	return s, nil
}

func (c *Comm) receivesFrom(root int) bool { return root >= 0 && (c.IsInter() || root != c.Rank()) }

// AllreduceValue returns all ranks' v, combined.
func AllreduceValue[T any](c *Comm, v T, op Op) (T, error) {
	err := c.Allreduce(Value(&v), Value(&v), op)
	return v, err
}

// AllgatherValue returns all ranks' v, in order of rank.
func AllgatherValue[T any](c *Comm, v T) ([]T, error) {
	all := make([]T, c.RemoteSize())
	if err := c.Allgather(Value(&v), Slice(all)); err != nil {
		return nil, err
	}
	return all, nil
}

// SendGob sends any value that encoding/gob can encode: strings, maps, structs
// with pointers. It is far slower than Send.
func SendGob[T any](c *Comm, v T, dest, tag int) error {
	encoded, err := encode(c, "SendGob", v)
	if err != nil {
		return err
	}
	return c.core().Send("SendGob", buffer.Slice(encoded), dest, tag, false)
}

// RecvGob receives a value from SendGob. From ProcNull it returns the zero T.
func RecvGob[T any](c *Comm, source, tag int) (v T, status Status, err error) {
	encoded, status, err := RecvSlice[byte](c, source, tag)
	if err == nil && source != ProcNull {
		v, err = decode[T](c, "RecvGob", encoded)
	}
	return v, status, err
}

// BcastGob returns the root's v, which is as for SendGob.
func BcastGob[T any](c *Comm, v T, root int) (T, error) {
	var encoded []byte
	var err error
	if !c.receivesFrom(root) && root != ProcNull {
		if encoded, err = encode(c, "BcastGob", v); err != nil {
			return v, c.core().Begin(comm.Bcast).End(err) // so that the others do not wait
		}
	}
	if encoded, err = BcastSlice(c, encoded, root); err != nil || !c.receivesFrom(root) {
		return v, err
	}
	return decode[T](c, "BcastGob", encoded)
}

// boxed lets gob carry a nil pointer or an interface, which it refuses on their own.
type boxed[T any] struct{ Value T }

func encode[T any](c *Comm, call string, v T) ([]byte, error) {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(&boxed[T]{v}); err != nil {
		return nil, c.errorf(call, ErrType, "encoding a %T: %w", v, err)
	}
	return encoded.Bytes(), nil
}

func decode[T any](c *Comm, call string, encoded []byte) (T, error) {
	var box boxed[T]
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&box); err != nil {
		return box.Value, c.errorf(call, ErrType, "decoding a %T: %w", box.Value, err)
	}
	return box.Value, nil
}
