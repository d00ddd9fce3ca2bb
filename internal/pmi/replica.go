package pmi

import (
	"maps"
	"sync"
)

// Replica answers puts and gets on the ranks' own host, since the Server may be a
// continent away. It is safe from many goroutines, and its zero value is ready.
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
		return getResult(r.store, request["key"]), ""
	}
	return "", line
}
