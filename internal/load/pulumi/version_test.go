package pulumi

import (
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
)

func between(low, high string) versions {
	from, _ := parseVersion(low)
	to, step := parseVersion(high)
	if step == 0 {
		to = endless
	}
	return versions{from, to}
}

func TestParseRange(t *testing.T) {
	for text, want := range map[string]versions{
		"4.6.0": between("4.6.0", "4.6.1"), "v4.6.0-alpha.1": between("4.6.0", "4.6.1"), "4.x": between("4", "5"), "==4.6.*": between("4.6", "4.7"),
		"^3.30.2": between("3.30.2", "4"), "~4.6.1": between("4.6.1", "4.7"), "~=4.6": between("4.6", "5"), "~=4.6.1": between("4.6.1", "4.7"),
		">=3.0.0,<4.0.0": between("3", "4"), ">= 3.11 <= 4.6": between("3.11", "4.7"), ">=4.16,!=4.17.0": between("4.16", ""),
		"3.11.0 - 4.6.0": between("3.11", "4.6.1"), "^3.1 || ^4": between("3.1", "5"),
		"": newest, "latest": newest, "*": newest, "workspace:*": newest,
	} {
		if got := parseRange(text); got != want {
			t.Errorf("parseRange(%q) = %x, want %x", text, got, want)
		}
	}
}

func TestDependency(t *testing.T) {
	const manifest = `{"dependencies": {"@pulumi/kubernetes": "^3.0.0"}}`
	three, locked := between("3", "4"), between("3.30.2", "3.30.3")
	for _, test := range []struct {
		language   syntax.Language
		name, text string
		want       versions
	}{
		{syntax.TypeScript, "other.json", "", three},
		{syntax.TypeScript, "package-lock.json", "{\"node_modules/@pulumi/kubernetes\": {\n  \"version\": \"3.30.2\"}}", locked},
		{syntax.TypeScript, "yarn.lock", "\"@pulumi/kubernetes@^3.0.0\":\n  version \"3.30.2\"\n\"@pulumi/kubernetes@^4.0.0\":\n  version \"4.1.0\"\n", locked},
		{syntax.TypeScript, "pnpm-lock.yaml", "  '@pulumi/kubernetes@3.30.2':\n  '@pulumi/kubernetesx@3.1.0':\n", locked},
		{syntax.Python, "requirements.txt", "# pulumi-kubernetes==1.0\npulumi-kubernetes-cert-manager==0.2.0\npulumi_kubernetes >=3, <4 ; python_version > '3'\n", three},
		{syntax.Python, "requirements.txt", "pulumi-kubernetes==3.30.2\r\n", locked},
		{syntax.Python, "requirements.txt", "pulumi-kubernetes\n", newest},
		{syntax.Python, "pyproject.toml", "pulumi-kubernetes = \"^3.0\"\n", three},
		{syntax.Python, "pyproject.toml", "pulumi-kubernetes = { version = \"^3.0\" }\n", three},
		{syntax.Python, "pyproject.toml", "dependencies = [\"pulumi>=1\", \"pulumi-kubernetes (>=3,<4)\"]\n", three},
		{syntax.Python, "poetry.lock", "name = \"pulumi-kubernetes\"\nversion = \"3.30.2\"\n", locked},
	} {
		reader := files.FromFS(fstest.MapFS{"app/package.json": {Data: []byte(manifest)}, test.name: {Data: []byte(test.text)}})
		if got := newProject(files.NewReader(reader, nil), "/app/main").dependency(test.language, "kubernetes"); got != test.want {
			t.Errorf("%s with %q gives %x, want %x", test.name, test.text, got, test.want)
		}
	}
}
