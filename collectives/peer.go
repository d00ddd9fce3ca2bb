package collectives

import "github.com/gompirun/gompi/internal/reduce"

// A Handle is a Peer's non-nil name for a transfer in progress. A pointer costs no allocation.
type Handle = any

// A Peer carries one collective's messages between the ranks of a communicator.
// Messages of a pair match in the order of the calls, and empty ones count. A message
// whose length differs from its receive's is an error. No rank sends to itself.
type Peer interface {
	Send(to int, data []byte) error
	// Recv may offer pieces to fold, which may be nil, and need not store those that it takes.
	Recv(from int, data []byte, fold *reduce.Fold) error
	// SendRecv does both at once. It offers nothing to fold while it still needs out.
	SendRecv(to int, out []byte, from int, in []byte, fold *reduce.Fold) error
	Isend(to int, data []byte) Handle
	Irecv(from int, data []byte) Handle
	// Wait is called once for each handle, unless the collective fails first.
	Wait(h Handle) error
}

// The transfers below address members of a team. After the first failure they do nothing,
// so algorithms run to their end unencumbered and the error is reported once, by finish.

func (r *Runner) send(t *team, to int, data []byte) {
	if r.err == nil {
		r.err = r.peer.Send(t.rank(to), data)
	}
}

func (r *Runner) recv(t *team, from int, data []byte) {
	if r.err == nil {
		r.err = r.peer.Recv(t.rank(from), data, nil)
	}
}

func (r *Runner) sendRecv(t *team, to int, out []byte, from int, in []byte) {
	if r.err == nil {
		r.err = r.peer.SendRecv(t.rank(to), out, t.rank(from), in, nil)
	}
}

func (r *Runner) isend(t *team, to int, data []byte) Handle {
	if r.err != nil {
		return nil
	}
	return r.peer.Isend(t.rank(to), data)
}

func (r *Runner) irecv(t *team, from int, data []byte) Handle {
	if r.err != nil {
		return nil
	}
	return r.peer.Irecv(t.rank(from), data)
}

// wait completes and clears the handles that are not nil.
func (r *Runner) wait(handles ...Handle) {
	for i, h := range handles {
		if h != nil && r.err == nil {
			r.err = r.peer.Wait(h)
		}
		handles[i] = nil
	}
}

// pipeline runs count steps with at most depth of them unfinished. begin(i) starts up to
// width transfers and stores their handles; end(i), unless nil, runs once they are complete.
func (r *Runner) pipeline(count, depth, width int, begin func(i int, handles []Handle), end func(i int)) {
	defer r.release(r.mark())
	depth = min(depth, count)
	handles := r.handles.take(depth * width)
	clear(handles)
	for i := 0; i < count+depth && r.err == nil; i++ {
		slot := handles[i%depth*width:][:width]
		if i >= depth {
			r.wait(slot...)
			if end != nil {
				end(i - depth)
			}
		}
		if i < count {
			begin(i, slot)
		}
	}
}
