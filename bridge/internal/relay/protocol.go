// Package relay is the small public server at which gateways meet, and its client.
//
// A gateway keeps one TLS session with the relay. Its client certificate comes
// from the job key and names its room. Within a room the relay passes on sealed
// cards and signals, and on request issues a pair of tickets: the two TCP
// connections, or the two UDP addresses, that present them are joined, and the
// relay forwards between them what it cannot read. It also answers STUN.
//
// This file is the whole protocol, and its limits.
package relay

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"net/netip"
	"strings"
	"time"
)

// The limits of a relay.
const (
	maxConnections           = 16384
	maxConnectionsPerAddress = 1024
	maxMembers               = 256 // in a room
	maxTicketsPerMember      = 512 // issued and not yet used, with UDP pairs in use
	maxSealed                = 8 << 10
	maxIDLength              = 64
	messagesPerSecond        = 500      // from a member
	messageBurst             = 2000     // past which it is dropped
	maxBacklog               = 1024     // messages that a member has yet to read
	maxUnread                = 64 << 20 // bytes of those, over all members
	fairUnread               = 16 << 10 // bytes that a member may have even then
	answersPerSecond         = 5000     // STUN replies, in all

	handshakeTimeout = 10 * time.Second // and the life of an unused ticket
	idleTimeout      = 30 * time.Second // of a session or a pair

	pingEvery     = 2 * time.Second
	clientTimeout = 7 * time.Second
)

const version = 1

// A TCP connection opens with version, magic and its purpose. The relay answers
// a session with its own version, and then TLS begins. A lane goes on with its ticket.
const (
	magic          = "gompi-relay"
	purposeSession = 's'
	purposeLane    = 'l'
	preambleSize   = 1 + len(magic) + 1
)

func preamble(purpose byte) []byte {
	return append(append([]byte{version}, magic...), purpose)
}

// A Ticket admits one end of a pair.
type Ticket [16]byte

// bindPrefix, then a ticket, makes a datagram that binds its sender. The relay
// echoes it once both ends are bound. The first byte keeps it apart from QUIC and STUN.
const bindPrefix = "\x3f" + magic

// Join opens a session.
type Join struct {
	ID string `json:"id"` // random, and the same when a gateway reconnects
	// Job is a digest of the job file. It serves only to tell sites that they have different keys.
	Job   [32]byte `json:"job"`
	Facet int      `json:"facet"`
	Proof []byte   `json:"proof,omitempty"` // of the token
}

type welcome struct {
	Refusal  string         `json:"refusal,omitempty"`
	Final    bool           `json:"final,omitempty"` // trying again cannot help
	Observed netip.AddrPort `json:"observed"`
}

// Message is what follows Join, in either direction. The empty one is a ping, and its answer.
type Message struct {
	// Peer is the member that the message is for or, from the relay, about.
	Peer string `json:"peer,omitempty"`
	// Card is kept, and given to every other member, present or future.
	Card   []byte `json:"card,omitempty"`
	Signal []byte `json:"signal,omitempty"`
	// Pair is "tcp" or "udp". It asks for tickets, and comes back to both ends with one.
	Pair   string  `json:"pair,omitempty"`
	Ticket *Ticket `json:"ticket,omitempty"`

	// Only the relay sends these.
	Left     bool      `json:"left,omitempty"`
	HungUp   bool      `json:"hung_up,omitempty"` // it left by FIN: its process has exited
	Stranger *Stranger `json:"stranger,omitempty"`
}

// Stranger tells of a gateway with the same job file and another key.
type Stranger struct {
	Facet int `json:"facet"`
	// Awaited says that it was there first, and that its room lacks the reader's facet.
	Awaited bool `json:"awaited,omitempty"`
}

// proof shows knowledge of token without revealing it, and holds for one TLS session alone.
func proof(token string, conn *tls.Conn) ([]byte, error) {
	state := conn.ConnectionState()
	binding, err := state.ExportKeyingMaterial("EXPORTER-gompi-relay-token", nil, sha256.Size)
	mac := hmac.New(sha256.New, []byte(strings.TrimSpace(token)))
	mac.Write(binding)
	return mac.Sum(nil), err
}
