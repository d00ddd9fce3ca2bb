// Package jobkey holds the secret that a job's sites share, and derives from
// it all that they need to trust each other and to meet at a relay.
package jobkey

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"
)

const size = 32

// Key is a job key. It prints as a placeholder under every verb.
type Key struct{ secret [size]byte }

// New returns a random key.
func New() Key {
	var k Key
	rand.Read(k.secret[:])
	return k
}

// Parse reads what Reveal wrote, in either letter case, ignoring white space
// and a byte-order mark around it. Its errors never quote text.
func Parse(text string) (Key, error) {
	const remedy = "make one with `gompirun keygen`, and give every site the same"
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	var k Key
	if len(text) != hex.EncodedLen(size) {
		return k, fmt.Errorf("a job key is %d hexadecimal digits, but this one has %d characters: %s", hex.EncodedLen(size), len(text), remedy)
	}
	if _, err := hex.Decode(k.secret[:], []byte(text)); err != nil || k.IsZero() {
		return Key{}, errors.New("a job key is random hexadecimal digits, and this one is not: " + remedy)
	}
	return k, nil
}

// IsZero reports whether k is the zero Key, which is no key.
func (k Key) IsZero() bool { return k == Key{} }

// Reveal returns the key as text.
func (k Key) Reveal() string { return hex.EncodeToString(k.secret[:]) }

func (Key) String() string { return "(job key)" }

// Format hides the key from %x and %#v too.
func (k Key) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, k.String()) }

func (k Key) derive(purpose string) []byte {
	return must(hkdf.Key(sha256.New, k.secret[:], nil, "gompi "+purpose, size))
}

// Sealer protects what gateways tell each other through a relay. It takes nil for a nonce.
func (k Key) Sealer() cipher.AEAD {
	return must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(k.derive("signals")))))
}

// must is for calls that fail only on sizes, which are constants here.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
