package collectives

import (
	"strings"
	"testing"
)

func TestChoicesAsTyped(t *testing.T) {
	t.Setenv("GOMPI_TRANSPORT", "TCP")
	want := Choices{tcpOnly: true}
	want.forced[allreduceOp], want.forced[bcastOp] = ring, chain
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
		if _, err := ParseChoices(spec); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want %q", spec, err, cause)
		}
	}
}

func TestChoiceMeetsPreconditions(t *testing.T) {
	for _, l := range layouts {
		for _, size := range []int{2, 7, 4096} {
			all := NewTopology(0, size, func(rank int) (int, int) { return l.place(rank, size) }).all
			for op := range collectiveCount {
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
	choices, _ := ParseChoices("allreduce=ring")
	r := NewRunner(nil, NewTopology(0, 4, nil), choices)
	if r.choose(r.all, allreduceOp, 8, true) != ring || r.choose(r.all, allreduceOp, 8, false) != doubling {
		t.Error("the ring must be forced on commutative operations, and only on them")
	}
}

func FuzzParseChoices(f *testing.F) {
	f.Add("allreduce=ring, bcast=auto")
	f.Fuzz(func(t *testing.T, spec string) {
		c, _ := ParseChoices(spec)
		for op, a := range c.forced {
			if a != automatic && preconditions[op][a] == 0 {
				t.Errorf("%q forces an algorithm that %s lacks", spec, collectiveNames[op])
			}
		}
	})
}
