package agent

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Examine asks what could make a command run differently on this host. It is answered with Examined.
type Examine struct {
	Command Command
	File    string // the program or script that makes its build; "" for none
	// Libraries asks whether the program's shared libraries are there.
	Libraries bool
	// Defaults holds settings, as NAME=value, that give way to the host's own.
	Defaults []string
}

// Examined answers Examine.
type Examined struct {
	Digest  string   // of File; "" if it cannot be read
	Missing []string // libraries
	Unset   []string // the Defaults that apply
}

func examine(q Examine) Examined {
	e := Examined{Unset: slices.DeleteFunc(q.Defaults, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return os.Getenv(name) != ""
	})}
	if file, err := os.Open(q.File); err == nil {
		defer file.Close()
		sum := sha256.New()
		if _, err := io.Copy(sum, file); err == nil {
			e.Digest = fmt.Sprintf("%.16x", sum.Sum(nil))
		}
	}
	if q.Libraries {
		e.Missing = missingLibraries(q.Command)
	}
	return e
}

var notFound = regexp.MustCompile(`(?m)^\s*(\S+) => not found`)

// missingLibraries asks the host's own loader, which alone knows where it looks. Without ldd it finds none.
func missingLibraries(c Command) []string {
	const limit = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	ldd := exec.CommandContext(ctx, "ldd", c.Path)
	ldd.Dir, ldd.Env, ldd.WaitDelay = c.Dir, append(c.environment(nil).list(), "LC_ALL=C"), time.Second
	output, _ := ldd.Output()
	var missing []string
	for _, match := range notFound.FindAllStringSubmatch(string(output), -1) {
		// gompi's library stands in for MPI's.
		if name := match[1]; !strings.HasPrefix(name, "libmpi") && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	return missing
}
