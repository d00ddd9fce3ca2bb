// Package seal protects the frames of a lane that runs over TCP or a tunnel.
//
// crypto/tls makes the handshake and carries the first messages. But it copies
// every byte twice at each end, which is a sixth of a gateway's work. So frames
// are then sealed straight from the link's buffers, and opened straight into them.
//
// The scheme is that of TLS 1.3's records (RFC 8446, section 5), without padding or inner type: the
// negotiated AEAD, the record's header as additional data, and its number mixed into the nonce.
// Each direction's keys come from the session's exporter (section 7.5).
package seal
