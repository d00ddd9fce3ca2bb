package plan

import (
	"path"
	"slices"
	"strings"
)

// Files says which files move between sites. Its patterns are relative to the job's directory.
//
// At the site of the first facet they say what to send and collect. At another
// site they say what its user allows: what it takes, and what it gives.
type Files struct {
	Send, Collect []string
	// Portable says that far hosts are not expected to have the job's directory, even if no pattern is given.
	Portable bool
	// OwnFolder has a site that takes files work in a folder made for the job.
	OwnFolder bool
	// Source is the job file, which nothing may replace.
	Source string
}

// Move reports whether the job brings its files to far hosts.
func (f Files) Move() bool { return f.Portable || f.Send != nil || f.Collect != nil }

var scriptExtensions = []string{".py", ".sh", ".bash", ".r", ".jl", ".pl", ".rb", ".lua", ".tcl", ".js"}

// Script returns the script that the program is or runs, as the command names it, or "".
func (p Program) Script() string {
	for _, word := range p.Args {
		if !strings.HasPrefix(word, "-") && slices.Contains(scriptExtensions, strings.ToLower(path.Ext(word))) {
			return word
		}
	}
	return ""
}
