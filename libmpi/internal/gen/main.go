// Command gen writes the C shim, the Go glue and the lists in the manual from
// package table. It runs in libmpi.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/gompirun/gompi/libmpi/internal/table"
)

const (
	banner = "// Code generated from internal/table/functions.txt. DO NOT EDIT.\n\n"
	manual = "../docs/c-programs.md"
)

func main() {
	files, err := generate(".")
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(path, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the contents of each generated file, by its path.
func generate(dir string) (map[string][]byte, error) {
	functions, err := table.Load()
	if err != nil {
		return nil, err
	}
	glue, err := goGlue(functions)
	if err != nil {
		return nil, err
	}
	page, err := os.ReadFile(filepath.Join(dir, manual))
	if err != nil {
		return nil, err
	}
	return map[string][]byte{
		filepath.Join(dir, "shim/generated.c"):          cShim(functions),
		filepath.Join(dir, "internal/abi/generated.go"): glue,
		filepath.Join(dir, manual):                      withLists(page, functions),
	}, nil
}

// inGo reports whether f has a handler. Each form of those functions has a number, in the table's order.
func inGo(f table.Function) bool { return f.Mode != table.Native && f.Mode != table.Unsupported }
