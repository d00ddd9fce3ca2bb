package pool

import (
	"io"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// Config is one rank's settings.
type Config struct {
	GPU bool
	// OpenJournal, if set, is called at the root.
	OpenJournal func() (Journal, error)
	// Find returns the function of a name, or nil.
	Find func(name string) *Function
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

// Function is a registered function. It has either Run, or RunBatch and BatchSize.
type Function struct {
	Run       func(*Task, Argument) (Result, error)
	RunBatch  func(*Task, []Argument) ([]Result, error)
	BatchSize int
	// AtOnce, if above 1, is how many calls or batches may share a rank.
	AtOnce int
}

// Argument is what a call is given.
type Argument struct {
	Encoded []byte
	Inputs  []Input
	Gather  bool // the argument is the list of the inputs' values
}

// Result is an encoded value, and the files that it names.
type Result struct {
	Encoded []byte
	Files   []*File
}

// Journal remembers finished tasks. Only Read is called concurrently with its other methods.
type Journal interface {
	// Resumed reports whether an earlier run left results.
	Resumed() bool
	// Lookup finds the result of an earlier run's task, or of a nested task of this run.
	Lookup(Key) (value []byte, blobs []store.Blob, found bool, err error)
	// Read copies out a blob, or fails with fs.ErrNotExist.
	Read(b store.Blob, to io.Writer) error
	// Append may return before the record is safe, but keeps records in order.
	Append(Record) error
	// Show replaces the list of unfinished tasks, and does not wait.
	Show([]Pending)
	// Instructions returns those that users have given since the last call. The first call has earlier runs' too.
	Instructions() []Instruction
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
	Value       []byte // nil if it is large and Transient
	Blobs       []store.Blob
	Transient   bool
	Failure     *Failure

	Submitted, Started, Ended int64 // Unix nanoseconds

	files map[store.Blob]store.Reader
}

// Files returns the open files of the result. The journal closes them.
func (r *Record) Files() map[store.Blob]store.Reader { return r.files }

func newRecord(c *call, o *outcome) Record {
	r := Record{
		Key: c.Key, Parent: c.Spec.Parent, Name: c.Spec.Func, Args: c.Args, Ranks: c.width(),
		Place: o.Place, Attempts: o.Attempts, Value: o.Value, Blobs: o.Blobs, Transient: c.Spec.Transient, Failure: o.Failure,
		Submitted: c.Submitted, Started: o.Started, Ended: o.Ended,
	}
	for _, input := range c.inputs() {
		if input.Key != (Key{}) {
			r.Inputs = append(r.Inputs, input.Key)
		}
	}
	return r
}
