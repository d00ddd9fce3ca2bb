package capi

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestFortran(t *testing.T) {
	for _, c := range []struct {
		mpi      toolchain
		bindings []string
	}{
		{debianMPICH, []string{"HEADER", "MODULE", "F08"}},
		{debianOpenMPI, []string{"HEADER", "MODULE", "F08"}},
		{own, []string{"HEADER", "MODULE"}},
		// conda-forge's module files suit only its own compiler.
		{mpich5, []string{"HEADER"}},
		{openMPI5, []string{"HEADER"}},
	} {
		for _, binding := range c.bindings {
			t.Run(binding+" of "+c.mpi.name, func(t *testing.T) {
				args := []string{"-D" + binding, "-w", "-ffree-line-length-none", testdata("fortran.F90")}
				if binding == "HEADER" {
					args = append(args, "-fallow-argument-mismatch")
				}
				expect(t, succeed(t, t.TempDir(), under(t, twoFacets, c.mpi.build(t, "mpif90", args...))...), "passed on 4 ranks")
			})
		}
	}
}

func TestCxxBindings(t *testing.T) {
	for _, mpi := range []toolchain{debianMPICH, mpich5, debianOpenMPI} {
		t.Run(mpi.name, func(t *testing.T) {
			expect(t, gompirun(t, oneFacet, mpi.build(t, "mpicxx", testdata("bindings.cc"))), "passed on 4 ranks")
		})
	}
}

func csharp(t *testing.T, file string) []string {
	program := filepath.Join(t.TempDir(), "program.exe")
	succeed(t, "", testkit.NeedProgram(t, "mcs", "mono-mcs"), "-warnaserror", "-out:"+program, file, installed(t, "lib/csharp/Gompi.cs"))
	return []string{testkit.NeedProgram(t, "mono", "mono-runtime"), program}
}

func TestCSharp(t *testing.T) {
	expect(t, gompirun(t, twoFacets, csharp(t, testdata("Binding.cs"))...), "passed on 4 ranks")
}

func TestMpi4py(t *testing.T) {
	pythons := map[string]func(*testing.T) string{"MPICH 5": python, "Debian's Open MPI": debianPython, "Open MPI 5": func(t *testing.T) string {
		return filepath.Join(testkit.NeedPeer(t, "openmpi-python"), "bin/python")
	}}
	for name, find := range pythons {
		t.Run(name, func(t *testing.T) {
			for _, layout := range layouts(twoFacets) {
				expect(t, gompirun(t, layout, find(t), testdata("with_mpi4py.py")), "passed on 4 ranks")
			}
		})
	}
}

func TestExamplesComputePi(t *testing.T) {
	abi := filepath.Join(testkit.NeedPeer(t, "mpich"), "bin/mpicc_abi")
	for _, program := range [][]string{
		{own.build(t, "mpicc", source("examples/c/pi.c"))},
		{compile(t, []string{"env", "MPICH_CC=cc", abi, source("examples/c/pi.c")})},
		{own.build(t, "mpif90", source("examples/fortran/pi.f90"))},
		{python(t), source("examples/python/pi.py")},
	} {
		expect(t, gompirun(t, twoFacets, program...), "pi is 3.1415926536, from 4 ranks")
	}
}

// mixedFacets returns the commands of facets in Go, C#, and C for Open MPI and for MPICH.
func mixedFacets(t *testing.T) []any {
	mono := csharp(t, source("examples/csharp/Facets.cs"))
	return []any{
		testkit.Build(t, "./test/capi/testdata/mixed"), mono[0] + ", " + mono[1],
		debianOpenMPI.build(t, "mpicc", "-no-pie", source("examples/c/facets.c")), debianMPICH.build(t, "mpicc", "-no-pie", source("examples/c/facets.c")),
	}
}

const mixedJob = `facets:
  - {name: go, np: 1, run: [%s]}
  - {name: csharp, np: 1, run: [%s]}
  - {name: openmpi, np: 2, run: [%s]}
  - {name: mpich, np: 1, run: [%s]}
`

func TestFiveKindsOfProgramInOneJob(t *testing.T) {
	job := fmt.Sprintf(mixedJob+"  - {name: python, np: 2, run: [%s, %s]}\n", append(mixedFacets(t), python(t), source("examples/python/facets.py"))...)
	expect(t, gompirun(t, "-facets", write(t, "job.yaml", job)), "Go: facet 0 of 5 has 1 of the 7 ranks", "C#: facet 1 of 5 has 1 of the 7 ranks",
		"C: facet 2 of 5 has 2 of the 7 ranks", "C: facet 3 of 5 has 1 of the 7 ranks", "Python: facet 4 of 5 has 2 of the 7 ranks")
}
