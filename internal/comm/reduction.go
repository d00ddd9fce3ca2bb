package comm

import (
	"cmp"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// checkReduction returns the kernel that reduces send into recv, which must be its like.
func checkReduction(send, recv buffer.Desc, op Op) (*reduce.Kernel, error) {
	if err := checkElements(send, recv); err != nil {
		return nil, err
	}
	if send.Size() != recv.Size() {
		return nil, unlikeSizes("recv", recv.Size(), send.Size())
	}
	return op.kernel(send)
}

func checkElements(send, recv buffer.Desc) error {
	if send.Err() != nil || recv.Err() != nil {
		return cmp.Or(send.Err(), recv.Err())
	}
	if from, to := send.Type(), recv.Type(); from != to && from != nil && to != nil && from.Kind() != to.Kind() {
		return mpierr.New(mpierr.Type, "send holds %v, and recv holds %v", from, to)
	}
	return nil
}

// reducing returns what a reduction of b adds to the call's stamp.
func (k *Call) reducing(b buffer.Desc, op Op) stamp {
	if k.inter {
		return 0
	}
	element := reduce.Invalid
	if op.def.builtin != 0 && b.Size() > 0 {
		element = b.Type().Kind()
	}
	return stamp(0).withOp(op.def.builtin, element).withSize(b.Size())
}

// checkedReduction spares a loop of like reductions their checks.
type checkedReduction struct {
	shape  buffer.Desc // without its memory
	op     Op
	kernel *reduce.Kernel
	stamp  stamp
}

// prepare readies a reduction whose result has the shape of its input.
func (k *Call) prepare(send, recv buffer.Desc, op Op) (in, out []byte, kernel *reduce.Kernel, err error) {
	in, direct := send.Direct()
	out, _ = recv.Direct()
	if last := &k.lastReduction; direct && op == last.op && last.kernel != nil && send.Like(last.shape) && recv.Like(last.shape) &&
		(send.Same(recv) || !overlap(in, out)) {
		k.stamp |= last.stamp
		return in, out, last.kernel, k.ready()
	}
	if kernel, err = checkReduction(send, recv, op); err != nil {
		return nil, nil, nil, err
	}
	k.lastReduction = checkedReduction{send.At(nil), op, kernel, k.reducing(send, op)}
	k.stamp |= k.lastReduction.stamp
	in, out = k.transform(send, recv)
	return in, out, kernel, k.ready()
}

// prepareInput readies a reduction that gives the caller no result.
func (k *Call) prepareInput(send buffer.Desc, op Op) (in []byte, kernel *reduce.Kernel, err error) {
	if kernel, err = checkReduction(send, send, op); err != nil {
		return nil, nil, err
	}
	k.stamp |= k.reducing(send, op)
	in = k.read(send)
	return in, kernel, k.ready()
}

// Allreduce combines all ranks' send into every recv.
func (k *Call) Allreduce(send, recv buffer.Desc, op Op) error {
	in, out, kernel, err := k.prepare(send, recv, op)
	switch {
	case err != nil:
		return err
	case !k.inter:
		return k.runner.Allreduce(in, out, kernel)
	}
	if err := k.reduceAcross(in, out, kernel); err != nil {
		return err
	}
	return k.runner.Bcast(out, 0)
}

// Reduce combines all ranks' send into the root's recv.
func (k *Call) Reduce(send, recv buffer.Desc, op Op, root int) error {
	role, err := k.roleOf(root)
	switch {
	case err != nil:
		return err
	case role.root && role.member:
		in, out, kernel, err := k.prepare(send, recv, op)
		if err != nil {
			return err
		}
		return k.runner.Reduce(in, out, kernel, root)
	case role.root:
		k.keep(recv.Err())
		out := k.write(recv)
		if err := k.ready(); err != nil {
			return err
		}
		return k.recv(k.remoteBase, out)
	case !role.member:
		return k.idle()
	}
	in, kernel, err := k.prepareInput(send, op)
	switch {
	case err != nil:
		return err
	case !k.inter:
		return k.runner.Reduce(in, nil, kernel, root)
	}
	total, err := k.reduceAtLeader(in, kernel)
	if err != nil || k.rank != 0 {
		return err
	}
	return k.send(k.remoteBase+root, total)
}

// Scan combines the send of ranks up to and including the caller.
func (k *Call) Scan(send, recv buffer.Desc, op Op) error {
	if k.inter {
		return errNeedIntra
	}
	in, out, kernel, err := k.prepare(send, recv, op)
	if err != nil {
		return err
	}
	return k.runner.Scan(in, out, kernel)
}

// Exscan combines the send of ranks before the caller.
func (k *Call) Exscan(send, recv buffer.Desc, op Op) error {
	if k.inter {
		return errNeedIntra
	}
	if k.rank == 0 {
		in, kernel, err := k.prepareInput(send, op)
		if err != nil {
			return err
		}
		return k.runner.Exscan(in, k.scratch(len(in)), kernel)
	}
	in, out, kernel, err := k.prepare(send, recv, op)
	if err != nil {
		return err
	}
	return k.runner.Exscan(in, out, kernel)
}

// ReduceScatterBlock combines all ranks' send and hands out equal shares of the result.
func (k *Call) ReduceScatterBlock(send, recv buffer.Desc, op Op) error {
	if send.Count()%k.size != 0 {
		return mpierr.New(mpierr.Count, "the %d items of send do not divide among %d ranks", send.Count(), k.size)
	}
	in, out, kernel, err := k.prepareShare(send, recv, send.Count()/k.size, op)
	switch {
	case err != nil:
		return err
	case k.inter:
		return k.interReduceScatter(in, out, equalBlocks(in, k.size).Counts, kernel)
	}
	return k.runner.ReduceScatterBlock(in, out, kernel)
}

// ReduceScatter combines all ranks' send and gives rank i the next counts[i] items of the result.
func (k *Call) ReduceScatter(send, recv buffer.Desc, counts []int, op Op) error {
	shares := send.Split(counts, nil)
	if err := shares.Check(k.size); err != nil {
		return err
	}
	if sum(counts) != send.Count() {
		return mpierr.New(mpierr.Count, "the counts add up to %d, and send has %d items", sum(counts), send.Count())
	}
	sizes := make([]int, k.size)
	for i := range sizes {
		sizes[i] = shares.Part(i).Size()
	}
	in, out, kernel, err := k.prepareShare(send, recv, counts[k.rank], op)
	switch {
	case err != nil:
		return err
	case k.inter:
		return k.interReduceScatter(in, out, sizes, kernel)
	}
	return k.runner.ReduceScatter(in, out, sizes, kernel)
}

// prepareShare readies a reduction that gives the caller count items. In place, they go to the start of the buffer.
func (k *Call) prepareShare(send, recv buffer.Desc, count int, op Op) (in, out []byte, kernel *reduce.Kernel, err error) {
	if err := checkElements(send, recv); err != nil {
		return nil, nil, nil, err
	}
	share := send.Sub(0, count)
	if send.Same(recv) {
		recv = share
	}
	if recv.Size() != share.Size() {
		return nil, nil, nil, unlikeSizes("recv", recv.Size(), share.Size())
	}
	if kernel, err = op.kernel(send); err != nil {
		return nil, nil, nil, err
	}
	k.stamp |= k.reducing(send, op)
	in, out = k.read(send), k.write(recv)
	if len(in) > 0 && len(out) > 0 && &in[0] != &out[0] {
		in = k.apart(in, out)
	}
	return in, out, kernel, k.ready()
}
