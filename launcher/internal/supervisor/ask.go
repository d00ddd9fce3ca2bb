package supervisor

import (
	"context"
	"fmt"

	"github.com/gompirun/gompi/launcher/internal/agent"
)

// deliver passes on a message from the agent.
func (h *agentConn) deliver(m agent.Message) {
	if data, ok := m.(agent.StreamData); ok {
		h.streams.Deliver(data)
	} else if take := h.asking.Load(); take == nil || !(*take)(m) {
		h.inbox <- m
	}
}

// ask waits for an answer. An agent is asked one question at a time.
func ask[Answer agent.Message](ctx context.Context, h *agentConn, question agent.Message) (none Answer, err error) {
	answers := make(chan Answer, 1)
	take := func(m agent.Message) bool {
		answer, ok := m.(Answer)
		if ok {
			h.asking.Store(nil)
			answers <- answer
		}
		return ok
	}
	h.asking.Store(&take)
	h.conn.Send(question)
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
		return none, ctx.Err()
	case <-h.ended:
		return none, h.explain(context.Canceled)
	}
}

// explain replaces the error of a stream with the cause, if that is the loss of the agent.
func (h *agentConn) explain(err error) error {
	select {
	case <-h.ended:
		if err != nil {
			return fmt.Errorf("lost the connection: %w", h.loss)
		}
	default:
	}
	return err
}
