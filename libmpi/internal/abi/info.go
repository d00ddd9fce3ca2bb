package abi

import (
	"maps"
	"slices"
	"sync"
)

const infoEnv handle = 0x5c000001

const (
	maxInfoKey   = 255
	maxInfoValue = 1024
)

type info struct {
	mu     sync.Mutex
	keys   []string // in the order of their arrival
	values map[string]string
}

var infos = registry[info]{noun: "info", class: classInfo, null: infoNull}

func init() { infos.predefine(infoEnv, &info{values: map[string]string{}}) }

func mpiInfoCreate() (handle, error) { return infos.add(&info{values: map[string]string{}}), nil }
func mpiInfoFree(slot *handle) error { return infos.free(slot) }

func mpiInfoDup(in *info) (handle, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return infos.add(&info{keys: slices.Clone(in.keys), values: maps.Clone(in.values)}), nil
}

func mpiInfoSet(in *info, key, value string) error {
	if key == "" || len(key) > maxInfoKey {
		return errorf(classInfoKey, "it has %d bytes, and needs 1 to %d", len(key), maxInfoKey)
	}
	if len(value) > maxInfoValue {
		return errorf(classInfoValue, "it has %d bytes, and the limit is %d", len(value), maxInfoValue)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if _, ok := in.values[key]; !ok {
		in.keys = append(in.keys, key)
	}
	in.values[key] = value
	return nil
}

func mpiInfoDelete(in *info, key string) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	i := slices.Index(in.keys, key)
	if i < 0 {
		return errorf(classInfoNoKey, "%q", key)
	}
	in.keys = slices.Delete(in.keys, i, i+1)
	delete(in.values, key)
	return nil
}

func (in *info) value(key string) (string, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	value, ok := in.values[key]
	return value, ok
}

// mpiInfoGet has room for limit bytes and then a zero.
func mpiInfoGet(in *info, key string, limit int, out address) (bool, error) {
	if limit < 0 || out < lowestValid {
		return false, errorf(classArg, "there is no room for the value")
	}
	value, ok := in.value(key)
	if ok {
		storeString(out, value, limit)
	}
	return ok, nil
}

func mpiInfoGetString(in *info, key string, room array, out address) (bool, error) {
	value, ok := in.value(key)
	if err := room.check(1); err != nil || !ok {
		return false, err
	}
	if size := room.get(0); size != 0 {
		if _, err := mpiInfoGet(in, key, size-1, out); err != nil {
			return false, err
		}
	}
	return true, room.write(len(value) + 1)
}

func mpiInfoGetValuelen(in *info, key string, length array) (bool, error) {
	if value, ok := in.value(key); ok {
		return true, length.write(len(value))
	}
	return false, nil
}

func mpiInfoGetNkeys(in *info) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.keys), nil
}

func mpiInfoGetNthkey(in *info, n int, out address) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case n < 0 || n >= len(in.keys):
		return errorf(classArg, "%d is not one of the %d keys", n, len(in.keys))
	case out < lowestValid:
		return errNullPointer
	}
	storeString(out, in.keys[n], maxInfoKey)
	return nil
}
