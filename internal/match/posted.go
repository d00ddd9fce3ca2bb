package match

// Posted holds the receives that wait for a message. The zero value is empty.
type Posted[T any] struct {
	queue[T]
	pushed uint64
}

// Push queues a receive.
func (q *Posted[T]) Push(e *Entry[T]) {
	q.pushed++
	e.order = q.pushed
	q.all.push(e, 0)
	if q.indexed {
		q.addToIndex(e)
	}
}

func (q *Posted[T]) addToIndex(e *Entry[T]) { q.index.add(e.Key, e, 1) }

// Find returns the earliest receive that accepts message, or nil.
func (q *Posted[T]) Find(message Key) *Entry[T] {
	e := q.all.head
	for range scanLimit {
		if e == nil || e.Key.Fits(message) {
			return e
		}
		e = e.Next()
	}
	if !q.indexed {
		q.buildIndex(q.addToIndex)
	}
	earliest := q.index[Key{Any, Any}].head
	for _, pattern := range message.patterns() {
		if e := q.index[pattern].head; e != nil && (earliest == nil || e.order < earliest.order) {
			earliest = e
		}
	}
	return earliest
}

// Take is Find, and then Remove.
func (q *Posted[T]) Take(message Key) *Entry[T] {
	e := q.all.head
	if e != nil && !q.indexed && e.Key.Fits(message) {
		q.all.removeFirst()
		return e
	}
	if e = q.Find(message); e != nil {
		q.Remove(e)
	}
	return e
}

// Remove takes a queued receive out.
func (q *Posted[T]) Remove(e *Entry[T]) {
	if q.indexed {
		q.index.remove(e.Key, e, 1)
	}
	q.unlink(e)
}
