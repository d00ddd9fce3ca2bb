package plan

import (
	"slices"
	"strings"
	"testing"
)

func TestHostfileSpellings(t *testing.T) {
	want := []Host{{Name: "a", Slots: 4, Firm: true, PerCore: true}, {Name: "me@b.example.org", PerCore: true}}
	for _, text := range []string{
		"a slots=4\nme@b.example.org\n",
		"a:4\r\nb.example.org user=me",
		"# rack 1\r\r  a\tSlots = 4 # fast\rme@b.example.org",
		"a : 3\nme@b.example.org\nA\n",
	} {
		if got, err := ParseHostfile("hosts", text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	got, err := ParseHostList("fd00::1,[fd00::2]:2, 10.0.0.1:3")
	if err != nil || !slices.Equal(got, []Host{{Name: "fd00::1"}, {Name: "fd00::2", Slots: 2, Firm: true}, {Name: "10.0.0.1", Slots: 3, Firm: true}}) {
		t.Errorf("addresses: got %+v, %v", got, err)
	}
}

var badHostfiles = map[string]string{
	"# nothing":             "names no host",
	"a\n\nb slots=four":     `hosts:3: slots of b: "four"`,
	"a:0":                   "hosts:1: slots of a",
	"a b":                   "one host a line",
	"a:2 slots=3":           "given twice",
	"a slots=3 max_slots=2": "more slots than",
	"-oProxyCommand=x":      "not a host name",
	"a;reboot":              "not a host name",
	"a user=-oX":            "not a user name",
	"fe80::1%$(id)":         "not a host name",
}

func TestBadHostfiles(t *testing.T) {
	for text, want := range badHostfiles {
		if _, err := ParseHostfile("hosts", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzHostfile(f *testing.F) {
	f.Add("a slots=4 max-slots=8\n[::1]:2 user=me")
	for text := range badHostfiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		hosts, _ := ParseHostfile("hosts", text)
		for _, h := range hosts {
			if h.Name == "" || h.Name[0] == '-' || strings.ContainsAny(h.Name, " ;$`'\"") || h.Slots < 0 {
				t.Errorf("accepted %+v", h)
			}
		}
	})
}

func TestOtherLaunchersHostfiles(t *testing.T) {
	got, err := ParseHostfile("f", "a port=2222 slots=1 sockets=2\nb:2 binding=user:0,1 ifhn=10.0.0.2\nc slots=*\nd\n^D\n")
	want := []Host{
		{Name: "a", Slots: 1, Firm: true, PerCore: true, Port: 2222},
		{Name: "b", Slots: 2, Firm: true, PerCore: true, Binding: "user:0,1", Interface: "10.0.0.2"},
		{Name: "c", PerCore: true},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := ParseHostfile("f", "a port=1\na port=2"); err == nil {
		t.Error("one host has two ports")
	}
}
