package link

// turns shares a link evenly: by bytes among senders, and by chunks among each sender's streams.
type turns struct {
	order   queue[*sender] // the first is having its turn
	senders map[uint64]*sender
}

type sender struct {
	name    uint64
	streams queue[*Writer]
	spent   int // bytes, in this turn
}

func newTurns() turns { return turns{senders: map[uint64]*sender{}} }

func (t *turns) add(w *Writer) {
	s := t.senders[w.options.Sender]
	if s == nil {
		s = &sender{name: w.options.Sender}
		t.senders[s.name] = s
		t.order.push(s)
	}
	s.streams.push(w)
}

// empty reports whether no stream waits. It also moves on from a sender whose turn is over.
func (t *turns) empty() bool {
	for len(t.order) > 0 {
		switch s := t.order[0]; {
		case len(s.streams) == 0:
			delete(t.senders, t.order.pop().name)
		case s.spent >= frameSize:
			s.spent -= frameSize
			t.order.push(t.order.pop())
		default:
			return false
		}
	}
	return true
}

// take removes the stream whose turn it is. Call it right after empty has returned false.
func (t *turns) take() *Writer { return t.order[0].streams.pop() }

// charge counts what the stream just taken has sent.
func (t *turns) charge(bytes int) { t.order[0].spent += bytes }
