package train

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/gompirun/gompi/mpi"
)

// The names of a checkpoint's sections.
const (
	tensorPrefix      = "tensor/"
	residualSection   = "residual"
	anchorSection     = "outer/anchor"
	velocitySection   = "outer/velocity"
	weightSection     = "outer/weight"
	correctionSection = "outer/correction"
)

// Checkpoint writes the tensors, the step and the trainer's own state to
// Config.Checkpoint, if that is set. It is collective, and has no effect on the training.
// The first rank replaces the file atomically, so a crash leaves the old one or the new.
//
// Any number of ranks can resume from it. The same ranks with the same settings
// go on as if they had never stopped, bit for bit.
func (t *Trainer) Checkpoint() error {
	if err := t.inLoop("Checkpoint"); err != nil || t.cfg.Checkpoint == "" {
		return err
	}
	if t.outer != nil {
		if err := t.outer.receive(); err != nil {
			return err
		}
	}
	m := t.team
	facetsDiffer := t.outer != nil || t.residual != nil
	if !m.first() && (!m.leads() || !facetsDiffer) {
		return nil
	}
	c, err := t.capture(m.first())
	if err != nil {
		return err
	}
	if t.residual != nil {
		c.facets[0][residualSection] = t.residual
	}
	if !m.first() {
		return t.sendState(c, 0)
	}
	if facetsDiffer {
		c.arrangement = t.arrangement()
		for _, leader := range m.leaders[1:] {
			theirs, err := t.receiveState(leader)
			if err != nil {
				return err
			}
			c.facets = append(c.facets, theirs.facets[0])
		}
	}
	path := followLinks(t.cfg.Checkpoint)
	if err := renameio.WriteFile(path, c.encode(), 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("train: cannot write checkpoint %s: %w", path, err)
	}
	return nil
}

// followLinks returns the file that path stands for, since a rename would replace a
// symbolic link itself. Unlike filepath.EvalSymlinks, it does not need the file to exist.
func followLinks(path string) string {
	const maxLinks = 40 // Linux's limit: reading the checkpoint has refused more
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				break
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// arrangement is what must be the same for a facet's own state to be of use again.
func (t *Trainer) arrangement() string {
	return fmt.Sprintf("facets=%d compression=%v local=%t", len(t.team.leaders), t.cfg.Compression, t.stepsLocally())
}

// capture returns this rank's state: the whole, or only what may differ between facets.
func (t *Trainer) capture(whole bool) (checkpoint, error) {
	s := sections{}
	if whole || t.outer != nil {
		flat := make([]float32, t.tensors.length())
		if err := t.tensors.download(flat); err != nil {
			return checkpoint{}, err
		}
		for i, tensor := range t.tensors.tensors {
			s[tensorPrefix+tensor.Name] = t.tensors.part(flat, i)
		}
	}
	if o := t.outer; o != nil {
		s[weightSection] = []float32{o.weight}
		if o.phase == arrived {
			s[correctionSection] = o.held
		}
		if whole {
			s[anchorSection], s[velocitySection] = o.anchor, o.velocity
		}
	}
	return checkpoint{steps: t.steps, identity: t.cfg.Identity, facets: []sections{s}}, nil
}

// distribute gives every rank its state, from the first rank's file or memory.
func (t *Trainer) distribute() (err error) {
	m := t.team
	var c checkpoint
	switch {
	case m.first():
		c, err = t.sendStates()
	case m.leads():
		c, err = t.receiveState(0)
	}
	if err != nil {
		return err
	}
	var encoded []byte
	if m.leads() {
		encoded = c.encode()
	}
	if encoded, err = mpi.BcastSlice(m.facet, encoded, 0); err != nil {
		return err
	}
	if c, err = decodeCheckpoint(encoded); err != nil {
		return err
	}
	return t.restore(c)
}

// sendStates sends each other facet its state, and returns the first facet's.
func (t *Trainer) sendStates() (checkpoint, error) {
	c, found, err := t.readCheckpoint()
	if err == nil && !found {
		c, err = t.capture(true)
	}
	if err != nil {
		return c, err
	}
	sameArrangement := c.arrangement == t.arrangement() && len(c.facets) == len(t.team.leaders)
	stateOf := func(facet int) checkpoint {
		s := maps.Clone(c.facets[0])
		if sameArrangement {
			maps.Copy(s, c.facets[facet])
		} else {
			delete(s, residualSection)
		}
		return checkpoint{steps: c.steps, identity: c.identity, facets: []sections{s}}
	}
	for facet := 1; facet < len(t.team.leaders); facet++ {
		if err := t.sendState(stateOf(facet), t.team.leaders[facet]); err != nil {
			return c, err
		}
	}
	return stateOf(0), nil
}

func (t *Trainer) sendState(c checkpoint, dest int) error {
	return t.team.all.Send(mpi.Slice(c.encode()), dest, stateTag)
}

func (t *Trainer) receiveState(source int) (checkpoint, error) {
	encoded, _, err := mpi.RecvSlice[byte](t.team.all, source, stateTag)
	if err != nil {
		return checkpoint{}, err
	}
	return decodeCheckpoint(encoded)
}

func (t *Trainer) restore(c checkpoint) error {
	s := c.facets[0]
	for _, tensor := range t.tensors.tensors {
		if err := tensor.Value.Upload(s[tensorPrefix+tensor.Name]); err != nil {
			return tensor.wrap(err)
		}
	}
	copy(t.residual, s[residualSection])
	t.steps, t.cfg.Identity, t.resumed, t.outer = c.steps, c.identity, true, nil
	if !t.stepsLocally() {
		return nil
	}
	o := newOuter(t.team, t.params, t.cfg, t.residual)
	t.outer = o
	if s[anchorSection] == nil {
		return t.params.download(o.anchor)
	}
	copy(o.anchor, s[anchorSection])
	copy(o.velocity, s[velocitySection])
	if weight := s[weightSection]; weight != nil {
		o.weight = weight[0]
	}
	if copy(o.held, s[correctionSection]) > 0 {
		o.phase = arrived
	}
	return nil
}

// readCheckpoint finds one only on the trainer's first start.
func (t *Trainer) readCheckpoint() (c checkpoint, found bool, err error) {
	path := t.cfg.Checkpoint
	if t.resumed || path == "" {
		return c, false, nil
	}
	encoded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, false, checkWritable(followLinks(path))
	} else if err != nil {
		return c, false, fmt.Errorf("train: cannot read the checkpoint file: %w", err)
	}
	if c, err = decodeCheckpoint(encoded); err == nil {
		err = t.checkFit(c)
	}
	if err != nil {
		return c, false, fmt.Errorf("train: checkpoint %s %w; name another file, or remove this one to start afresh", path, err)
	}
	fmt.Fprintf(t.cfg.Log, "train: resuming from %s at step %d\n", path, c.steps)
	return c, true, nil
}

// checkWritable fails now rather than after hours of training.
func checkWritable(path string) error {
	dir := filepath.Dir(path)
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		var trial *renameio.PendingFile
		if trial, err = renameio.TempFile(dir, path); err == nil {
			return trial.Cleanup()
		}
	}
	return fmt.Errorf("train: cannot write checkpoint %s: %w", path, err)
}

func (t *Trainer) checkFit(c checkpoint) error {
	if c.identity != t.cfg.Identity {
		return fmt.Errorf("is of the run %q, and this is %q", c.identity, t.cfg.Identity)
	}
	n := t.params.length()
	lengths := map[string]int{residualSection: n, anchorSection: n, velocitySection: n, correctionSection: n, weightSection: 1}
	for _, tensor := range t.tensors.tensors {
		lengths[tensorPrefix+tensor.Name] = tensor.Value.Len()
		if _, ok := c.facets[0][tensorPrefix+tensor.Name]; !ok {
			return fmt.Errorf("lacks the tensor %q", tensor.Name)
		}
	}
	for _, s := range c.facets {
		// Backward, since the tensors sort last and explain a mismatch best.
		for _, section := range slices.Backward(slices.Sorted(maps.Keys(s))) {
			name := strings.TrimPrefix(section, tensorPrefix)
			if want, ok := lengths[section]; !ok {
				return fmt.Errorf("has a tensor %q that the program lacks", name)
			} else if len(s[section]) != want {
				return fmt.Errorf("has %d values of %q, and the program has %d", len(s[section]), name, want)
			}
		}
	}
	return nil
}
