package collectives

import "github.com/gompirun/gompi/internal/reduce"

// These steps receive an operand and combine it with mine into dst. Through shared memory the
// peer reduces it straight from the sender's ring.

// absorb receives from's operand. The lower rank's goes on the left.
func (r *Runner) absorb(t *team, k *reduce.Kernel, dst, mine []byte, from int) {
	if r.err == nil {
		used := r.bytes.used
		theirs, fold := r.beginFold(k, dst, mine, t.me < from)
		r.endFold(theirs, used, r.peer.Recv(t.rank(from), theirs, fold))
	}
}

// exchange is absorb that also sends out to the same partner.
func (r *Runner) exchange(t *team, k *reduce.Kernel, dst, mine []byte, partner int, out []byte) {
	r.pass(t, k, dst, mine, partner, partner, out)
}

// pass is absorb that also sends out to any member.
func (r *Runner) pass(t *team, k *reduce.Kernel, dst, mine []byte, from, to int, out []byte) {
	if r.err == nil {
		used := r.bytes.used
		theirs, fold := r.beginFold(k, dst, mine, t.me < from)
		r.endFold(theirs, used, r.peer.SendRecv(t.rank(to), out, t.rank(from), theirs, fold))
	}
}

// beginFold returns where to receive: dst itself where it is free, which keeps a third buffer out of the cache.
func (r *Runner) beginFold(k *reduce.Kernel, dst, mine []byte, mineFirst bool) (theirs []byte, fold *reduce.Fold) {
	f := &r.folding
	f.Kernel, f.Total, f.Mine, f.MineFirst, f.Done = k, dst, mine, mineFirst, 0
	if theirs = dst; same(dst, mine) {
		theirs = r.bytes.take(len(dst))
	}
	if !k.Builtin || len(dst) == 0 {
		return theirs, nil
	}
	return theirs, f
}

func (r *Runner) endFold(theirs []byte, used int, err error) {
	if r.err = err; err == nil {
		r.folding.Finish(theirs)
	}
	r.folding.Total, r.folding.Mine, r.bytes.used = nil, nil, used
}
