package plan

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// Host is a machine that may take ranks.
type Host struct {
	Name     string // as ssh takes it, so perhaps with user@
	Slots    int    // 0: not stated
	Firm     bool   // Slots was given as a number, so more ranks need --oversubscribe
	MaxSlots int    // 0: no limit
	PerCore  bool   // where nothing says how many ranks to start, it takes one for each core

	Port      int    // its sshd's; 0: ssh decides
	Binding   string // for its ranks, in place of --bind-to
	Interface string // the name or address at which its ranks talk
}

var (
	hostName     = regexp.MustCompile(`^([\w.][\w.@-]*@)?\w[\w.-]*$`)
	looseSpacing = regexp.MustCompile(`\s*([=:])\s*`)
)

// ReadHostfile reads a hostfile in Open MPI's spelling or MPICH's.
func ReadHostfile(path string) ([]Host, error) {
	entries, err := ReadHostEntries(path)
	return MergeHosts(entries), err
}

// ReadHostEntries is ReadHostfile with an entry for each line.
func ReadHostEntries(path string) ([]Host, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("reading the hostfile: %w", err)
	}
	return parseHostEntries(path, text)
}

// ParseHostfile reads the text of a hostfile. source names it in errors.
func ParseHostfile(source, text string) ([]Host, error) {
	entries, err := parseHostEntries(source, text)
	return MergeHosts(entries), err
}

func parseHostEntries(source, text string) ([]Host, error) {
	var hosts []Host
	excluded, ports := map[string]bool{}, map[string]int{}
	for number, line := range contentLines(text) {
		if name, excludes := strings.CutPrefix(line, "^"); excludes {
			excluded[strings.ToLower(name)] = true
			continue
		}
		host, err := parseHost(line)
		if port, seen := ports[host.Name]; err == nil && seen && port != host.Port {
			err = fmt.Errorf("%s has two ports: give each a name of its own in ssh's configuration", host.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", source, number, err)
		}
		host.PerCore, ports[host.Name] = true, host.Port
		hosts = append(hosts, host)
	}
	if hosts = slices.DeleteFunc(hosts, func(h Host) bool { return excluded[strings.ToLower(h.Name)] }); len(hosts) == 0 {
		return nil, fmt.Errorf("%s names no host", source)
	}
	return hosts, nil
}

// contentLines yields the lines that hold more than a comment, with their numbers.
func contentLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, line := range Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			if line = strings.TrimSpace(line); line != "" && !yield(i+1, line) {
				return
			}
		}
	}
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
	if _, err := netip.ParseAddr(words[0]); len(words) > 1 && (err != nil || !strings.Contains(words[0], ":")) {
		words = strings.Fields(looseSpacing.ReplaceAllString(entry, "$1"))
	}
	name, count, counted := splitSlots(words[0])
	if err := checkHostName(name); err != nil {
		return Host{}, err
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
			if host.PerCore = value == "*" || strings.EqualFold(value, "auto"); !host.PerCore {
				host.Slots, err = ParseCount(value)
				host.Firm = true
			}
		case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max":
			host.MaxSlots, err = ParseCount(value)
		case "port":
			if host.Port, err = ParseCount(value); err != nil || host.Port > math.MaxUint16 {
				err = fmt.Errorf("%q is not a port", value)
			}
		case "binding":
			host.Binding = value
			_, err = ParseBinding(value)
		case "ifhn":
			host.Interface, err = value, checkHostName(value)
		case "boards", "sockets", "cores", "sockets_per_board", "cores_per_socket": // the host knows better
			_, err = ParseCount(value)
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

func checkHostName(name string) error {
	if addr, err := netip.ParseAddr(name); err != nil && !hostName.MatchString(name) || addr.Zone() != "" && !hostName.MatchString(addr.Zone()) {
		return fmt.Errorf("%q is not a host name: write host, host:4 or host slots=4", name)
	}
	return nil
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
