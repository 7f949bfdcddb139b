package gotemplate

import (
	"maps"
	"reflect"
	"slices"
)

func (f *frame) length(v []Value) Value {
	data := reflect.ValueOf(v[0].Data)
	if unknownIn(v[0].Data) != "" {
		return Value{Data: Opaque}
	}
	if kind := data.Kind(); kind != reflect.String && kind != reflect.Slice && kind != reflect.Map {
		f.failOn(v[0], "len needs a string, a list or a mapping, but this is %s", describe(v[0].Data))
	}
	f.noteWhole(v[0].Data)
	return Value{Data: data.Len()}
}

func (f *frame) index(v []Value) Value {
	current := v[0]
	if current.Data == nil && len(v) == 1 {
		f.failOn(current, "index needs a list or a mapping, but this is not set")
	}
	for _, key := range v[1:] {
		if unknownIn(current.Data)+unknownIn(key.Data) != "" {
			return Value{Data: Opaque}
		}
		collection, position := reflect.ValueOf(current.Data), reflect.ValueOf(key.Data)
		switch kind := collection.Kind(); {
		case kind == reflect.Map && position.Kind() == reflect.String:
			current = f.indexByKey(current, position.String())
		case (kind == reflect.Slice || kind == reflect.String) && position.CanInt():
			if position.Int() < 0 || position.Int() >= int64(collection.Len()) {
				f.failOn(current, "index asks for item %d of %d", position.Int(), collection.Len())
			}
			if list, isList := current.Data.([]any); isList {
				current = f.item(current, list, int(position.Int()))
			} else {
				current = Value{Data: collection.Index(int(position.Int())).Interface()}
			}
		case kind == reflect.Map || kind == reflect.Slice:
			f.failOn(key, "index cannot look in %s for what is %s", describe(current.Data), describe(key.Data))
		default:
			f.failOn(current, "index needs a list or a mapping, but this is %s", describe(current.Data))
		}
	}
	return current
}

func (f *frame) indexByKey(parent Value, key string) Value {
	mapping, isPlain := parent.Data.(map[string]any)
	if !isPlain {
		other := reflect.ValueOf(parent.Data)
		if item := other.MapIndex(reflect.ValueOf(key)); item.IsValid() {
			return Value{Data: item.Interface()}
		}
		return Value{Data: reflect.Zero(other.Type().Elem()).Interface()}
	}
	entry := f.entry(parent, mapping, key)
	if entry.Data == nil {
		entry.lacking = f.lack(parent, mapping, key, f.ActionAt(f.at))
	}
	return entry
}

func (f *frame) get(v []Value) Value {
	mapping, key := f.mapping("get", v[0]), f.text("get", v[1]).String
	if mapping == nil || HoldsUnknown(key) {
		return Value{Data: Opaque}
	}
	if _, found := mapping[key]; !found {
		f.noteKey(mapping, key)
		return Value{Data: "", lacking: f.lack(v[0], mapping, key, f.ActionAt(f.at))}
	}
	return f.entry(v[0], mapping, key)
}

// entrySize is about what one entry of a mapping takes with its origin, in bytes.
const entrySize = 128

func (f *frame) dict(v []Value) Value {
	f.spend(0, entrySize*len(v))
	mapping := make(map[string]any, len(v)/2)
	for pair := range slices.Chunk(v, 2) {
		value := Value{Data: ""}
		if len(pair) == 2 {
			value = pair[1]
		}
		key, isText := pair[0].Data.(string)
		if pair[0].Data == nil {
			key = "<nil>"
		} else if !isText {
			key = f.show(pair[0]).String
		}
		f.set(mapping, key, value)
	}
	return Value{Data: mapping}
}

func (f *frame) put(v []Value) Value {
	f.spend(0, entrySize)
	if v[0].Data == nil {
		f.failOn(v[0], "set needs a mapping, but this is not set")
	}
	if mapping := f.mapping("set", v[0]); mapping != nil {
		f.set(mapping, f.text("set", v[1]).String, v[2])
	}
	return v[0]
}

func (f *frame) appendTo(v []Value) Value {
	if unknownIn(v[0].Data) != "" {
		return v[0]
	}
	if reflect.ValueOf(v[0].Data).Kind() != reflect.Slice {
		f.failOn(v[0], "append needs a list, but this is %s", describe(v[0].Data))
	}
	var items []Value
	for _, item := range f.each(v[0]) {
		items = append(items, item)
	}
	f.spend(len(items)/8, entrySize*len(items))
	return f.newList(append(items, v[1]))
}

func (f *frame) deepCopy(v []Value) Value {
	if v[0].Data == nil {
		f.failOn(v[0], "deepCopy needs a value, but this is not set")
	}
	f.measure(v[0].Data, 0)
	copied := v[0]
	copied.Data = f.copyOf(copied.Data)
	return copied
}

func (f *frame) copyOf(data any) any {
	switch data := data.(type) {
	case map[string]any:
		f.spend(0, entrySize/2*len(data))
		copied := make(map[string]any, len(data))
		for key, item := range data {
			copied[key] = f.copyOf(item)
		}
		if put := f.entries[addressOf(data)]; put != nil {
			f.entries[addressOf(copied)] = maps.Clone(put)
		}
		return copied
	case []any:
		copied := make([]any, len(data))
		for i, item := range data {
			copied[i] = f.copyOf(item)
		}
		return copied
	}
	return data
}

func (f *frame) merge(v []Value, overwrites bool) Value {
	destination := f.mapping("merge", v[0])
	if destination == nil {
		return v[0]
	}
	for _, source := range v[1:] {
		if mapping := f.mapping("merge", source); mapping != nil {
			f.mergeInto(destination, source, mapping, overwrites)
		} else {
			// Any key may now be there.
			f.guessed = true
		}
	}
	return Value{Data: destination, Nodes: v[0].Nodes}
}

// mergeInto follows sprig: without overwriting, a value that is false, zero or empty counts as not set.
func (f *frame) mergeInto(destination map[string]any, parent Value, source map[string]any, overwrites bool) {
	f.enter()
	f.spend(len(source), 0)
	f.noteWhole(destination)
	f.noteWhole(source)
	// The source may be the destination, or lie within it.
	for _, key := range slices.Sorted(maps.Keys(source)) {
		entry := f.entry(parent, source, key)
		own, exists := destination[key]
		ownMapping, isMapping := own.(map[string]any)
		if mapping, mergesOn := entry.Data.(map[string]any); isMapping && mergesOn && len(ownMapping) > 0 {
			f.mergeInto(ownMapping, entry, mapping, overwrites)
		} else if overwrites || entry.Data != nil && (!exists || truthOf(own) == no) {
			f.spend(0, entrySize)
			f.set(destination, key, entry)
		}
	}
	f.depth--
}
