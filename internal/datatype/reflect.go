package datatype

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/gompirun/gompi/internal/reduce"
)

var goTypes sync.Map // reflect.Type to *Type

// For returns the datatype of T. See Of.
func For[T any]() (*Type, error) { return Of(reflect.TypeFor[T]()) }

// Of returns the datatype of a Go type made of numbers, bools, arrays and structs.
// Padding and fields named _ are not sent.
func Of(goType reflect.Type) (*Type, error) {
	if t, ok := goTypes.Load(goType); ok {
		return t.(*Type), nil
	}
	t, err := describe(goType)
	if err != nil {
		return nil, err
	}
	first, _ := goTypes.LoadOrStore(goType, t)
	return first.(*Type), nil
}

func describe(goType reflect.Type) (*Type, error) {
	if k := kindOf(goType); k != reduce.Invalid {
		return Basic(k), nil
	}
	var parts []part
	switch goType.Kind() {
	case reflect.Array:
		item, err := Of(goType.Elem())
		if err != nil {
			return nil, err
		}
		parts = []part{{0, goType.Len(), item.extent(), item}}
	case reflect.Struct:
		for field := range goType.Fields() {
			item, err := Of(field.Type)
			if err != nil {
				return nil, fmt.Errorf("field %s of %v: %w", field.Name, goType, err)
			}
			if field.Name != "_" {
				parts = append(parts, part{int(field.Offset), 1, item.extent(), item})
			}
		}
	default:
		return nil, fmt.Errorf("%v holds a pointer, which means nothing to another rank", goType)
	}
	t, err := compose(parts...)
	if err != nil {
		return nil, err
	}
	return t.withBounds(new(checked), 0, int(goType.Size()))
}

func kindOf(goType reflect.Type) reduce.Kind {
	switch goType {
	case reflect.TypeFor[reduce.Float16]():
		return reduce.Half
	case reflect.TypeFor[reduce.BFloat16]():
		return reduce.BHalf
	}
	first, last := reduce.Invalid, reduce.Invalid
	switch k := goType.Kind(); {
	case k == reflect.Bool:
		return reduce.Bool
	case reflect.Int <= k && k <= reflect.Int64:
		first, last = reduce.Int8, reduce.Int64
	case reflect.Uint <= k && k <= reflect.Uintptr:
		first, last = reduce.Uint8, reduce.Uint64
	case k == reflect.Float32 || k == reflect.Float64:
		first, last = reduce.Float32, reduce.Float64
	case k == reflect.Complex64 || k == reflect.Complex128:
		first, last = reduce.Complex64, reduce.Complex128
	}
	for k := first; k <= last; k++ {
		if k.Size() == int(goType.Size()) {
			return k
		}
	}
	return reduce.Invalid
}
