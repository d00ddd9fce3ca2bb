package preload

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// EnvLibrary names the library's directory, where it is not installed beside gompirun.
// In the environment of ranks, "none" keeps the library from them.
const EnvLibrary = "GOMPI_LIBMPI"

// Core is the file that the shims load from their own directory at the first MPI call.
const Core = "libgompi.so"

// shims are small, and have the names under which programs ask for each MPI. All are
// preloaded, since a script may start anything; they find out which one a process uses.
var shims = []string{"libmpich.so.12", "libmpi.so.12", "libmpi.so.40", "libmpi_mpifh.so.40", "libmpi_abi.so.1"}

// Files returns the paths of the library's files in dir. One may leave out the shims of interfaces that go unused.
func Files(dir string) (paths []string) {
	for _, name := range append([]string{Core}, shims...) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// Places are where the library may be, from the directory of an installed program.
var Places = []string{"../lib/gompi", "../lib", "."}

// Load puts the library in dir before any MPI, even one that the program's
// rpath names, but after the user's own preloads, which may be profilers.
func Load(env map[string]string, dir string) {
	env["LD_LIBRARY_PATH"] = strings.TrimSuffix(dir+":"+env["LD_LIBRARY_PATH"], ":")
	for _, shim := range Files(dir) {
		if filepath.Base(shim) == Core {
			continue
		}
		if strings.Contains(dir, " ") { // LD_PRELOAD splits at spaces, which leaves only the search path
			shim = filepath.Base(shim)
		}
		env["LD_PRELOAD"] = strings.TrimPrefix(env["LD_PRELOAD"]+":"+shim, ":")
	}
}

// Check says why dir does not hold a library for a program on a host, or returns nil.
func Check(dir string, program Binary, goos, goarch string) error {
	for _, name := range []string{Core, cmp.Or(implementations[program.MPI].shim, Core)} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return fmt.Errorf("gompi's library in %s lacks %s: correct %s, or %s", dir, name, EnvLibrary, Remedy(dir))
		}
	}
	if core := Inspect(filepath.Join(dir, Core)); core.OS != goos || core.Arch != goarch {
		return fmt.Errorf("gompi's library in %s is not for %s/%s: set %s to one that is, as in that system's release archive", dir, goos, goarch, EnvLibrary)
	}
	return nil
}

// Remedy says how to get the library into dir, in the way that suits how this program was installed.
func Remedy(dir string) string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		return fmt.Sprintf("build it with: go run %s/libmpi/install@%s %q", info.Main.Path, info.Main.Version, dir)
	}
	return fmt.Sprintf("run make libmpi in gompi's source, or go run github.com/gompirun/gompi/libmpi/install@latest %q", dir)
}

// Forbid makes a real Open MPI that starts anyway fail, with these words in its message. It would
// otherwise run each rank as a job of its own. A real MPICH gives itself away to the PMI server.
func Forbid(env map[string]string) {
	if !IsLeftOut(env[EnvLibrary]) {
		env["OMPI_MCA_pml"] = "gompi-is-not-loaded--see-docs-c-programs.md"
	}
}

// IsLeftOut reports whether a value of EnvLibrary asks for no library.
func IsLeftOut(setting string) bool { return strings.EqualFold(setting, "none") }

// Apply prepares env for a program on this host. It loads the library that env or this process's
// environment names, or else the one installed beside this process's program, if there is one.
func Apply(env map[string]string, program string) {
	named := cmp.Or(env[EnvLibrary], os.Getenv(EnvLibrary))
	if IsLeftOut(named) || Inspect(program).SelfContained {
		return
	}
	Forbid(env)
	candidates := []string{named}
	if self, err := os.Executable(); err == nil && named == "" {
		candidates = nil
		for _, place := range Places {
			candidates = append(candidates, filepath.Join(filepath.Dir(self), place))
		}
	}
	for _, candidate := range candidates {
		dir, _ := filepath.Abs(candidate) // without a working directory, Stat fails too
		if _, err := os.Stat(filepath.Join(dir, Core)); err == nil {
			Load(env, dir)
			return
		}
	}
}
