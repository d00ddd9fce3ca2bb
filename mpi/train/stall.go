package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gompirun/gompi/mpi"
)

// watch explains a step that takes too long. Until then it sends nothing: the rank
// that waits asks the others which gradients they have, and a goroutine on each answers.
// That goroutine also notices when another rank revokes the team.
type watch struct {
	team    *team
	params  layout
	cfg     Config
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	timer   *time.Timer

	mu        sync.Mutex // guards the rest
	step      int
	fusion    *fusion // nil until the loop starts
	left      bool    // the loop has returned
	explained int     // the last step that some rank has asked about
}

// progress is a rank's answer to a question about a step.
type progress struct {
	About, Step int
	Ready       []bool
	Left        bool
}

// answerTime is how long a rank has to answer before it is called silent.
const answerTime = 5 * time.Second

func startWatch(m *team, params layout, cfg Config) *watch {
	w := &watch{team: m, params: params, cfg: cfg, explained: -1}
	w.ctx, w.cancel = context.WithCancel(context.Background())
	w.running.Go(w.serve)
	return w
}

func (w *watch) stop() {
	w.cancel()
	w.running.Wait()
}

// publish begins a step, with no gradient ready.
func (w *watch) publish(step int, f *fusion) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.step, w.fusion = step, f
	f.reset()
}

// leave notes that this rank will take no more steps.
func (w *watch) leave() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.left = true
}

// followUser revokes the team when the program revokes its own communicator.
func (w *watch) followUser() {
	w.running.Go(func() {
		c := w.team.user.WithContext(w.ctx).Idle()
		if _, err := c.Probe(c.Rank(), mpi.MaxTag); errors.Is(err, mpi.ErrRevoked) {
			w.team.revoke()
		}
	})
}

func (w *watch) serve() {
	c := w.team.all.WithContext(w.ctx)
	for {
		var about int
		status, err := c.Idle().Recv(mpi.Value(&about), mpi.AnySource, queryTag)
		if err != nil {
			if w.ctx.Err() == nil {
				w.team.revoke()
			}
			return
		}
		w.mu.Lock()
		answer := progress{About: about, Step: w.step, Left: w.left}
		if w.fusion != nil {
			answer.Ready = w.fusion.readiness()
		}
		w.explained = about
		w.mu.Unlock()
		_ = mpi.SendGob(c, answer, status.Source, answerTag) // Step reports a death
	}
}

// arm starts the clock on a step. Later ranks wait a little longer, so that one report serves all.
func (w *watch) arm(facetOnly bool) {
	all := w.team.all
	if w.cfg.StallAfter <= 0 || all.Size() == 1 {
		return
	}
	step, after := w.step, w.cfg.StallAfter+min(w.cfg.StallAfter, answerTime)*time.Duration(all.Rank())/time.Duration(all.Size())
	w.running.Add(1)
	w.timer = time.AfterFunc(after, func() {
		defer w.running.Done()
		w.explain(step, after, facetOnly)
	})
}

func (w *watch) disarm() {
	if w.timer != nil && w.timer.Stop() {
		w.running.Done()
	}
}

func (w *watch) explain(step int, waited time.Duration, facetOnly bool) {
	w.mu.Lock()
	known, f := w.explained == step, w.fusion
	w.mu.Unlock()
	if known {
		return
	}
	lacking, silent, left := w.survey(step, facetOnly)
	if len(left) > 0 {
		f.fail(fmt.Errorf("train: step %d cannot end, since %s left the loop before it: every rank must take the same number of steps",
			step, w.team.describe(left...)))
		w.team.revoke()
		return
	}
	var causes []string
	for i, ranks := range slices.Backward(lacking) {
		if len(ranks) > 0 {
			causes = append(causes, fmt.Sprintf("gradient %q is missing from %s", w.params.tensors[i].Name, w.team.describe(ranks...)))
		}
	}
	cause := list(causes, "; ")
	switch {
	case w.ctx.Err() != nil:
		return
	case len(silent) > 0:
		cause = list(append([]string{"no answer from " + w.team.describe(silent...)}, causes...), "; ")
	case cause == "":
		cause = "every gradient is ready, so a rank has yet to call Step, or a link is slow"
	}
	fmt.Fprintf(w.cfg.Log, "train: %s has waited %v in step %d: %s. Check that every rank takes the same number of steps; GOMPI_STALL sets when this is reported.\n",
		w.team.describe(w.team.all.Rank()), waited.Round(100*time.Millisecond), step, cause)
}

// survey returns the ranks that lack each parameter's gradient, those that do not answer, and those that will never take the step.
func (w *watch) survey(step int, facetOnly bool) (lacking [][]int, silent, left []int) {
	m := w.team
	ctx, cancel := context.WithTimeout(w.ctx, answerTime)
	defer cancel()
	c, asked := m.all.WithContext(ctx), map[int]bool{}
	for rank, place := range m.places {
		if rank != c.Rank() && (!facetOnly || place.Facet == m.places[c.Rank()].Facet) {
			asked[rank] = true
			_ = c.Send(mpi.Value(&step), rank, queryTag) // it then counts as silent
		}
	}
	lacking = make([][]int, len(w.params.tensors))
	for len(asked) > 0 {
		answer, status, err := mpi.RecvGob[progress](c.Idle(), mpi.AnySource, answerTag)
		if err != nil {
			break
		}
		if answer.About != step {
			continue
		}
		delete(asked, status.Source)
		if answer.Left && answer.Step <= step {
			left = append(left, status.Source)
		}
		for i := range lacking {
			if answer.Step < step || answer.Step == step && (answer.Ready == nil || !answer.Ready[i]) {
				lacking[i] = append(lacking[i], status.Source)
			}
		}
	}
	for _, ranks := range lacking {
		slices.Sort(ranks)
	}
	return lacking, slices.Sorted(maps.Keys(asked)), left
}
