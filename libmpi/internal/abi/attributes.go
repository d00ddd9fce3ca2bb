package abi

import (
	"slices"
	"unsafe"

	"github.com/gompirun/gompi/mpi"
)

// The predefined keyvals, as C has them. Fortran's are each one greater.
const (
	keyTagUB         handle = 0x64400001
	keyHost          handle = 0x64400003
	keyIO            handle = 0x64400005
	keyWtimeIsGlobal handle = 0x64400007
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

type keyval struct {
	handle                 handle
	copy, delete, extra    address
	copyProxy, deleteProxy address // call the first two in another language's way
}

var keyvals = registry[keyval]{noun: "keyval", class: classKeyval, null: keyvalNull}

type attribute struct {
	key   *keyval
	form  int
	value address
	cell  array // C sees an integer as a pointer to this copy of it
}

func newAttribute(key *keyval, form int, value address) *attribute {
	a := &attribute{key: key, form: form, cell: array{wide: form == formAint}}
	if form != formPointer {
		a.cell.at = callC(host.Calloc, 1, 8)
	}
	a.set(value)
	return a
}

func integerFact(value int) *attribute { return newAttribute(nil, formInt, address(value)) }

func (a *attribute) set(value address) {
	if a.value = value; a.cell.at != 0 {
		a.cell.set(0, int(value))
	}
}

// in returns the value as a language that stores the given form sees it.
func (a *attribute) in(form int) address {
	if form == formPointer && a.form != formPointer {
		return a.cell.at
	}
	return a.value
}

// commFacts are the predefined attributes, which every communicator has.
var commFacts = map[handle]*attribute{}

// predefineFacts must wait for the host.
func predefineFacts() {
	for key, value := range map[handle]int{
		keyTagUB: mpi.MaxTag, keyHost: procNull, keyIO: anySource, keyWtimeIsGlobal: 0, keyLastUsedCode: firstAdded - 1,
	} {
		commFacts[key] = integerFact(value)
	}
}

func createKeyval(copier, deleter, extra address) (handle, error) {
	key := &keyval{copy: copier, delete: deleter, extra: extra}
	key.handle = keyvals.add(key)
	return key.handle, nil
}

// freeKeyval keeps the keyval, which is tiny, since attributes may still have it and pass its handle to callbacks.
func freeKeyval(slot *handle) error {
	_, err := keyvals.lookup(*slot)
	if err == nil {
		*slot = keyvalNull
	}
	return err
}

func mpiiKeyvalSetProxy(h handle, copier, deleter address) error {
	key, err := keyvals.lookup(h)
	if err == nil {
		key.copyProxy, key.deleteProxy = copier, deleter
	}
	return err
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

func setAttr(h holder, key handle, value address) error { return setAttrAs(h, key, value, formPointer) }

func setAttrAs(h holder, key handle, value address, form int) error {
	if err := deleteAttr(h, key); err != nil {
		return err
	}
	h.base().addAttr(newAttribute(keyvals.find(key), form, value))
	return nil
}

func getAttr(h holder, key handle, value array) (bool, error) {
	return getAttrAs(h, key, value, formPointer)
}

func getAttrAs(h holder, key handle, value array, form int) (bool, error) {
	a := h.base().facts[(key-1)|1]
	if key&^indexMask != builtinBit|keyvalNull {
		known, err := keyvals.lookup(key)
		if err != nil {
			return false, err
		}
		a = h.base().attr(known)
	}
	if a == nil {
		return false, nil
	}
	return true, value.write(int(a.in(form)))
}

func deleteAttr(h holder, key handle) error {
	known, err := keyvals.lookup(key)
	if err != nil {
		return err
	}
	if a := h.base().attr(known); a != nil {
		return h.base().dropAttr(a)
	}
	return nil
}

func (o *object) dropAttr(a *attribute) error {
	var result uintptr
	switch key := a.key; {
	case key.delete == 0:
	case key.deleteProxy != 0:
		result = callC(key.deleteProxy, key.delete, uintptr(o.handle), uintptr(key.handle), uintptr(a.form), a.value, key.extra)
	default:
		result = callC(key.delete, uintptr(o.handle), uintptr(key.handle), a.in(formPointer), key.extra)
	}
	if int32(result) != 0 {
		return o.own(&programCode{code: int(int32(result))})
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if i := slices.Index(o.attrs, a); i >= 0 {
		o.attrs = slices.Concat(o.attrs[:i], o.attrs[i+1:])
		release(a.cell.at)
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
		var result, value uintptr
		var keep int32
		form := a.form
		switch key := a.key; {
		case key.copy == 0:
		case key.copyProxy != 0:
			result = callC(key.copyProxy, key.copy, uintptr(o.handle), uintptr(key.handle), key.extra, uintptr(a.form), a.value,
				uintptr(unsafe.Pointer(&value)), uintptr(unsafe.Pointer(&keep)))
		default:
			result = callC(key.copy, uintptr(o.handle), uintptr(key.handle), key.extra, a.in(formPointer),
				uintptr(unsafe.Pointer(&value)), uintptr(unsafe.Pointer(&keep)))
			if value == a.in(formPointer) {
				value = a.value
			} else {
				form = formPointer
			}
		}
		if int32(result) != 0 {
			return &programCode{code: int(int32(result))}
		}
		if keep != 0 {
			to.addAttr(newAttribute(a.key, form, value))
		}
	}
	return nil
}
