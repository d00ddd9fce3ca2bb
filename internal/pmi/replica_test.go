package pmi

import "testing"

func TestAReplicaAsksForAKeyOnce(t *testing.T) {
	var replica Replica
	var answer string
	server := NewServer(1, func(_ int, line string) { replica.Observe(line); answer = line })
	server.Handle(0, "cmd=put key=k value=v")
	server.Handle(0, "cmd=barrier_in")
	for i, c := range []struct {
		key, value string
		asks       bool
	}{{"k", "v", true}, {"k", "v", false}, {"absent", "", true}, {"absent", "", true}} {
		var onward string
		if answer, onward = replica.Handle("cmd=get key=" + c.key); onward != "" {
			server.Handle(0, onward)
		}
		if (onward != "") != c.asks || parseLine(answer)["value"] != c.value {
			t.Errorf("get %d: passed on %q, and was answered %q", i, onward, answer)
		}
	}
}
