package algorithm

import (
	"strings"
	"testing"
)

func TestChoicesAsTyped(t *testing.T) {
	t.Setenv("GOMPI_TRANSPORT", "TCP")
	want := Choices{networkOnly: true}
	want.forced[Allreduce], want.forced[Bcast] = ring, chain
	for _, spec := range []string{"allreduce=ring,bcast=chain", " Bcast = CHAIN , Allreduce=ring,\r\n", "bcast=chain,scan=auto,allreduce=ring"} {
		t.Setenv("GOMPI_ALGORITHM", spec)
		if got, err := ChoicesFromEnvironment(); err != nil || got != want {
			t.Errorf("%q gave %v, %v", spec, got, err)
		}
	}
	for spec, cause := range map[string]string{
		"ring":                             "collective=algorithm",
		"everything=ring":                  "use one of barrier, bcast",
		"bcast=ring":                       "use one of auto, tree, chain",
		"allreduce=ring,allreduce=halving": "both ring and halving",
	} {
		if _, err := (Choices{}).With(spec); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want %q", spec, err, cause)
		}
	}
}

func TestChoiceMeetsPreconditions(t *testing.T) {
	for _, l := range layouts {
		for _, size := range []int{2, 7, 4096} {
			all := l.of(size).team(0)
			for op := range choosableOps {
				for _, bytes := range []int{0, 8, 64 << 10, 16 << 20, 5 << 30} {
					for _, commutes := range []bool{false, true} {
						if c := all.describe(op, bytes, commutes); !c.allows(c.fastest()) {
							t.Errorf("%+v picks %s", c, algorithmNames[c.fastest()])
						}
					}
				}
			}
		}
	}
}

func TestForcingYieldsToPreconditions(t *testing.T) {
	choices, _ := Choices{}.With("allreduce=ring")
	commuting, ordered, all := builder{choices: choices, commutes: true}, builder{choices: choices}, NewLayout(4, nil).team(0)
	forced, _ := commuting.choose(all, Allreduce, 8)
	if fallback, _ := ordered.choose(all, Allreduce, 8); forced != ring || fallback != doubling {
		t.Error("the ring must be forced on commutative operations, and only on them")
	}
}

func FuzzChoices(f *testing.F) {
	f.Add("allreduce=ring, bcast=auto")
	f.Fuzz(func(t *testing.T, spec string) {
		c, _ := Choices{}.With(spec)
		for op, a := range c.forced {
			if a != automatic && preconditions[op][a] == 0 {
				t.Errorf("%q forces an algorithm that %s lacks", spec, opNames[op])
			}
		}
	})
}
