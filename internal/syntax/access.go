package syntax

import (
	"math"
	"strconv"
)

// The accessors answer only what is certain. Absent and Present are both false
// for an unknown value, as are Empty and Filled, so a rule that asks for the
// condition it reports is silent on unknowns. Never negate them to report.

// unseen is the unknown node that Get returns where a value may exist, but is not written.
var unseen = &Node{Kind: Unknown}

// Get returns a mapping's entry. It is nil when certainly absent, and unknown
// when the mapping is open, unknown or no mapping at all.
func (n *Node) Get(key string) *Node {
	if n.Absent() {
		return nil
	}
	if !n.is(Mapping) {
		return unseen
	}
	for _, entry := range n.Items {
		if entry.Key == key {
			return entry
		}
	}
	if n.Flags&Open != 0 {
		return unseen
	}
	return nil
}

// At follows keys through nested mappings, as Get does.
func (n *Node) At(keys ...string) *Node {
	for _, key := range keys {
		n = n.Get(key)
	}
	return n
}

// Entry returns the entry that is written under key, known or not, or nil.
func (n *Node) Entry(key string) *Node {
	if entry := n.Get(key); entry != unseen {
		return entry
	}
	return nil
}

// Entries returns a mapping's visible entries. See Complete.
func (n *Node) Entries() []*Node {
	if n.is(Mapping) {
		return n.Items
	}
	return nil
}

// Elements returns a list's visible items. See Complete.
func (n *Node) Elements() []*Node {
	if n.is(List) {
		return n.Items
	}
	return nil
}

// Complete reports whether Entries or Elements is all that there is. It holds
// for an absent value. The items themselves may still be unknown.
func (n *Node) Complete() bool {
	return n.Absent() || (n.is(Mapping) || n.is(List)) && n.Flags&Open == 0
}

// Known reports whether the node is absent or has a settled kind.
func (n *Node) Known() bool {
	return n == nil || n.Kind != Unknown && n.Kind != Choice && n.Flags&Invalid == 0
}

// Settled reports whether nothing at or below the node is unknown or open.
func (n *Node) Settled() bool {
	if n == nil {
		return true
	}
	if !n.Known() || n.Flags&Open != 0 {
		return false
	}
	for _, item := range n.Items {
		if !item.Settled() {
			return false
		}
	}
	return true
}

// Absent reports whether the value is certainly missing or null.
func (n *Node) Absent() bool { return n == nil || n.is(Null) }

// Present reports whether the value is certainly there and not null.
func (n *Node) Present() bool { return n != nil && n.Known() && n.Kind != Null }

// Empty reports whether the value is certainly absent, "", [] or {}.
func (n *Node) Empty() bool {
	return n.Absent() || n.is(String) && n.Text == "" || n.Complete() && len(n.Items) == 0
}

// Filled reports whether the value is certainly present and not "", [] or {}.
func (n *Node) Filled() bool {
	if !n.Present() {
		return false
	}
	if n.Kind != Mapping && n.Kind != List {
		return n.Text != ""
	}
	for _, item := range n.Items {
		if item.Kind != Choice {
			return true
		}
	}
	return false
}

// Str returns the value of a known string.
func (n *Node) Str() (string, bool) {
	if n.is(String) {
		return n.Text, true
	}
	return "", false
}

// StrOr is Str with a default for an absent or empty value.
func (n *Node) StrOr(fallback string) (string, bool) {
	if n.Absent() || n.Equals("") {
		return fallback, true
	}
	return n.Str()
}

// Equals reports whether the value is certainly this string.
func (n *Node) Equals(text string) bool { return n.is(String) && n.Text == text }

// Int returns the value of a known whole number, which may be written 80.0.
func (n *Node) Int() (int64, bool) {
	if n.is(Int) {
		value, err := strconv.ParseInt(n.Text, 10, 64)
		return value, err == nil
	}
	value, ok := n.Number()
	if !ok || value != math.Trunc(value) || math.Abs(value) >= math.MaxInt64 {
		return 0, false
	}
	return int64(value), true
}

// IntOr is Int with a default for an absent value.
func (n *Node) IntOr(fallback int64) (int64, bool) {
	if n.Absent() {
		return fallback, true
	}
	return n.Int()
}

// Number returns the value of any known number.
func (n *Node) Number() (float64, bool) {
	if !n.is(Int) && !n.is(Float) {
		return 0, false
	}
	value, err := strconv.ParseFloat(n.Text, 64)
	return value, err == nil
}

// True reports whether the value is certainly true.
func (n *Node) True() bool { return n.is(Bool) && n.Text == "true" }

// False reports whether the value is certainly false. An absent value is not.
func (n *Node) False() bool { return n.is(Bool) && n.Text == "false" }

// NotTrue reports whether the value is certainly false or absent.
func (n *Node) NotTrue() bool { return n.Absent() || n.False() }

// Scalar reports whether the value is a known string, number or boolean.
func (n *Node) Scalar() bool { return n.Present() && n.Kind != Mapping && n.Kind != List }

// Value converts a settled node to the Go values of encoding/json, with int64
// for whole numbers. Unknown values become nil.
func (n *Node) Value() any {
	switch {
	case !n.Present():
		return nil
	case n.Kind == Mapping:
		entries := make(map[string]any, len(n.Items))
		for _, entry := range n.Items {
			entries[entry.Key] = entry.Value()
		}
		return entries
	case n.Kind == List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Value()
		}
		return items
	case n.Kind == Bool:
		return n.True()
	case n.Kind == String:
		return n.Text
	}
	if whole, ok := n.Int(); ok {
		return whole
	}
	number, _ := n.Number()
	return number
}

func (n *Node) is(kind Kind) bool { return n != nil && n.Kind == kind && n.Flags&Invalid == 0 }

// Equal reports whether two nodes certainly hold the same value.
func Equal(a, b *Node) bool {
	if a.Absent() || b.Absent() {
		return a.Absent() && b.Absent()
	}
	if !a.Known() || !b.Known() || a.Is(Open) || b.Is(Open) || a.Kind != b.Kind || a.Text != b.Text || len(a.Items) != len(b.Items) {
		return false
	}
	var lookup Lookup
	for i, item := range a.Items {
		other := b.Items[i]
		if a.Kind == Mapping && other.Key != item.Key {
			other = lookup.Get(b, item.Key)
		}
		if !Equal(item, other) {
			return false
		}
	}
	return true
}
