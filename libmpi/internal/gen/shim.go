package gen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gompirun/gompi/libmpi/internal/table"
)

const cBanner = "// Made by gompi's build from its table of functions and constants."

// Shim returns the C functions. They take every argument as a word, and so serve all three interfaces.
func (t *Table) Shim() string {
	var out source
	out.line("%s\n#include \"shim.h\"\n", cBanner)
	var checksum uint32
	for _, chapter := range t.chapters {
		checksum ^= chapter.Checksum
	}
	out.line("const uint32_t gompi_checksum = %#x;", checksum)
	for _, f := range t.forms() {
		if f.Mode != table.Native {
			cFunction(&out, f)
		}
	}
	return out.String()
}

func cFunction(out *source, f form) {
	var params, args []string
	for _, p := range f.Params {
		for range p.CTypes(false) {
			name := string(rune('a' + len(args)))
			params, args = append(params, "word "+name), append(args, name)
		}
	}
	body := "return CALL(%d, %s);"
	if last := len(args) - 1; f.Mode == table.Result {
		params, args[last] = params[:last], "(word)&result"
		body = "word result = 0; CALL(%d, %s); return result;"
	}
	symbol, aliases := f.name, ""
	switch {
	case f.Mode == table.Cached && !f.large:
		symbol = "gompi_ask_" + f.name
	case f.Mode == table.Persistent && !f.large: // Open MPI 4 had these before the standard did
		symbol, aliases = "P"+f.name, fmt.Sprintf("PROFILED(%s) ALIAS(P%[1]s, PMPIX%s) ALIAS(P%[1]s, MPIX%[2]s)", f.name, f.name[3:])
	case f.isProfiled():
		symbol, aliases = "P"+f.name, "PROFILED("+f.name+")"
	}
	body = fmt.Sprintf(body, f.number, cmp.Or(strings.Join(args, ", "), "0"))
	out.line("word %s(%s) { %s } %s", symbol, cmp.Or(strings.Join(params, ", "), "void"), body, aliases)
}

func (f form) inFortran() bool {
	return f.isProfiled() && !f.large && f.chapter != "private" && !strings.HasSuffix(f.name, "_c") &&
		!slices.Contains([]table.Mode{table.Native, table.Result, table.Tool}, f.Mode)
}

// FortranShim returns the entry points of mpif.h and "use mpi".
func (t *Table) FortranShim() string {
	var out source
	out.line("%s\n#include \"shim.h\"\n", cBanner)
	for _, f := range t.forms() {
		if f.inFortran() {
			fortranFunction(&out, f)
		}
	}
	return out.String()
}

func fortranFunction(out *source, f form) {
	var params, args, lengths []string
	for _, p := range f.Params {
		for _, ctype := range p.CTypes(false) {
			name := string(rune('a' + len(args)))
			switch width := fortranWidth(p, ctype); {
			case p.Kind == "argc" || p.Kind == "argv":
				args = append(args, "0")
			case width == "":
				params, args = append(params, "word "+name), append(args, name)
			default:
				params, args = append(params, width+" *"+name), append(args, "*"+name)
			}
		}
		if p.HasLength() {
			lengths = append(lengths, fmt.Sprint("length", len(lengths)))
		}
	}
	params = append(params, "int *error")
	for _, length := range lengths {
		params, args = append(params, "int "+length), append(args, length)
	}
	name := strings.ToLower(f.name)
	out.line("void p%s_(%s) { *error = CALL(GOMPI_FORTRAN | %d, %s); }",
		name, strings.Join(params, ", "), f.number, cmp.Or(strings.Join(args, ", "), "0"))
	switch {
	case f.Mode == table.Persistent:
		out.line("ALIAS(p%s_, pmpix%s_)", name, name[3:])
	case slices.Contains(f.Params, table.Param{Kind: "addr", Output: true}): // for a type(c_ptr)
		out.line("ALIAS(p%s_, p%[1]s_cptr_)", name)
	}
}

// fortranWidth returns the C type of a value that Fortran passes by reference, or "" for what C passes so too.
func fortranWidth(p table.Param, ctype string) string {
	switch {
	case p.Kind == "value":
		return "word"
	case p.Kind == "oldValue":
		return "int"
	case strings.ContainsAny(ctype, "*["):
		return ""
	case p.Kind != "oldAint" && slices.Contains([]string{"MPI_Aint", "MPI_Offset", "MPI_Count"}, ctype):
		return "word"
	}
	return "int"
}

// OpenMPIObjects returns the objects whose addresses are Open MPI's predefined handles.
// A program may hold a copy of one, so the sizes are Open MPI's.
func (t *Table) OpenMPIObjects() string {
	sizes := map[string]int{"file": 1536, "errhandler": 1024, "op": 2048, "message": 256, "group": 256, "info": 256, "request": 256}
	var out source
	out.line("%s", cBanner)
	for _, c := range t.constants {
		if c.Symbol != "" {
			out.line("_Alignas(16) char %s[%d];", c.Symbol, cmp.Or(sizes[c.Kind], 512))
		}
	}
	return out.String()
}
