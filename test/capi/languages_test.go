package capi

import (
	"fmt"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestFortran(t *testing.T) {
	args := func(binding string, more ...string) []string {
		return append([]string{"-D" + binding, "-w", "-fallow-argument-mismatch", "-ffree-line-length-none", source("test/capi/testdata/fortran.F90")}, more...)
	}
	for _, binding := range []string{"HEADER", "MODULE", "F08"} {
		t.Run(binding, func(t *testing.T) {
			expect(t, gompirun(t, twoFacets, debian(t, "mpif90", args(binding)...)), "passed on 4 ranks")
		})
	}
	// conda-forge's module files suit only its own compiler.
	t.Run("HEADER of MPICH 5", func(t *testing.T) {
		expect(t, gompirun(t, oneFacet, conda(t, "gfortran", args("HEADER", "-lmpifort")...)), "passed on 4 ranks")
	})
}

func TestCxxBindings(t *testing.T) {
	file := source("test/capi/testdata/bindings.cc")
	for _, program := range []string{debian(t, "mpicxx", file), conda(t, "c++", file, "-lmpicxx")} {
		expect(t, gompirun(t, oneFacet, program), "passed on 4 ranks")
	}
}

func TestMpi4py(t *testing.T) {
	for _, layout := range []string{oneFacet, twoFacets} {
		expect(t, gompirun(t, layout, python(t), source("test/capi/testdata/with_mpi4py.py")), "passed on 4 ranks")
	}
}

func TestExamplesComputePi(t *testing.T) {
	for _, program := range [][]string{
		{debian(t, "mpicc", source("examples/c/pi.c"))},
		{debian(t, "mpif90", source("examples/fortran/pi.f90"))},
		{python(t), source("examples/python/pi.py")},
	} {
		expect(t, gompirun(t, twoFacets, program...), "pi is 3.1415926536, from 4 ranks")
	}
}

func TestGoCAndPythonInOneJob(t *testing.T) {
	job := fmt.Sprintf(`facets:
  - {name: go, np: 1, run: [%s]}
  - {name: c, np: 2, run: [%s]}
  - {name: python, np: 3, run: [%s, %s]}
`, testkit.Build(t, "./test/capi/testdata/mixed"), debian(t, "mpicc", "-no-pie", source("examples/c/facets.c")), python(t), source("examples/python/facets.py"))
	expect(t, gompirun(t, "-facets", write(t, "job.yaml", job)),
		"Go: facet 0 of 3 has 1 of the 6 ranks", "C: facet 1 of 3 has 2 of the 6 ranks", "Python: facet 2 of 3 has 3 of the 6 ranks")
}
