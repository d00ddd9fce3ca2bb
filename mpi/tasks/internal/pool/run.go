package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gompirun/gompi/mpi"
)

var errFinished = errors.New("the pool has finished")

// Run serves a pool on this rank, and on the job's first rank also runs driver.
func Run(w *mpi.World, driver func(*Task) error, cfg Config) error {
	n := &node{world: w, alone: w.Self(), find: cfg.Find, kicked: make(chan struct{}, 1), timer: time.NewTimer(rest), blobs: newBlobs()}
	n.worker.node = n
	if err := n.connect(cfg.GPU); err != nil {
		return fmt.Errorf("starting the task pool: %w", err)
	}
	n.ctx, n.end = context.WithCancelCause(context.Background())
	defer n.disconnect()
	if n.self.InAll == 0 {
		return n.drive(driver, cfg)
	}
	n.serve(0)
	<-n.ctx.Done()
	n.serving.Wait()
	if err := context.Cause(n.ctx); !errors.Is(err, errFinished) {
		return err
	}
	n.awaitTasks()
	return nil
}

// connect gives the pool communicators of its own. Shrink is a Dup that survives early deaths.
func (n *node) connect(gpu bool) (err error) {
	n.self = member{Place: n.world.Place(), InAll: mpi.Undefined, GPU: gpu}
	var toRoot *mpi.Comm
	if n.self.Place.Optional {
		if toRoot, err = n.world.NextFacet(context.Background()); err != nil {
			return err
		}
		if n.home, err = n.world.Shrink(); err != nil {
			return err
		}
	} else {
		all, err := n.world.Port("all")
		if err != nil {
			return err
		}
		if n.home, err = all.Shrink(); err != nil {
			return err
		}
		n.self.InAll, toRoot = all.Rank(), n.home
		if first := n.home.Group().Places()[0]; first.Facet != 0 || first.Rank != 0 {
			return errors.New("the job's first rank, which runs the driver, has died")
		}
	}
	n.self.Home = n.home.Rank()
	n.near, n.far = newChannel(n.home, nearTag), newChannel(toRoot, farTag)
	return nil
}

// disconnect frees the communicators, so that reports still on their way are dropped in silence.
func (n *node) disconnect() {
	n.awaitTransfers()
	n.blobs.disk.Close()
	for _, via := range append(n.guests, n.near, n.far) {
		_ = via.comm.Free() // near and far may share one
	}
}

func (n *node) serve(farSource int) {
	n.serving.Go(n.tend)
	n.serving.Go(func() { n.fail(n.near.receive(n.ctx, mpi.AnySource, n.onMessage)) })
	n.serving.Go(func() {
		err := n.far.receive(n.ctx, farSource, n.onMessage)
		n.mu.Lock()
		defer n.mu.Unlock()
		switch {
		case n.self.Place.Optional && n.worker.term == 0 && (errors.Is(err, mpi.ErrProcFailed) || errors.Is(err, mpi.ErrOther)):
			n.end(errFinished) // it has come too late
		case errors.Is(err, mpi.ErrProcFailed):
			n.fail(fmt.Errorf("the task pool has lost the rank that runs its driver; with a journal, running the job again resumes it: %w", err))
		default:
			n.fail(err)
		}
	})
}

// awaitTasks waits for tasks that were cancelled, or whose parents were lost.
func (n *node) awaitTasks() {
	n.mu.Lock()
	for _, t := range n.worker.active {
		n.worker.interrupt(t, errFinished)
	}
	n.mu.Unlock()
	n.working.Wait()
}

// awaitTransfers waits for what background has started, once the pool has ended.
func (n *node) awaitTransfers() {
	n.mu.Lock()
	clear(n.blobs.copies)
	n.mu.Unlock()
	n.moving.Wait()
}

func (n *node) drive(driver func(*Task) error, cfg Config) (err error) {
	var journal Journal
	if cfg.OpenJournal != nil {
		journal, err = cfg.OpenJournal()
	}
	n.root = newRoot(n, journal)
	defer func() {
		if value := recover(); value != nil {
			err = panicked(value)
		}
		err = n.finish(err)
	}()
	if err != nil {
		return err
	}
	n.root.admit(n.far)
	n.serve(mpi.AnySource)
	n.serving.Go(n.admitOptional)
	t := &Task{node: n, journal: journal != nil, taskContext: taskContext{ctx: n.ctx}, comm: n.alone}
	if _, err := await(t, n.root.assembled); err != nil {
		return err
	}
	err = errGoexit
	if err = driver(t); err != nil {
		return err
	}
	if err = t.awaitChildren(); err == nil {
		t.bringHome()
	}
	return err
}

// finish closes the journal before it dismisses the other ranks, which may then abort the job.
func (n *node) finish(err error) error {
	err = cmp.Or(err, context.Cause(n.ctx))
	n.end(errFinished)
	n.serving.Wait()
	n.awaitTransfers()
	n.mu.Lock()
	if journal := n.root.journal; journal != nil {
		if closing := journal.Close(); closing != nil && !errors.Is(err, closing) {
			err = errors.Join(err, closing)
		}
	}
	why := &stop{}
	if err != nil {
		why.Failure = failuref("the task pool's driver failed: %w", err)
	}
	for _, via := range append(n.guests, n.far) {
		n.root.dismiss(via, why)
	}
	n.mu.Unlock()
	if err == nil {
		n.awaitTasks()
	}
	return err
}
