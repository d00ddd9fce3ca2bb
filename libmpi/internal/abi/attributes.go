package abi

import (
	"slices"
	"unsafe"

	"github.com/gompirun/gompi/mpi"
)

// The predefined keyvals, as MPICH's C has them. Its Fortran's are each one greater.
const (
	keyTagUB         handle = 0x64400001
	keyHost          handle = 0x64400003
	keyIO            handle = 0x64400005
	keyWtimeIsGlobal handle = 0x64400007
	keyUniverseSize  handle = 0x64400009
	keyLastUsedCode  handle = 0x6440000b
	keyAppnum        handle = 0x6440000d
	keyWinBase       handle = 0x66000001
	keyWinSize       handle = 0x66000003
	keyWinDispUnit   handle = 0x66000005
	keyWinFlavor     handle = 0x66000007
	keyWinModel      handle = 0x66000009
)

// The forms of an attribute's value. C stores pointers, and Fortran integers of two widths.
const (
	formPointer = 0
	formAint    = 1
	formInt     = 3
)

// value is what a program stores in an attribute, or has passed to its callbacks.
type value struct {
	word address
	form int
}

// cell is where a program wants a value.
type cell struct {
	array
	form int
}

func (x *call) getValue(i int) value { return value{x.word(i), formAint * boolToC(x.dialect.fortran)} }
func (x *call) getOldValue(i int) value {
	return value{x.word(i), formInt * boolToC(x.dialect.fortran)}
}
func (x *call) getCell(i int) cell    { return cell{x.getAints(i), x.getValue(i).form} }
func (x *call) getOldCell(i int) cell { return cell{x.getOldAints(i), x.getOldValue(i).form} }

type attribute struct {
	key *keyval
	value
	copy array // C sees an integer as a pointer to this
}

func newAttribute(key *keyval, form int, word address) *attribute {
	a := &attribute{key: key, value: value{form: form}, copy: array{wide: form == formAint}}
	if form != formPointer {
		a.copy.at = callC(host.Calloc, 1, 8)
	}
	a.set(word)
	return a
}

func integerFact(value int) *attribute { return newAttribute(nil, formInt, address(value)) }

func (a *attribute) set(word address) {
	if a.word = word; a.copy.at != 0 {
		a.copy.set(0, int(word))
	}
}

func (a *attribute) free() { release(a.copy.at) }

// in returns the value as a language that stores the given form sees it.
func (a *attribute) in(form int) address {
	if form == formPointer && a.form != formPointer {
		return a.copy.at
	}
	return a.word
}

// commFacts are the predefined attributes, which every communicator has.
var commFacts = map[handle]*attribute{}

func predefineFacts() {
	for key, value := range map[handle]int{
		keyTagUB: mpi.MaxTag, keyHost: constant.ProcNull, keyIO: constant.AnySource, keyWtimeIsGlobal: 0, keyLastUsedCode: lastUsedCode(),
	} {
		if fact := commFacts[key]; fact != nil {
			fact.set(address(value))
		} else {
			commFacts[key] = integerFact(value)
		}
	}
}

type keyval struct {
	handle                 handle
	of                     kind
	copy, delete           function
	extra                  value
	copyProxy, deleteProxy address // call the first two in another language's way
}

// Index zero is left out, since MPI_KEYVAL_INVALID is that handle without its top bit.
var keyvals = registry[keyval]{noun: "keyval", class: classKeyval, kind: kindKeyval, next: 1}

// standardDupFunction is MPI_COMM_DUP_FN in the standard interface.
const standardDupFunction = 1

func (k kind) createKeyval(copier, deleter function, extra value) (handle, error) {
	key := &keyval{of: k, copy: copier, delete: deleter, extra: extra}
	key.handle = keyvals.add(key)
	return key.handle, nil
}

func (k kind) findKeyval(h handle) (*keyval, error) {
	key, err := keyvals.lookup(h)
	switch {
	case h&builtinBit != 0 && h&madeBit == 0:
		return nil, errorf(classKeyval, "a predefined attribute cannot be changed")
	case err == nil && key.of != k:
		return nil, errorf(classKeyval, "it was made for another kind of object")
	}
	return key, err
}

// freeKeyval keeps the keyval, which is tiny, since attributes may still have it and pass its handle to callbacks.
func (k kind) freeKeyval(slot *handle) error {
	_, err := k.findKeyval(*slot)
	if err == nil {
		*slot = keyvalNull
	}
	return err
}

func mpiiKeyvalSetProxy(key *keyval, copier, deleter address) error {
	key.copyProxy, key.deleteProxy = copier, deleter
	return nil
}

func (o *object) attr(key *keyval) *attribute {
	attrs := o.allAttrs()
	if i := slices.IndexFunc(attrs, func(a *attribute) bool { return a.key == key }); i >= 0 {
		return attrs[i]
	}
	return nil
}

// allAttrs returns a list that nobody changes.
func (o *object) allAttrs() []*attribute {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.attrs
}

func (o *object) addAttr(a *attribute) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.attrs = append(o.attrs, a)
}

func setAttr(h holder, key handle, v value) error { return setAttrAs(h, key, v, v.form) }

func setAttrAs(h holder, key handle, v value, form int) error {
	if err := deleteAttr(h, key); err != nil {
		return err
	}
	h.base().addAttr(newAttribute(keyvals.find(key), form, v.word))
	return nil
}

func getAttr(h holder, key handle, out cell) (bool, error) { return getAttrAs(h, key, out, out.form) }

func getAttrAs(h holder, key handle, out cell, form int) (bool, error) {
	a := h.base().facts[(key-1)|1]
	if key&^indexMask == builtinBit|keyvalNull {
		if of := h.base().handle.kind(); of == kindType || (of == kindWin) != (key >= keyWinBase) {
			return false, errorf(classKeyval, "it is predefined for another kind of object")
		}
	} else {
		known, err := h.base().handle.kind().findKeyval(key)
		if err != nil {
			return false, err
		}
		a = h.base().attr(known)
	}
	if a == nil {
		return false, nil
	}
	return true, out.write(int(a.in(form)))
}

func deleteAttr(h holder, key handle) error {
	known, err := h.base().handle.kind().findKeyval(key)
	if err != nil {
		return err
	}
	if a := h.base().attr(known); a != nil {
		return h.base().dropAttr(a)
	}
	return nil
}

func (o *object) dropAttr(a *attribute) error {
	if err := a.key.callDelete(o, a); err != nil {
		return o.own(err)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if i := slices.Index(o.attrs, a); i >= 0 {
		o.attrs = slices.Concat(o.attrs[:i], o.attrs[i+1:])
		a.free()
	}
	return nil
}

// deleteAttrs goes from the newest to the oldest. A callback may delete others meanwhile.
func (o *object) deleteAttrs() error {
	for attrs := o.allAttrs(); len(attrs) > 0; attrs = o.allAttrs() {
		if err := o.dropAttr(attrs[len(attrs)-1]); err != nil {
			return err
		}
	}
	return nil
}

func (o *object) copyAttrs(to *object) error {
	for _, a := range o.allAttrs() {
		copied, keep, err := a.key.callCopy(o, a)
		if err != nil {
			return err
		}
		if keep {
			to.addAttr(newAttribute(a.key, copied.form, copied.word))
		}
	}
	return nil
}

func (key *keyval) callDelete(o *object, a *attribute) error {
	f := key.delete
	object, self := f.dialect.word(o.handle), f.dialect.word(key.handle)
	switch {
	case f.at != 0 && key.deleteProxy != 0:
		return codeError(callC(key.deleteProxy, f.at, object, self, uintptr(a.form), a.word, key.extra.word))
	default:
		return f.invoke(object, self, a.in(key.extra.form), key.extra.word)
	}
}

func (key *keyval) callCopy(o *object, a *attribute) (copied value, keep bool, err error) {
	f := key.copy
	object, self := f.dialect.word(o.handle), f.dialect.word(key.handle)
	var code, word, flag uintptr
	switch {
	case f.at == 0 || f.at == standardDupFunction:
		return a.value, f.at != 0, nil
	case key.copyProxy != 0:
		code = callC(key.copyProxy, f.at, object, self, key.extra.word, uintptr(a.form), a.word,
			uintptr(unsafe.Pointer(&word)), uintptr(unsafe.Pointer(&flag)))
		copied = value{word, a.form}
	case f.dialect.fortran:
		after := f.callFortran(object, self, key.extra.word, a.word, 0, 0, 0)
		if copied, flag, code = (value{after[4], key.extra.form}), after[5], after[6]; copied.form == formInt {
			copied.word = address(int32(copied.word))
		}
	default:
		code = callC(f.at, object, self, key.extra.word, a.in(formPointer), uintptr(unsafe.Pointer(&word)), uintptr(unsafe.Pointer(&flag)))
		if copied = (value{word, formPointer}); word == a.in(formPointer) {
			copied = a.value
		}
	}
	return copied, int32(flag) != 0, codeError(code)
}
