package shm

// freeingSteps is how often in a lap the reader tells the writer how far it has come.
// Each time costs a fence, and the writer of an empty ring still sees room for any piece.
const freeingSteps = 8

// peekPolls is about a microsecond, for which other streams go unread.
const peekPolls = 3000

type reader struct {
	end
	dataNext []byte // of the slot whose inline bytes Read last returned
	holding  bool   // the caller has been shown bytes that the writer may not reuse yet
}

func (r *reader) Read([]byte) ([]byte, error) {
	if r.holding {
		if data := r.dataNext; len(data) > 0 {
			r.dataNext = nil
			return data, nil
		}
		r.holding = false
		if r.stepPassed() {
			r.free()
		}
	}
	if !r.announced() {
		// A writer may announce its last slot and close between the two looks.
		if err := r.listen(); err == nil || !r.announced() {
			return nil, err
		}
	}
	s := r.nextSlot()
	data := r.nextData()[:s.dataLength]
	r.pass(len(data))
	r.holding = true
	if s.inlineLength == 0 {
		return data, nil
	}
	if len(data) > 0 {
		r.dataNext = data
	}
	return s.inline[:s.inlineLength], nil
}

func (r *reader) Peek() (head, rest []byte) {
	if len(r.dataNext) > 0 {
		return nil, nil
	}
	s, number := r.nextSlot(), r.slotsPassed+1
	for range peekPolls {
		if s.number.Load() == number {
			return s.inline[:s.inlineLength], r.nextData()[:s.dataLength]
		}
	}
	return nil, nil
}

func (r *reader) Skip() {
	r.holding = false
	if r.pass(int(r.nextSlot().dataLength)); r.stepPassed() {
		r.free()
	}
}

func (r *reader) stepPassed() bool {
	return r.slotsPassed-r.slotsFreed >= slotCount/freeingSteps || int(r.dataPassed-r.dataFreed) >= len(r.data)/freeingSteps
}

func (r *reader) free() {
	r.slotsFreed, r.dataFreed = r.slotsPassed, r.dataPassed
	r.consumed.Store(uint64(r.slotsFreed)<<32 | uint64(r.dataFreed))
	r.wake(&r.writerAsleep)
}

func (r *reader) announced() bool { return r.nextSlot().number.Load() == r.slotsPassed+1 }

func (r *reader) ArmRead() bool {
	if r.holding || r.listen() != nil {
		return false
	}
	r.readerAsleep.Store(1)
	return !r.announced()
}
