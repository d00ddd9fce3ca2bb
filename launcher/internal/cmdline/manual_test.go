package cmdline

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func fate(flag option) string {
	switch {
	case flag.instead != "":
		return "refused"
	case flag.apply == nil:
		return "ignored"
	}
	return "works"
}

func TestTheManualHasEveryFlagAndItsFate(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "gompirun.md"))
	if err != nil {
		t.Fatal(err)
	}
	flags, documented := new(commandLine).flags(), map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| (`-.*?) \\| ?(works|ignored|refused)?").FindAllStringSubmatch(string(manual), -1) {
		for _, match := range regexp.MustCompile("`--?([\\w-]+)").FindAllStringSubmatch(row[1], -1) {
			name, want := match[1], row[2]
			if documented[name] = true; want == "" { // a table of gompirun's own
				want = "works"
			}
			if flag, known := flags[name]; !known || fate(flag) != want {
				t.Errorf("the manual says of -%s: %s", name, want)
			}
		}
	}
	names := 0
	for _, flag := range new(commandLine).table() {
		for name := range strings.FieldsSeq(flag.names) {
			if names++; !documented[name] {
				t.Errorf("the manual lacks -%s", name)
			}
		}
	}
	if names != len(flags) {
		t.Error("two flags have one name")
	}
}

func TestEveryFlagInHydrasHelpIsKnown(t *testing.T) {
	help, _ := exec.Command(testkit.NeedProgram(t, "mpiexec.hydra", "mpich"), "--help").Output() // its exit code varies
	matches := regexp.MustCompile(`(?m)(?:^    |/)-([\w-]+)`).FindAllStringSubmatch(string(help), -1)
	if len(matches) < 30 {
		t.Fatalf("too few flags in %s", help)
	}
	for _, match := range matches {
		if _, known := new(commandLine).flags()[match[1]]; !known {
			t.Errorf("-%s is unknown", match[1])
		}
	}
}
