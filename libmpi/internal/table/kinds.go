package table

import (
	"slices"
	"strings"
)

// Handles gives the C type of each kind of handle.
var Handles = map[string]string{
	"comm": "MPI_Comm", "group": "MPI_Group", "type": "MPI_Datatype", "op": "MPI_Op", "info": "MPI_Info", "win": "MPI_Win",
	"file": "MPI_File", "errhandler": "MPI_Errhandler", "request": "MPI_Request", "message": "MPI_Message",
	"session": "MPI_Session", "keyval": "int",
}

// kinds gives the C parameters of each other kind. Package abi decodes one with the method of the same name.
// COUNT and DISPL are ints, or 64 bits wide in a large-count form.
var kinds = map[string]string{
	"int": "int", "bool": "int", "rank": "int", "tag": "int",
	"index": "int", // of a request, which Fortran counts from one
	"count": "COUNT", "unit": "DISPL", "aint": "MPI_Aint", "offset": "MPI_Offset", "long": "MPI_Count",
	"oldAint": "MPI_Aint", "oldAints": "const MPI_Aint *", // ints in Fortran
	"large": "",                          // whether this is the large-count form
	"argc":  "int *", "argv": "char ***", // Fortran leaves them out

	"addr":     "const void *",
	"detached": "void *", // an address that Fortran has no room for
	"function": "void *",
	"value":    "void *", "oldValue": "void *", // in Fortran an address-sized integer, and an int
	"cell": "void *", "oldCell": "void *", // where such a value goes

	"string": "const char *", "rootString": "const char *", "strings": "char **", "stringLists": "char ***",
	"chars": "char *",       // room for a string
	"text":  "char *,int *", // a string and its length

	"hints":      "MPI_Info", // which may be null
	"fileOrNull": "MPI_File",

	// The handler knows the length of these arrays.
	"ints": "const int *", "counts": "const COUNT *", "aints": "const MPI_Aint *", "indexes": "int *",
	"weights": "const int *", "errcodes": "int *", "types": "const MPI_Datatype *", "infos": "const MPI_Info *",
	// These come with theirs.
	"list": "int,const int *", "requests": "int,const MPI_Request *",

	"status": "MPI_Status *", "statuses": "MPI_Status *", // which may be MPI_STATUS_IGNORE
	"record": "const MPI_Status *", // a status that may not

	"buffer":         "const void *,COUNT,MPI_Datatype",
	"share":          "const void *,COUNT,MPI_Datatype", // a buffer that the call may ignore, or MPI_IN_PLACE
	"shares":         "const void *,const COUNT *,const DISPL *,MPI_Datatype",
	"typedShares":    "const void *,const COUNT *,const DISPL *,const MPI_Datatype *",
	"neighborShares": "const void *,const COUNT *,const MPI_Aint *,const MPI_Datatype *",
	"target":         "int,MPI_Aint,COUNT,MPI_Datatype",
}

// Param is one argument or result of a handler.
type Param struct {
	Kind                          string
	Output, Written, Raw, Ignored bool
	ctype                         string // in place of the kind's
}

func parseParam(word string) (p Param, ok bool) {
	unmarked := strings.TrimLeft(word, ">&?-")
	marked := func(mark string) bool { return strings.Contains(word[:len(word)-len(unmarked)], mark) }
	p = Param{Output: marked(">"), Written: marked("&"), Raw: marked("?"), Ignored: marked("-")}
	p.Kind, p.ctype, _ = strings.Cut(unmarked, ":")
	_, ok = kinds[p.Kind]
	return p, ok || p.IsHandle()
}

// IsHandle reports whether p is a single handle.
func (p Param) IsHandle() bool { return Handles[p.Kind] != "" }

// HasLength reports whether Fortran passes the length of p's characters, after all other arguments.
func (p Param) HasLength() bool {
	return slices.Contains([]string{"string", "rootString", "strings", "stringLists", "chars", "text"}, p.Kind)
}

// CTypes returns the C parameters that p stands for.
func (p Param) CTypes(large bool) []string {
	list := kinds[p.Kind] + Handles[p.Kind]
	switch {
	case list == "":
		return nil
	case p.ctype != "" && !p.Written && strings.HasPrefix(list, "const "):
		list = "const " + p.ctype
	case p.ctype != "":
		list = p.ctype
	case p.IsHandle() && (p.Output || p.Written), p.Output && !strings.Contains(list, "*"):
		list += " *"
	case p.Output || p.Written:
		list = strings.Replace(list, "const ", "", 1)
	}
	widths := strings.NewReplacer("COUNT", "int", "DISPL", "int", "+", "")
	if large {
		widths = strings.NewReplacer("COUNT", "MPI_Count", "DISPL", "MPI_Aint", "+", "_c")
	}
	return strings.Split(widths.Replace(list), ",")
}
