package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxExpanded bounds the work that aliases can multiply, in bytes.
const maxExpanded = 2 * MaxFileSize

// A reader takes the value of one key.
type reader func(*yaml.Node) error

// lineError is an error that already knows its line.
type lineError struct {
	line int
	error
}

func at(node *yaml.Node, err error) error {
	if err == nil || errors.As(err, new(lineError)) {
		return err
	}
	return lineError{node.Line, err}
}

// expandedSize returns about how long a node would be without aliases, or more than maxExpanded.
// sizes holds the anchors seen so far, so the time follows the file's own size.
func expandedSize(node *yaml.Node, sizes map[*yaml.Node]int) int {
	node = resolve(node)
	if size, seen := sizes[node]; seen {
		return size
	}
	if node.Anchor != "" {
		sizes[node] = maxExpanded + 1 // for an alias inside its own anchor
	}
	size := len(node.Value) + 2
	for _, child := range node.Content {
		size = min(size+expandedSize(child, sizes), maxExpanded+1)
	}
	if node.Anchor != "" {
		sizes[node] = size
	}
	return size
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// pairs calls visit with each key and value, those merged in by "<<" first.
func pairs(node *yaml.Node, visit func(key, value *yaml.Node) error) error {
	return mergedPairs(node, 0, visit)
}

func mergedPairs(node *yaml.Node, depth int, visit func(key, value *yaml.Node) error) error {
	const maxDepth = 8
	if depth > maxDepth {
		return at(node, fmt.Errorf("<< is nested more than %d deep", maxDepth))
	}
	if node.Kind != yaml.MappingNode {
		return at(node, errors.New("expected lines of the form key: value (with a space after the colon)"))
	}
	for _, merging := range []bool{true, false} {
		seen := map[string]bool{}
		for pair := range slices.Chunk(node.Content, 2) {
			key := pair[0]
			value := resolve(pair[1])
			var err error
			switch {
			case merging != (key.Tag == "!!merge"):
			case seen[key.Value]:
				err = fmt.Errorf("%s is given twice", key.Value)
			case merging:
				err = each(value, func(base *yaml.Node) error { return mergedPairs(base, depth+1, visit) })
			default:
				seen[key.Value] = true
				err = visit(key, value)
			}
			if err != nil {
				return at(key, err)
			}
		}
	}
	return nil
}

// fields reads a mapping with known keys. Their case, and - for _, make no difference.
func fields(node *yaml.Node, readers map[string]reader) error {
	spelling := map[string]string{}
	return pairs(node, func(key, value *yaml.Node) error {
		name := normalKey(key.Value)
		read, known := readers[name]
		if !known {
			return fmt.Errorf("unknown key %q: the keys here are %s", key.Value, strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
		}
		if earlier, seen := spelling[name]; seen && earlier != key.Value {
			return fmt.Errorf("%s is given twice", name)
		}
		spelling[name] = key.Value
		if value.Tag == "!!null" {
			return fmt.Errorf("%s has no value: give it one, or remove it", name)
		}
		err := read(value)
		if err != nil && !errors.As(err, new(lineError)) {
			return fmt.Errorf("%s: %w", name, err)
		}
		return err
	})
}

// each visits the items of a list, or a lone value.
func each(node *yaml.Node, visit reader) error {
	if node.Kind != yaml.SequenceNode {
		return visit(node)
	}
	for _, item := range node.Content {
		if err := visit(resolve(item)); err != nil {
			return at(item, err)
		}
	}
	return nil
}

// scalar reads a single value into target.
func scalar[T any](target *T, parse func(string) (T, error)) reader {
	return func(node *yaml.Node) (err error) {
		if node.Kind != yaml.ScalarNode {
			return errors.New("expected a single value, not a list or keys")
		}
		*target, err = parse(node.Value)
		return err
	}
}

// list reads one value or several into target.
func list(target *[]string, parse func(string) (string, error)) reader {
	return func(node *yaml.Node) error {
		*target = nil
		return each(node, func(item *yaml.Node) error {
			*target = append(*target, "")
			return scalar(&(*target)[len(*target)-1], parse)(item)
		})
	}
}

func verbatim(text string) (string, error) { return text, nil }

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is not true or false", text)
}
