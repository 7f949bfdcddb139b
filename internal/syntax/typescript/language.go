package typescript

import "pulumi-k8s-lsp/internal/syntax/script"

// language is JavaScript, which TypeScript is without its types.
var language = &script.Language{
	Semantics: script.Semantics{CommonJS: true, DropsUnusedImports: true, Coerces: true},
	Functions: script.Operations(map[script.Operation]string{
		script.Inspect:      "parseFloat console.*",
		script.View:         "Object.fromEntries Promise.all",
		script.TestType:     "Array.isArray",
		script.Same:         "Object.freeze Object.seal Promise.resolve",
		script.Require:      "require import",
		script.ToString:     "String",
		script.ToInt:        "Number parseInt Number.parseInt",
		script.ToBool:       "Boolean",
		script.ToJSON:       "JSON.stringify",
		script.JoinPath:     "npm:path.join npm:node:path.join",
		script.FolderOf:     "npm:path.dirname npm:node:path.dirname",
		script.AbsolutePath: "npm:path.resolve npm:node:path.resolve",
		script.ToList:       "Array.from",
		script.DeepCopy:     "structuredClone",
		script.Assign:       "Object.assign",
		script.KeysOf:       "Object.keys",
		script.ValuesOf:     "Object.values",
		script.EntriesOf:    "Object.entries",
	}),
	Methods: script.Operations(map[script.Operation]string{
		script.Inspect:   "log debug info warn error has startsWith endsWith test match split hasOwnProperty",
		script.View:      "at indexOf flat find some every findIndex toSorted",
		script.ToString:  "toString",
		script.EditText:  "toLowerCase toUpperCase replace replaceAll substring slice",
		script.Trim:      "trim",
		script.KeysOf:    "keys",
		script.ValuesOf:  "values",
		script.EntriesOf: "entries",
		script.Push:      "push",
		script.Prepend:   "unshift",
		script.Concat:    "concat",
		script.Map:       "map",
		script.FlatMap:   "flatMap",
		script.ForEach:   "forEach",
		script.Filter:    "filter",
		script.Includes:  "includes",
		script.Join:      "join",
		script.Get:       "get",
	}),
	Globals: map[string]script.Global{"__filename": script.OwnFile, "__dirname": script.OwnFolder},
	Notation: script.Notation{
		BareKeys: true, Padding: " ", True: "true", False: "false", StringFunction: "String", NumberFunction: "Number",
		LineComment: "//", CommentGap: " ", BlockComments: true,
	},
}
