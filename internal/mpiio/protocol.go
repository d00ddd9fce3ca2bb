package mpiio

import "encoding/binary"

// The tags of a file's own communicator.
const (
	requestTag = iota // to the server
	writeTag          // the bytes that follow a request to write
	replyTag          // from the server: a number, and then any error
	readTag           // the bytes that follow the reply to a read

	extentsTag // to an aggregator
	givenTag   // the bytes of those extents, to an aggregator
	takenTag   // the same, from an aggregator
)

// serverRank opens the file first, and serves it.
const serverRank = 0

// A verb says what a request asks of the server. Verbs cross the wire, so new ones go last.
type verb uint8

const (
	readVerb    verb = iota // extents
	writeVerb               // extents
	sizeVerb                // the reply is the file's size
	advanceVerb             // a number to add to the shared pointer; the reply is its value before
	beginVerb               // serve nobody else until endVerb; neither has a reply
	endVerb
)

// requestSize is the most data that one request reads or writes.
const requestSize = 1 << 20

type request struct {
	verb    verb
	number  int
	extents []extent
}

const numberSize = 8

func appendNumber(b []byte, n int) []byte { return binary.LittleEndian.AppendUint64(b, uint64(n)) }

func parseNumber(b []byte) (n int, rest []byte, err error) {
	if len(b) < numberSize {
		return 0, nil, errMalformed
	}
	return int(binary.LittleEndian.Uint64(b)), b[numberSize:], nil
}

func (r request) append(b []byte) []byte {
	return appendExtents(appendNumber(append(b, byte(r.verb)), r.number), r.extents)
}

// parse reuses the memory of r's extents.
func (r *request) parse(b []byte) (err error) {
	if len(b) == 0 || verb(b[0]) > endVerb {
		return errMalformed
	}
	r.verb = verb(b[0])
	if r.number, b, err = parseNumber(b[1:]); err == nil {
		r.extents, err = parseExtents(r.extents[:0], b, requestSize)
	}
	return err
}
