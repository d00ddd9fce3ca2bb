package cloud

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

// description is Google's published description of the Compute Engine API, as its SDK's module holds it.
type description struct {
	ServicePath string
	Parameters  map[string]*schema // of every method
	Schemas     map[string]*schema
	Resources   map[string]struct{ Methods map[string]*method }
}

type method struct {
	ID, HTTPMethod, FlatPath string
	Parameters               map[string]*schema
	Request, Response        *schema
}

type schema struct {
	Ref                         string `json:"$ref"`
	Type, Format, Pattern       string
	Location                    string
	Enum                        []string
	ReadOnly                    bool
	Properties                  map[string]*schema
	Items, AdditionalProperties *schema
	Annotations                 struct{ Required []string }
}

var computeAPI = sync.OnceValue(func() *description {
	var d description
	text, err := os.ReadFile(filepath.Join(bin, "compute-api.json"))
	if err = errors.Join(err, json.Unmarshal(text, &d)); err != nil {
		panic(err)
	}
	return &d
})

// route finds a request's method, and the parameters in its path.
func (d *description) route(r *http.Request) (*method, map[string]string) {
	words := strings.Split(strings.TrimPrefix(r.URL.Path, "/"+d.ServicePath), "/")
	for _, resource := range d.Resources {
		for _, m := range resource.Methods {
			if m.HTTPMethod != r.Method || strings.Count(m.FlatPath, "/") != len(words)-1 {
				continue
			}
			values, matches := map[string]string{}, true
			for i, word := range strings.Split(m.FlatPath, "/") {
				if name, variable := strings.CutPrefix(word, "{"); variable {
					values[strings.TrimSuffix(name, "}")] = words[i]
				} else {
					matches = matches && word == words[i]
				}
			}
			if matches {
				return m, values
			}
		}
	}
	return nil, nil
}

// checkRequest finds all that the description does not allow.
func (d *description) checkRequest(m *method, path map[string]string, r *http.Request, body map[string]any) (err error) {
	for name, value := range path {
		err = errors.Join(err, d.check(name, m.Parameters[name], value, m.ID))
	}
	for name, values := range r.URL.Query() {
		if s := m.Parameters[name]; d.Parameters[name] == nil && (s == nil || s.Location != "query") {
			err = errors.Join(err, fmt.Errorf("%s takes no parameter %s", m.ID, name))
		} else if s != nil && s.Type == "string" {
			err = errors.Join(err, d.check(name, s, values[0], m.ID))
		}
	}
	if m.Request != nil {
		err = errors.Join(err, d.check("the body", m.Request, body, m.ID))
	}
	return err
}

// check compares a value with its schema, as part of a request of the named method or, for "", of an answer.
func (d *description) check(where string, s *schema, value any, methodID string) (err error) {
	if s == nil || s.ReadOnly && methodID != "" {
		return fmt.Errorf("%s is unknown, or only for answers", where)
	}
	if s.Ref != "" {
		s = d.Schemas[s.Ref]
	}
	fits := false
	switch v := value.(type) {
	case map[string]any:
		fits = s.Type == "object"
		for name, field := range v {
			of := s.Properties[name]
			if of == nil {
				of = s.AdditionalProperties
			}
			err = errors.Join(err, d.check(where+"."+name, of, field, methodID))
		}
		for name, field := range s.Properties {
			if v[name] == nil && slices.Contains(field.Annotations.Required, methodID) {
				err = errors.Join(err, fmt.Errorf("%s lacks %s", where, name))
			}
		}
	case []any:
		fits = s.Type == "array"
		for _, item := range v {
			err = errors.Join(err, d.check(where+"[]", s.Items, item, methodID))
		}
	case string:
		_, notNumber := strconv.ParseInt(v, 10, 64)
		fits = s.Type == "string" && (s.Enum == nil || slices.Contains(s.Enum, v)) && (s.Format != "int64" || notNumber == nil) &&
			(s.Pattern == "" || regexp.MustCompile("^(?:"+s.Pattern+")$").MatchString(v))
	case float64:
		fits = s.Type == "integer" || s.Type == "number"
	case bool:
		fits = s.Type == "boolean"
	}
	if !fits {
		return fmt.Errorf("%s cannot be %v", where, value)
	}
	return err
}

func TestTheDescriptionCatchesMistakes(t *testing.T) {
	if bin == "" {
		testkit.Missing(t, lacking)
	}
	t.Parallel()
	for body, want := range map[string]string{
		`{}`:                                  "lacks name",
		`{"name": "Big"}`:                     "name cannot be Big",
		`{"colour": "red"}`:                   "colour is unknown",
		`{"status": "RUNNING"}`:               "only for answers",
		`{"disks": [{"boot": "yes"}]}`:        "boot cannot be yes",
		`{"disks": [{"mode": "WRITE_ONLY"}]}`: "mode cannot be WRITE_ONLY",
	} {
		var value any
		_ = json.Unmarshal([]byte(body), &value)
		if err := computeAPI().check("it", &schema{Ref: "Instance"}, value, "compute.instances.insert"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}
