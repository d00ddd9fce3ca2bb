package abi

import "cmp"

// A hint is one of the promises that the standard lets a program make about an object. The library needs
// none of them, but keeps them for the libraries that read them back. It drops all other keys, as the standard asks.
type hint struct{ key, usual string }

var standardHints = map[kind][]hint{
	kindComm: {
		{"mpi_assert_no_any_tag", "false"}, {"mpi_assert_no_any_source", "false"}, {"mpi_assert_exact_length", "false"},
		{"mpi_assert_allow_overtaking", "false"}, {"mpi_assert_strict_persistent_collective_ordering", "false"},
		{"mpi_assert_memory_alloc_kinds", ""},
	},
	kindWin: {
		{"no_locks", "false"}, {"accumulate_ordering", "rar,raw,war,waw"}, {"accumulate_ops", "same_op_no_op"},
		{"mpi_accumulate_granularity", "0"}, {"same_size", "false"}, {"same_disp_unit", "false"}, {"alloc_shared_noncontig", "false"},
		{"mpi_assert_memory_alloc_kinds", ""},
	},
}

// setHints takes an object that has its handle.
func setHints(h holder, given *info) error {
	o := h.base()
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, known := range standardHints[o.handle.kind()] {
		value, ok := given.value(known.key)
		if !ok || known.usual == "false" && value != "true" && value != "false" {
			continue
		}
		if o.hints == nil {
			o.hints = map[string]string{}
		}
		o.hints[known.key] = value
	}
	return nil
}

func hintsInUse(h holder) (handle, error) {
	o, made := h.base(), newInfo(memoryKindsKey, memoryKinds())
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, known := range standardHints[o.handle.kind()] {
		infos.find(made).describe(known.key, cmp.Or(o.hints[known.key], known.usual))
	}
	return made, nil
}

func ignoreHints(holder) error { return nil }

// withHints gives them to a new communicator, if there is one.
func withHints(hints *info) func(handle, error) (handle, error) {
	return func(h handle, err error) (handle, error) {
		if c := comms.find(h); c != nil {
			return h, setHints(c, hints)
		}
		return h, err
	}
}

func mpiCommDupWithInfo(c *communicator, hints *info) (handle, error) {
	return withHints(hints)(mpiCommDup(c))
}

func mpiCommIdupWithInfo(c *communicator, hints *info) (made, request handle, err error) {
	made, request, err = mpiCommIdup(c)
	made, err = withHints(hints)(made, err)
	return made, request, err
}
