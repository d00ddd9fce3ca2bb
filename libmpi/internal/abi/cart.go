package abi

import (
	"cmp"

	"github.com/gompirun/gompi/mpi"
)

var errNotCart = errorf(classTopology, "the communicator is not Cartesian")

func (a array) readBools(n int) ([]bool, error) {
	values, err := a.read(n)
	bools := make([]bool, len(values))
	for i, value := range values {
		bools[i] = value != 0
	}
	return bools, err
}

func (c *communicator) deriveCart(cart *mpi.Cart, err error) (handle, error) {
	if cart == nil {
		return commNull, err
	}
	return c.adopt(&communicator{Comm: cart.Comm, cart: cart}), nil
}

func mpiDimsCreate(ranks, n int, dims array) error {
	given, err := dims.read(n)
	if err != nil {
		return err
	}
	filled, err := mpi.Dims(ranks, given...)
	return cmp.Or(err, dims.write(filled...))
}

func mpiCartCreate(c *communicator, dims []int, periods array) (handle, error) {
	periodic, err := periods.readBools(len(dims))
	if err != nil {
		return commNull, err
	}
	return c.deriveCart(c.Cart(dims, periodic))
}

func mpiCartSub(c *communicator, remain array) (handle, error) {
	n, notCart := mpiCartdimGet(c)
	keep, err := remain.readBools(n)
	if err := cmp.Or(notCart, err); err != nil {
		return commNull, err
	}
	return c.deriveCart(c.cart.Sub(keep...))
}

// mpiCartMap keeps the ranks' numbers, as Cart does.
func mpiCartMap(c *communicator, dims []int) (int, error) {
	size := 1
	for _, d := range dims {
		if size *= d; d < 1 || size > c.Size() {
			return 0, errorf(classDims, "a grid of %v does not suit %d ranks", dims, c.Size())
		}
	}
	if c.Rank() >= size {
		return mpi.Undefined, nil
	}
	return c.Rank(), nil
}

func mpiCartdimGet(c *communicator) (int, error) {
	if c.cart == nil {
		return 0, errNotCart
	}
	return len(c.cart.Dims()), nil
}

func mpiCartCoords(c *communicator, rank, room int, out array) error {
	switch n, err := mpiCartdimGet(c); {
	case err != nil:
		return err
	case room < n:
		return errorf(classArg, "there is room for %d of the %d dimensions", room, n)
	case rank < 0 || rank >= c.Size():
		return errorf(classRank, "%d is not one of the %d ranks", rank, c.Size())
	}
	return out.write(c.cart.Coords(rank)...)
}

func mpiCartGet(c *communicator, room int, dims, periods, coords array) error {
	if err := mpiCartCoords(c, c.Rank(), room, coords); err != nil {
		return err
	}
	var periodic []int
	for _, wraps := range c.cart.Periodic() {
		periodic = append(periodic, boolToC(wraps))
	}
	return cmp.Or(dims.write(c.cart.Dims()...), periods.write(periodic...))
}

func mpiCartRank(c *communicator, position array) (int, error) {
	n, notCart := mpiCartdimGet(c)
	coords, err := position.read(n)
	if err := cmp.Or(notCart, err); err != nil {
		return 0, err
	}
	if rank := c.cart.At(coords...); rank >= 0 {
		return rank, nil
	}
	return 0, errorf(classArg, "%v is outside a grid of %v", coords, c.cart.Dims())
}

func mpiCartShift(c *communicator, dim, disp int) (source, dest int, err error) {
	switch n, err := mpiCartdimGet(c); {
	case err != nil:
		return 0, 0, err
	case dim < 0 || dim >= n:
		return 0, 0, errorf(classDims, "%d is not one of the %d dimensions", dim, n)
	}
	source, dest = c.cart.Shift(dim, disp)
	return source, dest, nil
}

func mpiTopoTest(c *communicator) (int, error) {
	if c.cart == nil {
		return mpi.Undefined, nil
	}
	return constant.Cart, nil
}
