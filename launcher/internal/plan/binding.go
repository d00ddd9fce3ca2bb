package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Binding says which CPUs ranks are confined to. The zero value leaves it to the Mapping.
type Binding struct {
	None       bool
	Level      Level
	Width      int     // how many parts of that Level a rank gets; 0 for one
	RoundRobin bool    // one CPU each, in the system's order
	Lists      [][]int // the system's CPU numbers, for each local rank in turn
	Optional   bool    // ranks run unbound on a host that cannot bind them
}

// ParseBinding reads the value of --bind-to, such as "core", "socket:2" or "user:0+1,2+3".
func ParseBinding(text string) (Binding, error) {
	name, rest, _ := strings.Cut(strings.ToLower(text), ":")
	b := Binding{Level: levelNames[name], None: name == "none", RoundRobin: name == "rr"}
	switch {
	case name == "user":
		for list := range strings.SplitSeq(rest, ",") {
			cpus, err := ParseRanges(strings.ReplaceAll(list, "+", ","))
			if err != nil {
				return b, fmt.Errorf("%q is not a list of CPUs such as user:0+1,2+3", text)
			}
			b.Lists = append(b.Lists, cpus)
		}
		return b, nil
	case name == "cpu-list": // of Open MPI 4, with --cpu-list
		b.Level = Core
	case b.Level == 0 && !b.None && !b.RoundRobin:
		return b, fmt.Errorf("%q is not none, hwthread, core, l1cache to l3cache, numa, socket, rr or user:LIST "+
			"(to be near a device, bind to numa or list its CPUs)", text)
	}
	for _, qualifier := range strings.FieldsFunc(rest, func(r rune) bool { return r == ':' || r == ',' }) {
		var err error
		switch qualifier {
		case "if-supported":
			b.Optional = true
		case "overload", "overload-allowed", "no-overload", "ordered":
		default:
			if b.Width, err = ParseCount(qualifier); err != nil {
				return b, fmt.Errorf("%q is not a count, overload-allowed or if-supported", qualifier)
			}
		}
	}
	return b, nil
}

func (b Binding) stated() bool { return b.None || b.Level != 0 || b.RoundRobin || b.Lists != nil }

// NeedsTopology reports whether placing or binding the facet's ranks may ask how a host's CPUs are arranged.
func (f *Facet) NeedsTopology(h Host) bool {
	m := &f.Mapping
	return m.Bind.stated() && !m.Bind.None || m.Level != 0 || m.CoresPerRank > 0 || m.CPUList != "" || m.Fixed != nil || h.Binding != ""
}

// LocalRank is a rank's position among the Size ranks of its host.
type LocalRank struct{ Index, Size int }

// CPUs returns the system's numbers of the CPUs that a rank is bound to, or nil if it is not bound.
// slots is from its Placement.
func (m Mapping) CPUs(t Topology, host Host, slots string, local LocalRank) ([]int, error) {
	b, unit := m.Bind, Core
	if m.Threads {
		unit = Thread
	}
	if host.Binding != "" {
		b, _ = ParseBinding(host.Binding) // checked with the hostfile
	}
	asked := b.stated() || slots != "" || m.CPUList != ""
	switch {
	case b.None, !asked && m.CoresPerRank == 0 && (m.Level == 0 || local.Size > len(t)), len(t) == 0 && (b.Optional || !asked):
		return nil, nil
	case len(t) == 0:
		return nil, errors.New("this system cannot bind processes: use --bind-to none")
	case slots != "":
		picked, err := t.pickSlots(unit, slots)
		return picked.numbers(), err
	case b.Lists != nil:
		list, allowed := b.Lists[local.Index%len(b.Lists)], t.numbers()
		if i := slices.IndexFunc(list, func(cpu int) bool { return !slices.Contains(allowed, cpu) }); i >= 0 {
			return nil, fmt.Errorf("CPU %d is not among the job's, which are %v", list[i], allowed)
		}
		return list, nil
	case b.RoundRobin:
		return []int{t.numbers()[local.Index%len(t)]}, nil
	}
	if m.CPUList != "" {
		var err error
		if t, err = t.pickSlots(unit, m.CPUList); err != nil {
			return nil, err
		}
	}
	if b.Level == 0 && (m.CoresPerRank > 0 || m.Ordered) {
		b.Level = unit
	}
	return m.share(t, cmp.Or(b.Level, m.Level, Machine), max(b.Width, m.CoresPerRank, 1), local).numbers(), nil
}

// share gives a rank width parts of a level, within or around the part that it is mapped to.
func (m Mapping) share(t Topology, level Level, width int, local LocalRank) Topology {
	run := func(parts []Topology, first int) (cpus Topology) {
		for i := range min(width, len(parts)) {
			cpus = append(cpus, parts[(first+i)%len(parts)]...)
		}
		return cpus
	}
	var homes []Topology
	for group := range slices.Chunk(t.parts(cmp.Or(m.Level, Machine)), max(m.Stride, 1)) {
		homes = append(homes, slices.Concat(group...))
	}
	home, position := homes[local.Index%len(homes)], local.Index/len(homes)
	if m.PerPart > 0 || m.RankBy == RankByFill {
		each := cmp.Or(m.PerPart, (local.Size+len(homes)-1)/len(homes))
		home, position = homes[local.Index/each%len(homes)], local.Index%each
	}
	inside, all := home.parts(level), t.parts(level)
	switch whole := home.withinSockets(level, width); {
	case len(whole) >= local.Size && len(homes) == 1:
		return whole[position]
	case len(inside) >= width && len(inside) > 1:
		return run(inside, position*width)
	case len(inside) < width: // a rank is wider than its home, as with core:PE=2
		return run(all, local.Index*width)
	}
	return run(all, slices.IndexFunc(all, func(part Topology) bool { return part[0][level] == home[0][level] }))
}

// withinSockets returns the runs of width parts that straddle no two sockets.
func (t Topology) withinSockets(level Level, width int) (runs []Topology) {
	if level >= Socket {
		return nil
	}
	for _, socket := range t.parts(Socket) {
		for run := range slices.Chunk(socket.parts(level), width) {
			if len(run) == width {
				runs = append(runs, slices.Concat(run...))
			}
		}
	}
	return runs
}
