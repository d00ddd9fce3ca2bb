package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// copied gives the source of each file that programs are built and started with.
var copied = map[string]string{
	"gompi.h":            "include/gompi.h", // alone, for programs that take mpi.h from another MPI
	"include/gompi.h":    "include/gompi.h",
	"include/mpi.h":      "include/mpi.h.in",
	"include/mpif.h":     "include/mpif.h.in",
	"include/mpi.f90":    "include/mpi.f90.in",
	"bin/mpicc":          "tools/mpicc",
	"bin/mpirun":         "tools/mpirun",
	"pkgconfig/gompi.pc": "tools/gompi.pc.in",
	"valgrind.supp":      "tools/valgrind.supp",
	"csharp/Gompi.cs":    "csharp/Gompi.cs",
}

var aliases = map[string]string{
	"bin/mpicxx": "mpicc", "bin/mpic++": "mpicc", "bin/mpifort": "mpicc", "bin/mpif90": "mpicc", "bin/mpif77": "mpicc",
	"bin/mpiexec": "mpirun",
}

func (b *build) toolchain() error {
	fill := strings.NewReplacer(
		"@CONSTANTS@\n", b.table.CConstants(), "@PROTOTYPES@\n", b.table.CPrototypes(),
		"@FORTRAN_CONSTANTS@\n", b.table.FortranConstants(), "@FORTRAN_INTERFACES@\n", b.table.FortranInterfaces(),
		"@VERSION@", cmp.Or(strings.TrimPrefix(b.version, "v"), "0"))
	for name, source := range copied {
		text, err := os.ReadFile(filepath.Join(b.source, source))
		if err != nil {
			return err
		}
		mode := os.FileMode(0o644)
		if filepath.Dir(name) == "bin" {
			mode = 0o755
		}
		if err := b.write(name, []byte(fill.Replace(string(text))), mode); err != nil {
			return err
		}
	}
	for name, to := range aliases {
		if err := b.link(name, to); err != nil {
			return err
		}
	}
	return nil
}
