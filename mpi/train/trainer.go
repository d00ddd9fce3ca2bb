package train

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gompirun/gompi/mpi"
)

// Optimizer is the program's own rule for changing the parameters.
type Optimizer interface {
	// Update changes the parameters by their gradients, which hold the average over the
	// ranks. step counts from 0. Whatever else it remembers must be among the trainer's tensors.
	Update(step int) error
}

// Trainer is one rank's part of a distributed optimiser. Its methods are for one
// goroutine, except that many may call Ready at once.
type Trainer struct {
	comm      *mpi.Comm
	optimizer Optimizer
	tensors   layout
	params    layout // the tensors that have gradients
	cfg       Config

	steps   int
	resumed bool // the checkpoint, if any, has been read

	// Run makes these anew for each team.
	team     *team
	watch    *watch
	fusion   *fusion
	outer    *outer    // nil if the facets step together
	residual []float32 // a leader's error feedback, or nil
}

// New returns a trainer of the given tensors on the ranks of c, which is usually
// the port "all". List the parameters in the order of the forward pass, and the same
// on every rank. New involves no other rank.
func New(c *mpi.Comm, optimizer Optimizer, tensors []Tensor, cfg Config) (*Trainer, error) {
	if c == nil || c.IsInter() || optimizer == nil {
		return nil, errors.New("train: New needs an optimizer, and a communicator of one group")
	}
	t := &Trainer{comm: c, optimizer: optimizer}
	var err error
	if t.cfg, err = cfg.withDefaults(); err != nil {
		return nil, err
	}
	if t.tensors, err = layOut(slices.Clone(tensors)); err != nil {
		return nil, err
	}
	t.params, _ = layOut(slices.DeleteFunc(slices.Clone(tensors), func(t Tensor) bool { return t.Grad == nil }))
	return t, nil
}

// Run gives every rank the first rank's tensors, or the checkpoint's, then calls
// loop and finally Merge. It is collective. Ready, Step, Merge and Checkpoint work
// only inside loop, which should return their errors, wrapped or not.
//
// If the job uses [mpi.WithSurvival] and ranks die, Run gives those left the state
// of the first of them, as of the last step that it completed, and calls loop again.
// So loop must take its position from Steps and its ranks from Comm.
//
// Any other error is returned at once, and should end the job.
func (t *Trainer) Run(loop func() error) error {
	if t.team != nil {
		return errors.New("train: Run was called inside Run")
	}
	defer func() { t.team = nil }()
	for lost := ""; ; {
		m, err := newTeam(t.comm)
		if err != nil {
			return err
		}
		if lost, err = t.conclude(m, t.attempt(m, lost, loop)); lost == "" {
			return err
		}
	}
}

// attempt runs loop on one team, and leaves nothing running.
func (t *Trainer) attempt(m *team, lost string, loop func() error) (err error) {
	t.team, t.fusion, t.watch = m, nil, startWatch(m, t.params, t.cfg)
	finished := false
	defer func() {
		if !finished {
			m.revoke()
		}
		if t.fusion != nil {
			t.fusion.running.Wait()
		}
		if t.outer != nil {
			t.outer.abandon()
		}
	}()
	if err := t.assemble(); err != nil {
		return err
	}
	if err := t.distribute(); err != nil {
		return err
	}
	if lost != "" && m.first() {
		fmt.Fprintf(t.cfg.Log, "train: lost %s; the %d left go on from step %d\n", lost, m.all.Size(), t.steps)
	}
	t.watch.publish(t.steps, t.fusion)
	if err := loop(); err != nil {
		return err
	}
	if slices.Contains(t.fusion.readiness(), true) {
		return errors.New("train: the loop called Ready and returned without Step")
	}
	err = t.Merge()
	finished = err == nil
	return err
}

// conclude ends a team. It names the dead if the others are to try again, which all decide alike.
func (t *Trainer) conclude(m *team, err error) (lost string, _ error) {
	defer m.free()
	defer t.watch.stop()
	if err != nil && !errors.Is(err, mpi.ErrProcFailed) && !errors.Is(err, mpi.ErrRevoked) {
		return "", err
	}
	finished, disagreement := m.all.Agree(err == nil)
	if !finished && disagreement == nil {
		// A rank may have died just after it voted, with messages still on their way.
		_, disagreement = m.all.Agree(false)
	}
	switch died := errors.Is(disagreement, mpi.ErrProcFailed); {
	case disagreement != nil && !died:
		return "", fmt.Errorf("train: a rank has left the training: %w", disagreement)
	case finished:
		return "", nil
	case died:
		return m.describe(m.all.Failed()...), nil
	case err == nil:
		return "", errors.New("train: the loop failed on another rank")
	}
	return "", err
}

// assemble builds the means to sum over the team.
func (t *Trainer) assemble() (err error) {
	m := t.team
	if err := t.compareRanks(); err != nil {
		return err
	}
	if err := m.split(); err != nil {
		return err
	}
	manyFacets := len(m.leaders) > 1
	t.residual = nil
	if manyFacets && m.leads() && t.cfg.Compression == Int8 {
		t.residual = make([]float32, t.params.length())
	}
	t.fusion, err = newFusion(m, t.params, t.cfg, manyFacets && !t.stepsLocally(), t.residual)
	return err
}

func (t *Trainer) stepsLocally() bool { return len(t.team.leaders) > 1 && t.cfg.LocalSteps > 1 }

// compareRanks checks this rank's tensors and settings against the first rank's, and adopts its checkpoint file.
func (t *Trainer) compareRanks() error {
	own := []string{fmt.Sprintf("Compression %v, LocalSteps %d, OuterRate %v, OuterMomentum %v and FusionBytes %d",
		t.cfg.Compression, t.cfg.LocalSteps, t.cfg.OuterRate, t.cfg.OuterMomentum, t.cfg.FusionBytes)}
	for _, tensor := range t.tensors.tensors {
		kind := "parameter"
		if tensor.Grad == nil {
			kind = "state"
		}
		own = append(own, fmt.Sprintf("%s %q of length %d", kind, tensor.Name, tensor.Value.Len()))
	}
	own = append(own, "no more tensors")
	first, err := mpi.BcastGob(t.team.all, append(own, t.cfg.Checkpoint), 0)
	if err != nil {
		return err
	}
	t.cfg.Checkpoint = first[len(first)-1]
	for i := range own {
		if own[i] != first[i] {
			return fmt.Errorf("train: %s has %s where %s has %s: give all ranks the same tensors and settings",
				t.team.describe(t.team.all.Rank()), own[i], t.team.describe(0), first[i])
		}
	}
	return nil
}

func (t *Trainer) inLoop(call string) error {
	if t.team == nil {
		return fmt.Errorf("train: %s works only inside the loop that is passed to Run", call)
	}
	return nil
}

// Comm returns a communicator of the ranks that train, for the loop's own calls.
// It is valid until loop returns, and nil outside Run.
func (t *Trainer) Comm() *mpi.Comm {
	if t.team == nil {
		return nil
	}
	return t.team.user
}

// Peers returns the part of Comm with which this rank shares each step: its facet
// if facets take local steps, and otherwise all of it. Metrics averaged over it add
// no wait for another facet.
func (t *Trainer) Peers() *mpi.Comm {
	if t.team != nil && t.stepsLocally() {
		return t.team.facet
	}
	return t.Comm()
}

// Steps returns the number of completed steps, with those before the checkpoint.
func (t *Trainer) Steps() int { return t.steps }

// Ready says that a tensor's gradient is final for this step, so that its sum can
// start while the backward pass goes on. Calls are optional, and each rank may make
// them in its own order. Step reports a wrong name.
func (t *Trainer) Ready(name string) {
	if t.team != nil {
		t.fusion.offer(name)
	}
}

// Step replaces each gradient by its sum over the ranks, divided by the sum of their
// samples, and then calls the optimiser. It is collective. With local steps, the sums
// cover the facet.
//
// So if each gradient is a sum over the rank's samples, the result is the mean over
// the global batch, however unevenly that was shared. A rank with no samples passes 0
// and zeros. For the plain mean of the ranks' gradients, pass 1.
func (t *Trainer) Step(samples int) error {
	if err := t.inLoop("Step"); err != nil {
		return err
	}
	if samples < 0 {
		return fmt.Errorf("train: Step was given %d samples", samples)
	}
	t.watch.arm(t.stepsLocally())
	total, err := t.fusion.finish(float32(samples))
	t.watch.disarm()
	if err != nil {
		return err
	}
	t.watch.publish(t.steps+1, t.fusion)
	if err := t.optimizer.Update(t.steps); err != nil {
		return err
	}
	t.steps++
	if t.outer == nil {
		return nil
	}
	return t.outer.afterStep(t.steps, total)
}

// Merge gives facets that take local steps the mean of their parameters, as before
// an evaluation. It is collective. Without local steps they are equal, and it does nothing.
func (t *Trainer) Merge() error {
	if err := t.inLoop("Merge"); err != nil || t.outer == nil {
		return err
	}
	return t.outer.merge()
}
