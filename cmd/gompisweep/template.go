package main

import (
	"regexp"
	"strings"
)

var (
	// braces matches {{text}}, which stands for {text}, and {text} with or without the $ of a shell's variable.
	braces = regexp.MustCompile(`\{\{[^{}]*\}\}|\$?\{[^{}]*\}`)
	// plainName must be a column. Other text in braces, such as an awk program, is one only if the table says so.
	plainName = regexp.MustCompile(`^[\pL_][\pL\pN_.-]*$`)
)

// columnName makes letter case and spaces around a name not matter.
func columnName(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// placeholder returns the column that a match of braces may name.
func placeholder(match string) (name string, ok bool) {
	if strings.HasPrefix(match, "{{") || match[0] == '$' {
		return "", false
	}
	name = columnName(match[1 : len(match)-1])
	return name, name != ""
}

func placeholders(words []string) (names []string) {
	for _, word := range words {
		for _, match := range braces.FindAllString(word, -1) {
			if name, ok := placeholder(match); ok {
				names = append(names, name)
			}
		}
	}
	return names
}

// expand puts values in place. It never looks into a value, and never splits a word.
func expand(words []string, values map[string]string) []string {
	expanded := make([]string, len(words))
	for i, word := range words {
		expanded[i] = braces.ReplaceAllStringFunc(word, func(match string) string {
			name, ok := placeholder(match)
			if value, found := values[name]; ok && found {
				return value
			}
			if strings.HasPrefix(match, "{{") {
				return match[1 : len(match)-1]
			}
			return match
		})
	}
	return expanded
}
