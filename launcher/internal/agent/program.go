package agent

import (
	"debug/elf"
	"debug/macho"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/sys/unix"
)

// LibraryFiles make up gompi's MPI library: a small shim under each of MPICH's
// names, and the core that they load from their own directory on the first call.
var LibraryFiles = []string{"libmpich.so.12", "libmpi.so.12", "libgompi.so"}

// Libraries by which a program shows which MPI it was built for.
var (
	ofMPICH   = regexp.MustCompile(`^lib(mpi(ch)?(fort|cxx)?\.so\.12|scalapack-mpich\.)`)
	ofOpenMPI = regexp.MustCompile(`^lib(mpi\.so\.([02-9]|1$)|mpi_(mpifh|cxx|usempi)|scalapack-openmpi\.)`)
)

// Binary is what a program's file says about it. It is zero for a script.
type Binary struct {
	OS, Arch       string
	SelfContained  bool   // it will load no MPI library: it is static, or built by Go
	MPICH, OpenMPI string // the library that it needs of either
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
		if ofMPICH.MatchString(name) {
			b.MPICH = name
		} else if ofOpenMPI.MatchString(name) {
			b.OpenMPI = name
		}
	}
	b.SelfContained = b.MPICH == "" && b.OpenMPI == "" && (len(libraries) == 0 || file.Section(".go.buildinfo") != nil)
	return b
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

func locate(q Locate) Located {
	if rest, ok := strings.CutPrefix(q.Dir, "~"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return Located{Problem: fmt.Sprintf("cannot work in %s: %v", q.Dir, err)}
		}
		q.Dir = filepath.Join(home, rest)
	}
	found := Located{Dir: q.Dir}
	if info, err := os.Stat(q.Dir); err != nil || !info.IsDir() {
		if !q.AnyDir {
			return Located{Problem: fmt.Sprintf("there is no directory %s to work in", q.Dir)}
		}
		found.Dir, _ = os.Getwd()
	}
	search := os.Getenv("PATH")
	for _, setting := range q.Env {
		if value, ok := strings.CutPrefix(setting, "PATH="); ok {
			search = value
		}
	}
	found.Path, found.Problem = Find(q.Program, found.Dir, search)
	if found.Path != "" {
		found.Binary = Inspect(found.Path)
	}
	return found
}

// Find looks for a program as mpirun does: along search, then in dir. Both results are empty if it is absent.
func Find(program, dir, search string) (path, problem string) {
	places := []string{dir}
	if !strings.Contains(program, "/") {
		places = append(filepath.SplitList(search), dir)
	}
	for _, place := range places {
		path := program
		for _, base := range []string{place, dir} {
			if !filepath.IsAbs(path) {
				path = filepath.Join(base, path)
			}
		}
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			problem = path + " is a directory, not a program"
		case unix.Access(path, unix.X_OK) != nil:
			problem = path + " is not executable: chmod +x it"
		default:
			return path, ""
		}
	}
	return "", problem
}

// loadLibrary puts gompi's library before any MPICH, even one that the program's
// rpath names, but after the user's own preloads, which may be profilers.
func loadLibrary(env map[string]string, dir string) {
	env["LD_LIBRARY_PATH"] = strings.TrimSuffix(dir+":"+env["LD_LIBRARY_PATH"], ":")
	shims := []string{LibraryFiles[0], LibraryFiles[1]}
	if !strings.Contains(dir, " ") { // LD_PRELOAD splits at spaces, which leaves only the search path
		shims = []string{filepath.Join(dir, shims[0]), filepath.Join(dir, shims[1])}
	}
	env["LD_PRELOAD"] = strings.TrimPrefix(env["LD_PRELOAD"]+":"+strings.Join(shims, ":"), ":")
}
