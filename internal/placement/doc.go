// Package placement gives each vertex of a graph a place for a rank, so that little of the edges'
// weight crosses between facets and, after that, between hosts.
//
// It cuts the places in two at a boundary between facets or hosts, cuts the vertices to match, and
// goes on in each half. A cut is the best of several first guesses, each improved by the method of
// Fiduccia and Mattheyses. The result is a good one, not always the best, and depends only on the input.
package placement
