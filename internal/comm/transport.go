package comm

import (
	"context"

	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/schedule"
)

// transport carries the messages of a Call's schedule through the engine. Its ranks are members.
type transport struct {
	call  *Call
	task  *engine.Task     // of a non-blocking call; if it is nil, Finish waits
	slots []engine.Request // null for a send that was over at once

	board      *hostBoard
	watch      engine.Request // of a non-blocking call that waits on the board
	boardReady func() bool    // methods of the runner's cursor, kept so that a wait allocates nothing
	askForWake func()
}

func (t *transport) reserve(slots int) {
	if len(t.slots) < slots {
		t.slots = make([]engine.Request, slots)
	}
}

func (t *transport) address(s *engine.Send, to int, data []byte) {
	k := t.call
	s.Context, s.Channel, s.To, s.RemoteID = k.context, engine.Collective, k.peer(to), k.id
	s.Source, s.Tag, s.Stamp, s.Data, s.Call = k.self(), k.tag, uint64(k.stamp), data, k.name
}

func (t *transport) expect(r *engine.Recv, from int, data []byte) {
	k := t.call
	r.Context, r.Channel, r.From = k.context, engine.Collective, k.peer(from)
	r.Source, r.Tag, r.Stamp, r.Data, r.Call = from, k.tag, uint64(k.stamp), data, k.name
}

// trySend reports whether a message could be sent at once.
func (t *transport) trySend(to int, data []byte) bool {
	k := t.call
	return k.context.TrySend(k.peer(to), engine.To(k.id, engine.Collective), keyOf(k.self(), k.tag), uint64(k.stamp), data)
}

// Exchange implements schedule.Exchanger.
func (t *transport) Exchange(to int, out []byte, from int, in []byte, fold *reduce.Fold) error {
	k := t.call
	if to != schedule.Nobody && !t.trySend(to, out) {
		return t.exchange(k.ctx, to, out, from, in, fold)
	}
	if from == schedule.Nobody {
		return nil
	}
	_, inexact := k.context.Recv(k.ctx, k.peer(from), engine.Collective, keyOf(from, k.tag), uint64(k.stamp), in, fold, k.name)
	if inexact == (engine.Request{}) {
		return nil
	}
	var got engine.Status
	return t.check(inexact.Wait(k.ctx, &got), &got)
}

func (t *transport) exchange(ctx context.Context, to int, out []byte, from int, in []byte, fold *reduce.Fold) error {
	e := t.call.engine
	var (
		s   engine.Send
		r   = engine.Recv{Fold: fold}
		got engine.Status
	)
	if to == schedule.Nobody {
		t.expect(&r, from, in)
		return t.check(e.Recv(ctx, &r, &got), &got)
	}
	if t.address(&s, to, out); from == schedule.Nobody {
		return e.Send(ctx, &s)
	}
	t.expect(&r, from, in)
	return t.check(e.Exchange(ctx, &s, &r, &got), &got)
}

// StartSend implements schedule.Transport.
func (t *transport) StartSend(slot, to int, data []byte) {
	if !t.trySend(to, data) {
		s := engine.Send{Task: t.task}
		t.address(&s, to, data)
		t.slots[slot] = t.call.engine.Isend(&s)
	}
}

// StartRecv implements schedule.Transport.
func (t *transport) StartRecv(slot, from int, data []byte, fold *reduce.Fold) {
	r := engine.Recv{Task: t.task, Fold: fold}
	t.expect(&r, from, data)
	t.slots[slot] = t.call.engine.Irecv(&r)
}

// Finish implements schedule.Transport.
func (t *transport) Finish(slot int) (done bool, err error) {
	request := t.slots[slot]
	if request == (engine.Request{}) {
		return true, nil
	}
	var got engine.Status
	if t.task == nil {
		err = request.Wait(t.call.ctx, &got)
	} else if done, err = request.Collect(&got); !done {
		return false, nil
	}
	t.slots[slot] = engine.Request{}
	return true, t.check(err, &got)
}

// check fails a receive whose message has the wrong size.
func (t *transport) check(err error, got *engine.Status) error {
	if err != nil || got.Role != engine.Receiver || got.Sent == got.Room {
		return err
	}
	return t.CheckSize(got.Source, got.Sent, got.Room)
}

// CheckSize implements schedule.BoardTransport.
func (t *transport) CheckSize(from, sent, room int) error {
	k := t.call
	if k.fits(sent, room) {
		return nil
	}
	e := mpierr.New(mpierr.NotSame, "%v sent %d bytes where %v expected %d", k.peer(from), sent, k.peer(k.self()), room)
	e.Peer, e.Sent, e.Room = k.remote.rankOf(k.members.addr(from)), sent, room
	return e
}

// failure collects the transfers that are over, and returns the first error that is wanted, or nil.
func (t *transport) failure(wanted func(error) bool) error {
	for _, request := range t.slots {
		if request == (engine.Request{}) {
			continue
		}
		var got engine.Status
		if done, err := request.Collect(&got); done {
			if err = t.check(err, &got); err != nil && wanted(err) {
				return err
			}
		}
	}
	return nil
}

// awaitFailure returns once something fails the communicator's collectives, or ctx ends.
func (t *transport) awaitFailure(ctx context.Context) error {
	var r engine.Recv
	t.expect(&r, t.call.self(), nil)
	r.Source = t.call.members.size() // which sends nothing
	return t.call.engine.Recv(ctx, &r, &engine.Status{})
}

// abandon gives up the transfers that are under way.
func (t *transport) abandon(cause error) {
	for _, request := range append(t.slots, t.watch) {
		request.Abandon(cause)
		request.Free()
	}
}
