package abi

import "github.com/gompirun/gompi/mpi"

// This file is what package python needs of the C interface. It names
// communicators by their Fortran handles, which are integers in every family.

// World returns the rank's runtime.
func World() (*mpi.World, error) {
	if phase.Load() != running {
		return nil, notRunning()
	}
	return world, nil
}

func commByNumber(number int) (*communicator, error) {
	h, _ := kindComm.fromInt(int(uint32(number)))
	return comms.lookup(h)
}

// Comm returns the communicator of a handle.
func Comm(number int) (*mpi.Comm, error) {
	c, err := commByNumber(number)
	if err != nil {
		return nil, err
	}
	return c.Comm, nil
}

// Lend gives the program a handle of c, until Reclaim.
func Lend(c *mpi.Comm) int {
	number, _ := kindComm.toInt(comms.find(commWorld).adopt(&communicator{Comm: c}))
	return int(int32(number))
}

// Reclaim ends a handle from Lend.
func Reclaim(number int) {
	if c, err := commByNumber(number); err == nil {
		h := c.handle
		postRecorded()
		host.Known.comms.withdraw(cDialect.word(h))
		comms.remove(&h)
	}
}

// ReplaceComms puts replace's result behind the handle of each of the program's
// communicators but one. While it changes any, no other thread may use them.
func ReplaceComms(except int, replace func(*mpi.Comm) (*mpi.Comm, error)) error {
	all := []*communicator{comms.find(commWorld), comms.find(commSelf)}
	if slots := comms.slots.Load(); slots != nil {
		for i := range *slots {
			all = append(all, (*slots)[i].Load())
		}
	}
	spared, _ := commByNumber(except)
	replaced := map[*mpi.Comm]*mpi.Comm{} // a port may have many handles
	for _, c := range all {
		if c == nil || c == spared {
			continue
		}
		if replaced[c.Comm] == nil {
			next, err := replace(c.Comm)
			if err != nil {
				return err
			}
			replaced[c.Comm] = next
		}
		if next := replaced[c.Comm]; next != c.Comm {
			c.Comm = next
		}
	}
	return nil
}

// CallC calls a function of the program's that takes and returns integers.
//
//go:uintptrescapes
func CallC(function uintptr, args ...uintptr) int { return int(callC(function, args...)) }
