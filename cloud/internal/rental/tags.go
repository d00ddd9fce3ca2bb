package rental

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"os/user"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// ClusterTag is the tag that every resource of gompi's has, and by which it is found.
const ClusterTag = "gompi-cluster"

// Tags describe a cluster on each of its resources.
type Tags struct {
	Cluster, Owner, Job, Facet string
	Ends                       time.Time
	Price                      float64 // of a machine-hour; 0 if unknown
}

// Map returns the tags in a form that every provider accepts.
func (t Tags) Map() map[string]string {
	return map[string]string{
		ClusterTag: t.Cluster, "gompi-owner": t.Owner, "gompi-job": t.Job, "gompi-facet": t.Facet,
		"gompi-ends":         strconv.FormatInt(t.Ends.Unix(), 10),
		"gompi-microdollars": strconv.FormatFloat(math.Round(t.Price*1e6), 'f', 0, 64),
	}
}

// ParseTags undoes Map. Cluster is "" unless the tags are those of a cluster of gompi's.
func ParseTags(m map[string]string) Tags {
	if !clusterName.MatchString(m[ClusterTag]) {
		return Tags{}
	}
	// A cluster whose other tags have been edited must still be found.
	ends, _ := strconv.ParseInt(m["gompi-ends"], 10, 64)
	price, _ := strconv.ParseUint(m["gompi-microdollars"], 10, 64)
	return Tags{
		Cluster: m[ClusterTag], Owner: m["gompi-owner"], Job: m["gompi-job"], Facet: m["gompi-facet"],
		Ends: time.Unix(ends, 0), Price: float64(price) / 1e6,
	}
}

var (
	clusterName = regexp.MustCompile(`^gompi-[a-z0-9-]{1,40}$`)
	notInLabel  = regexp.MustCompile(`[^a-z0-9_-]+`)
	notInName   = regexp.MustCompile(`[^a-z0-9]+`)
)

func newTags(f Facet) Tags {
	facet := notInName.ReplaceAllString(strings.ToLower(f.Name), "")
	return Tags{
		Cluster: fmt.Sprintf("gompi-%.20s-%.8s", facet, strings.ToLower(rand.Text())),
		Owner:   owner(), Job: label(f.Job), Facet: label(f.Name), Ends: time.Now().Add(f.TimeLimit).Truncate(time.Second),
	}
}

// madeFor reports whether the cluster was made for this user's run of the facet.
func (t Tags) madeFor(f Facet) bool {
	return t.Owner == owner() && t.Job == label(f.Job) && t.Facet == label(f.Name)
}

// label fits text to Google's rules for labels, which are the strictest, and keeps different texts apart.
func label(text string) string {
	const limit = 63
	if len(text) <= limit && !notInLabel.MatchString(text) {
		return text
	}
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%.50s-%x", notInLabel.ReplaceAllString(strings.ToLower(text), "-"), sum[:3])
}

// owner names this user on this host, since an account in the cloud may be shared.
func owner() string {
	name := strconv.Itoa(os.Getuid())
	if self, err := user.Current(); err == nil {
		name = cmp.Or(self.Username, name)
	}
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(host, ".")
	return label(name + "_" + host)
}
