package bridge

import (
	"fmt"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
)

// Key is the secret that a job's sites share. Whoever has it can join as any site. It prints as a placeholder.
type Key struct{ key jobkey.Key }

// NewKey returns a random key.
func NewKey() Key { return Key{jobkey.New()} }

// ParseKey reads what [Key.Reveal] or `gompirun keygen` wrote, with any white space around it.
func ParseKey(text string) (Key, error) {
	key, err := jobkey.Parse(text)
	return Key{key}, err
}

// Reveal returns the key as text.
func (k Key) Reveal() string { return k.key.Reveal() }

// Format keeps the key out of logs.
func (k Key) Format(f fmt.State, verb rune) { k.key.Format(f, verb) }
