package agreement

import "slices"

// A Group is what one member of an agreement acts through. Its methods must not call back.
type Group interface {
	// Send delivers m, after all that this rank sent to that one before, unless either dies first.
	Send(member int, m Message)
	// Watch asks for Node.Gone, should the member die or leave the job.
	Watch(member int)
	// Finish ends the agreement with its decision, or with the error given to Node.Stop.
	Finish(decision Vote, err error)
}

// An instance is one member's state in one agreement.
type instance struct {
	id    uint64
	self  int
	tree  tree
	group Group

	own      Vote
	subtree  *Vote // the merged votes below and of this member, once all are in
	ballot   int   // of the proposal, or 0 if there is none
	proposal Vote

	contacts []*contact
}

// A contact is a member that this one has dealt with.
type contact struct {
	member  int
	watched bool

	vote  *Vote // of its subtree
	holds int   // the ballot that its subtree holds

	proposed int  // the ballot that was last sent to it
	reported bool // it has had a report from this member,
	told     int  // with this ballot
}

func (a *instance) contact(member int) *contact {
	i := slices.IndexFunc(a.contacts, func(c *contact) bool { return c.member == member })
	if i < 0 {
		i, a.contacts = len(a.contacts), append(a.contacts, &contact{member: member})
	}
	return a.contacts[i]
}

func (a *instance) send(to int, kind kind, ballot int, vote Vote) {
	a.group.Send(to, Message{id: a.id, kind: kind, from: a.self, ballot: ballot, hasProposal: a.ballot != 0, vote: vote})
}

// receive reports whether m has decided the agreement.
func (a *instance) receive(m Message) (decided bool) {
	switch from := a.contact(m.from); m.kind {
	case report:
		from.vote, from.holds = &m.vote, m.ballot
	case proposal:
		if m.ballot > a.ballot {
			a.ballot, a.proposal = m.ballot, m.vote
		}
	case commit:
		a.commit(m.from)
		return true
	}
	return false
}

// advance sends whatever the state calls for and has not been sent, and reports whether it has decided.
func (a *instance) advance() (decided bool) {
	parent := a.tree.parent(a.self)
	if parent != noParent {
		a.watch(parent)
	}
	var children []*contact
	for _, member := range a.tree.children(a.self) {
		if a.watch(member) {
			a.send(member, greeting, 0, Vote{})
		}
		children = append(children, a.contact(member))
	}
	if a.subtree == nil && !a.mergeVotes(children) {
		return false
	}
	if parent == noParent && !a.propose(children) {
		return false
	}
	held := a.ballot
	for _, child := range slices.Backward(children) { // the largest subtree first
		if child.proposed != a.ballot {
			child.proposed = a.ballot
			a.send(child.member, proposal, a.ballot, a.proposal)
		}
		if child.holds != a.ballot {
			held = 0
		}
	}
	if parent != noParent {
		a.report(a.contact(parent), held)
	} else if held != 0 {
		a.commit(a.self)
		return true
	}
	return false
}

// watch reports whether member is watched for the first time.
func (a *instance) watch(member int) bool {
	c := a.contact(member)
	if c.watched {
		return false
	}
	c.watched = true
	a.group.Watch(member)
	return true
}

// mergeVotes reports whether all the children have voted.
func (a *instance) mergeVotes(children []*contact) bool {
	if slices.ContainsFunc(children, func(c *contact) bool { return c.vote == nil }) {
		return false
	}
	merged := a.own
	merged.Gone = merged.Gone.union(a.tree.gone)
	for _, child := range children {
		merged = merged.merge(*child.vote)
	}
	a.subtree = &merged
	return true
}

// propose makes the root's ballot its own, and reports whether there is a proposal.
func (a *instance) propose(children []*contact) bool {
	if a.ballot == 0 {
		// A member that has become the root has more children than when it voted.
		if !a.mergeVotes(children) {
			return false
		}
		a.proposal = *a.subtree
	}
	a.ballot = a.self + 1
	return true
}

func (a *instance) report(parent *contact, held int) {
	if !parent.reported || held > parent.told {
		parent.reported, parent.told = true, held
		a.send(parent.member, report, held, *a.subtree)
	}
}

// commit decides, and tells all who may be waiting for this member.
func (a *instance) commit(source int) {
	for _, c := range slices.Backward(a.contacts) {
		if c.member != source && !a.tree.gone.Has(c.member) {
			a.send(c.member, commit, 0, Vote{})
		}
	}
	a.group.Finish(a.proposal, nil)
}
