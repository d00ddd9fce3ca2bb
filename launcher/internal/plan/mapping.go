package plan

import (
	"errors"
	"fmt"
	"strings"
)

// Mapping says how ranks are spread over hosts, and over the CPUs of each.
type Mapping struct {
	// Over hosts.
	PerHost         int  // ranks on each host, whatever its slots
	ByNode          bool // deal ranks to hosts in turn rather than filling each
	Even            bool // use every host, but keep each host's ranks consecutive
	Sequential      bool // a rank for each line of the hostfile, in order
	Oversubscribe   bool
	NoOversubscribe bool // a host that states no slots has one for each core
	NoLocal         bool // leave out gompirun's own host
	HostOrder       int  // by slots: 1 is ascending, -1 descending, and 0 as given
	RankBy          RankOrder
	Fixed           []Placement // from a rankfile or the like, in place of all the above

	// Within a host.
	Level        Level  // ranks go round the parts of this level
	Stride       int    // taken so many at a time; 0 for one
	PerPart      int    // ranks on each such part, whatever the host's slots
	CoresPerRank int    // how many cores a bound rank gets
	Threads      bool   // count hardware threads where cores would be counted
	CPUList      string // the only cores to use
	Ordered      bool   // one of those for each rank, rather than all for all
	Bind         Binding
}

// RankOrder says how ranks are numbered once they have been spread.
type RankOrder int

// The orders.
const (
	RankAsMapped RankOrder = iota
	RankBySlot             // a host's ranks are consecutive
	RankByFill             // and so are those of each of its parts
	RankByNode             // hosts take turns
)

// ParseRankOrder reads the value of --rank-by.
func ParseRankOrder(text string) (RankOrder, error) {
	switch name, qualifier, _ := strings.Cut(strings.ToLower(text), ":"); {
	case name == "node":
		return RankByNode, nil
	case name == "fill", qualifier == "fill", levelNames[name] == Core, levelNames[name] == Thread:
		return RankByFill, nil
	case name == "slot", name == "span", levelNames[name] != 0:
		return RankBySlot, nil
	}
	return 0, fmt.Errorf("%q is not slot, node, fill or span", text)
}

// Parse applies the value of --map-by, such as "node", "ppr:2:socket" or "slot:PE=4".
func (m *Mapping) Parse(text string) (err error) {
	words := strings.Split(text, ":")
	policy, qualifiers := strings.ToLower(words[0]), words[1:]
	switch list, isList := strings.CutPrefix(policy, "pe-list="); {
	case policy == "node":
		m.ByNode = true
	case policy == "", policy == "slot", policy == "rankfile":
	case policy == "seq":
		m.Sequential = true
	case isList:
		m.CPUList = list
		_, err = ParseRanges(list)
	case policy == "ppr" && len(qualifiers) >= 2:
		err, qualifiers = m.SetPerPart(qualifiers[0], qualifiers[1]), qualifiers[2:]
	case levelNames[policy] != 0:
		m.Level = levelNames[policy]
	default:
		return fmt.Errorf("%q is not slot, node, seq, ppr:N:node, or a part of a host such as core, numa or socket", text)
	}
	for _, qualifier := range qualifiers {
		if err != nil {
			return err
		}
		if name, path, _ := strings.Cut(qualifier, "="); strings.EqualFold(name, "file") {
			m.Fixed, err = readFixed(policy, path)
			continue
		}
		for word := range strings.SplitSeq(strings.ToLower(qualifier), ",") {
			err = errors.Join(err, m.qualify(word))
		}
	}
	if err == nil && policy == "rankfile" && m.Fixed == nil {
		return errors.New("name the file: write rankfile:FILE=path")
	}
	return err
}

// SetPerPart asks for count ranks on each "node", "socket" or the like.
func (m *Mapping) SetPerPart(count, part string) (err error) {
	switch level := levelNames[strings.ToLower(part)]; {
	case strings.EqualFold(part, "node"), level == Machine:
		m.PerHost, err = ParseCount(count)
	case level != 0:
		m.Level = level
		m.PerPart, err = ParseCount(count)
	default:
		err = fmt.Errorf("%q is not node, or a part of a host such as core, numa or socket", part)
	}
	return err
}

func (m *Mapping) qualify(word string) (err error) {
	switch count, isPE := strings.CutPrefix(word, "pe="); {
	case isPE:
		m.CoresPerRank, err = ParseCount(count)
	case word == "oversubscribe":
		m.Oversubscribe = true
	case word == "nooversubscribe":
		m.NoOversubscribe = true
	case word == "nolocal":
		m.NoLocal = true
	case word == "span":
		m.Even = true
	case word == "hwtcpus":
		m.Threads = true
	case word == "ordered":
		m.Ordered = true
	case word == "corecpus", word == "inherit", word == "noinherit":
	default:
		if m.Stride, err = ParseCount(word); err != nil {
			err = fmt.Errorf("%q is not PE=N, OVERSUBSCRIBE, NOOVERSUBSCRIBE, NOLOCAL, SPAN, HWTCPUS, ORDERED or FILE=path", word)
		}
	}
	return err
}

func readFixed(policy, path string) ([]Placement, error) {
	if policy != "seq" {
		return ReadRankfile(path)
	}
	entries, err := ReadHostEntries(path)
	return Sequence(entries), err
}
