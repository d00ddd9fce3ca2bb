package gen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gompirun/gompi/libmpi/internal/table"
)

// standard returns the constants of the standard interface.
func (t *Table) standard() []table.Constant {
	return slices.DeleteFunc(slices.Clone(t.constants), func(c table.Constant) bool { return c.Standard == "" })
}

// CConstants returns the part of mpi.h that defines handles and integers.
func (t *Table) CConstants() string {
	var out source
	for _, c := range t.standard() {
		if ctype := table.Handles[c.Kind]; strings.HasPrefix(ctype, "MPI") {
			out.line("#define %s ((%s)%s)", c.Name, ctype, c.Standard)
		} else {
			out.line("#define %s (%s)", c.Name, c.Standard)
		}
	}
	return out.String()
}

// CPrototypes returns the part of mpi.h that declares functions.
func (t *Table) CPrototypes() string {
	var out source
	for _, f := range t.forms() {
		if !f.isProfiled() || f.chapter == "private" {
			continue
		}
		var params []string
		for _, p := range f.Params {
			params = append(params, p.CTypes(f.large)...)
		}
		if last := len(params) - 1; f.Mode == table.Result {
			params, f.Returns = params[:last], strings.TrimSuffix(params[last], " *")
		}
		if f.Unsupported {
			f.Returns = "/* unsupported */ " + f.Returns
		}
		for _, prefix := range []string{"", "P"} {
			out.line("%s %s%s(%s);", f.Returns, prefix, f.name, cmp.Or(strings.Join(params, ", "), "void"))
		}
	}
	return out.String()
}

// FortranConstants returns the part of mpif.h that defines handles and integers, in both source forms.
func (t *Table) FortranConstants() string {
	var out source
	for _, c := range t.standard() {
		value, _ := strconv.ParseInt(c.Standard, 0, 64) // a test compiles the result
		kind := ""
		switch {
		case strings.HasPrefix(c.Name, "MPI_T_"):
			continue
		case strings.HasPrefix(c.Name, "MPI_MAX_"): // a string needs no final zero
			value--
		case c.Name == "MPI_DISPLACEMENT_CURRENT":
			kind = "(kind=8)"
		}
		out.line("      integer%s %s\n      parameter (%[2]s=%d)", kind, c.Name, value)
	}
	return out.String()
}

// FortranInterfaces returns the part of module mpi that lets a procedure take buffers of different types.
func (t *Table) FortranInterfaces() string {
	var out source
	for _, f := range t.forms() {
		if f.inFortran() && slices.ContainsFunc(f.Params, takesAnyType) {
			fortranInterface(&out, f)
		}
	}
	return out.String()
}

// takesAnyType includes arrays, for which programs pass scalars, or arrays of any rank.
func takesAnyType(p table.Param) bool {
	return !p.HasLength() && p.Kind != "function" && slices.ContainsFunc(p.CTypes(false), func(ctype string) bool {
		return strings.Contains(ctype, "void") || fortranWidth(p, ctype) == "" && !p.Output && !p.IsHandle() && p.Kind != "argc" && p.Kind != "argv"
	})
}

func fortranInterface(out *source, f form) {
	var names []string
	var declarations source
	for _, p := range f.Params {
		for i, ctype := range p.CTypes(false) {
			name := fmt.Sprint("a", len(names)+1)
			names = append(names, name)
			switch width := fortranWidth(p, ctype); {
			case p.Kind == "function":
				declarations.line("      external :: %s", name)
			case p.Kind == "strings" || p.Kind == "stringLists":
				declarations.line("      character(len=*) :: %s(%s*)", name, strings.Repeat("1, ", len(p.Kind)/len("stringLists")))
			case p.HasLength() && i == 0:
				declarations.line("      character(len=*) :: %s", name)
			case p.Kind == "bool":
				declarations.line("      logical :: %s", name)
			case width != "":
				declarations.line("      integer(kind=%d) :: %s", map[string]int{"int": 4, "word": 8}[width], name)
			default:
				declarations.line("      !GCC$ ATTRIBUTES NO_ARG_CHECK :: %s\n      !DIR$ IGNORE_TKR %[1]s\n      type(*) :: %[1]s(*)", name)
			}
		}
	}
	out.line("    subroutine %s(%s, ierror)\n%s      integer :: ierror\n    end subroutine", f.name, strings.Join(names, ", "), &declarations)
}
