package pblas

import (
	"errors"
	"fmt"
	"hash/fnv"

	"github.com/gompirun/gompi/mpi"
)

// agree starts a collective call. It returns an error on every rank if any has found
// a problem, or if they describe the call differently. So none is left waiting.
func agree(c *mpi.Comm, call string, problem error) error {
	hash := fnv.New32a()
	hash.Write([]byte(call))
	// The maxima give the greatest and the least hash, and the first rank with a problem.
	votes := []int64{int64(hash.Sum32()), -int64(hash.Sum32()), 0}
	if problem != nil {
		votes[2] = int64(c.Size() - c.Rank())
	}
	if err := c.Allreduce(mpi.Slice(votes), mpi.Slice(votes), mpi.Max); err != nil {
		return err
	}
	if votes[2] > 0 {
		return shareProblem(c, problem, c.Size()-int(votes[2]))
	}
	if votes[0] == -votes[1] {
		return nil
	}
	first, err := mpi.BcastSlice(c, []byte(call), 0)
	if err != nil {
		return err
	}
	if call != string(first) {
		problem = fmt.Errorf("ranks disagree: rank %d calls %s, and rank 0 calls %s", c.Rank(), call, first)
	}
	return agree(c, "", problem)
}

// shareProblem gives every rank an error with the text of the root's.
func shareProblem(c *mpi.Comm, problem error, root int) error {
	var text []byte
	if problem != nil {
		problem = fmt.Errorf("pblas: %w", problem)
		text = []byte(problem.Error())
	}
	text, err := mpi.BcastSlice(c, text, root)
	if err != nil {
		return err
	}
	if c.Rank() == root {
		return problem
	}
	return errors.New(string(text))
}
