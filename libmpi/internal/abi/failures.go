package abi

import (
	"cmp"

	"github.com/gompirun/gompi/mpi"
)

func mpixCommRevoke(c *communicator) error {
	c.Revoke()
	return nil
}

func mpixCommShrink(c *communicator) (handle, error) { return c.derive(c.Shrink()) }

func mpixCommAgree(c *communicator, flags array) error {
	if err := flags.check(1); err != nil {
		return err
	}
	common, err := c.core().AgreeBits(uint32(flags.get(0)))
	flags.set(0, int(common))
	return err
}

func mpixCommFailureAck(c *communicator) error {
	failed, err := c.RemoteGroup().Incl(c.Failed()...)
	c.acknowledged.Store(&failed)
	return err
}

func mpixCommFailureGetAcked(c *communicator) (handle, error) {
	return newGroup(*cmp.Or(c.acknowledged.Load(), new(mpi.Group)), nil)
}

func mpixCommGetFailed(c *communicator) (handle, error) {
	return newGroup(c.RemoteGroup().Incl(c.Failed()...))
}
