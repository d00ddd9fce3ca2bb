package abi

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

const infoEnv handle = 0x5c000001

type info struct {
	mu     sync.Mutex
	keys   []string // in the order of their arrival
	values map[string]string
}

var infos = registry[info]{noun: "info", class: classInfo, kind: kindInfo}

func init() { infos.predefine(infoEnv, &info{values: map[string]string{}}) }

// newInfo takes keys and values in turn.
func newInfo(pairs ...string) handle {
	in := &info{values: map[string]string{}}
	for pair := range slices.Chunk(pairs, 2) {
		in.keys, in.values[pair[0]] = append(in.keys, pair[0]), pair[1]
	}
	return infos.add(in)
}

func mpiInfoCreate() (handle, error) { return newInfo(), nil }

func mpiInfoFree(slot *handle) error {
	if *slot == infoEnv {
		return errorf(classInfo, "MPI_INFO_ENV cannot be freed")
	}
	return infos.free(slot)
}

func mpiInfoDup(in *info) (handle, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return infos.add(&info{keys: slices.Clone(in.keys), values: maps.Clone(in.values)}), nil
}

// longestKey fits MPI_MAX_INFO_KEY, which counts the final zero except in MPICH.
func longestKey() int { return constant.MaxInfoKey - boolToC(family != mpich) }

func checkKey(key string) error {
	if key == "" || len(key) > longestKey() {
		return errorf(classInfoKey, "it has %d bytes, and needs 1 to %d", len(key), longestKey())
	}
	return nil
}

func mpiInfoSet(in *info, key, value string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	if len(value) > constant.MaxInfoVal {
		return errorf(classInfoValue, "it has %d bytes, and the limit is %d", len(value), constant.MaxInfoVal)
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
		return cmp.Or(checkKey(key), errorf(classInfoNokey, "%q", key))
	}
	in.keys = slices.Delete(in.keys, i, i+1)
	delete(in.values, key)
	return nil
}

func (in *info) value(key string) (string, bool) {
	if in == nil {
		return "", false
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	value, ok := in.values[key]
	return value, ok
}

// mpiInfoGet has room for limit bytes and then a zero.
func mpiInfoGet(in *info, key string, limit int, out chars) (bool, error) {
	if limit < 0 {
		return false, errorf(classArg, "the length %d is negative", limit)
	}
	if value, ok := in.value(key); ok {
		return true, out.store(value, limit)
	}
	return false, checkKey(key)
}

func mpiInfoGetString(in *info, key string, room array, out chars) (bool, error) {
	if value, ok := in.value(key); ok {
		return true, out.storeSized(value, room)
	}
	return false, checkKey(key)
}

func mpiInfoGetValuelen(in *info, key string, length array) (bool, error) {
	if value, ok := in.value(key); ok {
		return true, length.write(len(value))
	}
	return false, checkKey(key)
}

func mpiInfoGetNkeys(in *info) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.keys), nil
}

func mpiInfoGetNthkey(in *info, n int, out chars) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if n < 0 || n >= len(in.keys) {
		return errorf(classArg, "%d is not one of the %d keys", n, len(in.keys))
	}
	return out.store(in.keys[n], constant.MaxInfoKey)
}
