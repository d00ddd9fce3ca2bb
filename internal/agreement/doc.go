// Package agreement is uniform consensus among ranks, any of which may die at any moment: every
// rank that decides, even one about to die, decides the same. It is a state machine with no clock
// and no I/O, and relies on one authority that reports every death and nothing else.
//
// The members form a binomial tree (tree.go). Where one is gone, its nearest living ancestor adopts
// its children, and the lowest living member is the root. An agreement crosses the tree four times:
//
//	up     each member reports the merged votes of its subtree
//	down   the root proposes the merge of all votes
//	up     each member reports that its subtree holds the proposal
//	down   the root commits
//
// Nobody decides until every living member holds the proposal, and a new root proposes the one
// that it holds, so a root's death cannot change a decision. For the same reason, a member that has
// decided need remember nothing: whoever still asks it holds the decision already, and is told to commit.
//
// Without deaths, n members need at most 4 ⌈log n⌉ steps and 5 (n-1) small messages.
package agreement
