// Package match pairs messages with receives in MPI's order: a message takes the
// earliest receive that fits it, and a receive the earliest message. It is a
// pure data structure with no locks.
//
// A queue is a list, since the match is nearly always at its front. A search
// that gets past the first few entries builds a hash index, which lasts until
// the queue is empty, so that every operation takes constant amortised time.
package match

// Any is the wildcard source or tag of a receive.
const Any = -1

// scanLimit is how many entries a search tries before it turns to the index.
const scanLimit = 8

// Key is a message's envelope, or a receive's pattern.
type Key struct{ Source, Tag int32 }

// Fits reports whether the pattern k accepts a message.
func (k Key) Fits(message Key) bool {
	return (k.Source == message.Source || k.Source == Any) && (k.Tag == message.Tag || k.Tag == Any)
}

// patterns lists those that accept the message k, apart from the double wildcard.
func (k Key) patterns() [3]Key { return [3]Key{k, {k.Source, Any}, {Any, k.Tag}} }

// Entry is the part of a message or receive that a queue links. Embedding it saves an allocation.
type Entry[T any] struct {
	Key   Key
	Value T
	order uint64
	links [4]link[T] // in the whole queue, then in up to three buckets of the index
}

// Next returns the entry queued after e, or nil.
func (e *Entry[T]) Next() *Entry[T] { return e.links[0].next }

type link[T any] struct{ prev, next *Entry[T] }

type list[T any] struct{ head, tail *Entry[T] }

func (l *list[T]) push(e *Entry[T], by int) {
	e.links[by] = link[T]{prev: l.tail}
	if l.tail == nil {
		l.head = e
	} else {
		l.tail.links[by].next = e
	}
	l.tail = e
}

func (l *list[T]) remove(e *Entry[T], by int) {
	prev, next := e.links[by].prev, e.links[by].next
	if prev == nil {
		l.head = next
	} else {
		prev.links[by].next = next
	}
	if next == nil {
		l.tail = prev
	} else {
		next.links[by].prev = prev
	}
	e.links[by] = link[T]{}
}

// removeFirst is remove for the head of a whole queue.
func (l *list[T]) removeFirst() {
	first := &l.head.links[0]
	if l.head, first.next = first.next, nil; l.head == nil {
		l.tail = nil
	} else {
		l.head.links[0].prev = nil
	}
}

type index[T any] map[Key]list[T]

func (x index[T]) add(k Key, e *Entry[T], by int) {
	bucket := x[k]
	bucket.push(e, by)
	x[k] = bucket
}

func (x index[T]) remove(k Key, e *Entry[T], by int) {
	bucket := x[k]
	if bucket.remove(e, by); bucket.head == nil {
		delete(x, k)
	} else {
		x[k] = bucket
	}
}

type queue[T any] struct {
	all     list[T]
	index   index[T]
	indexed bool
}

// First returns the earliest entry, or nil.
func (q *queue[T]) First() *Entry[T] { return q.all.head }

func (q *queue[T]) buildIndex(add func(*Entry[T])) {
	if q.index == nil {
		q.index = index[T]{}
	}
	q.indexed = true
	for e := q.all.head; e != nil; e = e.Next() {
		add(e)
	}
}

func (q *queue[T]) unlink(e *Entry[T]) {
	if q.all.remove(e, 0); q.all.head == nil {
		q.indexed = false
	}
}
