package supervisor

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gompirun/gompi/bridge"
	"github.com/gompirun/gompi/launcher/internal/login"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

func TestTwoAuthorsNeverShareALine(t *testing.T) {
	var joiner lineJoiner
	var out []byte
	for _, p := range [][2]string{{"A", "one"}, {"A", " two\nthree"}, {"B", "four\n"}, {"A", "five"}, {"", "six\n"}} {
		out = joiner.append(out, chunk{author: p[0], tag: p[0], text: []byte(p[1])})
	}
	if want := "Aone two\nAthree\nBfour\nAfive\nsix\n"; string(out) != want {
		t.Errorf("got %q, want %q", out, want)
	}
}

func TestQuotedWordsSurviveAShell(t *testing.T) {
	for _, word := range []string{"", "plain", "a b", "it's", `"$HOME" \ * ~`, "two\nlines"} {
		if out, err := exec.Command("sh", "-c", "printf '[%s]' "+login.Quote(word)).Output(); err != nil || string(out) != "["+word+"]" {
			t.Errorf("%q came back as %q, %v", word, out, err)
		}
	}
}

func TestFacetsStartedTogetherShareTheOneKeyFile(t *testing.T) {
	key, path := bridge.NewKey().Reveal(), filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(path, []byte(key), 0o600); err != nil {
		t.Fatal(err)
	}
	orders, err := new(Process).gatewayOrders(&plan.Job{Facets: []plan.Facet{{Name: "a"}, {Name: "b", KeyFile: path}}}, []int{0, 1})
	if err != nil || orders[0].Key != key || orders[1].Key != key {
		t.Errorf("the facets did not both get the key: %v", err)
	}
}
