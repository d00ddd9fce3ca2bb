package comm

import (
	"cmp"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/staging"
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

// checkOnce checks a reduction of send into its like, and stamps the call.
func (k *Call) checkOnce(send, recv buffer.Desc, op Op) (*reduce.Kernel, error) {
	last := &k.lastReduction
	if op != last.op || last.kernel == nil || !send.Like(last.shape) || !recv.Like(last.shape) {
		kernel, err := checkReduction(send, recv, op)
		if err != nil {
			return nil, err
		}
		*last = checkedReduction{send.At(nil), op, kernel, k.reducing(send, op)}
	}
	k.stamp |= last.stamp
	return last.kernel, nil
}

// reduceInto runs a reduction whose result has the shape of its input.
func (k *Call) reduceInto(collective algorithm.Op, root int, send, recv buffer.Desc, op Op) error {
	kernel, err := k.checkOnce(send, recv, op)
	if err != nil {
		return err
	}
	in, out := k.buffers.Transform(send, recv)
	return k.run(collective, root, in, out, kernel)
}

// Allreduce combines all ranks' send into every recv.
func (k *Call) Allreduce(send, recv buffer.Desc, op Op) error {
	return k.reduceInto(algorithm.Allreduce, 0, send, recv, op)
}

// Reduce combines all ranks' send into the root's recv.
func (k *Call) Reduce(send, recv buffer.Desc, op Op, root int) error {
	role, err := k.roleOf(root)
	switch {
	case err != nil:
		return err
	case role.root && role.member:
		return k.reduceInto(algorithm.Reduce, root, send, recv, op)
	case role.root:
		if err := recv.Err(); err != nil {
			return err
		}
		return k.run(algorithm.Reduce, role.rootRank, nil, k.buffers.Write(recv), nil)
	case !role.member:
		return k.idle()
	}
	kernel, err := k.checkOnce(send, send, op)
	if err != nil {
		return err
	}
	return k.run(algorithm.Reduce, root, k.buffers.Read(send), nil, kernel)
}

// Scan combines the send of ranks up to and including the caller.
func (k *Call) Scan(send, recv buffer.Desc, op Op) error {
	if k.inter {
		return errNeedIntra
	}
	return k.reduceInto(algorithm.Scan, 0, send, recv, op)
}

// Exscan combines the send of ranks before the caller.
func (k *Call) Exscan(send, recv buffer.Desc, op Op) error {
	if k.inter {
		return errNeedIntra
	}
	if k.rank > 0 {
		return k.reduceInto(algorithm.Exscan, 0, send, recv, op)
	}
	kernel, err := k.checkOnce(send, send, op)
	if err != nil {
		return err
	}
	return k.run(algorithm.Exscan, 0, k.buffers.Read(send), k.buffers.Scratch(send.Size()), kernel)
}

// ReduceScatterBlock combines all ranks' send and hands out equal shares of the result.
func (k *Call) ReduceScatterBlock(send, recv buffer.Desc, op Op) error {
	if send.Count()%k.size != 0 {
		return mpierr.New(mpierr.Count, "the %d items of send do not divide among %d ranks", send.Count(), k.size)
	}
	return k.reduceShare(send, recv, send.Count()/k.size, op)
}

// ReduceScatter combines all ranks' send and gives rank i the next counts[i] items of the result.
func (k *Call) ReduceScatter(send, recv buffer.Desc, counts []int, op Op) error {
	if err := send.Err(); err != nil {
		return err
	}
	if len(counts) != k.size {
		return mpierr.New(mpierr.Count, "%d blocks for %d ranks", len(counts), k.size)
	}
	item, sizes := send.Size()/max(send.Count(), 1), &k.arguments.RecvBlocks.Sizes
	for i, count := range counts {
		if count < 0 || count > send.Count() {
			return mpierr.New(mpierr.Count, "block %d has %d items, and send has %d", i, count, send.Count())
		}
		*sizes = append(*sizes, count*item)
	}
	if sum(counts) != send.Count() {
		return mpierr.New(mpierr.Count, "the counts add up to %d, and send has %d items", sum(counts), send.Count())
	}
	return k.reduceShare(send, recv, counts[k.rank], op)
}

// reduceShare runs a reduction that gives the caller count items. In place, they go to the start of the buffer.
func (k *Call) reduceShare(send, recv buffer.Desc, count int, op Op) error {
	if err := checkElements(send, recv); err != nil {
		return err
	}
	share := send.Sub(0, count)
	if send.Same(recv) {
		recv = share
	}
	if recv.Size() != share.Size() {
		return unlikeSizes("recv", recv.Size(), share.Size())
	}
	kernel, err := k.checkOnce(send, send, op)
	if err != nil {
		return err
	}
	in, out := k.buffers.Read(send), k.buffers.Write(recv)
	if staging.Overlap(in, out) && &in[0] != &out[0] {
		in = k.buffers.Apart(in, out)
	}
	return k.run(algorithm.ReduceScatter, 0, in, out, kernel)
}
