package gotemplate

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// basic is a class of types that Go's templates compare with each other.
type basic uint8

const (
	incomparable basic = iota
	boolean
	integer
	float
	textual
)

func basicOf(v reflect.Value) basic {
	switch {
	case v.Kind() == reflect.Bool:
		return boolean
	case v.CanInt() || v.CanUint():
		return integer
	case v.CanFloat():
		return float
	case v.Kind() == reflect.String:
		return textual
	}
	return incomparable
}

// compare orders two values of one class.
func (f *frame) compare(a, b Value) int {
	first, second := reflect.ValueOf(a.Data), reflect.ValueOf(b.Data)
	class := basicOf(first)
	if class != basicOf(second) || class == incomparable {
		culprit := a
		if a.node() == nil && a.lacking == nil {
			culprit = b
		}
		f.failOn(culprit, "Helm cannot compare what is %s with what is %s", describe(a.Data), describe(b.Data))
	}
	switch class {
	case integer:
		return cmp.Compare(first.Convert(reflect.TypeFor[int64]()).Int(), second.Convert(reflect.TypeFor[int64]()).Int())
	case float:
		return cmp.Compare(first.Float(), second.Float())
	case textual:
		f.spend(first.Len()/256, 0)
		return strings.Compare(first.String(), second.String())
	}
	if first.Bool() == second.Bool() {
		return 0
	}
	return 1
}

func (f *frame) equal(v []Value) Value {
	if slices.ContainsFunc(v, func(v Value) bool { return unknownIn(v.Data) != "" }) {
		// Random text is at least not empty.
		if other := v[1].Data; len(v) == 2 && truthOf(v[0].Data) == yes && truthOf(other) == no {
			return Value{Data: false}
		}
		return Value{Data: Opaque}
	}
	for _, other := range v[1:] {
		if v[0].Data == nil || other.Data == nil {
			if v[0].Data == nil && other.Data == nil {
				return Value{Data: true}
			}
		} else if f.compare(v[0], other) == 0 {
			return Value{Data: true}
		}
	}
	return Value{Data: false}
}

func ordered(test func(order int) bool) func(*frame, []Value) Value {
	return func(f *frame, v []Value) Value {
		if unknownIn(v[0].Data)+unknownIn(v[1].Data) != "" {
			return Value{Data: Opaque}
		}
		if _, isBoolean := v[0].Data.(bool); isBoolean {
			f.failOn(v[0], "Helm cannot order booleans")
		}
		return Value{Data: test(f.compare(v[0], v[1]))}
	}
}
