package comm

import (
	"errors"
	"slices"

	"github.com/gompirun/gompi/collectives"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// These methods move the messages of a collective between members.

func (k *Call) outgoing(s *engine.Send, to int, data []byte) {
	s.Context, s.Channel, s.To, s.RemoteID = k.context, engine.Collective, k.peer(to), k.idOf(to)
	s.Source, s.Tag, s.Stamp, s.Data, s.Call = k.self(), k.tag, uint64(k.stamp), data, k.name
}

func (k *Call) incoming(r *engine.Recv, from int, data []byte) {
	r.Context, r.Channel, r.From = k.context, engine.Collective, k.peer(from)
	r.Source, r.Tag, r.Stamp, r.Data, r.Call = from, k.tag, uint64(k.stamp), data, k.name
}

func (k *Call) send(to int, data []byte) error {
	var s engine.Send
	k.outgoing(&s, to, data)
	return k.note(k.engine.Send(k.ctx, &s))
}

func (k *Call) recv(from int, data []byte) error { return k.absorb(from, data, nil) }

func (k *Call) absorb(from int, data []byte, fold *reduce.Fold) error {
	r := engine.Recv{Fold: fold}
	k.incoming(&r, from, data)
	var got engine.Status
	return k.check(k.engine.Recv(k.ctx, &r, &got), &got)
}

// check fails a receive whose message does not fill it exactly.
func (k *Call) check(err error, got *engine.Status) error {
	if err == nil && got.Sent != got.Room {
		return k.wrongSize(got)
	}
	return k.note(err)
}

// isend and irecv start transfers that wait or waitAll must finish.
func (k *Call) isend(to int, data []byte) *transfer {
	var s engine.Send
	k.outgoing(&s, to, data)
	return k.track(k.engine.Isend(&s))
}

func (k *Call) irecv(from int, data []byte) *transfer {
	var r engine.Recv
	k.incoming(&r, from, data)
	return k.track(k.engine.Irecv(&r))
}

func (k *Call) exchange(to int, out []byte, from int, in []byte, fold *reduce.Fold) error {
	var (
		s   engine.Send
		r   engine.Recv
		got engine.Status
	)
	k.outgoing(&s, to, out)
	if sent, _ := k.engine.TrySend(&s); sent {
		return k.absorb(from, in, fold)
	}
	k.incoming(&r, from, in) // no fold here: its total may be out, which is still being sent
	return k.check(k.engine.Exchange(k.ctx, &s, &r, &got), &got)
}

// transfer is a message of a collective that is under way.
type transfer struct {
	request engine.Request
	slot    int // its place in Call.transfers
}

// track reuses the transfers that lie beyond the slice's length.
func (k *Call) track(request engine.Request) *transfer {
	slot := len(k.transfers)
	k.transfers = slices.Grow(k.transfers, 1)[:slot+1]
	if k.transfers[slot] == nil {
		k.transfers[slot] = &transfer{slot: slot}
	}
	t := k.transfers[slot]
	t.request = request
	return t
}

func (k *Call) wait(t *transfer) error {
	var got engine.Status
	err := t.request.Wait(k.ctx, &got)
	last := k.transfers[len(k.transfers)-1]
	k.transfers[t.slot], k.transfers[last.slot] = last, t
	t.slot, last.slot = last.slot, t.slot
	k.transfers = k.transfers[:len(k.transfers)-1]
	return k.check(err, &got)
}

func (k *Call) waitAll() error {
	for len(k.transfers) > 0 {
		if err := k.wait(k.transfers[len(k.transfers)-1]); err != nil {
			return err
		}
	}
	return nil
}

// note records whether err is a member's death, and returns it.
func (k *Call) note(err error) error {
	if err != nil {
		peer, ok := errors.AsType[*engine.PeerError](err)
		k.peerDied = ok && !peer.Finalized
	}
	return err
}

func (k *Call) wrongSize(got *engine.Status) error {
	e := mpierr.New(mpierr.NotSame, "%v sent %d bytes where %v expected %d", got.Peer, got.Sent, k.peer(k.self()), got.Room)
	e.Peer, e.Sent, e.Room = k.remote.rankOf(got.Peer.Addr()), got.Sent, got.Room
	return e
}

// groupPeer is a Call as the algorithms see it: the ranks of the caller's own group.
type groupPeer Call

func (p *groupPeer) Send(to int, data []byte) error  { return (*Call)(p).send(p.localBase+to, data) }
func (p *groupPeer) Wait(h collectives.Handle) error { return (*Call)(p).wait(h.(*transfer)) }

func (p *groupPeer) Recv(from int, data []byte, fold *reduce.Fold) error {
	return (*Call)(p).absorb(p.localBase+from, data, fold)
}

func (p *groupPeer) SendRecv(to int, out []byte, from int, in []byte, fold *reduce.Fold) error {
	return (*Call)(p).exchange(p.localBase+to, out, p.localBase+from, in, fold)
}

func (p *groupPeer) Isend(to int, data []byte) collectives.Handle {
	return (*Call)(p).isend(p.localBase+to, data)
}

func (p *groupPeer) Irecv(from int, data []byte) collectives.Handle {
	return (*Call)(p).irecv(p.localBase+from, data)
}
