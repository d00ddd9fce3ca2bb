// Package table reads functions.txt, which lists every function of the MPICH ABI.
package table

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

//go:embed functions.txt
var text string

// kinds gives the C parameters of each kind of input. Package abi decodes one with the method of the same name.
// "count" is an int, or 64 bits wide in a large-count form.
var kinds = map[string][]string{
	"int": {"int"}, "count": {"count"}, "aint": {"long"}, "bool": {"int"}, "rank": {"int"}, "tag": {"int"},
	"addr": {"void *"}, "string": {"void *"},
	"large": {}, // whether this is the large-count form

	"comm": {"int"}, "group": {"int"}, "type": {"int"}, "op": {"int"}, "info": {"int"}, "win": {"int"}, "errhandler": {"int"},
	"handle": {"int"},           // one that the handler looks up, if it needs it
	"slot":   {"void *"},        // a handle that the call may change
	"slots":  {"int", "void *"}, // so many of those

	"ints": {"void *"}, "counts": {"void *"}, "aints": {"void *"}, // arrays whose length the handler knows
	"list": {"int", "void *"}, // so many ints

	"status": {"void *"}, "statuses": {"void *"}, // which may be MPI_STATUS_IGNORE
	"record": {"void *"}, // a status that may not

	"buffer":      {"void *", "count", "int"},
	"share":       {"void *", "count", "int"}, // a buffer that the call may ignore, or MPI_IN_PLACE
	"shares":      {"void *", "void *", "void *", "int"},
	"typedShares": {"void *", "void *", "void *", "void *"},
	"target":      {"int", "long", "count", "int"},
}

// outputs gives the number of pointers that each kind of output takes.
var outputs = map[string]int{"int": 1, "count": 1, "aint": 1, "bool": 1, "rank": 1, "addr": 1, "handle": 1, "text": 2}

// Mode says how a function is carried out.
type Mode string

// The modes. The head of functions.txt explains those that it may name.
const (
	Plain       Mode = ""
	Anytime     Mode = "anytime"
	Cached      Mode = "cached"
	Native      Mode = "native"
	Blocking    Mode = "collective"
	Nonblocking Mode = "nonblocking"
	Persistent  Mode = "persistent"
	Unsupported Mode = "unsupported"
)

// Function is a C function, and its large-count form if it has one.
type Function struct {
	Name     string // with its prefix
	Section  string
	HasLarge bool
	Mode     Mode
	Params   []Param
	Handler  string
}

// Names returns the names of f's forms.
func (f Function) Names() []string {
	if f.HasLarge {
		return []string{f.Name, f.Name + "_c"}
	}
	return []string{f.Name}
}

// Param is one argument or result of a handler.
type Param struct {
	Kind            string
	Output, Ignored bool
}

// CTypes returns the C parameters that p stands for.
func (p Param) CTypes() []string {
	if p.Output {
		return slices.Repeat([]string{"void *"}, outputs[p.Kind])
	}
	return kinds[p.Kind]
}

// Load returns the functions in the table's order.
func Load() ([]Function, error) { return parse(text) }

// Checksum identifies the table, so that a shim refuses a core that numbers the functions otherwise.
func Checksum() uint32 { return crc32.ChecksumIEEE([]byte(strings.Join(strings.Fields(text), " "))) }

func parse(text string) (functions []Function, err error) {
	section, unsupported := "", false
	for number, line := range strings.Split(text, "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section, unsupported = strings.CutPrefix(strings.Trim(line, "[]"), "unsupported: ")
		case unsupported:
			for word := range strings.FieldsSeq(line) {
				functions = append(functions, named(word, section, Unsupported))
			}
		default:
			f, err := parseFunction(strings.Fields(line), section)
			if err != nil {
				return nil, fmt.Errorf("functions.txt:%d: %w", number+1, err)
			}
			functions = append(functions, forms(f)...)
		}
	}
	return functions, nil
}

func named(word, section string, mode Mode) Function {
	name, large := strings.CutSuffix(word, "+")
	if prefix, _, _ := strings.Cut(name, "_"); !strings.Contains(prefix, "MPI") {
		name = "MPI_" + name
	}
	return Function{Name: name, Section: section, HasLarge: large, Mode: mode}
}

func parseFunction(words []string, section string) (Function, error) {
	f := named(words[0], section, Plain)
	prefix, rest, _ := strings.Cut(f.Name, "_")
	f.Handler = strings.ToLower(prefix) + Camel(rest)
	if n := len(words); n > 2 && words[n-2] == "=" {
		f.Handler, words = words[n-1], words[:n-2]
	}
	if words = words[1:]; len(words) > 0 && slices.Contains([]Mode{Anytime, Cached, Native, Blocking}, Mode(words[0])) {
		f.Mode, words = Mode(words[0]), words[1:]
	}
	for _, word := range words {
		p := Param{Kind: strings.TrimLeft(word, ">-"), Output: word[0] == '>', Ignored: word[0] == '-'}
		if len(p.CTypes()) == 0 && word != "large" {
			return f, fmt.Errorf("%s is not a kind of parameter", word)
		}
		f.Params = append(f.Params, p)
	}
	return f, nil
}

// forms returns f and, for a collective, its two siblings.
func forms(f Function) []Function {
	if f.Mode != Blocking {
		return []Function{f}
	}
	request, hints := Param{Kind: "handle", Output: true}, Param{Kind: "int", Ignored: true}
	started, prepared := f, f
	started.Name, started.Mode = "MPI_I"+strings.ToLower(strings.TrimPrefix(f.Name, "MPI_")), Nonblocking
	started.Params = slices.Concat(f.Params, []Param{request})
	prepared.Name, prepared.Mode = f.Name+"_init", Persistent
	prepared.Params = slices.Concat(f.Params, []Param{hints, request})
	return []Function{f, started, prepared}
}

// Camel turns comm_rank into CommRank.
func Camel(name string) string {
	var camel strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		camel.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return camel.String()
}
