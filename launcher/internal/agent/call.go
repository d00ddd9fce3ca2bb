package agent

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/gompirun/gompi/internal/lan"
)

// EnvCall names the variable that holds a Callback. An agent that shares its standard streams
// with others, as under one srun, is given it.
const EnvCall = "GOMPI_CALL"

// callLimit is short, since a node that cannot call back is then reached by an srun of its own.
const callLimit = 10 * time.Second

// Callback says where gompirun waits for its agents.
type Callback struct {
	Secret string
	Addrs  []netip.AddrPort
}

func (c Callback) String() string {
	text := c.Secret
	for _, addr := range c.Addrs {
		text += " " + addr.String()
	}
	return text
}

// streamToGompirun greets gompirun, and returns the stream to it, or nil.
func streamToGompirun() io.ReadWriter {
	secret, list, calls := strings.Cut(os.Getenv(EnvCall), " ")
	if !calls {
		fmt.Println(Greeting)
		return struct {
			io.Reader
			io.Writer
		}{os.Stdin, os.Stdout}
	}
	go func() { _, _ = io.Copy(io.Discard, os.Stdin) }() // the agent's own file, for nodes that lack it
	var addrs []netip.AddrPort
	for word := range strings.FieldsSeq(list) {
		if addr, err := netip.ParseAddrPort(word); err == nil {
			addrs = append(addrs, addr)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), callLimit)
	defer cancel()
	node := os.Getenv("SLURMD_NODENAME")
	conn, err := lan.Dial(ctx, addrs, []byte(secret), lan.Hello{Purpose: lan.Bootstrap})
	if err != nil {
		fmt.Println("gompi-skip", node)
		return nil
	}
	fmt.Fprintf(conn, "%-*s", introductionSize, Greeting+" "+node)
	return conn
}

// introductionSize is fixed, so that the messages which follow are left unread.
const introductionSize = 320

// AnswerCall reads which node's agent has called.
func AnswerCall(conn net.Conn) (node string, err error) {
	introduction := make([]byte, introductionSize)
	if _, err := io.ReadFull(conn, introduction); err != nil {
		return "", err
	}
	node, same := strings.CutPrefix(strings.TrimSpace(string(introduction)), Greeting+" ")
	if !same {
		return "", fmt.Errorf("an agent of another release has called: %s", node)
	}
	return node, nil
}
