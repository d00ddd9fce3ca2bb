package link

// A window is the sender's count of the memory that chunks take at the other
// end until they are read. It is shared as a switch shares its buffer: a
// receiver may hold twice what is still free. One can so fill a long path,
// while any that have stopped reading leave room for the rest.
type window struct {
	size, charged int
	accounts      map[uint64]*account // by receiver
	blocked       queue[*account]     // those with blocked streams
}

// An account is one receiver's part of the window.
type account struct {
	charged int
	streams int
	blocked queue[*Writer]
}

func newWindow(size int) window { return window{size: size, accounts: map[uint64]*account{}} }

func (v *window) join(w *Writer) {
	if w.account = v.accounts[w.options.Receiver]; w.account == nil {
		w.account = &account{}
		v.accounts[w.options.Receiver] = w.account
	}
	w.account.streams++
}

func (v *window) leave(w *Writer) {
	if w.account.streams--; w.account.streams == 0 {
		delete(v.accounts, w.options.Receiver)
	}
}

// room is how much more bulk a receiver may be sent. The last eighth of the window is not for bulk.
func (v *window) room(a *account) int {
	room := 2*(v.size-v.size/8-v.charged) - a.charged
	if v.charged < v.size {
		room = max(room, frameSize-a.charged)
	}
	return room
}

// admits lets a stream that holds next to nothing send a small chunk even when other streams have used up its receiver's room.
func (v *window) admits(w *Writer, c *chunk) bool {
	return c.kind == kindLast || v.room(w.account) > 0 ||
		c.small && w.charged < frameSize && w.account.charged < 2*(v.size-v.size/16-v.charged)
}

func (v *window) charge(w *Writer, cost int) {
	w.charged += cost
	w.account.charged += cost
	v.charged += cost
}

func (v *window) refund(w *Writer, cost int) { v.charge(w, -cost) }

func (v *window) block(w *Writer) {
	if len(w.account.blocked) == 0 {
		v.blocked.push(w.account)
	}
	w.account.blocked.push(w)
}

// unblock wakes only as many streams as can go on, and keeps the others in their order.
func (v *window) unblock(wake func(*Writer)) {
	for free, left := v.size-v.charged, len(v.blocked); left > 0 && free > 0; left-- {
		a := v.blocked.pop()
		for room := v.room(a); room > 0 && len(a.blocked) > 0; {
			w := a.blocked.pop()
			if len(w.queue) > 0 {
				room -= w.queue[0].cost()
				free -= w.queue[0].cost()
			}
			wake(w)
		}
		if len(a.blocked) > 0 {
			v.blocked.push(a)
		}
	}
}
