package comm

import (
	"cmp"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/staging"
)

// Each collective checks its arguments, stamps the call, stages its buffers and runs a schedule.

// role is the caller's part in a collective that has a root.
type role struct {
	root     bool // it holds the whole
	member   bool // it holds a share: all ranks do, except the root's group of an intercommunicator
	rootRank int  // as the algorithms name it
}

func (k *Call) roleOf(root int) (role, error) {
	switch {
	case k.inter && (root == Root || root == ProcNull):
		return role{root: root == Root, rootRank: algorithm.AtRoot}, nil
	case uint(root) >= uint(k.remoteSize):
		return role{}, badRank(mpierr.Root, root, k.remoteSize)
	case k.inter:
		return role{member: true, rootRank: root}, nil
	}
	k.stamp = k.stamp.withRoot(root)
	return role{root: root == k.rank, member: true, rootRank: root}, nil
}

// sized stamps the call with a size that every member knows. The groups of an intercommunicator may differ in theirs.
func (k *Call) sized(bytes int) {
	if !k.inter {
		k.stamp = k.stamp.withSize(bytes)
	}
}

func unlikeSizes(what string, have, want int) error {
	e := mpierr.New(mpierr.Count, "%s has %d bytes, and needs %d", what, have, want)
	e.Sent, e.Room = want, have
	return e
}

// ownShare returns the caller's share of whole, which has one for each rank. Passing whole itself as share means in place.
func (k *Call) ownShare(share, whole buffer.Desc, wholeName string) (own buffer.Desc, inPlace bool, err error) {
	if share.Err() != nil || whole.Err() != nil {
		return share, false, cmp.Or(share.Err(), whole.Err())
	}
	if !k.inter && !share.Same(whole) {
		if whole.Size() != share.Size()*k.size {
			return share, false, unlikeSizes(wholeName, whole.Size(), share.Size()*k.size)
		}
		return share, false, nil
	}
	if err := k.divides(whole, wholeName); err != nil || k.inter {
		return share, false, err
	}
	each := whole.Count() / k.size
	return whole.Sub(k.rank*each, each), true, nil
}

func (k *Call) divides(whole buffer.Desc, name string) error {
	if whole.Count()%k.remoteSize != 0 {
		return mpierr.New(mpierr.Count, "the %d items of %s do not divide among %d ranks", whole.Count(), name, k.remoteSize)
	}
	return whole.Err()
}

// ownBlock is ownShare for blocks of any sizes. It leaves the check of the size until the buffers have been staged.
func (k *Call) ownBlock(share buffer.Desc, blocks *buffer.Blocks) (own buffer.Desc, inPlace bool, err error) {
	if err := cmp.Or(share.Err(), blocks.Check(k.remoteSize)); err != nil || k.inter {
		return share, false, err
	}
	own = blocks.Part(k.rank)
	if share.Size() > 0 && share.Same(blocks.Whole()) || share.Same(own) {
		return own, true, nil
	}
	return share, false, nil
}

// readShare returns the caller's input to a gather into whole.
func (k *Call) readShare(share buffer.Desc, whole []byte, ownBlock func() []byte) []byte {
	data := k.buffers.Read(share)
	if !staging.Overlap(data, whole) || !k.inter && &data[0] == &ownBlock()[0] {
		return data
	}
	return k.buffers.Apart(data, whole)
}

// equalShare returns the caller's share of whole, which has one for each rank.
func (k *Call) equalShare(whole []byte) []byte {
	each := len(whole) / k.size
	return whole[k.rank*each:][:each]
}

// Barrier waits for every member.
func (k *Call) Barrier() error { return k.run(algorithm.Barrier, 0, nil, nil, nil) }

// Bcast copies the root's b to the others.
func (k *Call) Bcast(b buffer.Desc, root int) error {
	role, err := k.roleOf(root)
	if err != nil || !role.root && !role.member {
		return cmp.Or(err, k.idle())
	}
	if err := b.Err(); err != nil {
		return err
	}
	k.sized(b.Size())
	if role.root {
		return k.run(algorithm.Bcast, role.rootRank, nil, k.buffers.Read(b), nil)
	}
	return k.run(algorithm.Bcast, role.rootRank, nil, k.buffers.Write(b), nil)
}

// idle is the whole of a collective for a rank that has no part in it.
func (k *Call) idle() error {
	if !k.usable {
		return errFreed
	}
	return nil
}

// Gather collects equal shares at the root.
func (k *Call) Gather(send, recv buffer.Desc, root int) error {
	role, err := k.roleOf(root)
	switch {
	case err != nil:
		return err
	case !role.root:
		k.sized(send.Size())
		return k.giveShare(algorithm.Gather, role, send)
	case k.inter:
		send = buffer.Desc{}
	}
	return k.collect(algorithm.Gather, role.rootRank, send, recv)
}

// Allgather collects equal shares everywhere.
func (k *Call) Allgather(send, recv buffer.Desc) error {
	return k.collect(algorithm.Allgather, 0, send, recv)
}

// collect is a gather of equal shares where they arrive.
func (k *Call) collect(op algorithm.Op, root int, send, recv buffer.Desc) error {
	send, _, err := k.ownShare(send, recv, "recv")
	if err != nil {
		return err
	}
	k.sized(send.Size())
	out := k.buffers.Write(recv)
	return k.run(op, root, k.readShare(send, out, func() []byte { return k.equalShare(out) }), out, nil)
}

// Gatherv collects shares of any sizes at the root.
func (k *Call) Gatherv(send buffer.Desc, recv buffer.Blocks, root int) error {
	role, err := k.roleOf(root)
	switch {
	case err != nil:
		return err
	case !role.root:
		return k.giveShare(algorithm.Gatherv, role, send)
	case k.inter:
		send = buffer.Desc{}
	}
	return k.collectBlocks(algorithm.Gatherv, role.rootRank, send, &recv)
}

// Allgatherv collects shares of any sizes everywhere.
func (k *Call) Allgatherv(send buffer.Desc, recv buffer.Blocks) error {
	return k.collectBlocks(algorithm.Allgatherv, 0, send, &recv)
}

func (k *Call) collectBlocks(op algorithm.Op, root int, send buffer.Desc, recv *buffer.Blocks) error {
	send, _, err := k.ownBlock(send, recv)
	if err != nil {
		return err
	}
	blocks := &k.arguments.RecvBlocks
	out := k.buffers.WriteBlocks(recv, k.remoteSize, blocks, nil)
	if !k.inter && !k.fits(send.Size(), blocks.Sizes[k.rank]) {
		return unlikeSizes("send", send.Size(), blocks.Sizes[k.rank])
	}
	if op == algorithm.Allgatherv {
		k.sized(sum(blocks.Sizes))
	}
	return k.run(op, root, k.readShare(send, out, func() []byte { return blocks.Of(out, k.rank) }), out, nil)
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// giveShare is a gather away from the root.
func (k *Call) giveShare(op algorithm.Op, role role, send buffer.Desc) error {
	if !role.member {
		return k.idle()
	}
	if err := send.Err(); err != nil {
		return err
	}
	return k.run(op, role.rootRank, k.buffers.Read(send), nil, nil)
}

// Scatter hands out equal shares from the root.
func (k *Call) Scatter(send, recv buffer.Desc, root int) error {
	role, err := k.roleOf(root)
	switch {
	case err != nil:
		return err
	case !role.root:
		k.sized(recv.Size())
		return k.takeShare(algorithm.Scatter, role, recv)
	case k.inter:
		recv = buffer.Desc{}
	}
	recv, inPlace, err := k.ownShare(recv, send, "send")
	if err != nil {
		return err
	}
	k.sized(recv.Size())
	in := k.buffers.Read(send)
	if inPlace {
		return k.run(algorithm.Scatter, role.rootRank, in, k.equalShare(in), nil)
	}
	out := k.buffers.Write(recv)
	if staging.Overlap(in, out) && &out[0] != &k.equalShare(in)[0] {
		in = k.buffers.Apart(in, out)
	}
	return k.run(algorithm.Scatter, role.rootRank, in, out, nil)
}

// Scatterv hands out shares of any sizes from the root.
func (k *Call) Scatterv(send buffer.Blocks, recv buffer.Desc, root int) error {
	role, err := k.roleOf(root)
	switch {
	case err != nil:
		return err
	case !role.root:
		return k.takeShare(algorithm.Scatterv, role, recv)
	case k.inter:
		recv = buffer.Desc{}
	}
	recv, inPlace, err := k.ownBlock(recv, &send)
	if err != nil {
		return err
	}
	in := k.buffers.ReadBlocks(&send, k.remoteSize, &k.arguments.SendBlocks)
	if err := k.buffers.Err(); err != nil {
		return err
	}
	if inPlace {
		return k.run(algorithm.Scatterv, role.rootRank, in, k.arguments.SendBlocks.Of(in, k.rank), nil)
	}
	out := k.buffers.Write(recv)
	if sizes := k.arguments.SendBlocks.Sizes; !k.inter && !k.fits(sizes[k.rank], recv.Size()) {
		return unlikeSizes("recv", recv.Size(), sizes[k.rank])
	}
	return k.run(algorithm.Scatterv, role.rootRank, k.buffers.Apart(in, out), out, nil)
}

// takeShare is a scatter away from the root.
func (k *Call) takeShare(op algorithm.Op, role role, recv buffer.Desc) error {
	if !role.member {
		return k.idle()
	}
	if err := recv.Err(); err != nil {
		return err
	}
	return k.run(op, role.rootRank, nil, k.buffers.Write(recv), nil)
}

// Alltoall sends an equal share to every rank and takes one from each.
func (k *Call) Alltoall(send, recv buffer.Desc) error {
	if err := k.divides(send, "send"); err != nil {
		return err
	}
	if err := k.divides(recv, "recv"); err != nil {
		return err
	}
	if !k.inter && send.Size() != recv.Size() {
		return unlikeSizes("recv", recv.Size(), send.Size())
	}
	k.sized(send.Size())
	in, out := k.buffers.Transform(send, recv)
	return k.run(algorithm.Alltoall, 0, in, out, nil)
}

// Alltoallv sends a share of any size and type to every rank and takes one from each.
func (k *Call) Alltoallv(send, recv buffer.Blocks) error {
	if err := send.Check(k.remoteSize); err != nil {
		return err
	}
	if err := recv.Check(k.remoteSize); err != nil {
		return err
	}
	sent, received := &k.arguments.SendBlocks, &k.arguments.RecvBlocks
	in, out := k.buffers.ReadBlocks(&send, k.remoteSize, sent), k.buffers.WriteBlocks(&recv, k.remoteSize, received, nil)
	if !k.inter && !k.fits(sent.Sizes[k.rank], received.Sizes[k.rank]) {
		return unlikeSizes("the rank's own block of recv", received.Sizes[k.rank], sent.Sizes[k.rank])
	}
	return k.run(algorithm.Alltoallv, 0, k.buffers.Apart(in, out), out, nil)
}
