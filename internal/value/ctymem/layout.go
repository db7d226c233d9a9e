// Package ctymem is the only package that accesses go-cty's private memory layout.
//
// Values are immutable and share their parts, but go-cty exposes no identity for them, and every walk that it offers sorts the
// keys of each map and the members of each set. It also walks every argument of every function call, to look for marks. A module
// that passes one map to a thousand instances thus walks the map a thousand times. The private layout gives a value an identity
// under which to memoize results, and lets its parts be visited without sorting.
//
// The cost is a dependence on three private layouts, all mirrored in this file. go.mod pins go-cty; a change of size breaks the
// build, and the tests compare every function here with the library's own. Nothing here modifies a value that other code can see.
package ctymem

import (
	"reflect"
	"unsafe"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/set"
)

// valueLayout mirrors cty.Value. The payload is []any for a list or tuple, map[string]any for a
// map or object, set.Set[any] for a set, and nil for null. Marks and unknowns have private payloads.
type valueLayout struct {
	ty      cty.Type
	payload any
}

// setLayout mirrors set.Set, a hash table.
type setLayout struct {
	buckets map[int][]any
	rules   set.Rules[any]
}

// functionLayout mirrors function.Function.
type functionLayout struct{ spec *function.Spec }

var (
	_ [unsafe.Sizeof(cty.Value{})]byte         = [unsafe.Sizeof(valueLayout{})]byte{}
	_ [unsafe.Sizeof(set.Set[any]{})]byte      = [unsafe.Sizeof(setLayout{})]byte{}
	_ [unsafe.Sizeof(function.Function{})]byte = [unsafe.Sizeof(functionLayout{})]byte{}
)

func payloadOf(v cty.Value) any { return (*valueLayout)(unsafe.Pointer(&v)).payload }

func valueOf(ty cty.Type, payload any) cty.Value {
	return *(*cty.Value)(unsafe.Pointer(&valueLayout{ty, payload}))
}

func bucketsOf(members set.Set[any]) map[int][]any {
	return (*setLayout)(unsafe.Pointer(&members)).buckets
}

// SpecOf returns the specification of f. It must not be modified.
func SpecOf(f function.Function) *function.Spec { return (*functionLayout)(unsafe.Pointer(&f)).spec }

// ID is equal for two values, or two types, only if they share their parts. It keeps those parts alive.
type ID struct {
	address unsafe.Pointer
	length  int
}

func sliceID[E any](parts []E) ID { return ID{unsafe.Pointer(unsafe.SliceData(parts)), len(parts)} }

func mapID[K comparable, V any](parts map[K]V) ID {
	return ID{reflect.ValueOf(parts).UnsafePointer(), len(parts)}
}

// IDOf identifies a known collection, tuple or object that is not empty and has no mark of its own.
func IDOf(v cty.Value) (ID, bool) {
	id := payloadID(payloadOf(v))
	return id, id.length > 0
}

func payloadID(payload any) ID {
	switch parts := payload.(type) {
	case []any:
		return sliceID(parts)
	case map[string]any:
		return mapID(parts)
	case set.Set[any]:
		return mapID(bucketsOf(parts))
	default:
		return ID{}
	}
}

func typeID(ty cty.Type) ID {
	switch {
	case ty.IsObjectType():
		return mapID(ty.AttributeTypes())
	case ty.IsTupleType():
		return sliceID(ty.TupleElementTypes())
	default:
		return ID{}
	}
}
