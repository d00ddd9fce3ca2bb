package agreement

import "slices"

// A Set is a sorted list of members. Sets are shared, so they are never changed in place.
type Set []int

// Has reports whether member is in s.
func (s Set) Has(member int) bool {
	_, found := slices.BinarySearch(s, member)
	return found
}

func (s Set) union(other Set) Set {
	if len(other) == 0 || slices.Equal(s, other) {
		return s
	}
	joined := slices.Concat(s, other)
	slices.Sort(joined)
	return slices.Compact(joined)
}

func (s Set) intersection(other Set) Set {
	return slices.DeleteFunc(slices.Clone(s), func(member int) bool { return !other.Has(member) })
}

// A tree is the binomial tree of size members, as it stands without those that are gone. A member's
// parent has its number less the lowest set bit, so each subtree is a range of members, and a path
// from the root never returns to a facet or host that it has left.
type tree struct {
	size int
	gone Set
}

const noParent = -1

// parent returns the nearest living ancestor or, failing that, the root.
func (t tree) parent(member int) int {
	for ancestor := member; ancestor > 0; {
		if ancestor &= ancestor - 1; !t.gone.Has(ancestor) {
			return ancestor
		}
	}
	root := 0
	for root < len(t.gone) && t.gone[root] == root {
		root++
	}
	if root == member {
		return noParent
	}
	return root
}

// children returns the members whose parent is member.
func (t tree) children(member int) []int {
	children := t.appendLivingBelow(nil, member)
	if member != 0 && t.parent(member) == noParent {
		orphans := t.appendLivingBelow(nil, 0)
		children = append(children, slices.DeleteFunc(orphans, func(orphan int) bool { return orphan == member })...)
	}
	return children
}

func (t tree) appendLivingBelow(living []int, member int) []int {
	for step := 1; member+step < t.size && member&step == 0; step *= 2 {
		if child := member + step; t.gone.Has(child) {
			living = t.appendLivingBelow(living, child)
		} else {
			living = append(living, child)
		}
	}
	return living
}
