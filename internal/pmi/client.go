package pmi

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// abortWait is how long Abort gives the launcher to end this process. A rank that
// left first would be blamed for an early exit, with another code.
const abortWait = 2 * time.Second

// Client is one rank's connection to its launcher. It is safe from many goroutines.
type Client struct {
	rank, size int
	conn       net.Conn
	store      string
	replies    chan fields   // closed when the connection ends
	leaving    atomic.Bool   // the connection's end is expected
	afterClose func()        // stops the server that rank 0 runs, if it does
	ended      chan struct{} // closed when the reader has returned

	mu     sync.Mutex // one exchange at a time
	broken error
}

// open greets the launcher. lost, if not nil, hears that the job has ended around this rank.
func open(ctx context.Context, conn net.Conn, rank, size int, lost func(code int, cause string)) (*Client, error) {
	c := &Client{rank: rank, size: size, conn: conn, replies: make(chan fields, 1), ended: make(chan struct{})}
	go c.read(lost)
	// Other launchers ignore the last field. By its absence gompirun knows another MPI library.
	_, err := c.exchange(ctx, "cmd=init pmi_version=1 pmi_subversion=1 gompi=1", "response_to_init")
	if err == nil {
		var reply fields
		reply, err = c.exchange(ctx, "cmd=get_my_kvsname", "my_kvsname")
		c.store = reply["kvsname"]
	}
	if err != nil {
		c.hangUp()
		return nil, fmt.Errorf("greeting the launcher: %w", err)
	}
	return c, nil
}

func (c *Client) read(lost func(code int, cause string)) {
	defer close(c.ended)
	defer close(c.replies)
	code, cause := 1, "lost the connection to rank 0"
	for lines := NewScanner(c.conn); lines.Scan(); {
		reply := parseLine(lines.Text())
		if reply["cmd"] == "abort" {
			code, _ = strconv.Atoi(reply["exitcode"])
			cause, _ = url.QueryUnescape(reply["cause"])
			break
		}
		select {
		case c.replies <- reply:
		default: // nobody asked
		}
	}
	if lost != nil && !c.leaving.Load() {
		lost(code, cause)
	}
}

func (c *Client) exchange(ctx context.Context, request, want string) (fields, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.broken != nil {
		return nil, c.broken
	}
	if _, err := io.WriteString(c.conn, request+"\n"); err != nil {
		c.broken = fmt.Errorf("the launcher is gone: %w", err)
		return nil, c.broken
	}
	select {
	case <-ctx.Done():
		c.broken = context.Cause(ctx) // the late reply would be taken for the next one
	case reply, ok := <-c.replies:
		switch {
		case !ok:
			c.broken = errors.New("the launcher closed its connection")
		case reply["cmd"] != want:
			c.broken = fmt.Errorf("the launcher answered %q where %q was due", reply["cmd"], want)
		case reply["rc"] != "" && reply["rc"] != "0":
			return nil, fmt.Errorf("the launcher refused: %s (code %s)", reply["msg"], reply["rc"])
		default:
			return reply, nil
		}
	}
	return nil, c.broken
}

// Rank returns this process's rank in its facet.
func (c *Client) Rank() int { return c.rank }

// Size returns the number of ranks in the facet.
func (c *Client) Size() int { return c.size }

func chunkKey(key string, index int) string { return url.QueryEscape(key) + "." + strconv.Itoa(index) }

// Put stores value, which the others can Get after the next Barrier. A key is put once.
func (c *Client) Put(key string, value []byte) error {
	text := base64.RawURLEncoding.EncodeToString(value)
	for index := 0; ; index++ {
		// The first letter tells whether more follows, and keeps the value from being empty.
		chunk, last := "e"+text, true
		if len(text) > chunkSize {
			chunk, text, last = "m"+text[:chunkSize], text[chunkSize:], false
		}
		name := chunkKey(key, index)
		if len(name) >= maxKey {
			return fmt.Errorf("key %q is too long for PMI", key)
		}
		request := fmt.Sprintf("cmd=put kvsname=%s key=%s value=%s", c.store, name, chunk)
		if _, err := c.exchange(context.Background(), request, "put_result"); err != nil {
			return fmt.Errorf("publishing %q: %w", key, err)
		}
		if last {
			return nil
		}
	}
}

// Get returns what a rank put under key before the last Barrier.
func (c *Client) Get(key string) ([]byte, error) {
	var text strings.Builder
	for index, more := 0, true; more; index++ {
		request := fmt.Sprintf("cmd=get kvsname=%s key=%s", c.store, chunkKey(key, index))
		reply, err := c.exchange(context.Background(), request, "get_result")
		if err == nil && reply["value"] == "" {
			err = errors.New("no rank has published it")
		}
		if err != nil {
			return nil, fmt.Errorf("looking up %q: %w", key, err)
		}
		more = reply["value"][0] == 'm'
		text.WriteString(reply["value"][1:])
	}
	return base64.RawURLEncoding.DecodeString(text.String())
}

// Barrier waits for every rank of the facet. If ctx ends it, the client is of no further use.
func (c *Client) Barrier(ctx context.Context) error {
	_, err := c.exchange(ctx, "cmd=barrier_in", "barrier_out")
	return err
}

// Abort asks the launcher to end the job with code. If it returns, the caller should exit.
func (c *Client) Abort(code int) {
	c.leaving.Store(true)
	if _, err := fmt.Fprintf(c.conn, "cmd=abort exitcode=%d\n", code); err != nil {
		return
	}
	select {
	case <-c.ended:
	case <-time.After(abortWait):
	}
}

// Close tells the launcher that this rank has finished.
func (c *Client) Close() error {
	c.leaving.Store(true)
	_, err := c.exchange(context.Background(), "cmd=finalize", "finalize_ack")
	c.hangUp()
	if c.afterClose != nil {
		c.afterClose()
	}
	return err
}

func (c *Client) hangUp() {
	c.leaving.Store(true)
	c.conn.Close()
	<-c.ended
}
