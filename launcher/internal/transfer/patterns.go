package transfer

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ownPrefix begins the names of the files that a transfer keeps for itself.
const ownPrefix = ".gompi-"

// ParsePattern checks a pattern of file names as a user typed it, and returns its plain form.
func ParsePattern(text string) (string, error) {
	text = strings.TrimSpace(text)
	pattern := path.Clean(text)
	switch {
	case text == "":
		return "", errors.New("the pattern is empty")
	case !fs.ValidPath(pattern) || pattern == "~" || strings.HasPrefix(pattern, "~/"):
		return "", fmt.Errorf("%q is not inside the job's directory: name files relative to it, as in 'in/*'", text)
	case !doublestar.ValidatePattern(pattern):
		return "", fmt.Errorf("%q has an unclosed [ or {: put \\ before one that is part of a name", text)
	case pattern == ".":
		return "*", nil
	}
	return pattern, nil
}

var special = regexp.MustCompile(`[*?\[\]{}\\]`)

// Literal returns the pattern that matches just this name.
func Literal(name string) string { return special.ReplaceAllString(name, `\$0`) }

// Folder returns the directory in which all of a pattern's matches lie.
func Folder(pattern string) string {
	folder, _ := doublestar.SplitPattern(pattern)
	return folder
}

// Matches reports whether a pattern matches name, or a directory that holds it.
func Matches(patterns []string, name string) bool {
	if !fs.ValidPath(name) || strings.HasPrefix(path.Base(name), ownPrefix) {
		return false
	}
	for ; name != "."; name = path.Dir(name) {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) }) {
			return true
		}
	}
	return false
}
