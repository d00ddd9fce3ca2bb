package comm

import (
	"cmp"

	"github.com/gompirun/gompi/collectives"
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/mpierr"
)

// Each collective checks its arguments, stamps the call, stages its buffers and
// runs the algorithm. Those on intercommunicators end in inter.go.

// role is the caller's part in a collective that has a root.
type role struct {
	root   bool // it holds the whole
	member bool // it holds a share: all ranks do, except the root's group of an intercommunicator
}

func (k *Call) roleOf(root int) (role, error) {
	switch {
	case k.inter && (root == Root || root == ProcNull):
		return role{root: root == Root}, nil
	case uint(root) >= uint(k.remoteSize):
		return role{}, badRank(mpierr.Root, root, k.remoteSize)
	case k.inter:
		return role{member: true}, nil
	}
	k.stamp = k.stamp.withRoot(root)
	return role{root: root == k.rank, member: true}, nil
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
	if err := cmp.Or(share.Err(), whole.Err()); err != nil {
		return share, false, err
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

// ownBlock is ownShare for blocks of any sizes.
func (k *Call) ownBlock(share buffer.Desc, blocks *buffer.Blocks, shareName string) (own buffer.Desc, inPlace bool, err error) {
	if err := cmp.Or(share.Err(), blocks.Check(k.remoteSize)); err != nil || k.inter {
		return share, false, err
	}
	own = blocks.Part(k.rank)
	if share.Size() > 0 && share.Same(blocks.Whole()) || share.Same(own) {
		return own, true, nil
	}
	if share.Size() != own.Size() {
		return share, false, unlikeSizes(shareName, share.Size(), own.Size())
	}
	return share, false, nil
}

// contribute returns the caller's input to a gather whose output has the given slot for it.
func (k *Call) contribute(share buffer.Desc, slot, whole []byte) []byte {
	data := k.read(share)
	if len(data) > 0 && &data[0] == &slot[0] {
		return slot
	}
	return k.apart(data, whole)
}

// deliver returns the root's output of a scatter whose input has the given slot for it.
func (k *Call) deliver(share buffer.Desc, inPlace bool, slot []byte) []byte {
	if inPlace {
		return slot
	}
	return k.write(share)
}

func (k *Call) slot(whole []byte) []byte {
	each := len(whole) / k.size
	return whole[k.rank*each:][:each]
}

// Barrier waits for every member.
func (k *Call) Barrier() error {
	if err := k.ready(); err != nil {
		return err
	}
	if k.inter {
		return k.interBarrier()
	}
	return k.runner.Barrier()
}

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
	var data []byte
	if role.root {
		data = k.read(b)
	} else {
		data = k.write(b)
	}
	switch err := k.ready(); {
	case err != nil:
		return err
	case !k.inter:
		return k.runner.Bcast(data, root)
	case role.root:
		return k.send(k.remoteBase, data)
	}
	return k.spread(k.remoteBase+root, data)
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
	if err != nil {
		return err
	}
	if !role.root {
		k.sized(send.Size())
		return k.giveShare(role, send, root, func(in []byte) error { return k.runner.Gather(in, nil, root) })
	}
	if k.inter {
		send = buffer.Desc{}
	}
	if send, _, err = k.ownShare(send, recv, "recv"); err != nil {
		return err
	}
	k.sized(send.Size())
	out := k.write(recv)
	if k.err != nil {
		return k.err
	}
	if k.inter {
		return k.gatherRemote(equalBlocks(out, k.remoteSize))
	}
	in := k.contribute(send, k.slot(out), out)
	if err := k.ready(); err != nil {
		return err
	}
	return k.runner.Gather(in, out, root)
}

// Gatherv collects shares of any sizes at the root.
func (k *Call) Gatherv(send buffer.Desc, recv buffer.Blocks, root int) error {
	role, err := k.roleOf(root)
	if err != nil {
		return err
	}
	if !role.root {
		return k.giveShare(role, send, root, func(in []byte) error { return k.runner.Gatherv(in, collectives.Blocks{}, root) })
	}
	if send, _, err = k.ownBlock(send, &recv, "send"); err != nil {
		return err
	}
	out := k.writeBlocks(&recv, k.remoteSize)
	if k.err != nil {
		return k.err
	}
	if k.inter {
		return k.gatherRemote(out)
	}
	in := k.contribute(send, block(out, k.rank), out.Data)
	if err := k.ready(); err != nil {
		return err
	}
	return k.runner.Gatherv(in, out, root)
}

// giveShare is a gather away from the root.
func (k *Call) giveShare(role role, send buffer.Desc, root int, algorithm func(in []byte) error) error {
	if !role.member {
		return k.idle()
	}
	k.keep(send.Err())
	in := k.read(send)
	switch err := k.ready(); {
	case err != nil:
		return err
	case k.inter:
		return k.send(k.remoteBase+root, in)
	}
	return algorithm(in)
}

// Scatter hands out equal shares from the root.
func (k *Call) Scatter(send, recv buffer.Desc, root int) error {
	role, err := k.roleOf(root)
	if err != nil {
		return err
	}
	if !role.root {
		k.sized(recv.Size())
		return k.takeShare(role, recv, root, func(out []byte) error { return k.runner.Scatter(nil, out, root) })
	}
	if k.inter {
		recv = buffer.Desc{}
	}
	recv, inPlace, err := k.ownShare(recv, send, "send")
	if err != nil {
		return err
	}
	k.sized(recv.Size())
	in := k.read(send)
	if k.err != nil {
		return k.err
	}
	if k.inter {
		return k.scatterRemote(equalBlocks(in, k.remoteSize))
	}
	out := k.deliver(recv, inPlace, k.slot(in))
	if len(out) > 0 && &out[0] != &k.slot(in)[0] {
		in = k.apart(in, out)
	}
	if err := k.ready(); err != nil {
		return err
	}
	return k.runner.Scatter(in, out, root)
}

// Scatterv hands out shares of any sizes from the root.
func (k *Call) Scatterv(send buffer.Blocks, recv buffer.Desc, root int) error {
	role, err := k.roleOf(root)
	if err != nil {
		return err
	}
	if !role.root {
		return k.takeShare(role, recv, root, func(out []byte) error { return k.runner.Scatterv(collectives.Blocks{}, out, root) })
	}
	recv, inPlace, err := k.ownBlock(recv, &send, "recv")
	if err != nil {
		return err
	}
	in := k.readBlocks(&send, k.remoteSize)
	if k.err != nil {
		return k.err
	}
	if k.inter {
		return k.scatterRemote(in)
	}
	out := k.deliver(recv, inPlace, block(in, k.rank))
	if !inPlace {
		in.Data = k.apart(in.Data, out)
	}
	if err := k.ready(); err != nil {
		return err
	}
	return k.runner.Scatterv(in, out, root)
}

// takeShare is a scatter away from the root.
func (k *Call) takeShare(role role, recv buffer.Desc, root int, algorithm func(out []byte) error) error {
	if !role.member {
		return k.idle()
	}
	k.keep(recv.Err())
	out := k.write(recv)
	switch err := k.ready(); {
	case err != nil:
		return err
	case k.inter:
		return k.recv(k.remoteBase+root, out)
	}
	return algorithm(out)
}

// Allgather collects equal shares everywhere.
func (k *Call) Allgather(send, recv buffer.Desc) error {
	send, _, err := k.ownShare(send, recv, "recv")
	if err != nil {
		return err
	}
	k.sized(send.Size())
	out := k.write(recv)
	if k.err != nil {
		return k.err
	}
	if k.inter {
		return k.interAllgather(k.apart(k.read(send), out), equalBlocks(out, k.remoteSize))
	}
	in := k.contribute(send, k.slot(out), out)
	if err := k.ready(); err != nil {
		return err
	}
	return k.runner.Allgather(in, out)
}

// Allgatherv collects shares of any sizes everywhere.
func (k *Call) Allgatherv(send buffer.Desc, recv buffer.Blocks) error {
	send, _, err := k.ownBlock(send, &recv, "send")
	if err != nil {
		return err
	}
	out := k.writeBlocks(&recv, k.remoteSize)
	if k.err != nil {
		return k.err
	}
	if k.inter {
		return k.interAllgather(k.apart(k.read(send), out.Data), out)
	}
	k.sized(sum(out.Counts))
	in := k.contribute(send, block(out, k.rank), out.Data)
	if err := k.ready(); err != nil {
		return err
	}
	return k.runner.Allgatherv(in, out)
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// Alltoall sends an equal share to every rank and takes one from each.
func (k *Call) Alltoall(send, recv buffer.Desc) error {
	if err := cmp.Or(k.divides(send, "send"), k.divides(recv, "recv")); err != nil {
		return err
	}
	if !k.inter && send.Size() != recv.Size() {
		return unlikeSizes("recv", recv.Size(), send.Size())
	}
	k.sized(send.Size())
	in, out := k.transform(send, recv)
	switch err := k.ready(); {
	case err != nil:
		return err
	case k.inter:
		return k.interAlltoall(equalBlocks(k.apart(in, out), k.remoteSize), equalBlocks(out, k.remoteSize))
	}
	return k.runner.Alltoall(in, out)
}

// Alltoallv sends a share of any size and type to every rank and takes one from each.
func (k *Call) Alltoallv(send, recv buffer.Blocks) error {
	if err := cmp.Or(send.Check(k.remoteSize), recv.Check(k.remoteSize)); err != nil {
		return err
	}
	in, out := k.readBlocks(&send, k.remoteSize), k.writeBlocks(&recv, k.remoteSize)
	if !k.inter && in.Counts[k.rank] != out.Counts[k.rank] {
		return unlikeSizes("the rank's own block of recv", out.Counts[k.rank], in.Counts[k.rank])
	}
	in.Data = k.apart(in.Data, out.Data)
	switch err := k.ready(); {
	case err != nil:
		return err
	case k.inter:
		return k.interAlltoall(in, out)
	}
	return k.runner.Alltoallv(in, out)
}
