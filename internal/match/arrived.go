package match

// Arrived holds the messages that wait for a receive. The zero value is empty.
type Arrived[T any] struct{ queue[T] }

// Push queues a message, whose key has no wildcard.
func (q *Arrived[T]) Push(e *Entry[T]) {
	q.all.push(e, 0)
	if q.indexed {
		q.addToIndex(e)
	}
}

func (q *Arrived[T]) addToIndex(e *Entry[T]) {
	for i, pattern := range e.Key.patterns() {
		q.index.add(pattern, e, 1+i)
	}
}

// Find returns the earliest message that pattern accepts, or nil.
func (q *Arrived[T]) Find(pattern Key) *Entry[T] {
	e := q.all.head
	for range scanLimit {
		if e == nil || pattern.Fits(e.Key) {
			return e
		}
		e = e.Next()
	}
	if !q.indexed {
		q.buildIndex(q.addToIndex)
	}
	return q.index[pattern].head
}

// Remove takes a queued message out.
func (q *Arrived[T]) Remove(e *Entry[T]) {
	if q.indexed {
		for i, pattern := range e.Key.patterns() {
			q.index.remove(pattern, e, 1+i)
		}
	}
	q.unlink(e)
}
