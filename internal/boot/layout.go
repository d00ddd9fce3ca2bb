package boot

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"math/bits"
	"regexp"
	"strconv"

	"github.com/gompirun/gompi/internal/wire"
)

// card is what a rank tells rank 0 of its facet about itself.
type card struct {
	Version int      `json:"v"`
	Host    string   `json:"h"`
	Machine []byte   `json:"m"`
	Arch    string   `json:"a"`
	Cores   *big.Int `json:"c"`           // a bit for each core that it may run on
	Quota   int      `json:"q,omitempty"` // cores that its control group may keep busy, if that is limited
	Local   int      `json:"l,omitempty"` // ranks of all facets on its machine, if the launcher says
	Shares  bool     `json:"x,omitempty"` // it can share memory
	Fabric  bool     `json:"f,omitempty"` // it uses libfabric
}

// layout is what rank 0 makes of the cards: all that a rank needs to know of
// those that it may never talk to. Encoded, a regular one is a few hundred bytes at any size.
type layout struct {
	Refusal    string // why the job cannot start
	Secret     string
	OneMachine bool
	Nodes      []node
	NodeOf     []int // by rank
}

// node is the ranks of one machine and architecture that either all share memory or all do not.
type node struct {
	Host    string `json:"h,omitempty"`
	Shares  bool   `json:"x,omitempty"`
	Crowded bool   `json:"c,omitempty"` // the ranks of its machine, of any facet, outnumber their cores
}

func newLayout(cards []card, secret string) *layout {
	type nodeKey struct {
		machine, arch string
		shares        bool
	}
	l := &layout{Secret: secret}
	machines := map[string][]card{}
	for rank, c := range cards {
		if c.Version != wire.Version {
			return &layout{Refusal: fmt.Sprintf("rank %d speaks protocol %d and rank 0 speaks %d: rebuild them with the same gompi", rank, c.Version, wire.Version)}
		}
		if c.Fabric != cards[0].Fabric {
			return &layout{Refusal: fmt.Sprintf("only one of rank 0 and rank %d, on %s, has %s=ofi: set it for all the ranks of a facet", rank, c.Host, envTransport)}
		}
		machines[string(c.Machine)] = append(machines[string(c.Machine)], c)
	}
	l.OneMachine = len(machines) == 1
	known := map[nodeKey]int{}
	for _, c := range cards {
		c.Shares = c.Shares && (!c.Fabric || !l.OneMachine) // one machine is how libfabric is tried out
		key := nodeKey{string(c.Machine), c.Arch, c.Shares}
		if _, ok := known[key]; !ok {
			known[key] = len(l.Nodes)
			l.Nodes = append(l.Nodes, node{Host: c.Host, Shares: c.Shares, Crowded: crowded(machines[key.machine])})
		}
		l.NodeOf = append(l.NodeOf, known[key])
	}
	return l
}

// crowded takes the cards of one machine. Its ranks are taken to share one control group.
func crowded(cards []card) bool {
	allowed, cores := new(big.Int), 0
	for _, c := range cards {
		allowed.Or(allowed, c.Cores)
	}
	for _, word := range allowed.Bits() {
		cores += bits.OnesCount(uint(word))
	}
	if quota := cards[0].Quota; quota > 0 {
		cores = min(cores, quota)
	}
	return max(len(cards), cards[0].Local) > cores
}

func (l *layout) sharesMemory(a, b int) bool {
	return max(a, b) < len(l.NodeOf) && l.NodeOf[a] == l.NodeOf[b] && l.Nodes[l.NodeOf[a]].Shares
}

// neighbours counts the other ranks that share memory with one.
func (l *layout) neighbours(rank int) (n int) {
	for other := range l.NodeOf {
		if other != rank && l.sharesMemory(rank, other) {
			n++
		}
	}
	return n
}

func (l *layout) hosts() []string {
	hosts := make([]string, len(l.NodeOf))
	for rank, i := range l.NodeOf {
		hosts[rank] = l.Nodes[i].Host
	}
	return hosts
}

var lastNumber = regexp.MustCompile(`^(.*?)(\d{1,9})(\D*)$`)

// successor returns node008 for node007, and "" for a name with no number.
func successor(host string) string {
	parts := lastNumber.FindStringSubmatch(host)
	if parts == nil {
		return ""
	}
	n, _ := strconv.Atoi(parts[2]) // it is at most nine digits
	return fmt.Sprintf("%s%0*d%s", parts[1], len(parts[2]), n+1, parts[3])
}

// encode leaves out host names that follow their predecessor and gives nodes as differences, so that both compress.
func (l *layout) encode() ([]byte, error) {
	terse := *l
	terse.Nodes, terse.NodeOf = append([]node(nil), l.Nodes...), append([]int(nil), l.NodeOf...)
	for i := 1; i < len(l.Nodes); i++ {
		if l.Nodes[i].Host == successor(l.Nodes[i-1].Host) {
			terse.Nodes[i].Host = ""
		}
	}
	for rank := 1; rank < len(l.NodeOf); rank++ {
		terse.NodeOf[rank] -= l.NodeOf[rank-1]
	}
	var encoded bytes.Buffer
	w, _ := flate.NewWriter(&encoded, flate.DefaultCompression) // it fails only for an unknown level
	err := errors.Join(json.NewEncoder(w).Encode(terse), w.Close())
	return encoded.Bytes(), err
}

func decodeLayout(encoded []byte, ranks int) (*layout, error) {
	const mostForARank = 512
	var l layout
	if err := json.NewDecoder(io.LimitReader(flate.NewReader(bytes.NewReader(encoded)), int64(ranks+8)*mostForARank)).Decode(&l); err != nil {
		return nil, err
	}
	if l.Refusal != "" {
		return nil, errors.New(l.Refusal)
	}
	for i := 1; i < len(l.Nodes); i++ {
		if l.Nodes[i].Host == "" {
			l.Nodes[i].Host = successor(l.Nodes[i-1].Host)
		}
	}
	previous := 0
	for rank, step := range l.NodeOf {
		if previous += step; previous < 0 || previous >= len(l.Nodes) {
			return nil, fmt.Errorf("rank %d is on no host", rank)
		}
		l.NodeOf[rank] = previous
	}
	if len(l.NodeOf) != ranks {
		return nil, fmt.Errorf("it lists %d ranks, and the launcher %d", len(l.NodeOf), ranks)
	}
	return &l, nil
}
