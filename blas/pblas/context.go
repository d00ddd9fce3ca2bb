package pblas

import (
	"context"
	"fmt"
)

// SetContext makes ctx govern this rank's later collective calls on the grid. If it ends
// before or during one, that call fails with the context's error, the other ranks' calls
// fail with [mpi.ErrRevoked], and the grid can only be freed.
func (g *Grid) SetContext(ctx context.Context) { g.ctx = ctx }

// watch lets the grid's context interrupt a collective call, which must defer the
// returned function with the address of its error.
func (g *Grid) watch() (done func(*error)) {
	if g.ctx.Err() != nil {
		g.comm.Revoke()
	}
	stop := context.AfterFunc(g.ctx, g.comm.Revoke)
	return func(err *error) {
		if !stop() {
			*err = fmt.Errorf("pblas: %w", g.ctx.Err())
		}
	}
}
