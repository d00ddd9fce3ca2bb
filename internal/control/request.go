package control

import "fmt"

// Request asks gompirun for one of two things. It is answered with a Reply of the same ID.
type Request struct {
	ID    uint64       `json:"id"`
	Spawn *Spawn       `json:"spawn,omitempty"`
	Name  *NameRequest `json:"name,omitempty"`
}

// Reply answers a Request.
type Reply struct {
	ID      uint64 `json:"id"`
	Problem string `json:"problem,omitempty"`
	Spawned *Facet `json:"spawned,omitempty"` // they have all called Init
	Port    string `json:"port,omitempty"`    // of a name that was looked up
}

// Spawn adds ranks to the caller's facet. They have a world of their own, and connect to Port.
type Spawn struct {
	Programs []Program `json:"programs"`
	Port     string    `json:"port"`
}

// Program is a command that Spawn starts.
type Program struct {
	Args  []string `json:"args"`
	Ranks int      `json:"ranks"`
	Env   []string `json:"env,omitempty"` // beyond what the caller was started with
	Host  string   `json:"host,omitempty"`
	// Dir is where it must work. If that is "", it works in ParentDir wherever a host has that.
	Dir       string `json:"dir,omitempty"`
	ParentDir string `json:"parent_dir,omitempty"`
}

// NameRequest publishes, withdraws or looks up the name of a port.
type NameRequest struct {
	Verb    NameVerb `json:"verb"`
	Service string   `json:"service"`
	Port    string   `json:"port,omitempty"`
}

// NameVerb says which.
type NameVerb int

// The verbs.
const (
	Lookup NameVerb = iota
	Publish
	Unpublish
)

// The limits on a job's names.
const (
	MaxNameLength = 1024
	maxNames      = 1 << 16
)

// Names holds the port of each name that a job has published.
type Names map[string]string

// Serve carries out a request. The reply lacks its ID.
func (n Names) Serve(r NameRequest) Reply {
	switch port, known := n[r.Service]; {
	case r.Verb == Publish && known:
		return Reply{Problem: fmt.Sprintf("%q is published already", r.Service)}
	case r.Verb == Publish && len(n) >= maxNames:
		return Reply{Problem: fmt.Sprintf("the job has published its limit of %d names: unpublish some", maxNames)}
	case r.Verb == Publish:
		n[r.Service] = r.Port
	case !known:
		return Reply{Problem: fmt.Sprintf("no rank of this job has published %q", r.Service)}
	case r.Verb == Lookup:
		return Reply{Port: port}
	case port != r.Port:
		return Reply{Problem: fmt.Sprintf("%q is the name of another port", r.Service)}
	default:
		delete(n, r.Service)
	}
	return Reply{}
}
