package python

import "pulumi-k8s-lsp/internal/syntax/script"

var escapes = script.Escapes{Long: true, Unsure: "Na", KeepsUnknown: true}

var language = &script.Language{
	Semantics: script.Semantics{
		Exports: script.ExportTopLevel, Submodules: true, FunctionScopes: true, ExplicitReceiver: true, NullIsAbsent: true, Dictionaries: true,
	},
	Functions: script.Operations(map[script.Operation]string{
		script.Inspect:      "print any all float yaml.dump yaml.safe_dump",
		script.View:         "sorted reversed zip set getattr next iter min max filter",
		script.TestType:     "isinstance hasattr type",
		script.Second:       "typing.cast",
		script.Getenv:       "os.getenv os.environ.get",
		script.Model:        "pydantic.BaseModel pydantic.v1.BaseModel",
		script.FieldOptions: "pydantic.Field pydantic.v1.Field dataclasses.field",
		script.ToString:     "str",
		script.ToInt:        "int",
		script.ToBool:       "bool",
		script.ToJSON:       "json.dumps",
		script.MakeText:     "repr",
		script.Dedent:       "textwrap.dedent",
		script.CleanDoc:     "inspect.cleandoc",
		script.JoinPathAsIs: "os.path.join",
		script.FolderOf:     "os.path.dirname",
		script.AbsolutePath: "os.path.abspath os.path.realpath",
		script.PathObject:   "pathlib.Path",
		script.Length:       "len",
		script.Copy:         "copy.copy",
		script.ToList:       "list tuple",
		script.DeepCopy:     "copy.deepcopy",
		script.Dict:         "dict typing.TypedDict typing_extensions.TypedDict",
		script.Enumerate:    "enumerate",
		script.Range:        "range",
	}),
	Methods: script.Operations(map[script.Operation]string{
		script.Inspect:      "log debug info warn warning error startswith endswith match split",
		script.View:         "index count find",
		script.EditText:     "replace lower upper",
		script.Trim:         "strip lstrip rstrip",
		script.FormatBraces: "format",
		script.JoinPath:     "joinpath",
		script.AbsolutePath: "resolve absolute",
		script.Copy:         "copy",
		script.Assign:       "update",
		script.KeysOf:       "keys",
		script.ValuesOf:     "values",
		script.EntriesOf:    "items",
		script.Push:         "append",
		script.Insert:       "insert",
		script.Extend:       "extend",
		script.Join:         "join",
		script.Get:          "get",
		script.Pop:          "pop",
		script.SetDefault:   "setdefault",
	}),
	Globals: map[string]script.Global{"__file__": script.OwnFile, "__name__": script.OwnName},
	Notation: script.Notation{
		Respell: Name, KeywordSeparator: "=", True: "True", False: "False", StringFunction: "str", NumberFunction: "int",
		LineComment: "#", CommentGap: "  ",
	},
}
