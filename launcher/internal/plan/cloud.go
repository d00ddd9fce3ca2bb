package plan

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// maxCloudNodes keeps a slip of the finger from running up a bill.
const maxCloudNodes = 4096

// Cloud says where and how a facet's hosts are rented. Its Requirements say what they are.
type Cloud struct {
	Provider, Region, Project string
	Zone, Type, Image, Subnet string
	Spot                      bool
	Replacements              int     // how often an optional spot facet is rented again
	MaxPrice                  float64 // US dollars for one machine-hour; 0 for any
	Disk                      uint64
	Setup, SetupFile          string         // commands, or the file that holds them
	SSHFrom                   []netip.Prefix // nil for anywhere
	Port                      int            // the gateway's
	TimeLimit                 time.Duration

	// No job file sets these, which are for renting a spot facet again.
	Ends  time.Time     // the first rental's time limit
	Pause time.Duration // before asking
}

func (f *jobFile) cloud(facet *Facet) reader {
	return func(node *yaml.Node) error {
		c := &Cloud{Replacements: 3, Port: 7401, TimeLimit: 4 * time.Hour}
		facet.Cloud = c
		err := fields(node, map[string]reader{
			"provider": scalar(&c.Provider, ParseProvider),
			"region":   scalar(&c.Region, ParseCloudName),
			"project":  scalar(&c.Project, ParseCloudName),
			"zone":     scalar(&c.Zone, ParseCloudName),
			"type":     scalar(&c.Type, ParseCloudName),
			"subnet":   scalar(&c.Subnet, ParseCloudName),
			"image":    scalar(&c.Image, verbatim),
			"spot":     scalar(&c.Spot, parseBool),
			"disk":     scalar(&c.Disk, parseMemory),
			"setup": func(node *yaml.Node) (err error) {
				if err = scalar(&c.Setup, verbatim)(node); err == nil && len(strings.Fields(c.Setup)) == 1 {
					c.SetupFile, err = f.path(strings.TrimSpace(c.Setup))
					c.Setup = ""
				}
				return err
			},
			"ssh_from":     networks(&c.SSHFrom),
			"replacements": scalar(&c.Replacements, between(0, 100)),
			"port":         scalar(&c.Port, between(1024, math.MaxUint16)),
			"max_price":    scalar(&c.MaxPrice, parsePrice),
			"time_limit":   scalar(&c.TimeLimit, parseTimeLimit),
		})
		switch {
		case err != nil:
			return err
		case c.Provider == "":
			return errors.New("it needs a provider: ec2 or gcp")
		case c.Provider == "gcp" && c.Region == "":
			return errors.New("it needs a region, such as us-central1")
		}
		return nil
	}
}

// checkCloud refuses what cannot go with rented hosts.
func (f *Facet) checkCloud() error {
	switch {
	case f.Cloud == nil:
	case f.Hosts != nil || f.Hostfile != "" || f.Provision.Up != "":
		return fmt.Errorf("facet %s rents its hosts, so it can have no hosts, hostfile or provision", f.Name)
	case f.Listen != "" || f.Gateway != "":
		return fmt.Errorf("facet %s can have no listen or gateway: its gateway listens on the first machine that it rents, at the port in cloud", f.Name)
	case f.Require.Nodes > maxCloudNodes:
		return fmt.Errorf("facet %s may rent at most %d nodes", f.Name, maxCloudNodes)
	}
	return nil
}

// ParseProvider reads the name of a cloud.
func ParseProvider(text string) (string, error) {
	switch strings.ToLower(text) {
	case "ec2", "aws":
		return "ec2", nil
	case "gcp", "gce":
		return "gcp", nil
	}
	return "", fmt.Errorf("%q is not ec2 or gcp", text)
}

var cloudName = regexp.MustCompile(`^[a-z0-9][a-z0-9.:-]{0,99}$`)

// ParseCloudName reads a provider's name for a region, a type or the like.
func ParseCloudName(text string) (string, error) {
	if name := strings.ToLower(strings.TrimSpace(text)); cloudName.MatchString(name) {
		return name, nil
	}
	return "", fmt.Errorf("%q is not a name of letters, digits, dots and dashes", text)
}

func between(low, high int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, low, high)
		}
		return n, nil
	}
}

func parsePrice(text string) (float64, error) {
	price, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if err != nil || !(price > 0 && price < 1e6) {
		return 0, fmt.Errorf("%q is not a price in US dollars for one machine-hour, such as 1.50", text)
	}
	return price, nil
}

// parseTimeLimit's bounds are within Google's. The lower one also catches hours written as a bare number.
func parseTimeLimit(text string) (time.Duration, error) {
	limit, err := ParseDuration(text)
	if err != nil || limit < 5*time.Minute || limit > 120*24*time.Hour {
		return 0, fmt.Errorf("%q is not a time from 5m to 2880h, such as 90m or 12h", text)
	}
	return limit, nil
}

func networks(target *[]netip.Prefix) reader {
	return func(node *yaml.Node) error {
		err := each(node, func(item *yaml.Node) error {
			text := item.Value
			if !strings.Contains(text, "/") {
				text += "/32"
			}
			network, err := netip.ParsePrefix(text)
			if err != nil || !network.Addr().Is4() {
				return fmt.Errorf("%q is not an IPv4 address or network, such as 192.0.2.0/24", item.Value)
			}
			if !slices.Contains(*target, network.Masked()) {
				*target = append(*target, network.Masked())
			}
			return nil
		})
		if err == nil && *target == nil {
			return errors.New("no network is named")
		}
		return err
	}
}
