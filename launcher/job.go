package launcher

import (
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// The parts of a job.
type (
	Job       = plan.Job
	Facet     = plan.Facet
	Host      = plan.Host
	Program   = plan.Program
	Provision = plan.Provision
)

// MaxFacets is the most facets that a job may have.
const MaxFacets = plan.MaxFacets

// What the command line needs.
var (
	AgentMain     = agent.Main
	CheckVariable = plan.CheckVariable
	MergeHosts    = plan.MergeHosts
	ParseCount    = plan.ParseCount
	ParseDuration = plan.ParseDuration
	ParseHostList = plan.ParseHostList
	ParseLanes    = plan.ParseLanes
	ParseRate     = plan.ParseRate
	ReadHostfile  = plan.ReadHostfile
	ReadJobFile   = plan.ReadJobFile
	SplitCommand  = plan.SplitCommand
)
