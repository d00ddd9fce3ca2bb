package conformance

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/gompirun/gompi/mpi"
)

// A rule runs on every rank, on a communicator of its own, and panics if it is broken.
type rule struct {
	name     string
	minRanks int
	check    func(c *mpi.Comm)
}

func allRules() []rule {
	return slices.Concat(pointToPointRules, requestRules, datatypeRules, collectiveRules, disagreementRules,
		communicatorRules, topologyRules, sliceRules, algorithmRules, boardRules, windowRules, fileRules)
}

// checkRules runs the rules whose names start with one of prefixes, which commas part, on port "all".
func checkRules(w *mpi.World, prefixes string) error {
	all := get(w.Port("all"))
	ran := 0
	for _, r := range allRules() {
		if !slices.ContainsFunc(strings.Split(prefixes, ","), func(prefix string) bool { return strings.HasPrefix(r.name, prefix) }) {
			continue
		}
		if ran++; all.Size() >= r.minRanks {
			r.run(all.Comm)
		}
	}
	if ran == 0 {
		return fmt.Errorf("no rule starts with %q", prefixes)
	}
	return nil
}

func (r rule) run(all *mpi.Comm) {
	defer func() {
		if broken := recover(); broken != nil {
			panic(fmt.Sprintf("rule %q at rank %d of %d: %v", r.name, all.Rank(), all.Size(), broken))
		}
	}()
	c := get(all.Dup())
	if os.Getenv(envBoard) != "" {
		awaitBoard(c)
	}
	r.check(c)
	must(all.Barrier())
	must(c.Free())
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func get[T any](v T, err error) T {
	must(err)
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func expect(ok bool, format string, args ...any) {
	if !ok {
		panic(fmt.Sprintf(format, args...))
	}
}

func equal[T any](got, want T) {
	if cells, ok := any(got).([]int64); ok && slices.Equal(cells, any(want).([]int64)) { // far faster than reflection
		return
	}
	if !reflect.DeepEqual(got, want) {
		panic(fmt.Sprintf("got %.300s, want %.300s", fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want)))
	}
}

// fails checks that err is of one of the classes, and returns it.
func fails(err error, classes ...error) mpi.Error {
	e, ok := errors.AsType[*mpi.Error](err)
	expect(ok && slices.ContainsFunc(classes, func(class error) bool { return errors.Is(err, class) }), "got error %v, want one of %v", err, classes)
	return *e
}

func mentions(err mpi.Error, words ...string) {
	for _, word := range words {
		expect(strings.Contains(err.Error(), word), "%q does not mention %q", &err, word)
	}
}

func neighbours(c *mpi.Comm) (left, right int) {
	return (c.Rank() + c.Size() - 1) % c.Size(), (c.Rank() + 1) % c.Size()
}

func tabulate[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

func ramp(n, start int) []int64 { return tabulate(n, func(i int) int64 { return int64(start + i) }) }

var nothing mpi.Buffer
