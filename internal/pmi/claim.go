package pmi

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// EnvAgent names the variable that holds a rank's Ticket. With it, a process reaches gompirun's
// agent on its host even if a wrapper has closed the descriptors that the rank was given.
const EnvAgent = "GOMPI_AGENT"

// AgentFD is the PMI descriptor that gompirun gives ranks. Any other is from a launcher that a rank has started.
const AgentFD = 10

// A claim is the line "PASSWORD RANK SOCKET", and its reply is "ANSWER VERDICT".
const (
	PMISocket     = "pmi" // whoever is first granted this is the rank
	ControlSocket = "control"
	Granted       = "granted"
	Refused       = "refused"
)

// Ticket says where an agent listens, and what each side says to prove itself.
type Ticket struct{ Socket, Password, Answer string }

// For returns the value of EnvAgent for a rank.
func (t Ticket) For(rank int) string {
	return strings.Join([]string{strconv.Itoa(rank), t.Password, t.Answer, t.Socket}, " ")
}

// ErrTaken says that another of the rank's processes called Init first.
var ErrTaken = errors.New("another process has taken the rank")

var errNoAgent = errors.New("no agent of gompirun's started this process")

// Claim asks the agent for one of the rank's sockets.
func Claim(socket string) (net.Conn, error) {
	words := strings.SplitN(os.Getenv(EnvAgent), " ", 4)
	if fd := os.Getenv(EnvFD); len(words) < 4 || fd != "" && fd != strconv.Itoa(AgentFD) {
		return nil, errNoAgent
	}
	rank, t := words[0], Ticket{Password: words[1], Answer: words[2], Socket: words[3]}
	conn, err := net.Dial("unix", t.Socket)
	for ; errors.Is(err, syscall.EAGAIN); conn, err = net.Dial("unix", t.Socket) { // its queue is full
		time.Sleep(10 * time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(conn, t.Password, rank, socket)
	// The agent says no more until it is spoken to.
	reply, _ := bufio.NewReader(io.LimitReader(conn, maxLine)).ReadString('\n')
	if reply == t.Answer+" "+Granted+"\n" {
		return conn, nil
	}
	conn.Close()
	if reply == t.Answer+" "+Refused+"\n" {
		return nil, ErrTaken
	}
	return nil, errors.New("gompirun's agent does not accept this process")
}
