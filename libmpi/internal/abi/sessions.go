package abi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gompirun/gompi/mpi"
)

type session struct {
	object
	outbox      outbox
	threadLevel string
}

var sessions = registry[session]{noun: "session", class: classSession, kind: kindSession}

func mpiSessionInit(hints *info, handler *errhandler) (handle, error) {
	s := &session{object: object{handle: sessionNull}}
	if err := handler.suits(kindSession); err != nil {
		return sessionNull, err
	}
	s.handler.Store(handler)
	asked, _ := hints.value("thread_level")
	s.threadLevel = cmp.Or(asked, "MPI_THREAD_MULTIPLE")
	if !slices.Contains(threadLevelNames, s.threadLevel) {
		return sessionNull, s.own(errorf(classArg, "thread_level is %q, and must be one of %q", asked, threadLevelNames))
	}
	if err := openSession(); err != nil {
		return sessionNull, s.own(err)
	}
	s.handle = sessions.add(s)
	return s.handle, nil
}

func mpiSessionFinalize(slot *handle) error {
	s, err := sessions.lookup(*slot)
	if err != nil {
		return err
	}
	err = s.outbox.flush()
	sessions.remove(slot)
	closeSession()
	return s.own(err)
}

func mpiSessionGetInfo(s *session) (handle, error) {
	return newInfo("thread_level", s.threadLevel, memoryKindsKey, memoryKinds()), nil
}

// processSets are the two that the standard names, and the ranks of all facets.
var processSets = []string{"mpi://WORLD", "mpi://SELF", "gompi://all"}

// processSetNumber returns -1 for a name that is not one.
func processSetNumber(name string) int {
	return slices.IndexFunc(processSets, func(set string) bool { return strings.EqualFold(set, name) })
}

func processSet(name string) (mpi.Group, error) {
	switch processSetNumber(name) {
	case 0:
		return world.Group(), nil
	case 1:
		return world.Self().Group(), nil
	case 2:
		all, err := world.Port("all")
		if err != nil {
			return mpi.Group{}, err
		}
		return all.Group(), nil
	}
	return mpi.Group{}, errorf(classArg, "there is no process set %q; there are %q", name, processSets)
}

func mpiSessionGetNumPsets(*session) (int, error) { return len(processSets), nil }

func mpiSessionGetNthPset(_ *session, n int, size array, name chars) error {
	if n < 0 || n >= len(processSets) {
		return errorf(classArg, "%d is not one of the %d process sets", n, len(processSets))
	}
	return name.storeSized(processSets[n], size)
}

func mpiSessionGetPsetInfo(_ *session, name string) (handle, error) {
	members, err := processSet(name)
	if err != nil {
		return infoNull, err
	}
	return newInfo("mpi_size", strconv.Itoa(members.Size())), nil
}

func mpiGroupFromSessionPset(s *session, name string) (handle, error) {
	members, err := processSet(name)
	return s.newGroup(members, err)
}
