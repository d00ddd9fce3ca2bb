package ofi

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"

	"github.com/gompirun/gompi/internal/wire"
)

const headerSize = 16

// header opens each packet. An endpoint takes packets from anybody and cannot tell from whom, so each carries a proof.
type header struct {
	from   uint32 // a rank of the receiver's facet
	number uint32 // counts the pair's packets in this direction
	proof  uint64
}

func (h header) put(packet []byte) {
	binary.LittleEndian.PutUint32(packet, h.from)
	binary.LittleEndian.PutUint32(packet[4:], h.number)
	binary.LittleEndian.PutUint64(packet[8:], h.proof)
}

// parsePacket reports false for a packet that is too short. One with no body is a probe.
func parsePacket(packet []byte) (h header, body []byte, ok bool) {
	if len(packet) < headerSize {
		return h, nil, false
	}
	h.from, h.number, h.proof = binary.LittleEndian.Uint32(packet), binary.LittleEndian.Uint32(packet[4:]), binary.LittleEndian.Uint64(packet[8:])
	return h, packet[headerSize:], true
}

// proof holds for one direction between one pair, so a process that takes over a dead rank's address learns nothing of use.
func proof(secret []byte, from, to wire.Addr) uint64 {
	mac := hmac.New(sha256.New, secret)
	mac.Write(to.Append(from.Append([]byte("ofi"))))
	return binary.LittleEndian.Uint64(mac.Sum(nil))
}
