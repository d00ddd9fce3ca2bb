package abi

import "strings"

func stringAt(at address) string {
	size := 0
	for *(*byte)(pointer(at + address(size))) != 0 {
		size++
	}
	return string(bytesAt(at, size))
}

// fortranStringAt drops the blanks around a string, as the standard asks.
func fortranStringAt(at address, length int) string {
	return strings.Trim(string(bytesAt(at, length)), " ")
}

func clip(s string, limit int) string { return s[:min(len(s), limit)] }

// chars is room for a string. Fortran says how much there is, and C leaves that to the function.
type chars struct {
	at      address
	fortran bool
	length  int
}

// store writes at most limit bytes of s, and then C's zero or Fortran's blanks.
func (c chars) store(s string, limit int) error {
	if c.at < lowestValid {
		return errNullPointer
	}
	if s = clip(s, limit); c.fortran {
		copy(bytesAt(c.at, c.length), s+strings.Repeat(" ", c.length))
	} else {
		copy(bytesAt(c.at, len(s)+1), s+"\x00")
	}
	return nil
}

// storeSized is for a function whose caller gives the room in size, and gets back what s needs.
// C counts the final zero in both.
func (c chars) storeSized(s string, size array) error {
	if err := size.check(1); err != nil {
		return err
	}
	terminator, room := boolToC(!c.fortran), size.get(0)
	if room < 0 {
		return errorf(classArg, "the length %d is negative", room)
	}
	if size.set(0, len(s)+terminator); room == 0 {
		return nil
	}
	return c.store(s, room-terminator)
}

// stringArray is C's array of pointers, or Fortran's of strings that all have one length.
type stringArray struct {
	at      address // zero for MPI_ARGV_NULL
	fortran bool
	length  int
	stride  int // in Fortran's strings
}

// get returns a string, and whether it is not the null pointer or blank that ends a list.
func (a stringArray) get(i int) (string, bool) {
	if a.fortran {
		s := fortranStringAt(a.at+address(i*a.stride*a.length), a.length)
		return s, s != ""
	}
	if at := (array{a.at, true}).address(i); at != 0 {
		return stringAt(at), true
	}
	return "", false
}

// all returns the strings before the end of the list.
func (a stringArray) all() (list []string) {
	for a.at != 0 {
		s, ok := a.get(len(list))
		if !ok {
			break
		}
		list = append(list, s)
	}
	return list
}

// stringLists is the arguments of several programs. Fortran has them in the rows of a matrix.
type stringLists stringArray

// row returns one of n lists.
func (l stringLists) row(i, n int) []string {
	switch {
	case l.at == 0:
		return nil
	case l.fortran:
		return stringArray{l.at + address(i*l.length), true, l.length, n}.all()
	}
	return stringArray{at: array{l.at, true}.address(i)}.all()
}
