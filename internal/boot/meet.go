package boot

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"os"
	"runtime"
	"strconv"
	"sync"

	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/wire"
)

// The ranks of a facet meet through PMI. Each puts its card, rank 0 reads them all
// and puts the layout, and each then puts where it listens. Those addresses are
// read only by ranks that come to need them, so Init costs a rank about ten requests.

// Keys have a rank's number in its facet, since an agent keeps those of all launches together.
func layoutKey(first int) string { return "gompi-layout" + strconv.Itoa(first) }
func cardKey(rank int) string    { return "gompi-card" + strconv.Itoa(rank) }
func addrsKey(rank int) string   { return "gompi-addrs" + strconv.Itoa(rank) }

func ownCard(s *settings) (card, error) {
	host, err := os.Hostname()
	c := card{
		Version: wire.Version, Host: host, Machine: machine(host), Arch: runtime.GOARCH, Cores: allowedCores(),
		Shares: !s.onlyTCP && canShareMemory(), Fabric: s.fabric,
	}
	if quota := limits.CPUQuota(); quota != math.MaxInt {
		c.Quota = quota
	}
	c.Local, _ = strconv.Atoi(os.Getenv(envLocalSize))
	return c, err
}

// learnLayout takes a nil client for a rank that is alone. first is as in control.Facet.
func learnLayout(ctx context.Context, client *pmi.Client, first int, mine card) (*layout, error) {
	if client == nil || client.Size() == 1 {
		return newLayout([]card{mine}, rand.Text()), nil
	}
	if err := putJSON(client, cardKey(first+client.Rank()), mine); err != nil {
		return nil, err
	}
	if err := client.Barrier(ctx); err != nil {
		return nil, err
	}
	if client.Rank() == 0 {
		if err := publishLayout(client, first); err != nil {
			return nil, err
		}
	}
	if err := client.Barrier(ctx); err != nil {
		return nil, err
	}
	encoded, err := client.Get(layoutKey(first))
	if err != nil {
		return nil, fmt.Errorf("rank 0 may have been built with an older gompi; if so, rebuild it: %w", err)
	}
	return decodeLayout(encoded, client.Size())
}

func publishLayout(client *pmi.Client, first int) error {
	cards := make([]card, client.Size())
	for rank := range cards {
		if err := getJSON(client, cardKey(first+rank), &cards[rank]); err != nil {
			return fmt.Errorf("rank %d may not be a gompi program: %w", rank, err)
		}
	}
	encoded, err := newLayout(cards, rand.Text()).encode()
	if err != nil {
		return err
	}
	return client.Put(layoutKey(first), encoded)
}

func putJSON(client *pmi.Client, key string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return client.Put(key, encoded)
}

func getJSON(client *pmi.Client, key string, value any) error {
	encoded, err := client.Get(key)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, value)
}

// addressBook looks up where the ranks of a facet listen, once each.
type addressBook struct {
	client *pmi.Client
	secret []byte
	known  sync.Map
}

func (b *addressBook) lookUp(rank wire.Addr) (addrs []netip.AddrPort, secret []byte, err error) {
	if known, ok := b.known.Load(rank); ok {
		return known.([]netip.AddrPort), b.secret, nil
	}
	if err = getJSON(b.client, addrsKey(int(rank.Rank)), &addrs); err == nil {
		b.known.Store(rank, addrs)
	}
	return addrs, b.secret, err
}

const machineSize = 9

// machine is the same for processes that share a loopback interface and abstract sockets.
// Host names alone repeat, and containers of one kernel share its boot id.
func machine(host string) []byte {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // only Linux has these two
	network, _ := os.Readlink("/proc/self/ns/net")
	sum := sha256.Sum256([]byte(host + string(boot) + network))
	return sum[:machineSize]
}

// firstCores stands in where the system does not say which cores a process may use.
func firstCores() *big.Int {
	one := big.NewInt(1)
	return new(big.Int).Sub(new(big.Int).Lsh(one, uint(runtime.NumCPU())), one)
}
