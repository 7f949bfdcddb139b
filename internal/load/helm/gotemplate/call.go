package gotemplate

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"
)

// library holds the functions that are called as they are, by reflection.
var library = sync.OnceValue(func() map[string]reflect.Value {
	all := map[string]reflect.Value{}
	for _, functions := range [...]map[string]any{sprig.GenericFuncMap(), helmFunctions} {
		for name, function := range functions {
			all[name] = reflect.ValueOf(function)
		}
	}
	// Helm removes these.
	delete(all, "env")
	delete(all, "expandenv")
	return all
})

// functionNames is what Go's parser wants: each name, with anything but nil.
var functionNames = sync.OnceValue(func() map[string]any {
	names := map[string]any{"and": true, "or": true}
	for name := range library() {
		names[name] = true
	}
	for name := range traced() {
		names[name] = true
	}
	return names
})

// FunctionNames returns the names of all functions, sorted.
func FunctionNames() []string { return slices.Sorted(maps.Keys(functionNames())) }

// Signature returns the parameters and result of a function, or "" if there is none.
func Signature(name string) string {
	if own, found := traced()[name]; found {
		return name + " " + own.parameters
	}
	if function, found := library()[name]; found {
		return name + strings.ReplaceAll(strings.TrimPrefix(function.Type().String(), "func"), "interface {}", "any")
	}
	return map[string]string{"and": "and VALUE...", "or": "or VALUE..."}[name]
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// varying differ from run to run, or are slow on purpose. None of them is called.
	varying = setOf(`now ago date dateInZone date_in_zone htmlDate htmlDateInZone randAlphaNum randAlpha randAscii randNumeric randInt randBytes shuffle uuidv4
		bcrypt htpasswd genPrivateKey derivePassword buildCustomCert genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert
		genSignedCertWithKey encryptAES durationRound`)
	// layingOut leave an unknown value in their result as it is.
	layingOut = setOf(`quote squote cat print println printf trim trimAll trimall trimPrefix trimSuffix replace lower upper toString toStrings join
		toJson mustToJson toRawJson mustToRawJson toPrettyJson mustToPrettyJson toYamlPretty fromJson mustFromJson`)
	// shallow do not look into the items of a mapping or a list.
	shallow = setOf(`hasKey keys values pick omit unset pluck dig kindIs kindOf typeIs typeIsLike typeOf first mustFirst last mustLast rest mustRest
		initial mustInitial reverse mustReverse prepend mustPrepend concat compact mustCompact slice mustSlice`)
)

func (f *frame) function(dot Value, name string, arguments []parse.Node, piped []Value) Value {
	if name == "and" || name == "or" {
		return f.connective(dot, name == "or", arguments, piped)
	}
	given := f.values(dot, arguments, piped)
	if own, found := traced()[name]; found {
		if len(given) < own.least || own.most >= 0 && len(given) > own.most {
			f.fail("%s is given %d arguments, but it is written as `%s`", name, len(given), Signature(name))
		}
		// Go gives a literal the type of its parameter.
		if strings.HasSuffix(name, "indent") && arguments[0].Type() == parse.NodeNumber {
			given[0].Data = f.argument(name, given[0], reflect.TypeFor[int](), true).Interface()
		}
		return own.run(f, given)
	}
	if answer, isAnswered := unwrapLists(name, given); isAnswered {
		return answer
	}
	function := library()[name]
	t := function.Type()
	if count := t.NumIn(); t.IsVariadic() && len(given) < count-1 || !t.IsVariadic() && len(given) != count {
		f.fail("%s is given %d arguments, but it is %s", name, len(given), Signature(name))
	}
	if varying[name] {
		return Value{Data: Random}
	}
	if unknown := f.unknownResult(name, t, given); unknown != "" {
		return Value{Data: unknown}
	}
	in := make([]reflect.Value, len(given))
	for i, argument := range given {
		isLiteral := i < len(arguments) && arguments[i].Type() == parse.NodeNumber
		in[i] = f.argument(name, argument, parameterType(t, i), isLiteral)
	}
	f.spend(costOf(name, given))
	f.noteShallowCall(name, given)
	return f.withOrigins(f.invoke(name, function, in, given), given)
}

// unwrapLists replaces each Listable argument with its items. If the call asks whether one has an item, that answers itself, since it may not know.
func unwrapLists(name string, given []Value) (answer Value, isAnswered bool) {
	for i, argument := range given {
		list, isListable := argument.Data.(Listable)
		if !isListable {
			continue
		}
		if object, isObject := list.(Object); isObject && name == "has" && i == 1 {
			if has, found := object.Member("Has", []any{given[0].Data}); found {
				return Value{Data: has}, true
			}
		}
		given[i].Data = list.All()
	}
	return Value{}, false
}

// noteShallowCall logs what a function reads or changes, if its arguments have not been measured.
func (f *frame) noteShallowCall(name string, given []Value) {
	switch name {
	case "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf":
	case "hasKey":
		f.noteKey(f.mapping(name, given[0]), f.text(name, given[1]).String)
	case "unset":
		f.noteWrite(f.mapping(name, given[0]), nil)
	case "dig":
		f.noteDig(given)
	default:
		for _, argument := range given {
			f.noteWhole(argument.Data)
		}
	}
}

// noteDig follows the keys of a call of dig, which come before its default and its mapping.
func (f *frame) noteDig(given []Value) {
	const afterKeys = 2
	if len(given) <= afterKeys {
		return
	}
	mapping, _ := given[len(given)-1].Data.(map[string]any)
	for _, argument := range given[:len(given)-afterKeys] {
		key, _ := argument.Data.(string)
		f.noteKey(mapping, key)
		mapping, _ = mapping[key].(map[string]any)
	}
}

func parameterType(t reflect.Type, i int) reflect.Type {
	if t.IsVariadic() && i >= t.NumIn()-1 {
		return t.In(t.NumIn() - 1).Elem()
	}
	return t.In(i)
}

// unknownResult measures the arguments, and returns what stands for the result if they leave it unknown.
func (f *frame) unknownResult(name string, t reflect.Type, given []Value) (unknown string) {
	for i, argument := range given {
		found := unknownIn(argument.Data)
		if !shallow[name] {
			found = f.measure(argument.Data, 0)
		} else if length := reflect.ValueOf(argument.Data); length.Kind() == reflect.Slice || length.Kind() == reflect.Map && name != "hasKey" {
			f.spend(length.Len()/8, 16*length.Len())
		}
		kind := parameterType(t, i).Kind()
		if found == "" || layingOut[name] && !isOpaque(argument.Data) && (kind == reflect.String || kind == reflect.Interface) {
			continue
		}
		if unknown != Opaque {
			unknown = found
		}
	}
	if unknown == Random && t.Out(0).Kind() != reflect.String {
		return Opaque
	}
	return unknown
}

// argument converts a value as strictly as Go's templates do.
func (f *frame) argument(name string, v Value, want reflect.Type, isLiteral bool) reflect.Value {
	given := reflect.ValueOf(v.Data)
	switch kind := want.Kind(); {
	case !given.IsValid():
		if kind == reflect.Interface || !v.isNilField && (kind == reflect.Map || kind == reflect.Slice || kind == reflect.Pointer) {
			return reflect.Zero(want)
		}
	case given.Type().AssignableTo(want):
		return given
	case isLiteral && kind != reflect.String && given.CanConvert(want) && given.Convert(want).Convert(given.Type()).Equal(given):
		return given.Convert(want)
	}
	wanted := describe(reflect.Zero(want).Interface())
	if want.Kind() == reflect.Float64 {
		wanted = "a float"
	}
	f.failOn(v, "%s needs %s, but this is %s", name, wanted, describe(v.Data))
	return given
}

// invoke turns a function's error or panic into a failure, as Go's templates do.
func (f *frame) invoke(name string, function reflect.Value, in []reflect.Value, given []Value) any {
	out, cause := func() (out []reflect.Value, cause any) {
		defer func() { cause = recover() }()
		return function.Call(in), nil
	}()
	if len(out) == 2 && !out[1].IsNil() {
		cause = out[1].Interface()
	}
	if cause == nil {
		return out[0].Interface()
	}
	var culprit Value
	for _, argument := range given {
		if argument.node() != nil || argument.lacking != nil {
			culprit = argument
		}
	}
	// The library's own words may quote a value, which may be secret.
	reason, _, _ := strings.Cut(fmt.Sprint(cause), `"`)
	if _, isOfType := cause.(*runtime.TypeAssertionError); isOfType {
		reason = "a value is not set, or has the wrong type"
	}
	f.failOn(culprit, "%s fails here: %s", name, strings.TrimRight(reason, " :"))
	return nil
}

// withOrigins gives a function's result the origins of its arguments.
func (f *frame) withOrigins(data any, given []Value) Value {
	const maxNodes = 8
	result := Value{Data: data}
	var texts []Text
	for _, argument := range given {
		if len(result.Nodes) < maxNodes {
			result.Nodes = append(result.Nodes, argument.Nodes...)
		}
		if _, isText := data.(string); !isText {
			continue
		}
		switch own := argument.Data.(type) {
		case string:
			texts = append(texts, argument.traced(own))
		case float64, bool, int, int64:
			texts = append(texts, argument.traced(fmt.Sprint(own)))
		case nil:
			texts = append(texts, argument.traced(""))
		}
	}
	if text, isText := data.(string); isText {
		result.Nodes, result.pieces = nil, retraced(text, texts)
		f.spend(0, len(text)+pieceSize*len(result.pieces))
	}
	return result
}

// connective evaluates "and" and "or", which stop at the first argument that decides.
func (f *frame) connective(dot Value, isOr bool, arguments []parse.Node, piped []Value) (result Value) {
	if len(arguments)+len(piped) == 0 {
		f.fail("and and or need arguments")
	}
	undecided := false
	for i := range len(arguments) + len(piped) {
		if i < len(arguments) {
			result = f.operand(dot, arguments[i], nil, nil)
		} else {
			result = piped[0]
		}
		switch outcome := truthOf(result.Data); {
		case outcome == maybe:
			// What follows may rely on it.
			undecided, f.guessed = true, true
		case (outcome == yes) == isOr:
			if _, isText := result.Data.(string); undecided && isText {
				return Value{Data: Opaque}
			}
			return result
		}
	}
	if undecided {
		return Value{Data: Opaque}
	}
	return result
}

var hugeWidth = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%[^a-zA-Z%]*(\d{4}|\*)`)
})

// costOf returns the steps and bytes that a function may take beyond the size of its arguments.
func costOf(name string, given []Value) (steps, bytes int) {
	size := func(i int) float64 {
		switch data := reflect.ValueOf(given[min(i, len(given)-1)].Data); {
		case data.Kind() == reflect.String || data.Kind() == reflect.Slice:
			return float64(data.Len())
		case data.CanInt():
			return math.Abs(float64(data.Int()))
		case data.CanFloat():
			return math.Abs(data.Float())
		}
		return 0
	}
	bounded := func(cost float64) int { return int(min(cost, math.MaxInt32)) }
	if len(given) == 0 {
		return 0, 0
	}
	switch strings.TrimPrefix(strings.ToLower(name), "must") {
	case "until", "untilstep", "seq":
		return bounded(size(0) + size(1) + size(2)), 0
	case "repeat", "join":
		return 0, bounded(size(0) * size(1))
	case "replace":
		old, _ := given[0].Data.(string)
		text, _ := given[2].Data.(string)
		return 0, bounded(float64(strings.Count(text, old)) * size(1))
	case "regexreplaceall", "regexreplaceallliteral", "wrapwith":
		return bounded(size(0) * (1 + size(1)/64)), bounded(size(1) * size(2))
	case "regexmatch", "regexfind", "regexfindall", "regexsplit":
		return bounded(size(0) * (1 + size(1)/64)), bounded(16 * size(1))
	case "split", "splitlist", "splitn", "fromjson", "fromjsonarray", "fromtoml":
		return 0, bounded(16 * size(2))
	case "uniq", "without":
		return bounded(size(0) * max(size(0), float64(len(given))) / 8), 0
	case "printf":
		format, _ := given[0].Data.(string)
		// Go pads a verb to a million characters at most, and an argument may be printed many times.
		each := 1000.0
		if strings.Contains(format, "[") {
			each = maxBytes / 64
		}
		return 0, bounded(float64(len(hugeWidth().FindAllString(format, -1)))*1e6 + float64(strings.Count(format, "%"))*each/10)
	}
	return 0, 0
}
