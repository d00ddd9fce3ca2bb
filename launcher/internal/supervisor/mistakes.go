package supervisor

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gompirun/gompi/internal/preload"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/display"
	"github.com/gompirun/gompi/launcher/internal/login"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// threadSettings reach far hosts that do not set them, since a library that
// starts a thread for each core in every rank makes one site crawl.
var threadSettings = []string{
	"OMP_NUM_THREADS", "OMP_DYNAMIC", "OMP_STACKSIZE", "OMP_WAIT_POLICY", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS",
	"BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS", "JULIA_NUM_THREADS", "RAYON_NUM_THREADS",
}

// interpreters differ between hosts without harm.
var interpreters = regexp.MustCompile(`^(python[\d.]*|(ba|da|z)?sh|env|perl|ruby|julia|Rscript|java|dotnet|mono|node)$`)

// build identifies the program or script that ranks run.
type build struct {
	Name   string `json:"name"`
	Arch   string `json:"arch"` // "" for a script
	Digest string `json:"digest"`
	Where  string `json:"where"`
}

// examine completes a command for its host, and returns its build.
func (s *site) examine(ctx context.Context, f *plan.Facet, h *agentConn, p plan.Program, c *agent.Command) (build, error) {
	q := agent.Examine{Command: *c, Libraries: h.route != login.Direct && !preload.Inspect(s.path(p.Args[0])).SelfContained}
	b := build{Name: p.Script(), Where: "on " + h.label}
	if f.Name != "" {
		b.Where += " in facet " + f.Name
	}
	switch {
	case b.Name != "" && b.Name != p.Args[0]:
		if q.File = b.Name; !filepath.IsAbs(b.Name) {
			q.File = filepath.Join(c.Dir, b.Name)
		}
	case !interpreters.MatchString(filepath.Base(p.Args[0])):
		b.Name, b.Arch, q.File = p.Args[0], h.platform.OS+"/"+h.platform.Arch, c.Path
	}
	for _, name := range threadSettings {
		if value := s.getenv(name); value != "" {
			q.Defaults = append(q.Defaults, name+"="+value)
		}
	}
	found, err := agent.Call[agent.Examined](ctx, h.streams, q)
	if err != nil {
		return b, h.explain(err)
	}
	if found.Missing != nil {
		return b, failure{127, fmt.Sprintf("%s needs %s, which that host lacks: install it there, link the program statically, "+
			"or copy it with -send and name its directory in -x LD_LIBRARY_PATH", p.Args[0], display.List(found.Missing))}
	}
	c.Env, b.Name, b.Digest = append(found.Unset, c.Env...), filepath.Base(b.Name), found.Digest
	return b, nil
}

// builds holds one of each build that a site knows of.
type builds struct {
	known    []build
	compared int // how many of them
}

func (all *builds) note(more ...build) {
	for _, b := range more {
		same := func(a build) bool { return a.Name == b.Name && a.Arch == b.Arch && a.Digest == b.Digest }
		if b.Digest != "" && !slices.ContainsFunc(all.known, same) {
			all.known = append(all.known, b)
		}
	}
}

func (f *facet) announceBuilds() {
	if own := f.layout.builds.known; own != nil {
		f.site.builds.note(own...)
		f.tellAll(notice{Builds: own})
	}
}

// compareBuilds waits for Init, since hosts may well differ in a program such as hostname.
func (f *facet) compareBuilds() {
	for all := &f.site.builds; f.firstInInit != "" && all.compared < len(all.known); all.compared++ {
		b := all.known[all.compared]
		if i := slices.IndexFunc(all.known, func(a build) bool { return a.Name == b.Name && a.Arch == b.Arch }); i < all.compared {
			f.site.console.say("warning: ranks run different builds of %s: one %s, and another %s; copy the same to both",
				display.Text(b.Name), display.Text(all.known[i].Where), display.Text(b.Where))
		}
	}
}

// sharedCommand is the command that every site should have been given, or "" if the facet has its own.
func sharedCommand(f *plan.Facet) string {
	if f.OwnCommand {
		return ""
	}
	var commands []string
	for _, p := range f.Programs {
		// Where a site keeps the program is its own business.
		commands = append(commands, QuoteAll(append([]string{filepath.Base(p.Args[0])}, p.Args[1:]...)))
	}
	return fmt.Sprintf("%.4096s", strings.Join(commands, " : "))
}

func (f *facet) compareCommands(from int, theirs string) {
	if own := f.site.sharedCommand; own != "" && theirs != "" && own != theirs {
		f.site.console.say("warning: the sites were given different command lines: %s here, and %s in %s",
			display.Text(own), display.Text(theirs), f.describeOther(from))
	}
}

// warnOfSilence is for a program written for one world that was run as several.
func (s *site) warnOfSilence() {
	f := s.facets[0]
	if len(f.links) == 0 || f.firstInInit == "" || f.ending != nil || s.Job.OneWorld {
		return
	}
	for _, g := range s.facets {
		for _, link := range g.links {
			if link.RanksTalked {
				return
			}
		}
	}
	s.console.say("warning: the facets exchanged nothing, so each has computed by itself: " +
		"for one world over all of them, give -one-world, or one_world: true in the job file")
}
