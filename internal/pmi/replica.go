package pmi

import (
	"maps"
	"sync"
)

// Replica answers puts and gets on the ranks' own host, since the Server may be a
// continent away. It passes on a get for what it has not been given, and learns from the answer.
// It is safe from many goroutines, and its zero value is ready.
type Replica struct {
	mu    sync.RWMutex
	store map[string]string
}

// Learn takes what Server.Share gave out.
func (r *Replica) Learn(pairs map[string]string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.store == nil {
		r.store = map[string]string{}
	}
	maps.Copy(r.store, pairs)
}

// Handle takes a rank's line, and returns the answer to it and the line to pass on to the Server. Either may be "".
func (r *Replica) Handle(line string) (answer, onward string) {
	switch request := parseLine(line); request["cmd"] {
	case "put":
		return putResult, line + " answered=1"
	case "get":
		r.mu.RLock()
		defer r.mu.RUnlock()
		if _, known := r.store[request["key"]]; known {
			return getResult(r.store, request["key"]), ""
		}
		return "", line + " replica=1"
	}
	return "", line
}

// Observe takes a line on its way from the Server to a rank.
func (r *Replica) Observe(line string) {
	if reply := parseLine(line); reply["cmd"] == "get_result" && reply["rc"] == "0" && reply["key"] != "" {
		r.Learn(map[string]string{reply["key"]: reply["value"]})
	}
}
