package main

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/gompirun/gompi/libmpi/internal/table"
)

// firstNumber is that of the first function. Zero stands for all unsupported ones.
const firstNumber = 1

func cShim(functions []table.Function) []byte {
	out := bytes.NewBufferString(banner)
	fmt.Fprintf(out, "#include \"shim.h\"\n\nconst uint32_t gompi_checksum = %#x;\n\n", table.Checksum())
	number := firstNumber
	for _, f := range functions {
		for form, name := range f.Names() {
			symbol, alias := name, ""
			if strings.HasPrefix(name, "MPI_") || strings.HasPrefix(name, "MPIX_") {
				symbol, alias = "P"+name, " ALIAS("+name+")"
			}
			switch f.Mode {
			case table.Native:
				continue
			case table.Unsupported:
				fmt.Fprintf(out, "int %s(void) { return UNSUPPORTED(%s); }%s\n", symbol, name, alias)
				continue
			case table.Cached:
				symbol, alias = "gompi_ask_"+name, ""
			}
			params, args := cParams(f, form == 1)
			fmt.Fprintf(out, "int %s(%s) { return CALL(%d, %s); }%s\n", symbol, cmp.Or(params, "void"), number, cmp.Or(args, "0"), alias)
			number++
		}
	}
	return out.Bytes()
}

func cParams(f table.Function, large bool) (declared, passed string) {
	var params, args []string
	for _, p := range f.Params {
		for _, ctype := range p.CTypes() {
			name := string(rune('a' + len(params)))
			switch {
			case ctype == "void *":
				params, args = append(params, ctype+name), append(args, "(intptr_t)"+name)
				continue
			case ctype == "count" && large:
				ctype = "long"
			case ctype == "count":
				ctype = "int"
			}
			params, args = append(params, ctype+" "+name), append(args, name)
		}
	}
	return strings.Join(params, ", "), strings.Join(args, ", ")
}
