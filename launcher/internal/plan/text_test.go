package plan

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestCommandsSplitAsInAShell(t *testing.T) {
	for _, command := range []string{
		`grep "a\.b" 'c\.d' e\.f`,
		`python -c "print('a\nb\t')" \n`,
		"./app -n 1 \\\n  -m 2 a\\\nb \"c\\\nd\"",
		`a "" '' b""c "\"\\\$" \; é\é`,
	} {
		out, err := exec.Command("sh", "-c", `printf '%s\0' `+command).Output()
		if err != nil {
			t.Fatal(err)
		}
		want := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
		if got, err := SplitCommand(command); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
}

func FuzzSplitCommand(f *testing.F) {
	f.Add(`a "b\"" 'c' \`)
	f.Fuzz(func(t *testing.T, text string) {
		if words, err := SplitCommand(text); err == nil && len(words) == 0 {
			t.Error("an empty command was accepted")
		}
	})
}
