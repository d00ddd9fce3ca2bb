package pool

import "github.com/gompirun/gompi/mpi"

// Config is one rank's settings.
type Config struct {
	GPU bool
	// OpenJournal, if set, is called at the root.
	OpenJournal func() (Journal, error)
	// Find returns the function of a name, or nil.
	Find func(name string) Body
}

// Option changes a Config. It hides its function, through which users of package tasks could reach Config's fields.
type Option struct{ apply func(*Config) }

// NewOption returns the Option that calls apply.
func NewOption(apply func(*Config)) Option { return Option{apply} }

// Apply changes cfg, unless o is the zero Option.
func (o Option) Apply(cfg *Config) {
	if o.apply != nil {
		o.apply(cfg)
	}
}

// Body runs a task, from encoded arguments to an encoded result.
type Body func(t *Task, args []byte, inputs []Input) ([]byte, error)

// Journal remembers finished tasks. Its methods are not called concurrently.
type Journal interface {
	// Resumed reports whether an earlier run left results.
	Resumed() bool
	// Lookup finds the result of an earlier run's task, or of a nested task of this run.
	Lookup(Key) (value []byte, found bool, err error)
	// Append may return before the record is safe, but keeps records in order.
	Append(Record) error
	Close() error
}

// Record describes a finished task.
type Record struct {
	Key, Parent Key // Parent is zero for the driver's tasks
	Name        string
	Args        []byte
	Inputs      []Key
	Ranks       int
	Place       *mpi.Place // of its first rank; nil if it did not run
	Attempts    int
	Value       []byte
	Failure     *Failure

	Submitted, Started, Ended int64 // Unix nanoseconds
}

func newRecord(c *call, o *outcome) Record {
	r := Record{
		Key: c.Key, Parent: c.Spec.Parent, Name: c.Spec.Func, Args: c.Args, Ranks: c.width(),
		Place: o.Place, Attempts: o.Attempts, Value: o.Value, Failure: o.Failure,
		Submitted: c.Submitted, Started: o.Started, Ended: o.Ended,
	}
	for _, input := range c.inputs() {
		r.Inputs = append(r.Inputs, input.Key)
	}
	return r
}
