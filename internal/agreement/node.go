package agreement

// A Node is one rank's part in all its agreements. The zero Node is ready for use, by one goroutine at a time.
type Node struct {
	active  map[uint64]*instance
	early   map[uint64][]Message // votes in agreements that this rank has yet to begin
	stopped error
}

// Begin enters an agreement as member self of size. All members use one id, which no other agreement has.
// vote.Gone lists the members that are known to be dead.
func (n *Node) Begin(id uint64, size, self int, vote Vote, g Group) {
	if n.stopped != nil {
		g.Finish(Vote{}, n.stopped)
		return
	}
	if n.active == nil {
		n.active = map[uint64]*instance{}
	}
	a := &instance{id: id, self: self, tree: tree{size, vote.Gone}, group: g, own: vote}
	n.active[id] = a
	for _, m := range n.early[id] {
		a.receive(m)
	}
	delete(n.early, id)
	n.advance(a)
}

func (n *Node) advance(a *instance) {
	if a.advance() {
		delete(n.active, a.id)
	}
}

// Receive takes a message. It may return an answer, which must go back to the sender.
func (n *Node) Receive(m Message) (answer Message, ok bool) {
	switch a := n.active[m.id]; {
	case n.stopped != nil || m.kind == greeting:
	case a != nil && a.receive(m):
		delete(n.active, m.id)
	case a != nil:
		n.advance(a)
	case m.kind == commit:
	case m.hasProposal: // so this rank has begun the agreement, and has decided it
		return Message{id: m.id, kind: commit, from: m.from}, true // its own number is forgotten, and the asker's does no harm
	default:
		if n.early == nil {
			n.early = map[uint64][]Message{}
		}
		n.early[m.id] = append(n.early[m.id], m)
	}
	return Message{}, false
}

// Gone says that members of an agreement have died, or left the job.
func (n *Node) Gone(id uint64, members Set) {
	if a := n.active[id]; a != nil {
		a.tree.gone = a.tree.gone.union(members)
		n.advance(a)
	}
}

// Stop fails every agreement, now and later, and makes the node fall silent. A rank that has lost
// the job's first facet must call it before it reports that facet's ranks as gone: the job goes on
// there, and two sides that each took the other for dead would decide differently.
func (n *Node) Stop(cause error) {
	if n.stopped != nil {
		return
	}
	n.stopped = cause
	for _, a := range n.active {
		a.group.Finish(Vote{}, cause)
	}
	n.active, n.early = nil, nil
}
