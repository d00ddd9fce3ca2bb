package gen

import (
	"cmp"
	"fmt"
	"go/format"
	"strings"

	"github.com/gompirun/gompi/libmpi/internal/table"
)

// Glue returns the generated files of package abi, by name. Each chapter has its own.
func (t *Table) Glue() (map[string][]byte, error) {
	bodies := map[string]string{"constants": t.goConstants(), "chapters": t.goChapters()}
	for _, chapter := range t.chapters {
		bodies[chapter.Name] = goChapter(chapter)
	}
	files := map[string][]byte{}
	for name, body := range bodies {
		text, err := format.Source([]byte("// Code generated from package table. DO NOT EDIT.\n\npackage abi\n\n" + body))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files[name+"_generated.go"] = text
	}
	return files, nil
}

func (t *Table) goChapters() string {
	var sums, names []string
	var cases source
	for i, chapter := range t.chapters {
		sums, names = append(sums, chapter.Name+"Checksum"), append(names, chapter.Name+"Names")
		cases.line("case %d:\nreturn x.dispatch%s(number)", i, table.Camel(chapter.Name))
	}
	return fmt.Sprintf(`// Checksum identifies the table from which the functions were numbered.
const Checksum = %s

const chapterShift = %d

var functionNames = [...][]string{
%s,
}

func (x *call) dispatch(chapter, number int) error {
switch chapter {
%s}
return errUnsupported
}`, strings.Join(sums, " ^\n"), chapterShift, strings.Join(names, ",\n"), &cases)
}

func goChapter(chapter table.Chapter) string {
	var names, cases, methods source
	for _, f := range chapter.Functions {
		method := "call" + table.Camel(f.Name)
		handled := !f.Unsupported && f.Mode != table.Native
		for i, name := range f.Names() {
			if names.line("%q,", name); handled {
				cases.line("case %d:\n%sreturn x.%s()", f.Number+i, strings.Repeat("x.wide = true\n", i), method)
			}
		}
		if handled {
			methods.line("\nfunc (x *call) %s() error {\n%s}", method, goBody(f))
		}
	}
	return fmt.Sprintf(`const %sChecksum = %#x

var %[1]sNames = []string{
%[3]s}

func (x *call) dispatch%s(number int) error {
switch number {
%s}
return errUnsupported
}
%s`, chapter.Name, chapter.Checksum, &names, table.Camel(chapter.Name), &cases, &methods)
}

// goBody decodes a call, runs the handler and stores its results.
func goBody(f table.Function) string {
	var decode, store source
	var args, results []string
	switch f.Mode {
	case table.Anytime, table.Result:
	case table.Tool:
		decode.line("x.needTools()")
	default:
		decode.line("x.needRunning()")
		if !f.Local {
			decode.line("postRecorded()")
		}
	}
	word, length := 0, 0 // Fortran's lengths of strings follow the other words
	for _, p := range f.Params {
		length += len(p.CTypes(false))
	}
	for i, p := range f.Params {
		name, method, place := fmt.Sprint("v", i), table.Camel(p.Kind), fmt.Sprint(word)
		switch {
		case p.HasLength():
			place = fmt.Sprint(word, ", ", length)
			length++
		case p.IsHandle() && (p.Output || p.Written || p.Raw):
			method, place = "Handle", fmt.Sprint("kind", method, ", ", word)
		}
		switch {
		case p.Ignored:
		case p.Kind == "large":
			args = append(args, "x.wide")
		case p.Output:
			for pointer := range p.CTypes(false) {
				decode.line("x.needPointer(%d)", word+pointer)
			}
			store.line("x.set%s(%s, %s)", method, place, name)
			results = append(results, name)
		case p.IsHandle() && p.Written:
			decode.line("%s := x.getSlot(%s)", name, place)
			store.line("x.setSlot(%s, %s)", place, name)
			args = append(args, "&"+name+".handle")
		default:
			decode.line("%s := x.get%s(%s)", name, method, place)
			args = append(args, name)
		}
		word += len(p.CTypes(false))
	}
	if decode.Len() > 0 {
		decode.line("if x.err != nil {\nreturn x.err\n}")
	}
	suffixes := map[table.Mode]string{table.Blocking: ".wait()", table.Nonblocking: ".start()", table.Persistent: ".prepare()"}
	handle := fmt.Sprintf("%s(%s)%s", f.Handler, strings.Join(args, ", "), suffixes[f.Mode])
	if store.Len() == 0 {
		return fmt.Sprintf("%sreturn %s\n", &decode, handle)
	}
	return fmt.Sprintf("%s%s := %s\n%sreturn err\n", &decode, strings.Join(append(results, "err"), ", "), handle, &store)
}

// goName turns MPI_ERR_NO_MEM into ErrNoMem.
func goName(constant string) string {
	_, rest, _ := strings.Cut(constant, "_")
	return table.Camel(strings.ToLower(rest))
}

func (t *Table) goConstants() string {
	var fields, classNames, classes, handles source
	var values [3]source
	for _, c := range t.constants {
		switch name := goName(c.Name); c.Kind {
		case table.Int:
			fields.line("%s int", name)
			for i, value := range []string{c.MPICH, c.OpenMPI, c.Standard} {
				values[i].line("%s: %s,", name, value)
			}
		case table.Class:
			classNames.line("class%s class = %s", strings.Replace(name, "Err", "", 1), c.MPICH)
			classes.line("{[...]int{%s, %s, %s}, %q},", c.MPICH, c.OpenMPI, c.Standard, c.Text)
		default:
			handles.line("{kind%s, %q, [...]int{%s, %s, %s}, %q},", table.Camel(c.Kind), c.Name,
				c.MPICH, cmp.Or(c.OpenMPI, "absent"), cmp.Or(c.Standard, "absent"), c.Symbol)
		}
	}
	return fmt.Sprintf(`type constants struct {
%s}

var constantsOf = [...]constants{{
%s}, {
%s}, {
%s}}

const (
%s)

var classes = []classEntry{
%s}

var predefinedHandles = []predefinedHandle{
%s}
`, &fields, &values[0], &values[1], &values[2], &classNames, &classes, &handles)
}
