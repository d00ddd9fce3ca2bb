package tasks_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
)

const large = 256 << 10

var (
	produce = tasks.Register("produce", func(_ *tasks.Task, b byte) ([]byte, error) { return bytes.Repeat([]byte{b}, large), nil })
	noise   = tasks.Register("noise", func(*tasks.Task, int) ([]byte, error) {
		return bytes.Repeat([]byte(time.Now().String()), large/16), nil
	})
	bump = tasks.Register("bump", func(_ *tasks.Task, in tasks.Future[[]byte]) ([]byte, error) {
		b, err := in.Get()
		b[0]++
		return b, err
	})
	peek = tasks.Register("peek", func(_ *tasks.Task, in tasks.Future[[]byte]) (byte, error) {
		b, err := in.Get()
		return b[0], err
	})
	whereIs = tasks.Register("where is", func(t *tasks.Task, _ tasks.Future[[]byte]) (mpi.Place, error) { return t.Comm().World().Place(), nil })
)

// cluster is a job of three facets, "a", "b" and "c", that a test can reach into.
type cluster struct {
	mu     sync.Mutex
	worlds map[string][]*mpi.World
}

func driveCluster(t *testing.T, optional bool, driver func(*tasks.Task, *cluster)) {
	t.Helper()
	c := &cluster{worlds: map[string][]*mpi.World{}}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	err := mpi.Run(ctx, 2, func(w *mpi.World) error {
		c.mu.Lock()
		c.worlds[w.Place().FacetName] = append(c.worlds[w.Place().FacetName], w)
		c.mu.Unlock()
		return tasks.Run(w, func(task *tasks.Task) error {
			eventually(t, "c has joined", func() bool { _, err := square.Submit(task, 1, on("c"), tasks.Ranks(2)).Get(); return err == nil })
			driver(task, c)
			return nil
		})
	}, mpi.WithSurvival(), mpi.WithFacets(mpi.Facet{Name: "a"}, mpi.Facet{Name: "b"}, mpi.Facet{Name: "c", Optional: optional}))
	if err != nil {
		t.Fatal(err)
	}
}

func (c *cluster) sent(facet string) (sent int64) {
	for _, w := range c.worlds[facet] {
		sent += w.WANBytes()
	}
	return sent
}

func (c *cluster) kill(facet string) {
	for _, w := range c.worlds[facet] {
		w.Kill()
	}
}

func on(facet string) tasks.CallOption     { return tasks.On(tasks.Facet(facet)) }
func prefer(facet string) tasks.CallOption { return tasks.Prefer(tasks.Facet(facet)) }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience / 3); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Error("gave up waiting until " + what)
			return
		}
	}
}

// finish waits for a future without fetching its result.
func finish[T any](f tasks.Future[T]) {
	for range tasks.Completed([]tasks.Future[T]{f}) {
	}
}

func TestDataCrossesOnlyWhenNeeded(t *testing.T) {
	driveCluster(t, false, func(task *tasks.Task, c *cluster) {
		wantCopies := func(step string, fromA, fromB int64) {
			t.Helper()
			if a, b := c.sent("a"), c.sent("b"); a/large != fromA || b/large != fromB {
				t.Errorf("%s: a has sent %d bytes and b %d; want %d and %d copies", step, a, b, fromA, fromB)
			}
		}
		data := bump.Submit(task, produce.Submit(task, 7, on("b")), on("b"))
		for range 4 {
			want(t, peek.Submit(task, data, on("b")), 8)
		}
		wantCopies("within a facet", 0, 0)

		var readers []tasks.Future[byte]
		for i := range 20 {
			readers = append(readers, peek.Submit(task, data, on([]string{"a", "c"}[i%2])))
		}
		for _, f := range readers {
			want(t, f, 8)
		}
		want(t, data, append([]byte{8}, bytes.Repeat([]byte{7}, large-1)...))
		wantCopies("to two other facets", 1, 1)

		shared := tasks.Put(task, bytes.Repeat([]byte{3}, 5*large))
		readers = nil
		for range 12 {
			readers = append(readers, peek.Submit(task, shared, on("b")))
		}
		for _, f := range readers {
			want(t, f, 3)
		}
		wantCopies("a shared input", 6, 1)
	})
}

func TestTasksGoToTheirInputs(t *testing.T) {
	driveCluster(t, false, func(task *tasks.Task, _ *cluster) {
		for rank := range 6 {
			p, err := whereIs.Submit(task, produce.Submit(task, byte(rank), tasks.On(tasks.Rank(rank)))).Get()
			if err != nil || 2*p.Facet+p.Rank != rank {
				t.Errorf("the reader of rank %d's result ran at %+v, %v", rank, p, err)
			}
		}
	})
}

func TestLostResults(t *testing.T) {
	driveCluster(t, false, func(task *tasks.Task, c *cluster) {
		chain := bump.Submit(task, tasks.Put(task, make([]byte, large)), prefer("b"))
		for range 9 {
			finish(chain)
			chain = bump.Submit(task, chain, prefer("b"))
		}
		finish(chain)
		random := noise.Submit(task, 0, prefer("b"))
		finish(random)
		tied := produce.Submit(task, 1, on("b"))
		finish(tied)
		runtime.GC() // the chain's earlier results are then freed
		c.kill("b")
		want(t, peek.Submit(task, chain), 10)
		wantError(t, random, tasks.ErrDataLost, "task noise gave other bytes")
		wantError(t, peek.Submit(task, random), tasks.ErrDataLost, "task noise gave other bytes")
		wantError(t, tied, tasks.ErrDataLost, `in facet "b"`)
	})
}

func TestResultsLeaveAnOptionalFacet(t *testing.T) {
	driveCluster(t, true, func(task *tasks.Task, c *cluster) {
		kept, left := produce.Submit(task, 1, on("c")), produce.Submit(task, 2, on("c"), tasks.Transient())
		finish(kept)
		finish(left)
		c.kill("c")
		want(t, peek.Submit(task, kept), 1)
		wantError(t, left, tasks.ErrDataLost)
	})
}

func TestLargeResultOutlivesRun(t *testing.T) {
	var f tasks.Future[[]byte]
	drive(t, 1, func(task *tasks.Task) { f = produce.Submit(task, 5, on("cloud")) }, twoFacets())
	want(t, f, bytes.Repeat([]byte{5}, large))
}

type step struct {
	Previous tasks.Future[tasks.File]
	Seed     tasks.File
	Letter   byte
	Nested   bool
}

// extend adds a letter to a file.
var extend *tasks.Func[step, tasks.File]

func init() {
	extend = tasks.Register("extend", func(t *tasks.Task, s step) (tasks.File, error) {
		if s.Nested {
			s.Nested = false
			return extend.Submit(t, s).Get()
		}
		if s.Seed == (tasks.File{}) {
			s.Seed, _ = s.Previous.Get()
		}
		path, err := s.Seed.Path()
		if err != nil {
			return tasks.File{}, err
		}
		text, err := os.ReadFile(path)
		if err = errors.Join(err, os.WriteFile(path, append(text, s.Letter), 0o666)); err != nil {
			return tasks.File{}, err
		}
		return tasks.NewFile(t, path)
	})
}

func newFile(t *testing.T, task *tasks.Task, text string) tasks.File {
	path := filepath.Join(t.TempDir(), "seed.txt")
	err := os.WriteFile(path, []byte(text), 0o666)
	f, making := tasks.NewFile(task, path)
	if err = errors.Join(err, making); err != nil {
		t.Error(err)
	}
	return f
}

func wantContents(t *testing.T, future tasks.Future[tasks.File], expected string) {
	t.Helper()
	f, err := future.Get()
	if err != nil {
		t.Error(err)
		return
	}
	contents, err := f.Open()
	if err != nil {
		t.Error(err)
		return
	}
	defer contents.Close()
	if text, err := io.ReadAll(contents); string(text) != expected || f.Size() != int64(len(text)) || f.Name() != "seed.txt" {
		t.Errorf("%s has %q, %v; want %q", f.Name(), text, err, expected)
	}
}

func TestFileChainSurvivesDeaths(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 2))
		driveCluster(t, seed%2 == 0, func(task *tasks.Task, c *cluster) {
			victims := map[int]*mpi.World{}
			for _, facet := range []string{"b", "c"} {
				for _, w := range c.worlds[facet] {
					victims[random.IntN(20)] = w
				}
			}
			chain, text := extend.Submit(task, step{Seed: newFile(t, task, ""), Letter: '>'}), ">"
			for i := range 20 {
				next := step{Previous: chain, Letter: 'a' + byte(i), Nested: random.IntN(3) == 0}
				chain, text = extend.Submit(task, next, prefer([]string{"b", "c"}[random.IntN(2)])), text+string(next.Letter)
				if random.IntN(4) > 0 {
					finish(chain)
					runtime.GC()
				}
				if w := victims[i]; w != nil {
					w.Kill()
				}
			}
			wantContents(t, chain, text)
		})
	}
}

func TestFilesAreFreed(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	stored := func() int {
		files, _ := filepath.Glob(filepath.Join(dir, "gompi-tasks-*", "*"))
		return len(files)
	}
	drive(t, 2, func(task *tasks.Task) {
		chain := extend.Submit(task, step{Seed: newFile(t, task, ""), Letter: 'x'})
		for i := range 30 {
			chain = extend.Submit(task, step{Previous: chain, Letter: 'x', Nested: i%2 == 0}, on("cloud"))
		}
		finish(chain)
		// Up to three ranks have the last file, and as many the one that it could be made again from.
		eventually(t, "the earlier files are gone", func() bool { runtime.GC(); return stored() <= 7 })
		wantContents(t, chain, string(bytes.Repeat([]byte("x"), 31)))
		eventually(t, "all files are gone", func() bool { runtime.GC(); return stored() == 0 })
	}, twoFacets())
	if left, _ := filepath.Glob(filepath.Join(dir, "gompi-*")); len(left) > 0 {
		t.Errorf("the pool left %v", left)
	}
}

var relay = tasks.Register("relay", func(t *tasks.Task, in map[string]tasks.File) ([]tasks.File, error) {
	path, err := in["folder"].Path()
	if err != nil {
		return nil, err
	}
	f, err := tasks.NewFile(t, path)
	return []tasks.File{f, {}}, err
})

func TestFolders(t *testing.T) {
	from, to := t.TempDir(), filepath.Join(t.TempDir(), "new", "copy")
	err := errors.Join(os.MkdirAll(from+"/deep/empty", 0o777), os.WriteFile(from+"/deep/run", []byte("#!"), 0o755), os.Symlink("deep/run", from+"/link"))
	if err != nil {
		t.Fatal(err)
	}
	drive(t, 1, func(task *tasks.Task) {
		folder, err := tasks.NewFile(task, from)
		files, getting := relay.Submit(task, map[string]tasks.File{"folder": folder}, on("cloud")).Get()
		if err = errors.Join(err, getting); err != nil {
			t.Error(err)
			return
		}
		if err := errors.Join(files[0].Save(to), os.Symlink(to+"/link", from+"/outside")); err != nil || files[1] != (tasks.File{}) {
			t.Error(err, files[1])
		}
		if _, err := tasks.NewFile(task, from); err == nil {
			t.Error("a link out of the folder was followed")
		}
		if _, err := tasks.NewFile(task, from+"/absent"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file gave %v", err)
		}
	}, twoFacets())
	for name, kind := range map[string]fs.FileMode{"deep/empty": fs.ModeDir, "deep/run": 0, "link": 0} {
		if info, err := os.Lstat(filepath.Join(to, name)); err != nil || info.Mode()&(fs.ModeType|0o100) != kind|0o100 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte("\xa3dNameax" + "dSize\x01" + "fDigest\x78\x40" + string(bytes.Repeat([]byte("ab"), 32))))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var file tasks.File
		if file.UnmarshalCBOR(encoded) == nil && file != (tasks.File{}) && !filepath.IsLocal(file.Name()) {
			t.Errorf("the name %q was accepted", file.Name())
		}
	})
}
