// Command glue writes the generated files of package abi. It runs in libmpi.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/gompirun/gompi/libmpi/internal/gen"
)

func main() {
	t, err := gen.Load()
	if err != nil {
		log.Fatal(err)
	}
	files, err := t.Glue()
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join("internal/abi", name), content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
