package agent

import (
	"os"
	"slices"
)

// feed writes standard input to the ranks that take it, and stops asking for more when all have stopped reading.
func feed(ranks []*os.File, conn *Conn) *Queue[Input] {
	return NewQueue(func(batch []Input) {
		for _, in := range batch {
			ranks = slices.DeleteFunc(ranks, func(to *os.File) bool {
				_, err := to.Write(in.Data)
				if err != nil || in.End {
					to.Close()
				}
				return err != nil || in.End
			})
			conn.Send(InputTaken{Last: len(ranks) == 0})
		}
	})
}
