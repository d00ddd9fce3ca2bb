package preload

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"fmt"
	"regexp"
	"strings"
)

// implementations gives the libraries by which a program shows which MPI it was built for, and a shim that it then needs.
var implementations = map[string]struct {
	libraries *regexp.Regexp
	shim      string
}{
	"MPICH":                      {regexp.MustCompile(`^lib(mpi(ch)?(fort|cxx)?\.so\.12|scalapack-mpich\.)`), "libmpi.so.12"},
	"Open MPI":                   {regexp.MustCompile(`^lib(mpi(_\w+)?\.so\.40|scalapack-openmpi\.)`), "libmpi.so.40"},
	"the standard MPI interface": {regexp.MustCompile(`^libmpi_abi\.so\.1`), "libmpi_abi.so.1"},
}

// unservable matches an MPI whose interface gompi lacks, such as Open MPI before 3.0.
var unservable = regexp.MustCompile(`^libmpi(_abi)?\.so\.\d+$`)

// Binary is what a program's file says about it. It is zero for a script.
type Binary struct {
	OS, Arch string
	// SelfContained says that it takes no library: it has gompi's Go package inside, or is not for Linux.
	// Any other static program may be a wrapper, such as a container's launcher.
	SelfContained bool
	MPI, Library  string // the MPI that it links, if gompi stands in for that, and the library by which it does
}

// Inspect reads a program's headers.
func Inspect(path string) Binary {
	if file, err := macho.Open(path); err == nil {
		defer file.Close()
		return Binary{OS: "darwin", Arch: strings.ToLower(strings.TrimPrefix(file.Cpu.String(), "Cpu")), SelfContained: true}
	}
	file, err := elf.Open(path)
	if err != nil {
		return Binary{}
	}
	defer file.Close()
	b := Binary{OS: "linux", Arch: elfArch(file)}
	libraries, _ := file.ImportedLibraries()
	for _, name := range libraries {
		if b.MPI == "" && unservable.MatchString(name) {
			b.Library = name
		}
		for mpi, known := range implementations {
			if known.libraries.MatchString(name) {
				b.MPI, b.Library = mpi, name
			}
		}
	}
	b.SelfContained = b.Library == "" && isGoRank(file)
	return b
}

// isGoRank looks among the names of a Go program's functions, which stripping leaves.
func isGoRank(file *elf.File) bool {
	for _, name := range []string{".gopclntab", ".data.rel.ro.gopclntab"} {
		if section := file.Section(name); section != nil {
			table, _ := section.Data()
			return bytes.Contains(table, []byte("gompi/internal/boot."))
		}
	}
	return false
}

func elfArch(file *elf.File) string {
	switch file.Machine {
	case elf.EM_X86_64:
		return "amd64"
	case elf.EM_AARCH64:
		return "arm64"
	case elf.EM_S390:
		return "s390x"
	case elf.EM_PPC64:
		return "ppc64le"
	case elf.EM_RISCV:
		return "riscv64"
	}
	return strings.ToLower(strings.TrimPrefix(file.Machine.String(), "EM_"))
}

// Misfit says why the program cannot run on a host, or returns "".
func (b Binary) Misfit(path, goos, goarch string) string {
	if b.Arch == "" || b.OS == goos && b.Arch == goarch {
		return ""
	}
	return fmt.Sprintf("%s is built for %s/%s, but the host is %s/%s: build it with GOOS=%[4]s GOARCH=%[5]s", path, b.OS, b.Arch, goos, goarch)
}
