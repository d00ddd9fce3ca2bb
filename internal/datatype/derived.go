package datatype

import "fmt"

// Contiguous returns count items of t, one after the other.
func Contiguous(count int, t *Type) (*Type, error) {
	return compose(part{0, count, t.extent(), t})
}

// Vector returns count blocks of blockLen items, whose starts are stride items apart.
func Vector(count, blockLen, stride int, t *Type) (*Type, error) {
	var c checked
	if stride = c.mul(stride, t.extent()); c.overflow {
		return nil, errTooLarge
	}
	return Hvector(count, blockLen, stride, t)
}

// Hvector is Vector with a stride in bytes.
func Hvector(count, blockLen, stride int, t *Type) (*Type, error) {
	block, err := Contiguous(blockLen, t)
	if err != nil {
		return nil, err
	}
	return compose(part{0, count, stride, block})
}

// Indexed returns blocks of blockLens[i] items that start displs[i] items from the base.
func Indexed(blockLens, displs []int, t *Type) (*Type, error) {
	return indexed(blockLens, displs, t.extent(), func(int) *Type { return t })
}

// Hindexed is Indexed with displacements in bytes.
func Hindexed(blockLens, displs []int, t *Type) (*Type, error) {
	return indexed(blockLens, displs, 1, func(int) *Type { return t })
}

func indexed(blockLens, displs []int, unit int, typeOf func(block int) *Type) (*Type, error) {
	if len(blockLens) != len(displs) {
		return nil, fmt.Errorf("%d block lengths but %d displacements", len(blockLens), len(displs))
	}
	var c checked
	parts := make([]part, len(displs))
	for i := range parts {
		item := typeOf(i)
		parts[i] = part{c.mul(displs[i], unit), blockLens[i], item.extent(), item}
	}
	if c.overflow {
		return nil, errTooLarge
	}
	return compose(parts...)
}

// Struct is Hindexed with a type for each block. Its extent is padded as a C struct's is.
// If any of the types has been resized, only such types set its bounds, as the standard says.
func Struct(blockLens, displs []int, types []*Type) (*Type, error) {
	return structOf(blockLens, displs, types, true)
}

// StructOfExtents is Struct in which every block counts with its extent, resized or not. That is MPICH's rule.
func StructOfExtents(blockLens, displs []int, types []*Type) (*Type, error) {
	return structOf(blockLens, displs, types, false)
}

func structOf(blockLens, displs []int, types []*Type, resizedOutranks bool) (*Type, error) {
	if len(blockLens) != len(types) {
		return nil, fmt.Errorf("%d block lengths but %d types", len(blockLens), len(types))
	}
	t, err := indexed(blockLens, displs, 1, func(i int) *Type { return types[i] })
	if err != nil || t.size == 0 || t.resized && resizedOutranks {
		return t, err
	}
	var c checked
	var bounds interval // in MPICH and in Open MPI alike, an empty type has a place too
	for i, item := range types {
		if blockLens[i] > 0 {
			bounds.cover(part{displs[i], blockLens[i], item.extent(), item}.spread(&c, item.lo, item.hi))
		}
	}
	return t.withBounds(&c, bounds.lo, c.add(bounds.hi, (bounds.lo-bounds.hi)&(t.align-1)))
}

// Resized returns t with another lower bound and extent.
func Resized(lb, extent int, t *Type) (*Type, error) {
	resized := *t
	resized.resized = true
	if t.isBasic() {
		resized.parts, resized.depth, resized.format = []part{{0, 1, t.size, t}}, 1, plain
	}
	var c checked
	return resized.withBounds(&c, lb, c.add(lb, extent))
}

// An Order tells how an array of several dimensions lies in memory.
type Order uint8

// The orders.
const (
	RowMajor    Order = iota // C's and Go's: the last index varies fastest
	ColumnMajor              // Fortran's
)

// Subarray returns the box of subsizes at starts in an array of sizes. Its extent is the whole array's.
func Subarray(sizes, subsizes, starts []int, order Order, t *Type) (*Type, error) {
	if len(sizes) == 0 || len(subsizes) != len(sizes) || len(starts) != len(sizes) {
		return nil, fmt.Errorf("a subarray needs as many sizes, subsizes and starts, and at least one; got %d, %d and %d",
			len(sizes), len(subsizes), len(starts))
	}
	var c checked
	stride := t.extent()
	for i := range sizes {
		dim := i
		if order == RowMajor {
			dim = len(sizes) - 1 - i
		}
		size, subsize, start := sizes[dim], subsizes[dim], starts[dim]
		if size < 0 || subsize < 0 || start < 0 || start > size-subsize {
			return nil, fmt.Errorf("dimension %d: %d items from index %d do not fit in %d", dim, subsize, start, size)
		}
		var err error
		if t, err = compose(part{c.mul(start, stride), subsize, stride, t}); err != nil {
			return nil, err
		}
		if stride = c.mul(stride, size); c.overflow {
			return nil, errTooLarge
		}
	}
	return Resized(0, stride, t)
}
