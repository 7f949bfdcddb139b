package gotemplate

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"pulumi-k8s-lsp/internal/syntax"
)

// tracedFunction is one that we carry out ourselves, to keep origins or to allow for unknown values.
type tracedFunction struct {
	parameters string
	// least and most count its arguments. Most is -1 for any number.
	least, most int
	run         func(f *frame, given []Value) Value
}

var tracedFunctions map[string]tracedFunction

// traced is a function since the table refers to the evaluator, which refers to the table.
func traced() map[string]tracedFunction { return tracedFunctions }

func init() {
	tracedFunctions = map[string]tracedFunction{
		"include":  {"NAME CONTEXT", 2, 2, func(f *frame, v []Value) Value { return textValue(f.include(f.text("include", v[0]).String, v[1])) }},
		"tpl":      {"TEXT CONTEXT", 2, 2, func(f *frame, v []Value) Value { return textValue(f.evaluate(f.text("tpl", v[0]), v[1])) }},
		"required": {"MESSAGE VALUE", 2, 2, (*frame).required},
		"fail":     {"MESSAGE", 1, 1, (*frame).refuse},
		"lookup":   {"APIVERSION KIND NAMESPACE NAME", 4, 4, lookup},
		"indent":   {"SPACES TEXT", 2, 2, func(f *frame, v []Value) Value { return f.indent("indent", "", v) }},
		"nindent":  {"SPACES TEXT", 2, 2, func(f *frame, v []Value) Value { return f.indent("nindent", "\n", v) }},

		"not":      {"VALUE", 1, 1, func(_ *frame, v []Value) Value { return negated(v[0]) }},
		"empty":    {"VALUE", 1, 1, func(_ *frame, v []Value) Value { return negated(v[0]) }},
		"default":  {"FALLBACK VALUE", 1, -1, defaultOf},
		"coalesce": {"VALUE...", 0, -1, coalesce},
		"ternary":  {"IF-TRUE IF-FALSE CONDITION", 3, 3, (*frame).ternary},

		"len":   {"VALUE", 1, 1, (*frame).length},
		"index": {"COLLECTION KEY...", 1, -1, (*frame).index},
		"get":   {"MAPPING KEY", 2, 2, (*frame).get},
		"dict":  {"KEY VALUE...", 0, -1, (*frame).dict},
		"set":   {"MAPPING KEY VALUE", 3, 3, (*frame).put},
		"eq":    {"VALUE OTHER...", 2, -1, (*frame).equal},
		"ne":    {"VALUE OTHER", 2, 2, func(f *frame, v []Value) Value { return negated(f.equal(v)) }},
		"lt":    {"VALUE OTHER", 2, 2, ordered(func(order int) bool { return order < 0 })},
		"le":    {"VALUE OTHER", 2, 2, ordered(func(order int) bool { return order <= 0 })},
		"gt":    {"VALUE OTHER", 2, 2, ordered(func(order int) bool { return order > 0 })},
		"ge":    {"VALUE OTHER", 2, 2, ordered(func(order int) bool { return order >= 0 })},

		"fromYaml":      {"TEXT", 1, 1, func(f *frame, v []Value) Value { return f.fromYAML("fromYaml", v[0], syntax.Mapping) }},
		"fromYamlArray": {"TEXT", 1, 1, func(f *frame, v []Value) Value { return f.fromYAML("fromYamlArray", v[0], syntax.List) }},
	}
	for names, function := range map[string]tracedFunction{
		"list tuple":                        {"VALUE...", 0, -1, func(f *frame, v []Value) Value { return f.newList(v) }},
		"append mustAppend push mustPush":   {"LIST VALUE", 2, 2, (*frame).appendTo},
		"toYaml mustToYaml":                 {"VALUE", 1, 1, func(f *frame, v []Value) Value { return textValue(f.toYAML(v[0])) }},
		"deepCopy mustDeepCopy":             {"VALUE", 1, 1, (*frame).deepCopy},
		"merge mustMerge":                   {"DESTINATION SOURCE...", 1, -1, func(f *frame, v []Value) Value { return f.merge(v, false) }},
		"mergeOverwrite mustMergeOverwrite": {"DESTINATION SOURCE...", 1, -1, func(f *frame, v []Value) Value { return f.merge(v, true) }},
	} {
		for name := range strings.FieldsSeq(names) {
			tracedFunctions[name] = function
		}
	}
}

// helmFunctions are those of Helm and of Go's templates that need no origins.
var helmFunctions = map[string]any{
	"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
	"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	"call":          func(any, ...any) string { return Opaque },
	"getHostByName": func(string) string { return "" },
	// Sprig's order is that of Go's maps, which would make results differ from run to run.
	"keys": func(mappings ...map[string]any) (keys []string) {
		keys = []string{}
		for _, mapping := range mappings {
			keys = append(keys, slices.Sorted(maps.Keys(mapping))...)
		}
		return keys
	},
	"values": func(mapping map[string]any) []any {
		values := []any{}
		for _, key := range slices.Sorted(maps.Keys(mapping)) {
			values = append(values, mapping[key])
		}
		return values
	},
	"toYamlPretty": toPrettyYAML, "toToml": toTOML, "mustToToml": toTOML, "fromToml": fromTOML,
	"fromJson": fromJSON, "fromJsonArray": fromJSONArray,
}

// text returns an argument that must be a string.
func (f *frame) text(name string, v Value) Text {
	return v.traced(f.argument(name, v, reflect.TypeFor[string](), false).String())
}

// mapping returns an argument that must be a mapping. It is nil if the argument is unknown.
func (f *frame) mapping(name string, v Value) map[string]any {
	if unknownIn(v.Data) != "" {
		return nil
	}
	if mapping, _ := f.argument(name, v, reflect.TypeFor[map[string]any](), false).Interface().(map[string]any); mapping != nil {
		return mapping
	}
	return map[string]any{}
}

func (f *frame) required(v []Value) Value {
	message := f.text("required", v[0]).String
	if text, isText := v[1].Data.(string); v[1].Data != nil && (!isText || text != "") {
		return v[1]
	}
	f.noteRefusal(message)
	f.refusals++
	return Value{Data: Opaque}
}

func (f *frame) refuse(v []Value) Value {
	f.noteRefusal(cmp.Or(f.text("fail", v[0]).String, "the chart calls fail"))
	f.Failed = true
	return Value{Data: ""}
}

func (f *frame) noteRefusal(message string) {
	f.impure++
	if f.Refusal == "" {
		f.Refusal, f.RefusalIsCertain = message, !f.guessed
	}
}

func (f *frame) indent(name, lead string, v []Value) Value {
	if unknownIn(v[0].Data) != "" {
		return Value{Data: lead + Opaque}
	}
	spaces := int(f.argument(name, v[0], reflect.TypeFor[int](), false).Int())
	text := f.text(name, v[1])
	if spaces < 0 {
		f.fail("%s cannot indent by %d", name, spaces)
	}
	f.spend(0, len(text.String)+(min(spaces, maxBytes)+pieceSize)*(1+strings.Count(text.String, "\n")))
	margin := strings.Repeat(" ", spaces)
	f.scratch.addString(lead + margin)
	f.scratch.addReplaced(text, "\n", "\n"+margin)
	return textValue(f.scratch.take())
}

// lookup finds nothing, as on a first install.
func lookup(*frame, []Value) Value { return Value{Data: map[string]any{}, fromCluster: true} }

func negated(v Value) Value {
	if outcome := truthOf(v.Data); outcome != maybe {
		return Value{Data: outcome == no}
	}
	return Value{Data: Opaque}
}

func defaultOf(_ *frame, v []Value) Value {
	if len(v) == 1 || truthOf(v[1].Data) == no {
		return v[0]
	}
	return v[1]
}

func coalesce(_ *frame, given []Value) Value {
	for _, v := range given {
		if truthOf(v.Data) != no {
			return v
		}
	}
	return Value{}
}

func (f *frame) ternary(v []Value) Value {
	if unknownIn(v[2].Data) != "" {
		return Value{Data: Opaque}
	}
	if f.argument("ternary", v[2], reflect.TypeFor[bool](), false).Bool() {
		return v[0]
	}
	return v[1]
}
