// Package record frames the few messages that set connections up: a
// little-endian 32-bit length, then JSON. Reading never takes more than one record.
package record

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
)

// Limit is the most JSON that a record may hold.
const Limit = 16 << 10

// Write sends v in one call of w.Write.
func Write(w io.Writer, v any) error {
	body, err := json.Marshal(v)
	if err != nil {
		return err
	}
	_, err = w.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body...))
	return err
}

// Read decodes the next record into v.
func Read(r io.Reader, v any) error {
	var prefix [4]byte
	if _, err := io.ReadFull(r, prefix[:]); err != nil {
		return err
	}
	size := binary.LittleEndian.Uint32(prefix[:])
	if size > Limit {
		return fmt.Errorf("a record of %d bytes is past the limit of %d", size, Limit)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(r, body); err != nil {
		return err
	}
	return json.Unmarshal(body, v)
}
