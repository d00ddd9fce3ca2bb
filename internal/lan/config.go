package lan

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// The variables that restrict where a job listens.
const (
	EnvNet   = "GOMPI_NET"
	EnvPorts = "GOMPI_PORTS"
)

// Config restricts where to listen. The zero value allows any address and port.
type Config struct {
	Net               netip.Prefix
	LowPort, HighPort uint16
	// Local listens on loopback only, for a facet of one host.
	Local bool
}

// ParseConfig reads a CIDR such as "10.1.0.0/16" and a range such as "7000-7100". Either may be empty.
func ParseConfig(cidr, ports string) (Config, error) {
	var c Config
	if cidr = strings.TrimSpace(cidr); cidr != "" {
		prefix, err := netip.ParsePrefix(cidr)
		if err != nil {
			return c, fmt.Errorf("network %q is not a CIDR such as 10.1.0.0/16", cidr)
		}
		c.Net = prefix.Masked()
	}
	if ports = strings.TrimSpace(ports); ports != "" {
		lowText, highText, isRange := strings.Cut(ports, "-")
		if !isRange {
			highText = lowText
		}
		low, lowErr := strconv.ParseUint(strings.TrimSpace(lowText), 10, 16)
		high, highErr := strconv.ParseUint(strings.TrimSpace(highText), 10, 16)
		if lowErr != nil || highErr != nil || low == 0 || low > high {
			return c, fmt.Errorf("ports %q is not a range such as 7000-7100", ports)
		}
		c.LowPort, c.HighPort = uint16(low), uint16(high)
	}
	return c, nil
}

// hostAddrs lists the addresses at which other hosts might reach this one.
func hostAddrs() ([]netip.Addr, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("listing network interfaces: %w", err)
	}
	var found []netip.Addr
	for _, device := range interfaces {
		if device.Flags&net.FlagUp == 0 {
			continue
		}
		addrs, err := device.Addrs()
		if err != nil {
			return nil, fmt.Errorf("listing the addresses of %s: %w", device.Name, err)
		}
		for _, a := range addrs {
			if prefix, err := netip.ParsePrefix(a.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
				found = append(found, prefix.Addr())
			}
		}
	}
	return found, nil
}
