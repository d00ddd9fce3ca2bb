package table

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed constants.txt
var constantsText string

// The kinds of constant that are not handles.
const (
	Class = "class"
	Int   = "int"
)

// Constant is a line of constants.txt. Its values are literals of both C and Go, or "" where an interface lacks it.
type Constant struct {
	Name, Kind               string
	MPICH, OpenMPI, Standard string
	Symbol                   string // whose address is the handle in Open MPI's C, while OpenMPI is Fortran's
	Text                     string // of an error class
}

// Constants returns the constants in the file's order.
func Constants() (constants []Constant, err error) {
	kind := ""
	for number, line := range strings.Split(constantsText, "\n") {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0][0] == '#':
		case words[0][0] == '[':
			kind = strings.Trim(words[0], "[]")
		case len(words) < 4:
			return nil, fmt.Errorf("constants.txt:%d: want a name and three values", number+1)
		default:
			c := Constant{
				Name: prefixed(words[0]), Kind: kind, Text: strings.Join(words[4:], " "),
				MPICH: words[1], OpenMPI: strings.TrimSuffix(words[2], "-"), Standard: strings.TrimSuffix(words[3], "-"),
			}
			if symbol, fortran, ok := strings.Cut(c.OpenMPI, ":"); ok {
				c.Symbol, c.OpenMPI = symbol, fortran
			}
			constants = append(constants, c)
		}
	}
	return constants, nil
}
