package cloud

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// protocolVersion numbers the messages below, which package cloud/internal/rental of the other module also declares.
const protocolVersion = 1

// Request is what gompicloud is to do.
type Request struct {
	Version int
	Verb    string // plan, up, rent, list or down
	Facets  []Facet

	// For list and down.
	Places   []Place
	Clusters []string
	All      bool
}

// Place is where machines are rented.
type Place struct{ Provider, Region, Project string }

// Facet is one facet's order. It holds neither the job's key nor its environment.
type Facet struct {
	Job, Name string
	SSH       []string
	plan.Cloud
	plan.Requirements
}

// Lease describes rented machines that are ready for a job.
type Lease struct {
	Hosts      []string // public addresses; the first is the gateway's
	GPUs       int      // on each
	SSHOptions []string
	Ends       time.Time
}

// Account is gompicloud's last word on a facet's machines.
type Account struct {
	Bill      string // "" if none was made
	Reclaimed bool   // the provider took one back before its time limit
}

// Order describes a facet that has a cloud key. Its setup file, if relative, is in dir.
func Order(job *plan.Job, f *plan.Facet, ssh []string, dir string) (Facet, error) {
	order := Facet{Job: job.Name, Name: f.Name, SSH: ssh, Cloud: *f.Cloud, Requirements: f.Require}
	if source := filepath.Base(job.Files.Source); job.Files.Source != "" {
		order.Job = cmp.Or(job.Name, strings.TrimSuffix(source, filepath.Ext(source)))
	}
	order.Nodes = max(1, order.Nodes)
	if path := order.SetupFile; path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		text, err := plan.ReadText(path)
		if err != nil {
			return order, fmt.Errorf("facet %s: reading setup: %w", f.Name, err)
		}
		order.Setup = strings.Join(plan.Lines(text), "\n")
	}
	return order, nil
}

var credential = regexp.MustCompile(`^(AWS_(ACCESS_KEY(_ID)?|SECRET_(ACCESS_)?KEY|(SESSION|SECURITY)_TOKEN|CONTAINER_\w+|(WEB_IDENTITY_TOKEN|SHARED_CREDENTIALS)_FILE)` +
	`|GOOGLE_(APPLICATION_CREDENTIALS|CREDENTIALS|OAUTH_ACCESS_TOKEN)|CLOUDSDK_AUTH_\w+)(=|$)`)

// IsCredential reports whether NAME or NAME=value holds a cloud's credentials, or leads to them.
func IsCredential(setting string) bool { return credential.MatchString(setting) }
