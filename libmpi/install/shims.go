package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// libraries gives the sources that each has besides the common ones.
var libraries = map[string][]string{
	"libmpich.so.12":  {"shim/mpich.c"},
	"libmpi.so.12":    {"shim/mpich.c"},
	"libmpi.so.40":    {"shim/openmpi.c", "shim/commons.c", "objects.c"},
	"libmpi_abi.so.1": {"shim/standard.c", "shim/commons.c"},
}

var common = []string{"shim/load.c", "shim/family.c", "shim/signals.c", "shim/native.c", "shim/cached.c", "functions.c", "fortran.c"}

func (b *build) shims() error {
	generated := map[string]string{"functions.c": b.table.Shim(), "fortran.c": b.table.FortranShim(), "objects.c": b.table.OpenMPIObjects()}
	for name, text := range generated {
		if err := os.WriteFile(filepath.Join(b.scratch, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	objects := map[string]string{}
	for name, own := range libraries {
		var inputs []string
		for _, source := range slices.Concat(common, own) {
			if objects[source] == "" {
				objects[source] = filepath.Join(b.scratch, filepath.Base(source)+".o")
				if err := b.compile(source, generated[source] != "", objects[source]); err != nil {
					return err
				}
			}
			inputs = append(inputs, objects[source])
		}
		if err := b.linkLibrary(name, append(inputs, "-pthread", "-ldl")...); err != nil {
			return err
		}
	}
	// This one only keeps Open MPI's own from being loaded. Its functions are in the library that it needs.
	if err := b.linkLibrary("libmpi_mpifh.so.40", "-Wl,--no-as-needed,-rpath,$ORIGIN", filepath.Join(b.target, "libmpi.so.40")); err != nil {
		return err
	}
	return b.link("libmpi_abi.so", "libmpi_abi.so.1")
}

func (b *build) compile(source string, isGenerated bool, object string) error {
	optimize := "-O2"
	if isGenerated { // there are many functions, and nothing in them to optimize
		source, optimize = filepath.Join(b.scratch, source), "-Og"
	}
	return b.cc(optimize, "-Wall", "-fPIC", "-fno-plt", "-fno-stack-protector", "-Ishim", "-c", source, "-o", object)
}

func (b *build) linkLibrary(name string, inputs ...string) error {
	return b.cc(append([]string{"-shared", "-Wl,-soname," + name, "-o", filepath.Join(b.target, name)}, inputs...)...)
}

func (b *build) cc(args ...string) error {
	words := append(strings.Fields(cmp.Or(os.Getenv("CC"), "cc")), args...)
	return b.execute(exec.Command(words[0], words[1:]...))
}
