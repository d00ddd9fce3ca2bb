package supervisor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

func (p *Process) firstSet(names ...string) string {
	for _, name := range names {
		if value := p.getenv(name); value != "" {
			return value
		}
	}
	return ""
}

// facetEnvironment lists what is set for a facet's ranks on every host. Later settings win.
func (s *site) facetEnvironment(f *plan.Facet) []string {
	env := slices.DeleteFunc(s.childEnvironment(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == agent.EnvCache || name == "GOMPI_SECRET" || name != "GOMAXPROCS" && !strings.HasPrefix(name, "GOMPI_")
	})
	if f.Net != "" {
		env = append(env, lan.EnvNet+"="+f.Net)
	}
	if f.PortRange != "" {
		env = append(env, lan.EnvPorts+"="+f.PortRange)
	}
	return append(env, s.withValues(f.Env)...)
}

// withValues gives bare names, and those that a final * stands for, the values that they have here.
func (s *site) withValues(settings []string) []string {
	var env []string
	for _, setting := range settings {
		if strings.Contains(setting, "=") {
			env = append(env, setting)
			continue
		}
		start, wildcard := strings.CutSuffix(setting, "*")
		if !wildcard {
			start += "="
		}
		found := slices.DeleteFunc(s.childEnvironment(), func(own string) bool {
			return !strings.HasPrefix(own, start) || setting == "*" && hostsOwn.MatchString(own)
		})
		if env = append(env, found...); len(found) == 0 && !wildcard {
			s.console.say("%s is not set here, so it is not passed on", setting)
		}
	}
	return env
}

// hostsOwn matches the variables that describe a host or a login, and so are not passed on with all the rest.
var hostsOwn = regexp.MustCompile(`^(HOST|HOSTNAME|HOME|USER|LOGNAME|DISPLAY|TMPDIR|(CUDA|ROCR)_VISIBLE_DEVICES|GOMPI_CACHE|(SSH|XDG|SLURMD?)_\w+)=`)

func lastValue(env []string, name string) string {
	for _, setting := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

func lanConfig(env []string) (lan.Config, error) {
	return lan.ParseConfig(lastValue(env, lan.EnvNet), lastValue(env, lan.EnvPorts))
}
