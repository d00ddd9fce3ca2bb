package supervisor

import "github.com/gompirun/gompi/internal/control"

// nameNotice takes a rank's request about a port's name to the first facet, which keeps the job's names, or the reply back.
type nameNotice struct {
	Rank    int              `json:"rank"`
	Request *control.Request `json:"request,omitempty"`
	Reply   *control.Reply   `json:"reply,omitempty"`
}

func (f *facet) hearRequest(i int, request control.Request) {
	switch {
	case request.Spawn != nil:
		f.spawns.waiting = append(f.spawns.waiting, &spawn{parent: i, request: request})
		f.nextSpawn()
	case request.Name == nil:
	case f.index == 0:
		f.tellRank(i, control.Message{Reply: f.serveName(request)})
	default:
		f.tell(0, notice{Name: &nameNotice{Rank: i, Request: &request}})
	}
}

func (f *facet) hearName(from int, n nameNotice) {
	switch {
	case n.Request != nil && n.Request.Name != nil:
		f.tell(from, notice{Name: &nameNotice{Rank: n.Rank, Reply: f.serveName(*n.Request)}})
	case n.Reply != nil && uint(n.Rank) < uint(len(f.ranks)):
		f.tellRank(n.Rank, control.Message{Reply: n.Reply})
	}
}

func (f *facet) serveName(request control.Request) *control.Reply {
	reply := f.names.Serve(*request.Name)
	reply.ID = request.ID
	return &reply
}
