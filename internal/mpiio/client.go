package mpiio

import (
	"cmp"
	"sync"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
)

// client reaches the file through the server, which answers a rank's requests in order.
type client struct {
	comm *comm.Comm
	mu   sync.Mutex // held through a conversation
}

// inFlight is how many bytes may be on their way to or from another site. It fills 2 Gbit/s at 50 ms.
const inFlight = 16 << 20

// exchange is a request that awaits its reply.
type exchange struct {
	reply, data comm.Request
	answer      []byte
	piece       piece
}

func (c *client) send(call string, r request) error {
	return c.comm.Send(call, buffer.Slice(r.append(nil)), serverRank, requestTag, false)
}

func (c *client) expectReply(call string) exchange {
	answer := make([]byte, numberSize+maxErrorSize)
	return exchange{answer: answer, reply: c.comm.Irecv(call, buffer.Slice(answer), serverRank, replyTag)}
}

func (x *exchange) wait() (number int, err error) {
	status, err := x.reply.Wait()
	_, lost := x.data.Wait()
	if err = cmp.Or(err, lost); err != nil {
		return 0, err
	}
	number, failure, err := parseNumber(x.answer[:status.Bytes])
	return number, cmp.Or(err, parseError(failure, serverRank))
}

// ask sends a request that has no data, and returns the number in its reply.
func (c *client) ask(call string, r request) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.send(call, r); err != nil {
		return 0, err
	}
	x := c.expectReply(call)
	return x.wait()
}

// move runs a transfer as a stream of requests, and returns the bytes moved. If it is atomic, the
// server runs nothing else meanwhile.
func (c *client) move(t *transfer, atomic bool) (done int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if atomic {
		if err := c.send(t.call, request{verb: beginVerb}); err != nil {
			return 0, err
		}
		defer func() { err = cmp.Or(err, c.send(t.call, request{verb: endVerb})) }()
	}
	var pending []exchange
	var extents []extent
	for next, ended := 0, false; ; {
		if next < t.size && err == nil && !ended && len(pending) < inFlight/requestSize {
			size := min(requestSize, t.size-next)
			extents = t.extents(extents[:0], next, size)
			var x exchange
			if x, err = c.start(t, extents, next, size); err == nil {
				pending, next = append(pending, x), next+size
			}
			continue
		}
		if len(pending) == 0 {
			return done, err
		}
		x := &pending[0]
		n, failed := x.wait()
		if err = cmp.Or(err, failed); err != nil || ended {
			n = 0
		}
		done, ended = done+n, n < len(x.piece.data)
		t.finish(&x.piece, n)
		pending = pending[1:]
	}
}

func (c *client) start(t *transfer, extents []extent, at, size int) (exchange, error) {
	r := request{verb: readVerb, extents: extents}
	if t.write {
		r.verb = writeVerb
	}
	if err := c.send(t.call, r); err != nil {
		return exchange{}, err
	}
	x := c.expectReply(t.call)
	if x.piece = t.piece(at, size); t.write {
		x.data = c.comm.Isend(t.call, buffer.Slice(x.piece.data), serverRank, writeTag, false)
	} else {
		x.data = c.comm.Irecv(t.call, buffer.Slice(x.piece.data), serverRank, readTag)
	}
	return x, nil
}
