package plan

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestVersion1StillReads(t *testing.T) {
	env, key := []string{"LEVEL=2", "TOKEN"}, filepath.Join("testdata", "job.key")
	want := &Job{
		Name: "gemm-demo", Run: []string{"./gemm", "-n", "8192", "-o", "my result.npy"}, OneWorld: true,
		Relay: "relay.example.org:7400", RelayToken: "sesame", STUN: []string{"stun.example.org:3478"},
		Lanes: "quic", OutageLimit: 5 * time.Minute, Ports: map[string][]int{"row0": {1, 0}},
		Facets: []Facet{{
			Name: "campus", Programs: []Program{{Ranks: 8, Dir: "/scratch"}}, Env: env, KeyFile: key, MaxRate: 200e6,
			Hosts:   []Host{{Name: "node1", Slots: 4, Firm: true}, {Name: "node2", Slots: 4, Firm: true}},
			Gateway: "login", SSH: []string{"ssh", "-J", "bastion"}, Net: "10.1.0.0/16", PortRange: "7000-7100",
		}, {
			Name: "cloud", OwnCommand: true, Programs: []Program{{Args: []string{"./gemm-arm", "-n", "8192"}, Ranks: 3, Dir: "/scratch"}},
			Env: []string{"LEVEL=2", "TOKEN", "LEVEL=3"}, KeyFile: key, MaxRate: 1.5e9, Listen: "203.0.113.5:7401",
			Hostfile: filepath.Join("testdata", "cloud.hosts"), Mapping: Mapping{PerHost: 2, Even: true},
			Require: Requirements{Arch: "arm64", Cores: 16, Memory: 64 << 30, GPUs: 2, GPUModel: "H100", Nodes: 2},
		}, {
			Name: "spot", Optional: true, Programs: []Program{{Ranks: 3, Dir: "/scratch"}}, Env: env, KeyFile: key, MaxRate: 200e6,
			Provision: Provision{Up: "./rent.sh", Down: "./return.sh"},
		}},
	}
	got, err := ReadJobFile("testdata/v1.yaml")
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestJobFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "run: ./app -v\nmax_rate: 1Gbit/s\nfacets:\n  - name: a\n    hosts: [n1:4, n2:4]\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	path := filepath.Join(t.TempDir(), "job.yaml")
	want, _ := parseJobFile(path, clean)
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), utf16,
		"---\n# a job\n\n" + strings.ReplaceAll(clean, "\n", "  # note\n\n") + "---\n",
		"Run: [./app, -v]\nMax-Rate: 1000 Mbps\nFACETS:\n- Name: a\n  Hosts: n1:4, n2 slots=4",
		"run: ./app -v\nfacets:\n- <<: {name: b, max_rate: 1gbit}\n  name: a\n  hosts:\n  - n1: 4\n  - n2:4",
	} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadJobFile(path); err != nil || !reflect.DeepEqual(got, want) || got.Digest() != want.Digest() {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

var badJobFiles = map[string]string{
	"":                                     "job.yaml is empty",
	"- a":                                  "job.yaml:1: expected lines",
	"name:\u00a0x\nrun: y":                 "no-break spaces",
	"name: x":                              "needs facets",
	"facets:\n\t- name: a":                 "not tabs",
	"version: 2\nnovelty: 1":               `job.yaml:1: this gompirun reads job files of version 1, not "2"`,
	"facets:\n- name: a\n  host: n1":       `job.yaml:3: unknown key "host"`,
	"facets:\n- name: a\n  np: 1\n  NP: 2": "job.yaml:4: np is given twice",
	"facets:\n- name: a\n  np: 0":          `job.yaml:3: np: "0" is not`,
	"facets:\n- name: a\n  hosts:":         "job.yaml:3: hosts has no value",
	"facets:\n- name: a\n- name: a":        "job.yaml:3: two facets are named a",
	"facets:\n- np: 1":                     "job.yaml:2: this facet needs a name",
	"facets: [{name: a, optional: yes}]":   "cannot be optional",
	"facets: [{name: a, hosts: [-oProxyCommand=x]}]": "not a host name",
	"facets: [{name: a, provision: {up: x}}]":        "both up and down",
	"facets: [{name: a, require: {memory: 64}}]":     "such as 64GiB",
	"facets: [{name: a, env: [GOMPI_KEY]}]":          "never given to ranks",
	"facets: [{name: a}]\nports: {p: [b]}":           `job.yaml:2: port p: the job has no facet "b"`,
	"facets: [{name: a}]\n---\nfacets: []":           "job.yaml:2: a second document",
	"run: a > b":                                     "not run by a shell",
	"run: a 'b":                                      "unmatched quote",
	"max_rate: 200":                                  "not a rate",
	"max_rate: 25 MBps":                              "not a rate",
	"max_rate: 25MB/s":                               "not a rate",
	"relay: example.org":                             "not host:port",
	"&a {<<: *a}":                                    "aliases expand",
}

func TestBadJobFiles(t *testing.T) {
	for text, want := range badJobFiles {
		if _, err := parseJobFile("job.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := ReadJobFile("/dev/zero"); err == nil || !strings.Contains(err.Error(), "limit of 4 MiB") {
		t.Errorf("an endless file: %v", err)
	}
}

func FuzzJobFile(f *testing.F) {
	fixture, _ := ReadText("testdata/v1.yaml")
	f.Add(fixture)
	for text := range badJobFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		job, err := parseJobFile("job.yaml", text)
		if err != nil && !strings.HasPrefix(err.Error(), "job.yaml") || err == nil && (len(job.Facets) == 0 || job.Facets[0].Optional) {
			t.Errorf("got %+v, %v", job, err)
		}
	})
}

func TestAliasesAreLimitedByTheirBytes(t *testing.T) {
	text := "run: &long " + strings.Repeat("a ", 1<<20) + "\nfacets:\n" + strings.Repeat("- {name: a, run: *long}\n", 200)
	if _, err := ParseJobText([]byte(text)); err == nil || !strings.Contains(err.Error(), "aliases expand to more than the limit of 8 MiB") {
		t.Errorf("got %v", err)
	}
}
