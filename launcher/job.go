package launcher

import (
	"github.com/gompirun/gompi/launcher/internal/cmdline"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

// Job says what to run, and where. It may be started any number of times, also at once.
type Job struct{ settings supervisor.Settings }

// ParseJob reads the text of a job file, in YAML or JSON. See docs/job-file.md.
// Files that it names are relative to [Options.Dir].
func ParseJob(text []byte) (*Job, error) {
	job, err := plan.ParseJobText(text)
	if err != nil {
		return nil, err
	}
	return &Job{supervisor.Settings{Job: job}}, nil
}

// ParseArgs reads gompirun's arguments, such as "-n", "4", "./app". See docs/gompirun.md.
// It reads the hostfiles and job files that they name at once, from the process's working directory.
func ParseArgs(args ...string) (*Job, error) {
	settings, err := cmdline.Parse(args)
	if err != nil {
		return nil, err
	}
	return &Job{settings}, nil
}
