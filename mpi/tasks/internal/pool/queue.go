package pool

import (
	"container/heap"
	"slices"
)

// entry is a call with its place in the order of arrival, which it keeps if it comes back.
type entry struct {
	*call
	arrival uint64
}

func (e entry) before(other entry) bool {
	if a, b := e.urgency(), other.urgency(); a != b {
		return a > b
	}
	return e.arrival < other.arrival
}

// queue yields the most urgent call, and among equals the oldest. Most calls
// arrive in that order, and skip the heap.
type queue struct {
	inOrder []entry
	others  entryHeap
}

func (q *queue) len() int { return len(q.inOrder) + len(q.others) }

func (q *queue) push(e entry) {
	if n := len(q.inOrder); n == 0 || q.inOrder[n-1].before(e) {
		q.inOrder = append(q.inOrder, e)
	} else {
		heap.Push(&q.others, e)
	}
}

func (q *queue) headInOrder() bool {
	return len(q.others) == 0 || len(q.inOrder) > 0 && q.inOrder[0].before(q.others[0])
}

func (q *queue) head() entry {
	if q.headInOrder() {
		return q.inOrder[0]
	}
	return q.others[0]
}

func (q *queue) pop() entry {
	if !q.headInOrder() {
		return heap.Pop(&q.others).(entry)
	}
	e := q.inOrder[0]
	q.inOrder[0], q.inOrder = entry{}, q.inOrder[1:]
	return e
}

// extract removes up to most of the calls that pick accepts, roughly the last in line.
func (q *queue) extract(most int, pick func(*call) bool) (taken []entry) {
	fromBack := func(entries []entry) []entry {
		i := len(entries)
		for i > 0 && len(taken) < most {
			if i--; pick(entries[i].call) {
				taken = append(taken, entries[i])
				entries[i] = entry{}
			}
		}
		return entries[:i+len(slices.DeleteFunc(entries[i:], func(e entry) bool { return e.call == nil }))]
	}
	q.inOrder = fromBack(q.inOrder)
	if len(taken) < most {
		q.others = fromBack(q.others)
		heap.Init(&q.others)
	}
	slices.Reverse(taken)
	return taken
}

type entryHeap []entry

func (h entryHeap) Len() int           { return len(h) }
func (h entryHeap) Less(i, j int) bool { return h[i].before(h[j]) }
func (h entryHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *entryHeap) Push(e any)        { *h = append(*h, e.(entry)) }

func (h *entryHeap) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last], *h = entry{}, (*h)[:last]
	return e
}
