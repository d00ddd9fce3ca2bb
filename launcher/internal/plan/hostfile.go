package plan

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
)

// Host is a machine that may take ranks.
type Host struct {
	Name     string // as ssh takes it, so perhaps with user@
	Slots    int    // 0: not stated
	Firm     bool   // Slots was given as a number, so more ranks need --oversubscribe
	MaxSlots int    // 0: no limit
	PerCore  bool   // where nothing says how many ranks to start, it takes one for each core
}

var (
	hostName     = regexp.MustCompile(`^([\w.][\w.@-]*@)?\w[\w.-]*$`)
	looseSpacing = regexp.MustCompile(`\s*([=:])\s*`)
)

// ReadHostfile reads a hostfile in Open MPI's spelling or MPICH's.
func ReadHostfile(path string) ([]Host, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("reading the hostfile: %w", err)
	}
	return ParseHostfile(path, text)
}

// ParseHostfile reads the text of a hostfile. source names it in errors.
func ParseHostfile(source, text string) ([]Host, error) {
	var hosts []Host
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if strings.TrimSpace(line) == "" {
			continue
		}
		host, err := parseHost(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", source, i+1, err)
		}
		host.PerCore = true
		hosts = append(hosts, host)
	}
	if len(hosts) == 0 {
		return nil, fmt.Errorf("%s names no host", source)
	}
	return MergeHosts(hosts), nil
}

// ParseHostList reads "a,b:4".
func ParseHostList(text string) ([]Host, error) {
	var hosts []Host
	for entry := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		host, err := parseHost(entry)
		if err != nil {
			return nil, err
		}
		hosts = append(hosts, host)
	}
	if len(hosts) == 0 {
		return nil, errors.New("no host is named")
	}
	return MergeHosts(hosts), nil
}

func parseHost(entry string) (Host, error) {
	words := strings.Fields(entry)
	if _, err := netip.ParseAddr(words[0]); err != nil || !strings.Contains(words[0], ":") {
		words = strings.Fields(looseSpacing.ReplaceAllString(entry, "$1"))
	}
	name, count, counted := splitSlots(words[0])
	if addr, err := netip.ParseAddr(name); err != nil && !hostName.MatchString(name) || addr.Zone() != "" && !hostName.MatchString(addr.Zone()) {
		return Host{}, fmt.Errorf("%q is not a host name: write host, host:4 or host slots=4", name)
	}
	host := Host{Name: name}
	options := words[1:]
	if counted {
		options = append([]string{"slots=" + count}, options...)
	}
	for _, option := range options {
		key, value, _ := strings.Cut(option, "=")
		var err error
		switch normalKey(key) {
		case "slots", "slot", "cpu", "count":
			if host.Firm {
				return Host{}, fmt.Errorf("the slots of %s are given twice", name)
			}
			host.Slots, err = ParseCount(value)
			host.Firm = true
		case "max_slots":
			host.MaxSlots, err = ParseCount(value)
		case "user", "username":
			if host.Name = value + "@" + name; !hostName.MatchString(value + "@host") {
				err = fmt.Errorf("%q is not a user name", value)
			}
		default:
			return Host{}, fmt.Errorf("cannot read %q after %s: write one host a line, as host:4 or host slots=4", option, name)
		}
		if err != nil {
			return Host{}, fmt.Errorf("%s of %s: %w", key, name, err)
		}
	}
	if host.MaxSlots > 0 && host.Slots > host.MaxSlots {
		return Host{}, fmt.Errorf("%s has more slots than max_slots", name)
	}
	if host.Slots == 0 {
		host.Slots = host.MaxSlots
	}
	return host, nil
}

// splitSlots separates "host:4" and "[::1]:4", and leaves a bare IPv6 address whole.
func splitSlots(word string) (name, count string, counted bool) {
	if inner, bracketed := strings.CutPrefix(word, "["); bracketed {
		name, count, _ = strings.Cut(inner, "]")
		return name, strings.TrimPrefix(count, ":"), count != ""
	}
	if _, err := netip.ParseAddr(word); err == nil {
		return word, "", false
	}
	return strings.Cut(word, ":")
}

// MergeHosts joins the entries that name one host, each of which is worth at least a slot.
func MergeHosts(entries []Host) []Host {
	var hosts []Host
	position := map[string]int{}
	for _, entry := range entries {
		i, seen := position[strings.ToLower(entry.Name)]
		if !seen {
			position[strings.ToLower(entry.Name)] = len(hosts)
			hosts = append(hosts, entry)
			continue
		}
		h := &hosts[i]
		h.Slots = max(h.Slots, 1) + max(entry.Slots, 1)
		h.Firm = h.Firm || entry.Firm
		if h.MaxSlots += entry.MaxSlots; h.MaxSlots < h.Slots {
			h.MaxSlots = 0
		}
	}
	return hosts
}

func normalKey(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }
