package boot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/wire"
)

var errNoFabric = errors.New(envTransport + "=ofi, but this program was built without libfabric: build it with CGO_ENABLED=1 and -tags ofi")

func fabricKey(rank wire.Addr) string { return "gompi-fabric" + strconv.Itoa(int(rank.Rank)) }

// openBetweenHosts opens the transport to the ranks of the facet that share no memory with this one.
func (n *network) openBetweenHosts(client *pmi.Client) error {
	r := n.rank
	if !r.settings.fabric {
		if r.Self.Rank == 0 && !n.layout.OneMachine && variable(envTransport) == "" {
			n.suggestFabric()
		}
		return n.openTCP(client)
	}
	fabric, err := transport.OpenFabric(transport.FabricConfig{
		Self: r.Self, Secret: []byte(n.layout.Secret), Host: r.Engine, Poller: n.poller,
		Net: r.settings.lan.Net, Local: n.layout.OneMachine,
		LookUp: func(rank wire.Addr) (address transport.FabricAddress, err error) {
			err = getJSON(client, fabricKey(rank), &address)
			return address, err
		},
	})
	if err != nil {
		return fmt.Errorf("%s=ofi on %s: %w", envTransport, n.layout.Nodes[n.layout.NodeOf[r.index()]].Host, err)
	}
	n.sameFacet, n.sources, n.releases = fabric, append(n.sources, fabric), append(n.releases, fabric.Close)
	return putJSON(client, fabricKey(r.Self), fabric.Address())
}

func (n *network) suggestFabric() {
	adapter := fastAdapter(os.DirFS("/sys/class"))
	if adapter == "" {
		return
	}
	remedy := envTransport + "=ofi"
	if transport.OpenFabric == nil {
		remedy = "a build with -tags ofi, and " + remedy
	}
	fmt.Fprintf(n.rank.settings.Log, "gompi: the hosts talk over TCP, though %v has the fast adapter %s. Try %s (docs/fabric.md); %s=auto silences this.\n",
		n.rank, adapter, remedy, envTransport)
}

// fastAdapter names an RDMA adapter that has a live port and is not made in software, if /sys/class shows one.
func fastAdapter(classes fs.FS) string {
	states, _ := fs.Glob(classes, "infiniband/*/ports/*/state") // RoCE and EFA are there too
	for _, file := range states {
		name := strings.Split(file, "/")[1]
		if state, _ := fs.ReadFile(classes, file); strings.Contains(string(state), ": ACTIVE") && !strings.HasPrefix(name, "rxe") && !strings.HasPrefix(name, "siw") {
			return name
		}
	}
	if slingshot, _ := fs.Glob(classes, "cxi/cxi*"); len(slingshot) > 0 {
		return path.Base(slingshot[0])
	}
	return ""
}
