package launch

import "testing"

func TestSpawnedRanksTakeFreeSlots(t *testing.T) {
	u := pretendHosts(t)
	found := []string{"0 on one finds hello", "1 on two finds hello", "2 on two finds hello"}
	u.gompirun("-H", "one:2,two:2", "-n", "1", rank, "spawn").prints(found...)
	u.gompirun("-H", "one:2,two:1", "-n", "1", rank, "spawn").exits(1, "too few free slots")
	u.gompirun("-H", "one:2,dead:2", "-n", "1", rank, "spawn").exits(1, "Spawn.*host dead: .*Connection refused")
	u.write("job.yaml", "facets: [{name: a, np: 1}, {name: b, np: 1, hosts: ['one:2', 'two:2']}]\n")
	u.gompirun("-facets", "job.yaml", rank, "spawn").prints(found...)
}

func TestSpawnedRankThatDiesCountsAsAnyOther(t *testing.T) {
	u := newUser(t)
	u.gompirun("-n", "1", rank, "replace").exits(137, "spawned rank 1 on .* killed by signal 9")
	u.with("SURVIVE=1").gompirun("-n", "1", "-x", "SURVIVE", rank, "replace").exits(0, "(?s) true\n.*replaced false")
	u.start(rank, "replace").exits(1, "only gompirun can")
}
