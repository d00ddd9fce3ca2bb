package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/launcher/internal/transfer"
)

// jobFileVersion is the format that a file without a version key has.
const jobFileVersion = "1"

// plainName leaves the length to parseName: a counted repeat of all letters takes milliseconds to compile, in every agent.
var plainName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)

// ReadJobFile reads and checks a job file. Each facet has one Program, whose Args
// are empty unless the facet has a command of its own.
func ReadJobFile(path string) (*Job, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("reading the job file: %w", err)
	}
	return parseJobFile(path, text)
}

// ParseJobText is ReadJobFile for a job that is in no file. The paths in it stay relative.
func ParseJobText(data []byte) (*Job, error) {
	const source = "job"
	text, err := decodeText(source, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return parseJobFile(source, text)
}

func parseJobFile(path, text string) (*Job, error) {
	var root, extra yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&root)
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s is empty: a job file lists facets", path)
	}
	if err == nil {
		if err = decoder.Decode(&extra); errors.Is(err, io.EOF) {
			err = nil
		} else if err == nil && extra.Content[0].Tag != "!!null" {
			err = fmt.Errorf("line %d: a second document begins, but a file holds one job", extra.Line)
		}
	}
	if err != nil {
		problem := strings.TrimPrefix(err.Error(), "yaml: ")
		problem += likelyCause(text)
		if rest, located := strings.CutPrefix(problem, "line "); located {
			return nil, fmt.Errorf("%s:%s", path, rest)
		}
		return nil, fmt.Errorf("%s: %s", path, problem)
	}
	if expandedSize(&root, map[*yaml.Node]int{}) > maxExpanded {
		return nil, fmt.Errorf("%s: its aliases expand to more than the limit of %d MiB", path, maxExpanded>>20)
	}
	file := jobFile{dir: filepath.Dir(path)}
	var located lineError
	if errors.As(at(&root, file.readJob(root.Content[0])), &located) {
		return nil, fmt.Errorf("%s:%d: %w", path, located.line, located.error)
	}
	return &file.job, nil
}

// likelyCause names what is hard to see in a file that is not YAML.
func likelyCause(text string) string {
	switch {
	case strings.Contains(text, "\n\t"):
		return " (YAML is indented with spaces, not tabs)"
	case strings.Contains(text, "\u00a0"):
		return " (the file has no-break spaces, as text from a web page does: retype them)"
	case strings.Contains(text, "```"):
		return " (remove the ``` lines)"
	}
	return ""
}

type jobFile struct {
	dir string
	job Job
}

func (f *jobFile) readJob(root *yaml.Node) error {
	// The version comes first, since a later format's keys would be reported as unknown.
	err := pairs(root, func(key, value *yaml.Node) error {
		if normalKey(key.Value) == "version" && value.Value != jobFileVersion {
			return fmt.Errorf("this gompirun reads job files of version %s, not %q: upgrade it", jobFileVersion, value.Value)
		}
		return nil
	})
	if err != nil {
		return err
	}
	job := &f.job
	defaults := Facet{Programs: []Program{{}}}
	var facets, ports *yaml.Node
	readers := f.inheritedReaders(&defaults)
	maps.Copy(readers, map[string]reader{
		"version":      func(*yaml.Node) error { return nil },
		"name":         scalar(&job.Name, verbatim),
		"run":          command(&job.Run),
		"one_world":    scalar(&job.OneWorld, parseBool),
		"relay":        scalar(&job.Relay, ParseAddress),
		"relay_token":  scalar(&job.RelayToken, verbatim),
		"stun":         list(&job.STUN, ParseAddress),
		"lanes":        scalar(&job.Lanes, ParseLanes),
		"outage_limit": scalar(&job.OutageLimit, ParseDuration),
		"send":         list(&job.Files.Send, transfer.ParsePattern),
		"collect":      list(&job.Files.Collect, transfer.ParsePattern),
		"facets":       func(node *yaml.Node) error { facets = node; return nil },
		"ports":        func(node *yaml.Node) error { ports = node; return nil },
	})
	if err := fields(root, readers); err != nil {
		return err
	}
	if facets == nil || facets.Kind != yaml.SequenceNode || len(facets.Content) == 0 {
		return errors.New(`the job needs facets, as a list whose items begin "- name: campus"`)
	}
	if err := each(facets, func(node *yaml.Node) error { return f.readFacet(node, defaults) }); err != nil {
		return err
	}
	if ports == nil {
		return nil
	}
	job.Ports = map[string][]int{}
	return pairs(ports, f.readPort)
}

// inheritedReaders has the keys that may stand at the top, for all facets, and in a facet, for that one.
func (f *jobFile) inheritedReaders(facet *Facet) map[string]reader {
	return map[string]reader{
		"np":       scalar(&facet.Programs[0].Ranks, ParseCount),
		"ppn":      scalar(&facet.Mapping.PerHost, ParseCount),
		"wdir":     scalar(&facet.Programs[0].Dir, verbatim),
		"env":      variables(&facet.Env),
		"ssh":      command(&facet.SSH),
		"key_file": scalar(&facet.KeyFile, f.path),
		"max_rate": scalar(&facet.MaxRate, ParseRate),
		"net": scalar(&facet.Net, func(text string) (string, error) {
			_, err := lan.ParseConfig(text, "")
			return text, err
		}),
		"port_range": scalar(&facet.PortRange, func(text string) (string, error) {
			_, err := lan.ParseConfig("", text)
			return text, err
		}),
	}
}

func (f *jobFile) readFacet(node *yaml.Node, facet Facet) error {
	facet.Programs, facet.Env = slices.Clone(facet.Programs), slices.Clip(facet.Env)
	readers := f.inheritedReaders(&facet)
	maps.Copy(readers, map[string]reader{
		"name":     scalar(&facet.Name, parseName),
		"optional": scalar(&facet.Optional, parseBool),
		"run":      command(&facet.Programs[0].Args),
		"hosts":    hosts(&facet.Hosts),
		"hostfile": scalar(&facet.Hostfile, f.path),
		"listen":   scalar(&facet.Listen, ParseAddress),
		"require":  requirements(&facet.Require),
		"cloud":    f.cloud(&facet),
		"gateway": scalar(&facet.Gateway, func(text string) (string, error) {
			if hosts, err := ParseHostList(text); err == nil && len(hosts) == 1 && hosts[0].Slots == 0 {
				return hosts[0].Name, nil
			}
			return "", fmt.Errorf("%q is not one host's name (its address and port go in listen)", text)
		}),
		"provision": func(node *yaml.Node) error {
			err := fields(node, map[string]reader{"up": scalar(&facet.Provision.Up, verbatim), "down": scalar(&facet.Provision.Down, verbatim)})
			if err == nil && (facet.Provision.Up == "" || facet.Provision.Down == "") {
				return errors.New("it needs both up and down")
			}
			return err
		},
	})
	if err := fields(node, readers); err != nil {
		return err
	}
	_, unknown := f.job.FacetIndex(facet.Name)
	switch {
	case facet.Name == "":
		return errors.New("this facet needs a name")
	case unknown == nil:
		return fmt.Errorf("two facets are named %s", facet.Name)
	case len(f.job.Facets) == MaxFacets:
		return fmt.Errorf("a job has at most %d facets", MaxFacets)
	case facet.Optional && len(f.job.Facets) == 0:
		return errors.New("the first facet owns the job's files, so it cannot be optional")
	case facet.Hosts != nil && facet.Hostfile != "", facet.Provision.Up != "" && (facet.Hosts != nil || facet.Hostfile != ""):
		return fmt.Errorf("facet %s may have only one of hosts, hostfile and provision", facet.Name)
	}
	facet.OwnCommand = facet.Programs[0].Args != nil
	facet.Mapping.Even = facet.Require.Nodes > 0
	f.job.Facets = append(f.job.Facets, facet)
	return facet.checkCloud()
}

func (f *jobFile) readPort(key, value *yaml.Node) error {
	name, err := parseName(key.Value)
	if err != nil {
		return err
	}
	if name == "all" {
		return errors.New("the port named all always exists: choose another name")
	}
	var names []string
	if err := list(&names, verbatim)(value); err != nil {
		return err
	}
	var members []int
	for _, member := range names {
		index, err := f.job.FacetIndex(member)
		switch {
		case err != nil:
			return fmt.Errorf("port %s: %w", name, err)
		case f.job.Facets[index].Optional:
			return fmt.Errorf("port %s: facet %s is optional, so it can be in no port", name, member)
		case slices.Contains(members, index):
			return fmt.Errorf("port %s lists %s twice", name, member)
		}
		members = append(members, index)
	}
	if members == nil {
		return fmt.Errorf("port %s lists no facet", name)
	}
	f.job.Ports[name] = members
	return nil
}

func requirements(r *Requirements) reader {
	return func(node *yaml.Node) error {
		return fields(node, map[string]reader{
			"arch":      scalar(&r.Arch, func(text string) (string, error) { return GoArch(text), nil }),
			"cores":     scalar(&r.Cores, ParseCount),
			"memory":    scalar(&r.Memory, parseMemory),
			"gpus":      scalar(&r.GPUs, ParseCount),
			"gpu_model": scalar(&r.GPUModel, verbatim),
			"nodes":     scalar(&r.Nodes, ParseCount),
		})
	}
}

func command(target *[]string) reader {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.SequenceNode {
			return scalar(target, SplitCommand)(node)
		}
		if len(node.Content) == 0 {
			return errors.New("the command is empty")
		}
		return list(target, verbatim)(node)
	}
}

func hosts(target *[]Host) reader {
	return func(node *yaml.Node) error {
		var all []Host
		add := func(text string) error {
			hosts, err := ParseHostList(text)
			all = append(all, hosts...)
			return err
		}
		err := each(node, func(item *yaml.Node) error {
			if item.Kind == yaml.MappingNode { // "node1: 4", with a space
				return pairs(item, func(name, slots *yaml.Node) error { return add(name.Value + ":" + slots.Value) })
			}
			return add(item.Value)
		})
		if *target = MergeHosts(all); err == nil && all == nil {
			return errors.New("no host is named")
		}
		return err
	}
}

// variables reads NAME: value pairs, or a list of NAME=value and NAME.
func variables(target *[]string) reader {
	add := func(setting string) error {
		*target = append(*target, setting)
		return CheckVariable(setting)
	}
	return func(node *yaml.Node) error {
		return each(node, func(item *yaml.Node) error {
			if item.Kind != yaml.MappingNode {
				return add(item.Value)
			}
			return pairs(item, func(name, value *yaml.Node) error {
				switch {
				case value.Kind != yaml.ScalarNode:
					return fmt.Errorf("the value of %s must be text: put it in quotes", name.Value)
				case value.Tag == "!!null" && value.Value == "":
					return add(name.Value)
				}
				return add(name.Value + "=" + value.Value)
			})
		})
	}
}

// path finds a file that the job file names: beside it, or under ~.
func (f *jobFile) path(text string) (string, error) {
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if filepath.IsAbs(text) {
		return text, nil
	}
	return filepath.Join(f.dir, text), nil
}

func parseName(text string) (string, error) {
	if !plainName.MatchString(text) || utf8.RuneCountInString(text) > 63 {
		return "", fmt.Errorf("%q is not a name of up to 63 letters, digits, dots, dashes and underscores", text)
	}
	return text, nil
}

// ParseAddress reads host:port.
func ParseAddress(text string) (string, error) {
	_, port, err := net.SplitHostPort(text)
	if n, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || n == 0 || strings.ContainsAny(text, "/ ") {
		return "", fmt.Errorf("%q is not host:port", text)
	}
	return text, nil
}
