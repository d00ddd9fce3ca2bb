// Package tasks runs Go functions on a pool of MPI ranks, across facets, and survives the loss of ranks.
//
// [Register] a function, call [Main] or [Run] on every rank, and submit calls
// from the driver, which runs on the job's first rank:
//
//	var square = tasks.Register("square", func(_ *tasks.Task, x int) (int, error) { return x * x, nil })
//
//	func main() {
//		tasks.Main(func(t *tasks.Task) error {
//			y, err := square.Submit(t, 7).Get()
//			fmt.Println(y)
//			return err
//		})
//	}
//
// A task may take futures and files as arguments, submit tasks of its own, and ask for
// several [Ranks]. Large results stay where they were made, and tasks go to them.
// Package journal lets a job be steered, and resume once it has died. Package program
// runs other programs as tasks.
//
// Tasks must be safe to repeat. Those of a lost rank or facet run again, though
// each future gets only one result.
package tasks
