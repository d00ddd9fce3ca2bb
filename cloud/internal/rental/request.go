package rental

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"time"
)

// protocolVersion numbers the messages below, which package launcher/internal/cloud also declares.
// The two modules import nothing of each other, so that go install can build either.
const protocolVersion = 1

// request is what gompirun writes to standard input. The end of that input ends the work, and a job's rental.
type request struct {
	Version int
	Verb    string // plan, up, rent, list or down
	Facets  []Facet

	// For list and down.
	Places   []Place
	Clusters []string
	All      bool
}

// lease is the first answer to rent. It has no hosts if they could not be made.
type lease struct {
	Hosts      []string // public addresses; the first is the gateway's
	GPUs       int      // on each
	SSHOptions []string
	Ends       time.Time
}

// account is the second answer to rent, once the job is over.
type account struct {
	Bill      string
	Reclaimed bool // the provider took a machine back before its time limit
}

// Facet is one facet's order.
type Facet struct {
	Job, Name string
	SSH       []string // the command that reaches a machine
	Contract
}

// Place is where machines are rented.
type Place struct{ Provider, Region, Project string }

func (p Place) String() string { return strings.TrimSpace(p.Provider + " " + p.Region) }

// Contract is a facet's cloud and require keys. Zero fields ask nothing.
type Contract struct {
	Place
	Zone, Type, Image, Subnet string
	Spot                      bool
	MaxPrice                  float64 // US dollars for one machine-hour
	Disk                      uint64
	Setup                     string // a script's text
	SSHFrom                   []netip.Prefix
	Port                      int // the gateway's
	TimeLimit                 time.Duration

	Arch     string // as GOARCH
	Cores    int
	Memory   uint64
	GPUs     int
	GPUModel string
	Nodes    int
}

// digest is equal for contracts that one cluster can serve.
func (c Contract) digest() string {
	c.TimeLimit = 0
	text, _ := json.Marshal(c) // it holds nothing that can fail
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// regionsAt holds each provider's region at the places where both have one.
var regionsAt = map[string]map[string]string{
	"virginia":  {"ec2": "us-east-1", "gcp": "us-east4"},
	"ohio":      {"ec2": "us-east-2", "gcp": "us-east5"},
	"oregon":    {"ec2": "us-west-2", "gcp": "us-west1"},
	"frankfurt": {"ec2": "eu-central-1", "gcp": "europe-west3"},
	"london":    {"ec2": "eu-west-2", "gcp": "europe-west2"},
	"paris":     {"ec2": "eu-west-3", "gcp": "europe-west9"},
	"mumbai":    {"ec2": "ap-south-1", "gcp": "asia-south1"},
	"singapore": {"ec2": "ap-southeast-1", "gcp": "asia-southeast1"},
	"sydney":    {"ec2": "ap-southeast-2", "gcp": "australia-southeast1"},
	"tokyo":     {"ec2": "ap-northeast-1", "gcp": "asia-northeast1"},
}

// resolved has the provider's own name for the region.
func (p Place) resolved() Place {
	p.Region = cmp.Or(regionsAt[p.Region][p.Provider], p.Region)
	return p
}
