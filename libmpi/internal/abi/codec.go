package abi

import "math"

// codec converts the handles of one kind between a dialect and the core.
//
// MPICH's are the core's own. Elsewhere a table holds the predefined ones, and any
// other is the core's without its top bit, so that it is positive in Fortran too.
type codec struct {
	verbatim bool
	mask     uintptr // the bits of an argument that a handle fills
	null     handle
	nullWord uintptr

	// Both tables are open-addressed, and far from full.
	byWord, byHandle *[256]predefinedWord
}

type predefinedWord struct {
	word   uintptr
	handle handle // zero in an empty place
}

func hashOf(key uintptr) uint8 { return uint8(uint64(key) * 0x9e3779b97f4a7c15 >> 56) }

func newCodec(k kind, fortran bool, symbol func(string) address) codec {
	c := codec{verbatim: family == mpich && k != kindFile, mask: math.MaxUint32, null: k.null()}
	if !fortran && k != kindKeyval && !c.verbatim {
		c.mask = ^uintptr(0)
	}
	if c.verbatim {
		c.nullWord = uintptr(c.null)
		return c
	}
	c.byWord, c.byHandle = new([256]predefinedWord), new([256]predefinedWord)
	for _, p := range predefinedHandles {
		if p.kind != k || p.values[family] == absent {
			continue
		}
		word := uintptr(p.values[family]) & c.mask
		switch {
		case family == mpich: // MPI_FILE_NULL
			word = 0
		case family == openMPI && !fortran && p.symbol != "":
			word = symbol(p.symbol)
		}
		c.predefine(predefinedWord{word, p.handle()})
	}
	return c
}

func (c *codec) predefine(p predefinedWord) {
	insert := func(table *[256]predefinedWord, i uint8) {
		for table[i].handle != 0 {
			i++
		}
		table[i] = p
	}
	insert(c.byWord, hashOf(p.word))
	insert(c.byHandle, hashOf(uintptr(p.handle)))
	if p.handle == c.null {
		c.nullWord = p.word
	}
}

// decode never follows word, which may be garbage where a call ignores it.
func (c *codec) decode(word uintptr) handle {
	if c.verbatim {
		return handle(word)
	}
	return c.lookUp(word & c.mask)
}

func (c *codec) lookUp(word uintptr) handle {
	for i := hashOf(word); c.byWord[i].handle != 0; i++ {
		if c.byWord[i].word == word {
			return c.byWord[i].handle
		}
	}
	return handle(word) | madeBit
}

// encode takes zero, which a handler that fails may return, for null.
func (c *codec) encode(h handle) uintptr {
	switch {
	case h == 0 || h == c.null:
		return c.nullWord
	case c.verbatim || h&^indexMask == madeBit|requestNull: // no request is predefined
		return c.encodeMade(h)
	}
	for i := hashOf(uintptr(h)); c.byHandle[i].handle != 0; i++ {
		if c.byHandle[i].handle == h {
			return c.byHandle[i].word
		}
	}
	return c.encodeMade(h)
}

// encodeMade is encode for a handle that is not predefined.
func (c *codec) encodeMade(h handle) uintptr {
	if c.verbatim {
		return uintptr(h)
	}
	return uintptr(h &^ madeBit)
}

// handles is an array of them in the program's memory.
type handles struct {
	array
	codec *codec
}

func (c *codec) at(place address) handles { return handles{array{place, c.mask > math.MaxUint32}, c} }

func (a handles) get(i int) handle    { return a.codec.decode(uintptr(a.array.get(i))) }
func (a handles) set(i int, h handle) { a.array.set(i, int(a.codec.encode(h))) }

func (k kind) toInt(h handle) (int, error) { return int(fortranDialect.codecs[k].encode(h)), nil }

func (k kind) fromInt(number int) (handle, error) {
	return fortranDialect.codecs[k].decode(uintptr(number)), nil
}
