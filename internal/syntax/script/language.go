package script

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Language is all that the machine and its edits know of a programming language. Each parser's
// package declares one, and nothing in this package asks which language it has.
type Language struct {
	Semantics
	// Functions has those of the language and its standard library, by dotted path, and Methods those of its own types.
	Functions, Methods map[string]Operation
	// Globals are the names whose value depends on the file that uses them.
	Globals map[string]Global
	Notation
}

// Semantics are the points on which the languages' meanings differ.
type Semantics struct {
	Exports Exports
	// CommonJS gives each file "module" and "exports", and makes a module its own default export.
	CommonJS bool
	// Submodules makes the modules within a package its members.
	Submodules bool
	// DropsUnusedImports means that a module does not run unless a name from it is used.
	DropsUnusedImports bool
	// FunctionScopes means that a block has no variables of its own.
	FunctionScopes bool
	// ExplicitReceiver passes a method its instance as the first parameter, rather than as "this".
	ExplicitReceiver bool
	// NullIsAbsent means that the language has no undefined, so that null stands for it in a mapping.
	NullIsAbsent bool
	// Dictionaries means that a mapping has methods rather than members, and gives its keys to a loop;
	// that an empty collection is false; and that "in", "+" and "|" work on collections.
	Dictionaries bool
	// Coerces means that numbers and booleans turn into their JSON text wherever a string is needed.
	Coerces bool
}

// Exports says which of a module's names others can import.
type Exports uint8

// The ways of exporting.
const (
	// ExportStatements exports what a statement names.
	ExportStatements Exports = iota
	// ExportTopLevel exports every variable of the file.
	ExportTopLevel
	// ExportDeclarations exports what the files of a package declare. Each of them sees it too.
	ExportDeclarations
)

// Global is a value that the runtime gives each file.
type Global uint8

// The globals.
const (
	OwnFile Global = iota + 1
	OwnFolder
	// OwnName is "__main__" in a program's entry file.
	OwnName
)

// Operation is what a function or method of a language does.
type Operation uint8

// The operations. That of a method works on its receiver, and that of a function on its first argument.
const (
	// Inspect only reads its operands, and View may return parts of them too.
	Inspect Operation = iota + 1
	View
	// TestType is Inspect for what tells the types of values apart.
	TestType
	// Same returns its first argument, and Second the next.
	Same
	Second
	Require
	Getenv
	// Model is a base class whose constructor takes the annotated fields by keyword and converts them to their
	// types. FieldOptions stands in the place of such a field's default, and holds it.
	Model
	FieldOptions

	ToString
	ToInt
	ToBool
	ToJSON
	// MakeText gives some string, and EditText does so if it is a method of one.
	MakeText
	EditText
	Trim
	Dedent
	CleanDoc
	// Printf takes a format with verbs such as %s, and FormatBraces is a method of one with braces.
	Printf
	FormatBraces
	// JoinPath cleans its result, and JoinPathAsIs does not.
	JoinPath
	JoinPathAsIs
	FolderOf
	AbsolutePath
	// PathObject is JoinPath for a class whose instances have "parent" and the operator "/".
	PathObject

	Length
	// Copy takes any collection, and ToList makes a list.
	Copy
	ToList
	DeepCopy
	Dict
	Assign
	KeysOf
	ValuesOf
	EntriesOf
	Enumerate
	// Pairs gives the positions and items of a list, or the entries of a mapping in no certain order.
	Pairs
	// Range counts from an optional start up to an end.
	Range
	// Appended returns a longer list, whereas Push, Prepend, Insert and Extend change one.
	Appended
	Push
	Prepend
	Insert
	Extend
	Concat
	Map
	FlatMap
	ForEach
	Filter
	Includes
	Join
	Get
	Pop
	SetDefault
)

// Operations builds a table from the names, separated by spaces, of each operation.
func Operations(names map[Operation]string) map[string]Operation {
	table := map[string]Operation{}
	for operation, list := range names {
		for name := range strings.FieldsSeq(list) {
			table[name] = operation
		}
	}
	return table
}

// Notation is how a language writes what a fix adds.
type Notation struct {
	// Respell, if set, returns a field's name as a keyword.
	Respell func(field string) string
	// KeywordSeparator stands between a keyword and its value.
	KeywordSeparator string
	// BareKeys lets a mapping's key go without quotes if it is a word.
	BareKeys bool
	// Padding stands inside the braces of a mapping on one line.
	Padding     string
	True, False string
	// StringFunction and NumberFunction convert a value, or are "".
	StringFunction, NumberFunction string
	// LineComment starts a comment, and CommentGap stands between code and one.
	LineComment, CommentGap string
	BlockComments           bool
	// Typed is set if a value must name its type. It returns the brackets for a new value of a kind
	// within a literal, and whether the literal can take one.
	Typed func(in Literal, kind syntax.Kind) (before, after string, ok bool)
}

// Literal describes a collection that is written in a file.
type Literal struct {
	File *File
	// Type is as it is written, if the language has one there.
	Type string
	// Keywords means that its keys are the names of fields or parameters.
	Keywords bool
}
