// Package codec encodes tasks' arguments and results as CBOR.
//
// Equal values get equal bytes on every architecture, which lets a journal
// recognise a call. Types that would not come back whole are refused beforehand.
package codec

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

var (
	encoder = must(cbor.EncOptions{
		Sort: cbor.SortBytewiseLexical, Time: cbor.TimeRFC3339Nano,
		NaNConvert: cbor.NaNConvertNone, InfConvert: cbor.InfConvertNone,
	}.EncMode())
	decoder = must(cbor.DecOptions{
		MaxNestedLevels: maxDepth, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
		UTF8: cbor.UTF8DecodeInvalid, FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
	}.DecMode())
	describer = must(cbor.DiagOptions{MaxNestedLevels: maxDepth}.DiagMode())
)

const maxDepth = 65535

func must[T any](mode T, err error) T {
	if err != nil {
		panic(err)
	}
	return mode
}

// Encode returns the bytes of *p.
func Encode[T any](p *T) ([]byte, error) { return encoder.Marshal(p) }

// Decode fills *p.
func Decode[T any](encoded []byte, p *T) error { return decoder.Unmarshal(encoded, p) }

// List returns the encoding of a slice, given those of its elements.
func List(elements []cbor.RawMessage) ([]byte, error) { return encoder.Marshal(elements) }

// quotable matches, in CBOR's diagnostic notation, what JSON can hold only in a string: bytes, NaN,
// infinities and bare keys. It matches strings too, so as not to look inside them.
var quotable = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|h'[0-9a-f]*'|NaN|-?Infinity|[-+.\w]+:`)

// JSON shows an encoded value to a person. It fails on a few, such as maps whose keys are structs.
func JSON(encoded []byte) (text string, ok bool) {
	text, err := describer.Diagnose(encoded)
	if err != nil || json.Valid([]byte(text)) {
		return text, err == nil
	}
	text = quotable.ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '"' {
			return token
		}
		if key, isKey := strings.CutSuffix(token, ":"); isKey {
			return `"` + key + `":`
		}
		return `"` + token + `"`
	})
	return text, json.Valid([]byte(text))
}

// Check returns why values of type t cannot travel, or nil. It does not look into a type that special accepts.
func Check(t reflect.Type, special func(reflect.Type) bool) error {
	seen := map[reflect.Type]bool{}
	var check func(t reflect.Type) error
	check = func(t reflect.Type) error {
		if seen[t] {
			return nil
		}
		if seen[t] = true; special(t) {
			return nil
		}
		if t.Kind() != reflect.Pointer && encodesItself(t) {
			return checkEmbedding(t)
		}
		switch t.Kind() {
		case reflect.Map:
			if err := check(t.Key()); err != nil {
				return err
			}
			return check(t.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			return check(t.Elem())
		case reflect.Struct:
			if err := checkNames(t, t, map[string]bool{}); err != nil {
				return err
			}
			return checkFields(t, check)
		case reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr, reflect.Complex64, reflect.Complex128:
			return fmt.Errorf("%v cannot be sent: use numbers, strings, and structs, slices and maps of them, or a type with MarshalBinary and UnmarshalBinary", t)
		}
		return nil
	}
	return check(t)
}

func checkFields(t reflect.Type, check func(reflect.Type) error) error {
	for field := range t.Fields() {
		switch {
		case field.Tag.Get("cbor") == "-" || field.Name == "_":
			continue
		case field.Tag.Get("cbor") == "" && field.Tag.Get("json") == "-":
			return fmt.Errorf("field %s of %v would be lost to its json tag: tag it `cbor:%q` too, or `cbor:\"-\"`", field.Name, t, field.Name)
		case !field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct):
			return fmt.Errorf("field %s of %v would be lost: export it, or tag it `cbor:\"-\"`", field.Name, t)
		}
		if err := check(field.Type); err != nil {
			return err
		}
	}
	return nil
}

// checkNames refuses fields that would travel under one name, of which at most one arrives.
// part is whole, or a struct that it embeds.
func checkNames(whole, part reflect.Type, taken map[string]bool) error {
	for field := range part.Fields() {
		tag := cmp.Or(field.Tag.Get("cbor"), field.Tag.Get("json"))
		if tag == "-" || field.Name == "_" {
			continue
		}
		renamed, _, _ := strings.Cut(tag, ",")
		name, inner := cmp.Or(renamed, field.Name), field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		flattened := field.Anonymous && renamed == "" && inner.Kind() == reflect.Struct
		if flattened {
			name = inner.String()
		}
		if taken[name] {
			return fmt.Errorf("%v has two fields named %s, and one would be lost: give it another name with a cbor tag", whole, name)
		}
		if taken[name] = true; flattened {
			if err := checkNames(whole, inner, taken); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkEmbedding refuses a struct that may have inherited its encoding from one of its fields.
func checkEmbedding(t reflect.Type) error {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		if field.Anonymous && encodesItself(field.Type) {
			return fmt.Errorf("%v embeds %v, whose encoding would stand for the whole: give the field a name", t, field.Type)
		}
	}
	return nil
}

func encodesItself(t reflect.Type) bool {
	p := t
	if t.Kind() != reflect.Pointer {
		p = reflect.PointerTo(t)
	}
	return p.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) && p.Implements(reflect.TypeFor[encoding.BinaryUnmarshaler]()) ||
		p.Implements(reflect.TypeFor[cbor.Marshaler]()) && p.Implements(reflect.TypeFor[cbor.Unmarshaler]())
}

// Visit calls found on each part of v whose type special accepts, among those that Encode sends.
func Visit(v reflect.Value, special func(reflect.Type) bool, found func(reflect.Value)) {
	t := v.Type()
	if special(t) {
		found(v)
		return
	}
	switch t.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			Visit(v.Elem(), special, found)
		}
	case reflect.Slice, reflect.Array:
		if t.Elem().Kind() > reflect.Complex128 { // not a run of numbers
			for i := range v.Len() {
				Visit(v.Index(i), special, found)
			}
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			Visit(key, special, found)
			Visit(value, special, found)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("cbor") != "-" {
				Visit(value, special, found)
			}
		}
	}
}
