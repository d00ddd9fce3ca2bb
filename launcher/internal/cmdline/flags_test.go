package cmdline

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

func TestCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"-np 2 app -n 5":                         "2 [app -n 5] []",
		"--n=2 -genv A=1 -genv B 2 -x C app":     "2 [app] [A=1 B=2 C]",
		"-n 1 -env A x=y a : -n 2 b c":           "1 [a] [A=x=y], 2 [b c] []",
		"--allow-run-as-root -n 1 -- -app : arg": "1 [-app : arg] []",
		"-n":                                     "-n lacks its value",
		"-n 0 app":                               `-n: "0" is not a whole number`,
		"-n4 --exec-agent env app":               "4 [env app] []",
		"--xterm 0 app":                          "is not supported: run each rank under the debugger",
		"--output xml app":                       "use copy, directory, file",
		"-n 2":                                   "no program to run",
		"a :":                                    "each side",
		": a":                                    "each side",
		"-l=1 app":                               "takes no value",
		"-facets 0 app":                          "a number from 1 to 256",
		"-facet a app":                           "add -facets job.yaml",
		"-x GOMPI_KEY app":                       "never given to ranks",
		"--map-by ppr:2:rack app":                "is not node",
	} {
		options, err := Parse(strings.Fields(line))
		got := fmt.Sprint(err)
		if err == nil {
			f := options.Job.Facets[0]
			var programs []string
			for _, p := range f.Programs {
				programs = append(programs, fmt.Sprint(p.Ranks, p.Args, slices.Concat(f.Env, p.Env)))
			}
			got = strings.Join(programs, ", ")
		}
		if got != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestFlagsOverrideTheJobFile(t *testing.T) {
	options, err := Parse(strings.Fields("-facets ../plan/testdata/v1.yaml -facet campus -n 2 -H x -lanes tcp other"))
	if err != nil {
		t.Fatal(err)
	}
	f := options.Job.Facets[0]
	if p := f.Programs[0]; p.Ranks != 2 || p.Args[0] != "other" || p.Dir != "/scratch" || f.Hosts != nil ||
		options.Job.Lanes != "tcp" || !slices.Equal(options.Hosts, []plan.Host{{Name: "x"}}) {
		t.Errorf("got %+v with %+v", options, f)
	}
}

func TestHostsThatNoFacetTakesAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "job.yaml")
	for second, refused := range map[string]bool{"{name: b, hosts: [two]}": true, "{name: b}": false} {
		if err := os.WriteFile(path, []byte("run: app\nfacets: [{name: a, hosts: [one]}, "+second+"]\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Parse([]string{"-facets", path, "-H", "x"})
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "would be unused") {
			t.Errorf("with %s: got %v", second, err)
		}
	}
}

func TestRepeatedHostListsAddUp(t *testing.T) {
	options, err := Parse(strings.Fields("-H a -H b,a app"))
	if want := []plan.Host{{Name: "a", Slots: 2}, {Name: "b"}}; err != nil || !slices.Equal(options.Hosts, want) {
		t.Errorf("got %+v, %v", options.Hosts, err)
	}
}

func TestHelpHasOnlyRealFlags(t *testing.T) {
	var names []string
	for _, o := range new(commandLine).table() {
		names = append(names, strings.Fields(o.names)...)
	}
	for _, match := range regexp.MustCompile(` --?(\w[\w-]*)`).FindAllStringSubmatch(Help, -1) {
		if !slices.Contains(names, match[1]) && match[1] != "F" { // ssh's
			t.Errorf("there is no flag %s", match[1])
		}
	}
}

func FuzzFlags(f *testing.F) {
	f.Add("-n 1 -genv A B -H a:2 x : --map-by=slot:PE=2 -- y")
	f.Fuzz(func(t *testing.T, line string) {
		if regexp.MustCompile(`(?i)file|-(f|rf|app|am|tune|machine)`).MatchString(line) {
			t.Skip("it would read files")
		}
		if options, err := Parse(strings.Split(line, " ")); err == nil && len(options.Job.Facets[0].Programs[0].Args) == 0 {
			t.Error("a job with no program was accepted")
		}
	})
}
