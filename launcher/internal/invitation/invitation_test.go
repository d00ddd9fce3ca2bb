package invitation

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
)

var sample = Invitation{
	Key: strings.Repeat("5a", 32), Job: "app-1f2e3d4c", Sites: 3, Site: 2,
	Relay: "relay.example.org:7400", RelayToken: "token", Lanes: "tcp", OutageLimit: time.Minute,
	Command: []string{"./app", "-title", "é \"x\""}, Send: []string{"in/*"}, Collect: []string{"out"},
}

func fixture(t testing.TB) string {
	text, err := os.ReadFile("testdata/v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(text))
}

func TestReadsAsPasted(t *testing.T) {
	line := fixture(t)
	fresh, _ := sample.Line()
	for _, text := range []string{line, fresh, "\ufeff" + line + "\r\n", "\n  '" + line + "' ", line[:70] + "\r\n " + line[70:], "G" + line[1:]} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, sample) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	line := fixture(t)
	for i := len(prefix); i < len(line)-1; i++ {
		other := "A"
		if line[i] == 'A' {
			other = "B"
		}
		for _, text := range []string{line[:i], line[:i] + other + line[i+1:]} {
			if _, err := Parse(text); !errors.Is(err, ErrIncomplete) {
				t.Fatalf("damage at %d gives %v", i, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	escaping := sample
	escaping.Job = "../up"
	line, _ := escaping.Line()
	for text, want := range map[string]string{
		"hello": "not an invitation", "gompi2-AAAA": "another release", prefix + strings.Repeat("A", MaxLength): "longer than", line: "describes no job",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v", text, err)
		}
	}
	if _, err := (Invitation{Command: []string{strings.Repeat("x", MaxLength)}}).Line(); err == nil {
		t.Error("a line too long to paste was made")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := Parse(text); err == nil && (v.Site < 1 || v.Site >= v.Sites) {
			t.Errorf("accepted %+v", v)
		}
	})
}
