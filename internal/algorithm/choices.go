package algorithm

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
)

// Choices forces algorithms. A forced one yields to the automatic choice where its
// preconditions fail. The zero value forces none.
type Choices struct {
	// Crowded says that ranks outnumber cores. All ranks of a host must agree on it.
	Crowded bool

	forced      [choosableOps]algorithm
	networkOnly bool // even ranks of one host may talk over the network
}

// Settings lists every setting that Choices.With takes, such as "allreduce=ring".
func Settings() []string {
	var all []string
	for op := range choosableOps {
		for _, name := range op.algorithms() {
			all = append(all, opNames[op]+"="+name)
		}
	}
	return all
}

func (op Op) algorithms() []string {
	var names []string
	for a, needs := range preconditions[op] {
		if needs != 0 {
			names = append(names, algorithmNames[a])
		}
	}
	return names
}

// With returns c changed by settings such as "allreduce=ring,bcast=chain", in any letter case.
func (c Choices) With(spec string) (Choices, error) {
	var set [choosableOps]bool
	for setting := range strings.SplitSeq(strings.ToLower(spec), ",") {
		if setting = strings.TrimSpace(setting); setting == "" {
			continue
		}
		left, right, ok := strings.Cut(setting, "=")
		if !ok {
			return Choices{}, fmt.Errorf("%q is not of the form collective=algorithm, such as allreduce=ring", setting)
		}
		left, right = strings.TrimRightFunc(left, unicode.IsSpace), strings.TrimSpace(right)
		op, a := slices.Index(opNames[:], left), slices.Index(algorithmNames[:], right)
		switch {
		case op < 0:
			return Choices{}, fmt.Errorf("unknown collective %q: use one of %s", left, strings.Join(opNames[:], ", "))
		case a < 0 || a != int(automatic) && preconditions[op][a] == 0:
			return Choices{}, fmt.Errorf("%s has no algorithm %q: use one of auto, %s",
				left, right, strings.Join(Op(op).algorithms(), ", "))
		case set[op] && c.forced[op] != algorithm(a):
			return Choices{}, fmt.Errorf("%s is set to both %s and %s", left, algorithmNames[c.forced[op]], right)
		}
		c.forced[op], set[op] = algorithm(a), true
	}
	return c, nil
}

// ChoicesFromEnvironment parses GOMPI_ALGORITHM, and tunes for GOMPI_TRANSPORT.
func ChoicesFromEnvironment() (Choices, error) {
	c, err := Choices{}.With(os.Getenv("GOMPI_ALGORITHM"))
	if err != nil {
		return c, fmt.Errorf("GOMPI_ALGORITHM: %w", err)
	}
	transport := strings.ToLower(strings.TrimSpace(os.Getenv("GOMPI_TRANSPORT")))
	c.networkOnly = transport == "tcp" || transport == "ofi"
	return c, nil
}
