package supervisor

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gompirun/gompi/internal/preload"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/login"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// wantedDir is where a program should work: an absolute path, or one under ~.
func (s *site) wantedDir(p plan.Program) string {
	if first, _, _ := strings.Cut(p.Dir, "/"); first == "~" {
		return p.Dir
	} else if p.Dir == "" && s.files.folder {
		return s.files.dir
	}
	return s.path(p.Dir)
}

// stage makes a program runnable on a host, shipping what the host lacks.
func (s *site) stage(ctx context.Context, h *agentConn, p plan.Program, env []string) (agent.Command, error) {
	found, err := ask[agent.Located](ctx, h, agent.Locate{Program: p.Args[0], Dir: s.wantedDir(p), AnyDir: p.Dir == "", Env: env})
	if err != nil {
		return agent.Command{}, err
	}
	if found.Path == "" && found.Problem == "" {
		if found.Path, found.Problem = agent.Find(p.Args[0], s.files.dir, s.getenv("PATH")); found.Path == "" && !s.files.folder {
			found.Path, found.Problem = agent.Find(p.Args[0], s.Dir, s.getenv("PATH"))
		}
		found.Binary = preload.Inspect(found.Path)
		if found.Path != "" && h.route != login.Direct {
			if misfit := found.Binary.Misfit(p.Args[0], h.platform.OS, h.platform.Arch); misfit != "" {
				return agent.Command{}, failure{126, misfit}
			}
			if interpreters.MatchString(filepath.Base(p.Args[0])) {
				s.console.say("warning: host %s has no %s, and a copy of this host's may not run without its other files: install it there, or name one that it has",
					h.label, p.Args[0])
			}
			if found.Path, err = s.ship(ctx, h, found.Path, ""); err != nil {
				return agent.Command{}, err
			}
		}
	}
	switch {
	case found.Problem != "":
		return agent.Command{}, failure{126, found.Problem}
	case found.Path == "" && strings.Contains(p.Args[0], "/"):
		return agent.Command{}, failure{127, fmt.Sprintf("program %s not found: there is no such file", p.Args[0])}
	case found.Path == "":
		return agent.Command{}, failure{127, fmt.Sprintf("program %q not found on PATH or in %s", p.Args[0], found.Dir)}
	}
	command := agent.Command{Path: found.Path, Dir: found.Dir, Args: p.Args, Env: env}
	command.Library, err = s.stageLibrary(ctx, h, p.Args[0], found.Binary, env)
	return command, err
}

// stageLibrary returns the directory of the library to load under a program that
// uses an MPI or, like Python or a script, may come to.
func (s *site) stageLibrary(ctx context.Context, h *agentConn, program string, b agent.Binary, env []string) (string, error) {
	if b.SelfContained || preload.IsLeftOut(lastValue(env, preload.EnvLibrary)) {
		return "", nil
	}
	if b.Library != "" && b.MPI == "" {
		return "", fmt.Errorf("%s needs %s, an MPI that gompi cannot stand in for: build it with gompi's mpicc, MPICH, or Open MPI 4 or 5", program, b.Library)
	}
	dir, err := s.findLibrary(b, h.platform.OS, cmp.Or(b.Arch, h.platform.Arch))
	switch {
	case err != nil && b.MPI != "":
		return "", fmt.Errorf("%s needs %s (%s), and %w", program, b.MPI, b.Library, err)
	case err != nil:
		return "", nil //nolint:nilerr // if it starts a real MPI after all, that ends the job
	case h.route == login.Direct:
		return dir, nil
	}
	// The files must lie together, so they share one digest.
	sum := sha256.New()
	for _, file := range preload.Files(dir) {
		digest, _, err := s.digestOf(file)
		if err != nil {
			return "", err
		}
		sum.Write([]byte(digest))
	}
	var shipped string
	for _, file := range preload.Files(dir) {
		if shipped, err = s.ship(ctx, h, file, digestName(sum)); err != nil {
			return "", err
		}
	}
	return filepath.Dir(shipped), nil
}

// findLibrary looks first among the libraries for other systems that a release holds.
func (s *site) findLibrary(program agent.Binary, goos, goarch string) (string, error) {
	dir := s.getenv(preload.EnvLibrary)
	if dir == "" {
		path := s.installed(preload.Core, append([]string{"../lib/gompi/" + goos + "-" + goarch}, preload.Places...)...)
		if path == "" {
			return "", fmt.Errorf("gompi's library is not installed beside gompirun: set %s to its directory, or %s",
				preload.EnvLibrary, preload.Remedy(filepath.Join(filepath.Dir(s.Gompirun), preload.Places[0])))
		}
		dir = filepath.Dir(path)
	}
	dir = s.path(dir)
	return dir, preload.Check(dir, program, goos, goarch)
}

func digestName(sum hash.Hash) string { return fmt.Sprintf("sha256-%.16x", sum.Sum(nil)) }

// ship copies a file into a host's cache, unless it is there, and returns its path there.
// It is filed under bundle or, if that is "", its own digest.
func (s *site) ship(ctx context.Context, h *agentConn, path, bundle string) (string, error) {
	digest, left, err := s.digestOf(path)
	if err != nil {
		return "", err
	}
	part := agent.Store{Digest: cmp.Or(bundle, digest), Name: filepath.Base(path)}
	if stored, err := ask[agent.Stored](ctx, h, part); err != nil || stored.Path != "" {
		return stored.Path, err
	}
	// Hosts take turns, and are then asked again, since another may have filled a cache that they share.
	if err := s.shipping.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer s.shipping.Release(1)
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	for {
		stored, err := ask[agent.Stored](ctx, h, part)
		if err == nil && stored.Problem != "" {
			err = errors.New(stored.Problem)
		}
		if err != nil {
			return "", fmt.Errorf("copying %s there: %w", path, err)
		}
		if stored.Path != "" {
			return stored.Path, nil
		}
		part.Data = make([]byte, min(left, 1<<20))
		if _, err := io.ReadFull(file, part.Data); err != nil {
			return "", fmt.Errorf("reading %s: %w", path, err)
		}
		left -= int64(len(part.Data))
		part.Last = left == 0
	}
}

type fileDigest struct {
	name string
	size int64
}

// digestOf reads a file once for all hosts.
func (s *site) digestOf(path string) (name string, size int64, err error) {
	once, _ := s.digests.LoadOrStore(path, sync.OnceValues(func() (fileDigest, error) {
		file, err := os.Open(path)
		if err != nil {
			return fileDigest{}, err
		}
		defer file.Close()
		sum := sha256.New()
		size, err := io.Copy(sum, file)
		return fileDigest{digestName(sum), size}, err
	}))
	digest, err := once.(func() (fileDigest, error))()
	return digest.name, digest.size, err
}
