// Package gen turns package table into source files: the Go glue, which is
// committed, and the shim's C functions and the headers, which a build makes.
package gen

import (
	"fmt"
	"strings"

	"github.com/gompirun/gompi/libmpi/internal/table"
)

// A call names its function by chapter<<chapterShift | number, and abi has the same constant.
const chapterShift = 10

// Table is all of package table.
type Table struct {
	chapters  []table.Chapter
	constants []table.Constant
}

// Load reads the table.
func Load() (*Table, error) {
	chapters, err := table.Load()
	if err != nil {
		return nil, err
	}
	constants, err := table.Constants()
	return &Table{chapters, constants}, err
}

// form is a function under one of its names.
type form struct {
	table.Function
	chapter string
	name    string
	large   bool
	number  int
}

func (t *Table) forms() (forms []form) {
	for c, chapter := range t.chapters {
		for _, f := range chapter.Functions {
			for i, name := range f.Names() {
				forms = append(forms, form{f, chapter.Name, name, i == 1, c<<chapterShift | (f.Number + i)})
			}
		}
	}
	return forms
}

// isProfiled reports whether f also has a name that starts with PMPI.
func (f form) isProfiled() bool {
	return strings.HasPrefix(f.name, "MPI_") || strings.HasPrefix(f.name, "MPIX_")
}

// source collects the lines of a file.
type source struct{ strings.Builder }

func (s *source) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }
