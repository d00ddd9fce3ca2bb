package pmi

import (
	"strconv"
	"strings"
)

// Server is the launcher's side of PMI for one facet. It does no input or output
// of its own, and is for one goroutine.
type Server struct {
	// Share, if set, takes what has been put since the last barrier, just before the next opens.
	Share func(pairs map[string]string)

	reply   func(rank int, line string)
	store   map[string]string
	fresh   map[string]string // for Share
	waiting []bool            // at the barrier
	gone    []bool
	absent  int // living ranks that are not at the barrier
}

// Event is what a request means to the launcher.
type Event struct {
	Kind EventKind
	Code int // for Aborted
}

// EventKind tells events apart.
type EventKind int

// The kinds of event.
const (
	Nothing EventKind = iota
	Joined
	ForeignJoined // by another MPI library, which gets no answer
	Aborted
	Finalized
)

// NewServer returns a server that answers through reply, which must not block. Lines end in a newline.
func NewServer(size int, reply func(rank int, line string)) *Server {
	return &Server{reply: reply, store: map[string]string{}, fresh: map[string]string{}, waiting: make([]bool, size), gone: make([]bool, size), absent: size}
}

// Handle serves one line from rank.
func (s *Server) Handle(rank int, line string) Event {
	switch request := parseLine(line); request["cmd"] {
	case "init":
		if request["gompi"] == "" {
			return Event{Kind: ForeignJoined}
		}
		s.reply(rank, "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n")
		return Event{Kind: Joined}
	case "get_my_kvsname":
		s.reply(rank, "cmd=my_kvsname kvsname=gompi\n")
	case "put":
		s.store[request["key"]], s.fresh[request["key"]] = request["value"], request["value"]
		if request["answered"] == "" {
			s.reply(rank, putResult)
		}
	case "get":
		result := getResult(s.store, request["key"])
		if request["replica"] != "" {
			result = strings.TrimSuffix(result, "\n") + " key=" + request["key"] + "\n"
		}
		s.reply(rank, result)
	case "barrier_in":
		if !s.waiting[rank] && !s.gone[rank] {
			s.waiting[rank] = true
			s.arrive()
		}
	case "abort":
		code, err := strconv.Atoi(request["exitcode"])
		if err != nil {
			code = 1
		}
		return Event{Kind: Aborted, Code: code}
	case "finalize":
		s.reply(rank, "cmd=finalize_ack\n")
		return Event{Kind: Finalized}
	default:
		s.reply(rank, "cmd=unknown rc=-1 msg=unknown_command\n")
	}
	return Event{}
}

const putResult = "cmd=put_result rc=0\n"

func getResult(store map[string]string, key string) string {
	if value, ok := store[key]; ok {
		return "cmd=get_result rc=0 value=" + value + "\n"
	}
	return "cmd=get_result rc=-1 msg=key_not_found\n"
}

// Leave makes rank count as arrived at this barrier and all later ones.
func (s *Server) Leave(rank int) {
	if s.gone[rank] {
		return
	}
	s.gone[rank] = true
	if s.waiting[rank] {
		s.waiting[rank] = false
		return
	}
	s.arrive()
}

func (s *Server) arrive() {
	if s.absent--; s.absent > 0 {
		return
	}
	if s.Share != nil {
		s.Share(s.fresh)
	}
	s.fresh = map[string]string{}
	for rank, waiting := range s.waiting {
		if waiting {
			s.waiting[rank] = false
			s.absent++
			s.reply(rank, "cmd=barrier_out\n")
		}
	}
}
