package jobkey

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseTakesKeysAsUsersSaveThem(t *testing.T) {
	key := New()
	text := key.Reveal()
	for _, saved := range []string{text, text + "\r\n", "\ufeff" + text, "\n  " + strings.ToUpper(text) + "\n\n"} {
		if got, err := Parse(saved); err != nil || got != key {
			t.Errorf("%q: %v", saved, err)
		}
	}
	for _, bad := range []string{"", "swordfish", text[1:], text + text, "x" + text[1:], strings.Repeat("0", 64)} {
		if _, err := Parse(bad); err == nil || !strings.Contains(err.Error(), "keygen") || bad != "" && strings.Contains(err.Error(), bad) {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func TestKeysNeverPrint(t *testing.T) {
	holder := struct{ Key Key }{New()}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%x", "%d"} {
		if got := fmt.Sprintf(verb, holder); !strings.Contains(got, "(job key)") {
			t.Errorf("%s gives %s", verb, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(strings.Repeat("aB", 32))
	f.Fuzz(func(t *testing.T, text string) {
		if key, err := Parse(text); err == nil && !strings.Contains(strings.ToLower(text), key.Reveal()) {
			t.Errorf("%q is read as %s", text, key.Reveal())
		}
	})
}
