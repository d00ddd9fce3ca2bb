package invitation

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// Env names the variable from which join may read an invitation.
const Env = "GOMPI_INVITATION"

const (
	prefix = "gompi1-"
	// MaxLength is what a terminal takes on one line.
	MaxLength = 4000
)

// Invitation is all that a site needs in order to join a job. It has no place
// for an environment or for ways to reach or make hosts: those are each site's own.
type Invitation struct {
	Key   string `cbor:"1,keyasint"`
	Job   string `cbor:"2,keyasint"`
	Sites int    `cbor:"3,keyasint"`
	Site  int    `cbor:"4,keyasint"` // the invited one's number; the inviter is 0

	Relay       string        `cbor:"5,keyasint,omitempty"`
	RelayToken  string        `cbor:"6,keyasint,omitempty"`
	Listen      string        `cbor:"7,keyasint,omitempty"` // the inviter's
	Lanes       string        `cbor:"8,keyasint,omitempty"`
	OutageLimit time.Duration `cbor:"9,keyasint,omitempty"`

	// What the inviter proposes, which the invited user must allow.
	Command []string `cbor:"10,keyasint,omitempty"`
	Send    []string `cbor:"11,keyasint,omitempty"`
	Collect []string `cbor:"12,keyasint,omitempty"`
}

// Line returns the text to paste.
func (v Invitation) Line() (string, error) {
	body, err := cbor.Marshal(v)
	if err != nil {
		return "", err
	}
	line := prefix + base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(body, crc32.ChecksumIEEE(body)))
	if len(line) > MaxLength {
		return "", fmt.Errorf("the invitation would have %d characters, and the limit is %d: shorten the command or the patterns", len(line), MaxLength)
	}
	return line, nil
}

var (
	anyVersion = regexp.MustCompile(`(?i)^gompi\d+-`)
	jobName    = regexp.MustCompile(`^\w[\w.-]{0,63}$`)

	// ErrIncomplete is the error for an invitation that more text might complete.
	ErrIncomplete = errors.New("the invitation is cut short or changed: paste the whole line as invite printed it")
)

// Resembles reports whether text seems to be an invitation.
func Resembles(text string) bool {
	const shortest = 80
	return len(text) >= shortest && anyVersion.MatchString(text)
}

// Parse reads an invitation. It ignores quotes around it and white space anywhere, which mail adds.
func Parse(text string) (v Invitation, err error) {
	text = strings.Trim(strings.Join(strings.Fields(text), ""), "\ufeff'\"`")
	switch version := anyVersion.FindString(text); {
	case len(text) > MaxLength:
		return v, fmt.Errorf("that is not an invitation: it is longer than %d characters", MaxLength)
	case version == "":
		return v, fmt.Errorf("that is not an invitation: one begins with %s, and comes from gompirun invite", prefix)
	case !strings.EqualFold(version, prefix):
		return v, errors.New("the invitation comes from another release of gompirun: install the same at both sites")
	}
	data, err := base64.RawURLEncoding.DecodeString(text[len(prefix):])
	end := len(data) - crc32.Size
	if err != nil || end < 1 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return v, ErrIncomplete
	}
	if cbor.Unmarshal(data[:end], &v) != nil || v.Site < 1 || v.Site >= v.Sites || !jobName.MatchString(v.Job) || v.Relay == "" && v.Listen == "" {
		return Invitation{}, errors.New("the invitation describes no job: make another with gompirun invite")
	}
	return v, nil
}
