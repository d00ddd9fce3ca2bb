package engine

// Task is work in steps, such as a non-blocking collective or the target's side of a window.
// It has no goroutine: whichever call waits or tests next runs its step, or else the
// background goroutine does.
type Task struct {
	engine *Engine
	step   func()

	// The engine's lock guards these.
	ready, running bool
	next           *Task
	steps          int
	polled         stallClock // of a request that the program only tests
}

// NewTask returns a task that has yet to be woken. step runs without the engine's
// lock, never twice at once, and must not wait for anything.
func (e *Engine) NewTask(step func()) *Task { return &Task{engine: e, step: step} }

// Wake sees to it that a step begins after this call.
func (t *Task) Wake() {
	e := t.engine
	e.mu.Lock()
	e.tasks.wake(t)
	e.leave()
}

// Run is Wake, but takes the step now unless one is running.
func (t *Task) Run() {
	e := t.engine
	e.mu.Lock()
	if t.running || t.ready {
		e.tasks.wake(t)
	} else {
		e.step(t)
	}
	e.leave()
}

// NewRequest returns a request that a step finishes with Complete. Whoever waits for it runs tasks meanwhile.
func (t *Task) NewRequest(call string) Request {
	e := t.engine
	e.mu.Lock()
	r := e.newExternal(call)
	r.notify(t)
	t.polled = stallClock{}
	h := r.handle()
	e.mu.Unlock()
	return h
}

func (r *request) notify(t *Task) {
	if t != nil {
		r.task, r.hasRare = t, true
		r.engine.background.needed = true
	}
}

// taskQueue holds the tasks that are ready and not running.
type taskQueue struct{ head, tail *Task }

func (q *taskQueue) wake(t *Task) {
	if !t.ready && !t.running {
		q.push(t)
	}
	t.ready = true
}

func (q *taskQueue) push(t *Task) {
	if q.head == nil {
		q.head = t
	} else {
		q.tail.next = t
	}
	q.tail = t
}

// runTasks steps the tasks that are ready now. Those that become so meanwhile wait for the next round.
func (e *Engine) runTasks() {
	for last := e.tasks.tail; e.tasks.head != nil; {
		t := e.tasks.head
		e.tasks.head, t.next = t.next, nil
		if e.step(t); t == last {
			return
		}
	}
}

func (e *Engine) step(t *Task) {
	t.ready, t.running = false, true
	t.steps++
	e.mu.Unlock()
	t.step()
	e.mu.Lock()
	if t.running = false; t.ready {
		e.tasks.push(t)
	}
}
