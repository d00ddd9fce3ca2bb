package main

import (
	"bytes"
	"fmt"
	"go/format"
	"strings"

	"github.com/gompirun/gompi/libmpi/internal/table"
)

// goGlue writes, for each function, a method that decodes a call, runs the handler and stores its results.
func goGlue(functions []table.Function) ([]byte, error) {
	var names, cases, methods bytes.Buffer
	number := firstNumber
	for _, f := range functions {
		if !inGo(f) {
			continue
		}
		method := "call" + table.Camel(f.Name)
		for form, name := range f.Names() {
			fmt.Fprintf(&names, "%d: %q,\n", number, name)
			fmt.Fprintf(&cases, "case %d:\n%sreturn x.%s()\n", number, strings.Repeat("x.wide = true\n", form), method)
			number++
		}
		fmt.Fprintf(&methods, "\nfunc (x *call) %s() error {\n%s}\n", method, goBody(f))
	}
	return format.Source(fmt.Appendf(nil, `%spackage abi

// Checksum identifies the table from which the functions were numbered.
const Checksum = %#x

var functionNames = [...]string{
%s}

func (x *call) dispatch(function int) error {
switch function {
%s}
return x.unsupported()
}
%s`, banner, table.Checksum(), &names, &cases, &methods))
}

func goBody(f table.Function) string {
	var decode, store strings.Builder
	var args, results []string
	if f.Mode != table.Anytime {
		decode.WriteString("x.needRunning()\n")
	}
	word := 0
	for i, p := range f.Params {
		name := fmt.Sprint("v", i)
		switch {
		case p.Output:
			for pointer := range p.CTypes() {
				fmt.Fprintf(&decode, "x.needPointer(%d)\n", word+pointer)
			}
			fmt.Fprintf(&store, "x.set%s(%d, %s)\n", table.Camel(p.Kind), word, name)
			results = append(results, name)
		case p.Kind == "large":
			args = append(args, "x.wide")
		case !p.Ignored:
			fmt.Fprintf(&decode, "%s := x.get%s(%d)\n", name, table.Camel(p.Kind), word)
			args = append(args, name)
		}
		word += len(p.CTypes())
	}
	if decode.Len() > 0 {
		decode.WriteString("if x.err != nil {\nreturn x.err\n}\n")
	}
	suffixes := map[table.Mode]string{table.Blocking: ".wait()", table.Nonblocking: ".start()", table.Persistent: ".prepare()"}
	handle := fmt.Sprintf("%s(%s)%s", f.Handler, strings.Join(args, ", "), suffixes[f.Mode])
	if len(results) == 0 {
		return fmt.Sprintf("%sreturn %s\n", &decode, handle)
	}
	return fmt.Sprintf("%s%s, err := %s\n%sreturn err\n", &decode, strings.Join(results, ", "), handle, &store)
}
