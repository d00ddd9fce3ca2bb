// Package program runs other programs as tasks: scripts, ordinary programs, and
// unmodified MPI programs on all the ranks of a parallel task.
//
//	var simulate = program.Register("simulate", "./simulate")
//
//	future := simulate.Submit(t, program.Call{Args: []string{"-steps", "100"}, Outputs: []string{"out.dat"}}, tasks.Ranks(4))
//
// Each rank's own code names the program, so one site cannot make another run a program
// of its choosing. No shell sees the arguments.
package program
