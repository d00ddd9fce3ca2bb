package boot

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/big"
	"math/bits"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strconv"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/transport/shm"
	"github.com/gompirun/gompi/internal/wire"
)

// card is what a rank tells the others of its facet.
type card struct {
	Version int      `json:"v"`
	Host    string   `json:"h"`
	Machine []byte   `json:"m"`
	Arch    string   `json:"a"`
	Cores   *big.Int `json:"c"`           // a bit for each core that it may run on
	Local   int      `json:"l,omitempty"` // ranks of all facets on its machine, if the launcher says
	Ring    string   `json:"r,omitempty"` // where it is offered rings, unless it takes none
	Secret  string   `json:"s,omitempty"` // the facet's, from rank 0
}

// roster is the ranks of a facet, as one of them sees it.
type roster struct {
	self   int
	cards  []card
	secret []byte
	addrs  [][]netip.AddrPort // nil if no pair uses TCP
}

// meet opens this rank's listeners and learns the others'.
func (p *process) meet(ctx context.Context) (*roster, error) {
	settings := &p.rank.settings
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	mine := card{Version: wire.Version, Host: host, Machine: machine(host), Arch: runtime.GOARCH, Cores: allowedCores()}
	mine.Local, _ = strconv.Atoi(os.Getenv(envLocalSize))
	r := &roster{self: int(p.rank.Self.Rank), cards: []card{mine}}
	if p.pmi == nil || p.pmi.Size() == 1 {
		return r, nil
	}
	if shm.Supported && !settings.onlyTCP {
		mine.Ring = rand.Text()
		if p.shmListener, err = shm.Listen(mine.Ring); err != nil {
			return nil, fmt.Errorf("%w (%s=tcp avoids shared memory)", err, envTransport)
		}
	}
	if r.self == 0 {
		mine.Secret = rand.Text()
	}
	if r.cards, err = allgather(ctx, p.pmi, "card", mine); err != nil {
		return nil, err
	}
	r.secret = []byte(r.cards[0].Secret)

	allShare := true
	for rank, c := range r.cards {
		if c.Version != wire.Version {
			return nil, fmt.Errorf("rank %d speaks protocol %d and this one %d: build them with the same gompi", rank, c.Version, wire.Version)
		}
		allShare = allShare && r.sharesMemory(0, rank)
	}
	if allShare {
		return r, nil
	}
	config := settings.lan
	config.Local = r.neighbours() == len(r.cards)
	var addrs []netip.AddrPort
	if p.tcpListener, addrs, err = lan.Listen(config); err != nil {
		return nil, fmt.Errorf("listening on %s: %w", host, err)
	}
	r.addrs, err = allgather(ctx, p.pmi, "addrs", addrs)
	return r, err
}

// allgather has rank 0 collect the values, since every rank asking for every other's takes ranks-squared requests.
func allgather[T any](ctx context.Context, client *pmi.Client, name string, mine T) ([]T, error) {
	publish := func(key string, value any) error {
		encoded, err := json.Marshal(value)
		if err != nil {
			return err
		}
		return client.Put("gompi-"+key, encoded)
	}
	read := func(key string, value any) error {
		encoded, err := client.Get("gompi-" + key)
		if err != nil {
			return err
		}
		return json.Unmarshal(encoded, value)
	}
	if err := publish(name+strconv.Itoa(client.Rank()), mine); err != nil {
		return nil, err
	}
	if err := client.Barrier(ctx); err != nil {
		return nil, err
	}
	all := make([]T, client.Size())
	if client.Rank() == 0 {
		for rank := range all {
			if err := read(name+strconv.Itoa(rank), &all[rank]); err != nil {
				return nil, fmt.Errorf("rank %d may not be a gompi program: %w", rank, err)
			}
		}
		if err := publish(name, all); err != nil {
			return nil, err
		}
		return all, client.Barrier(ctx)
	}
	if err := client.Barrier(ctx); err != nil {
		return nil, err
	}
	return all, read(name, &all)
}

// machine is the same for processes that share a loopback interface and abstract sockets.
// Host names alone repeat, and containers of one kernel share its boot id.
func machine(host string) []byte {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // only Linux has these two
	network, _ := os.Readlink("/proc/self/ns/net")
	sum := sha256.Sum256([]byte(host + string(boot) + network))
	return sum[:9]
}

func (r *roster) sameMachine(a, b int) bool {
	return slices.Equal(r.cards[a].Machine, r.cards[b].Machine)
}

func (r *roster) sharesMemory(a, b int) bool {
	x, y := &r.cards[a], &r.cards[b]
	return x.Ring != "" && y.Ring != "" && x.Arch == y.Arch && r.sameMachine(a, b)
}

// neighbours counts the facet's ranks on this machine.
func (r *roster) neighbours() (n int) {
	for rank := range r.cards {
		if r.sameMachine(r.self, rank) {
			n++
		}
	}
	return n
}

// crowdedMachines finds those whose ranks, of any facet, outnumber the cores that they may use between them.
func (r *roster) crowdedMachines() map[string]bool {
	byMachine := map[string][]card{}
	for _, c := range r.cards {
		byMachine[string(c.Machine)] = append(byMachine[string(c.Machine)], c)
	}
	crowded := map[string]bool{}
	for machine, cards := range byMachine {
		allowed, cores := new(big.Int), 0
		for _, c := range cards {
			allowed.Or(allowed, c.Cores)
		}
		for _, word := range allowed.Bits() {
			cores += bits.OnesCount(uint(word))
		}
		if max(len(cards), cards[0].Local) > cores {
			crowded[machine] = true
		}
	}
	return crowded
}

func (r *roster) hosts() []string     { return r.column(func(c card) string { return c.Host }) }
func (r *roster) ringNames() []string { return r.column(func(c card) string { return c.Ring }) }

func (r *roster) column(field func(card) string) []string {
	values := make([]string, len(r.cards))
	for rank, c := range r.cards {
		values[rank] = field(c)
	}
	return values
}

// firstCores stands in where the system does not say which cores a process may use.
func firstCores() *big.Int {
	one := big.NewInt(1)
	return new(big.Int).Sub(new(big.Int).Lsh(one, uint(runtime.NumCPU())), one)
}
