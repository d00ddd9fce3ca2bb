package comm

import (
	"encoding/base64"
	"encoding/binary"
	"math/rand/v2"
	"strings"

	"github.com/gompirun/gompi/internal/boot"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/wire"
)

// An address is where a rank waits for a meeting, for ranks of any job. As text it is what MPI calls a port name.
type address struct {
	job     uint64
	rank    wire.Addr // as its own job names it
	key     uint64    // of the meeting
	contact boot.Contact
}

const (
	addressPrefix = "gompi-"
	// addressHeader is the protocol's version, the job, the rank and the key.
	addressHeader = 1 + 8 + wire.AddrSize + 8
)

func (rt *Runtime) newAddress() (address, error) {
	contact, err := rt.rank.Contact()
	return address{rt.rank.Job.ID, rt.self, rand.Uint64(), contact}, err
}

func (a address) String() string {
	b := a.rank.Append(binary.LittleEndian.AppendUint64([]byte{wire.Version}, a.job))
	b = append(binary.LittleEndian.AppendUint64(b, a.key), a.contact...)
	return addressPrefix + base64.RawURLEncoding.EncodeToString(b)
}

// parseAddress ignores the space around one that was read from a file. Its errors leave out the text, which holds a secret.
func parseAddress(text string) (address, error) {
	encoded, ours := strings.CutPrefix(strings.TrimSpace(text), addressPrefix)
	b, err := base64.RawURLEncoding.DecodeString(encoded)
	switch {
	case !ours || err != nil || len(b) < addressHeader || len(b) > addressHeader+boot.MaxContact:
		return address{}, mpierr.New(mpierr.Port, "it is not the whole of a name that gompi gave a port")
	case b[0] != wire.Version:
		return address{}, mpierr.New(mpierr.Port, "it comes from another release of gompi: build both programs with one")
	}
	return address{
		job: binary.LittleEndian.Uint64(b[1:]), rank: wire.ParseAddr(b[9:]),
		key: binary.LittleEndian.Uint64(b[9+wire.AddrSize:]), contact: b[addressHeader:],
	}, nil
}

// reach returns this rank's name for the rank at an address, which it can then send to.
func (rt *Runtime) reach(a address) (wire.Addr, error) {
	peer := rt.local(a.job, a.rank)
	if !peer.Foreign() && int(peer.Facet) >= len(rt.layout.facets) {
		return peer, mpierr.New(mpierr.Port, "it names a facet that the job does not have")
	}
	return peer, rt.rank.Introduce(peer, a.contact)
}
