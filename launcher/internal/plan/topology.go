package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Level is a kind of part of a host. The zero value is none.
type Level int

// The levels, from small to large.
const (
	Thread Level = iota + 1
	Core
	L1
	L2
	L3
	NUMA
	Socket
	Machine
)

// levelNames has the names of both Open MPI and hydra.
var levelNames = map[string]Level{
	"hwthread": Thread, "core": Core,
	"l1cache": L1, "l1dcache": L1, "l1icache": L1, "l1ucache": L1, "l1": L1,
	"l2cache": L2, "l2dcache": L2, "l2icache": L2, "l2ucache": L2, "l2": L2,
	"l3cache": L3, "l3dcache": L3, "l3icache": L3, "l3ucache": L3, "l3": L3,
	"numa": NUMA, "socket": Socket, "package": Socket, "board": Machine, "machine": Machine,
}

// CPU is a hardware thread. At each Level it holds a number that it shares with the other CPUs
// of that part. At Thread, that is the system's number for it.
type CPU [Machine + 1]int

// Topology is the CPUs that a job may use on a host, with those of each part together.
type Topology []CPU

// NewTopology puts CPUs in order.
func NewTopology(cpus []CPU) Topology {
	return slices.SortedFunc(slices.Values(cpus), func(a, b CPU) int {
		slices.Reverse(a[:])
		slices.Reverse(b[:])
		return slices.Compare(a[:], b[:])
	})
}

// parts divides the CPUs into cores, sockets or the like.
func (t Topology) parts(level Level) []Topology {
	var parts []Topology
	position := map[int]int{}
	for _, cpu := range t {
		if _, seen := position[cpu[level]]; !seen {
			position[cpu[level]] = len(parts)
			parts = append(parts, nil)
		}
		parts[position[cpu[level]]] = append(parts[position[cpu[level]]], cpu)
	}
	return parts
}

// numbers returns the system's numbers of the CPUs, ascending.
func (t Topology) numbers() []int {
	numbers := make([]int, len(t))
	for i, cpu := range t {
		numbers[i] = cpu[Thread]
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// pick returns the parts that a list such as "0-2,5" or "*" counts out.
func (t Topology) pick(level Level, list string) (Topology, error) {
	if list == "*" {
		return t, nil
	}
	parts := t.parts(level)
	indexes, err := ParseRanges(list)
	if err != nil {
		return nil, err
	}
	var picked Topology
	for _, i := range indexes {
		if i >= len(parts) {
			return nil, fmt.Errorf("there is no number %d: the job has %d there, counted from 0", i, len(parts))
		}
		picked = append(picked, parts[i]...)
	}
	return picked, nil
}

// pickSlots reads a rankfile's "0-2", which counts cores, or "1:0-2;0:*", which counts them in sockets.
func (t Topology) pickSlots(unit Level, slots string) (Topology, error) {
	var picked Topology
	for item := range strings.SplitSeq(slots, ";") {
		within := t
		var err error
		if socket, cores, inSocket := strings.Cut(item, ":"); inSocket {
			if within, err = t.pick(Socket, socket); err != nil {
				return nil, fmt.Errorf("sockets %s: %w", socket, err)
			}
			item = cores
		}
		if within, err = within.pick(unit, item); err != nil {
			return nil, fmt.Errorf("cores %s: %w", item, err)
		}
		picked = append(picked, within...)
	}
	return picked, nil
}

// ParseRanges reads numbers such as "0-2,5".
func ParseRanges(text string) ([]int, error) {
	var numbers []int
	for item := range strings.SplitSeq(text, ",") {
		first, last, isRange := strings.Cut(strings.TrimSpace(item), "-")
		if !isRange {
			last = first
		}
		low, lowErr := strconv.Atoi(first)
		high, highErr := strconv.Atoi(last)
		if lowErr != nil || highErr != nil || low > high || high >= MaxRanks || len(numbers)+high-low >= MaxRanks {
			return nil, fmt.Errorf("%q is not a list of numbers such as 0-2,5", text)
		}
		for n := low; n <= high; n++ {
			numbers = append(numbers, n)
		}
	}
	return numbers, nil
}
