package lan

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/gompirun/gompi/internal/wire"
)

// Purpose says what a connection is for.
type Purpose uint8

const (
	// RankToRank carries frames both ways between two ranks of a facet.
	RankToRank Purpose = iota + 1
	// RankToGateway carries all that a rank exchanges with other facets.
	RankToGateway
	// Bootstrap carries a launcher's own protocol.
	Bootstrap
)

// GatewayRank stands in wire.Addr.Rank for the gateway of a facet.
const GatewayRank = math.MaxUint32

// Hello is what a dialler says about itself.
type Hello struct {
	Purpose  Purpose
	From, To wire.Addr // To must be the listener's own address
}

const (
	magic     = "gompi"
	nonceSize = 16
	helloSize = 1 + len(magic) + 1 + 2*wire.AddrSize + nonceSize
	// A rank of an overloaded host can be slow to answer; a stranger gains nothing by the wait.
	handshakeTimeout = 60 * time.Second
)

func (h Hello) encode() []byte {
	b := append([]byte{wire.Version}, magic...)
	b = append(b, byte(h.Purpose))
	b = h.To.Append(h.From.Append(b))
	return append(b, nonce()...)
}

func parseHello(b []byte) (Hello, error) {
	if len(b) != helloSize || b[0] != wire.Version || string(b[1:1+len(magic)]) != magic {
		return Hello{}, errors.New("not a greeting of this gompi version")
	}
	b = b[1+len(magic):]
	return Hello{
		Purpose: Purpose(b[0]),
		From:    wire.ParseAddr(b[1:]),
		To:      wire.ParseAddr(b[1+wire.AddrSize:]),
	}, nil
}

func nonce() []byte {
	b := make([]byte, nonceSize)
	rand.Read(b)
	return b
}

func proof(secret []byte, role string, hello, challenge []byte) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(role))
	mac.Write(hello)
	mac.Write(challenge)
	return mac.Sum(nil)
}

// greet checks the listener's proof and returns the dialler's, which is sent only on the connection that is kept.
func greet(conn io.ReadWriter, secret []byte, h Hello) ([]byte, error) {
	hello := h.encode()
	if _, err := conn.Write(hello); err != nil {
		return nil, err
	}
	reply := make([]byte, nonceSize+sha256.Size)
	if _, err := io.ReadFull(conn, reply); err != nil {
		return nil, fmt.Errorf("another process or gompi version listens there (%w)", err)
	}
	challenge := reply[:nonceSize]
	if !hmac.Equal(reply[nonceSize:], proof(secret, "listener", hello, challenge)) {
		return nil, errors.New("the listener has another job secret")
	}
	return proof(secret, "dialler", hello, challenge), nil
}

// Prove authenticates conn, which the caller dialled by other means.
func Prove(conn io.ReadWriter, secret []byte, h Hello) error {
	mine, err := greet(conn, secret, h)
	if err == nil {
		_, err = conn.Write(mine)
	}
	return err
}

// Verify is the listener's half of Prove.
func Verify(conn io.ReadWriter, secret []byte, self wire.Addr) (Hello, error) {
	hello := make([]byte, helloSize)
	if _, err := io.ReadFull(conn, hello); err != nil {
		return Hello{}, err
	}
	h, err := parseHello(hello)
	if err != nil {
		return Hello{}, err
	}
	if h.To != self {
		return Hello{}, fmt.Errorf("the dialler wants %v", h.To)
	}
	challenge := nonce()
	if _, err := conn.Write(append(challenge[:nonceSize:nonceSize], proof(secret, "listener", hello, challenge)...)); err != nil {
		return Hello{}, err
	}
	theirs := make([]byte, sha256.Size)
	if _, err := io.ReadFull(conn, theirs); err != nil {
		return Hello{}, err
	}
	if !hmac.Equal(theirs, proof(secret, "dialler", hello, challenge)) {
		return Hello{}, errors.New("the dialler has another job secret")
	}
	return h, nil
}
