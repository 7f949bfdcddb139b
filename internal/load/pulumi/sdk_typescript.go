package pulumi

import (
	"encoding/json"
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
	"pulumi-k8s-lsp/internal/syntax/typescript"
)

type typeScriptSDK struct {
	oneFilePerModule
	apiSpelling
}

var typeScriptIdioms = &idioms{
	name: ".metadata.name", id: ".id", unsecret: ".unsecret", ready: "%s.ready",
	toString: "convert it with String()", toNumber: "convert it with Number()",
}

func (typeScriptSDK) idioms() *idioms { return typeScriptIdioms }

func (typeScriptSDK) mayUsePulumi(source *syntax.Source) bool {
	return strings.Contains(source.Text, "@pulumi/")
}

func (typeScriptSDK) parse(source *syntax.Source) *script.File { return typescript.Parse(source) }

func (typeScriptSDK) library(module string) []string {
	parts := strings.Split(strings.TrimSuffix(module, ".js"), "/")
	switch {
	case strings.HasPrefix(module, "."):
		return nil
	case len(parts) > 1 && (parts[0] == "@pulumi" || parts[0] == "@pulumiverse"):
		return append([]string{"@" + parts[1]}, parts[2:]...)
	}
	return []string{"npm:" + module}
}

func (typeScriptSDK) entry(workspace files.Reader, main string) string {
	if files.IsFile(workspace, main) {
		return sourceOf(workspace, path.Dir(main), path.Base(main))
	}
	return packageEntry(workspace, main, ".")
}

func (typeScriptSDK) mainFunction() string { return "default" }

func (typeScriptSDK) call(h *host, call *script.Call) *script.Value {
	pkg, path := libraryOf(call.Callee)
	switch {
	case pkg == "":
		return h.methodCall(call)
	case pkg == "pulumi" || !call.New:
		return h.libraryCall(call, pkg, path)
	}
	return h.construct(call, h.tokenOf(pkg, path), arguments{call.Arg(0, ""), call.Arg(1, ""), call.Arg(2, "")})
}

func (typeScriptSDK) requirement(p *project, folder, pkg string) (string, bool) {
	var manifest struct{ Dependencies, DevDependencies, PeerDependencies map[string]string }
	// A manifest that does not parse declares nothing.
	_ = json.Unmarshal([]byte(p.read(path.Join(folder, npmManifest))), &manifest)
	for _, section := range []map[string]string{manifest.Dependencies, manifest.DevDependencies, manifest.PeerDependencies} {
		if text, found := section["@pulumi/"+pkg]; found {
			return text, true
		}
	}
	return "", false
}

func (typeScriptSDK) locks(pkg string) [][2]string {
	return [][2]string{
		{"package-lock.json", `"(?:node_modules/)?@pulumi/` + pkg + `": \{\s*"version": "` + exactVersion},
		{"yarn.lock", `(?m)^"@pulumi/` + pkg + `@.*\s+version:? "?` + exactVersion},
		{"pnpm-lock.yaml", `@pulumi/` + pkg + `[@/]` + exactVersion},
		{"bun.lock", `"@pulumi/` + pkg + `@` + exactVersion},
	}
}

func (typeScriptSDK) keepOutput(printing *script.Printing) (string, []syntax.Edit) {
	at := printing.Span()
	module, edits := pulumiImport(printing.File, "@pulumi/pulumi", `import * as pulumi from "@pulumi/pulumi";`)
	switch printing.Form {
	case script.Concatenated:
		return "pulumi.concat", append(edits, at.Replace(module+".concat("+codeOf(printing.Parts())+")"))
	case script.Serialized:
		return "pulumi.jsonStringify", append(edits, printing.Callee().Replace(module+".jsonStringify"))
	case script.Interpolated:
		return "pulumi.interpolate", append(edits, at.Source.Span(at.Start, at.Start).Replace(module+".interpolate"))
	}
	return "apply", nil
}
