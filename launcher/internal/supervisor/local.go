package supervisor

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// lookupLimit bounds the search for this host's other names. A name that it misses is reached by ssh.
const lookupLimit = 2 * time.Second

var ownName = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return name
})

// aliases holds the names, in lower case, that have been found to stand for this host.
var aliases sync.Map

// isLocal reports whether a name or address is known to be this host's. It asks no name server.
func isLocal(name string) bool {
	if addr, err := netip.ParseAddr(name); err == nil {
		return isOwnAddress(addr)
	}
	name = strings.ToLower(strings.TrimSuffix(name, "."))
	_, known := aliases.Load(name)
	return known || name == "localhost" || name == strings.ToLower(ownName()) || name == ownShortName()
}

func ownShortName() string {
	short, _, _ := strings.Cut(strings.ToLower(ownName()), ".")
	return short
}

func isOwnAddress(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	mine, _ := net.InterfaceAddrs() // without them, only loopback is known
	return addr.IsLoopback() || slices.ContainsFunc(mine, func(a net.Addr) bool { return strings.HasPrefix(a.String(), addr.String()+"/") })
}

// findAliases teaches isLocal which of names stand for this host. Unless askDNS is set,
// only /etc/hosts is read for those that do not begin with this host's name.
func findAliases(names []string, askDNS bool) {
	ctx, cancel := context.WithTimeout(context.Background(), lookupLimit)
	defer cancel()
	hostsFile := &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.ErrUnsupported }}
	var lookups errgroup.Group
	lookups.SetLimit(32)
	for _, name := range names {
		if ctx.Err() != nil {
			break
		}
		if _, err := netip.ParseAddr(name); err == nil || isLocal(name) || strings.Contains(name, "@") {
			continue
		}
		name, resolver := strings.ToLower(strings.TrimSuffix(name, ".")), hostsFile
		if askDNS || strings.HasPrefix(name, ownShortName()+".") {
			resolver = net.DefaultResolver
		}
		lookups.Go(func() error {
			// A name with other hosts' addresses too, as a group of login nodes has, may be meant for any of them.
			addrs, _ := resolver.LookupNetIP(ctx, "ip", name)
			if len(addrs) > 0 && !slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return !isOwnAddress(addr) }) {
				aliases.Store(name, true)
			}
			return nil
		})
	}
	_ = lookups.Wait() // none fails
}

// labelOf is the name by which ranks and the user know a host.
func labelOf(name string) string {
	if name = name[strings.LastIndexByte(name, '@')+1:]; isLocal(name) {
		return ownName()
	}
	return name
}
