package golang

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax/script"
)

// The functions that loops are made of. They are keywords, so no program can hide them.
const (
	pairsFunction = "range"
	countFunction = "for"
)

// Language is Go, for literals whose values need no type's name.
var Language = script.Language{
	Semantics: script.Semantics{Exports: script.ExportDeclarations, ExplicitReceiver: true, NullIsAbsent: true},
	Functions: script.Operations(map[script.Operation]string{
		script.Inspect: `print println cap min max float32 float64 strings.* strconv.* errors.* log.* log/slog.* reflect.DeepEqual
			fmt.Errorf fmt.Print fmt.Printf fmt.Println fmt.Fprintf fmt.Fprintln slices.Index`,
		script.View:     "maps.Keys maps.Values slices.Sorted slices.Collect encoding/json.Marshal encoding/json.MarshalIndent",
		script.Same:     "any k8s.io/utils/ptr.To",
		script.ToString: "strconv.Itoa fmt.Sprint",
		script.ToInt:    "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64",
		script.MakeText: "os.Getenv strconv.FormatBool strconv.FormatInt strconv.Quote strings.Join strings.ToLower strings.ToUpper strings.ReplaceAll",
		script.Printf:   "fmt.Sprintf",
		script.JoinPath: "path.Join path/filepath.Join",
		script.Length:   "len",
		script.Copy:     "maps.Clone slices.Clone",
		script.Assign:   "maps.Copy",
		script.Pop:      "delete",
		script.Pairs:    pairsFunction,
		script.Range:    countFunction,
		script.Appended: "append",
		script.Concat:   "slices.Concat",
		script.Includes: "slices.Contains",
	}),
	Methods: script.Operations(map[script.Operation]string{
		script.Inspect: "Debug Debugf Info Infof Warn Warnf Error Errorf Printf Println",
	}),
	Notation: script.Notation{
		Respell: Name, KeywordSeparator: ": ", True: "true", False: "false", LineComment: "//", CommentGap: " ", BlockComments: true,
	},
}

// Name returns the exported name that generated Go code has for a camelCase one.
func Name(camel string) string {
	camel = strings.ReplaceAll(strings.TrimPrefix(camel, "$"), "-", "_")
	if camel == "" || camel[0] < 'a' || camel[0] > 'z' {
		return camel
	}
	return strings.ToUpper(camel[:1]) + camel[1:]
}

// Camel undoes Name. A name that is all capitals, such as ID, is one word.
func Camel(exported string) string {
	if exported == "" || exported[0] < 'A' || exported[0] > 'Z' {
		return exported
	}
	if strings.ToUpper(exported) == exported {
		return strings.ToLower(exported)
	}
	return strings.ToLower(exported[:1]) + exported[1:]
}
