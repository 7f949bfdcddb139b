package pulumi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/workspace"
)

const typeScriptService = `
const labels%[1]d = { app: "web%[1]d", tier: "front" };
const web%[1]d = new k8s.apps.v1.Deployment("web%[1]d", {
    metadata: {
        name: "web%[1]d",
        namespace: team.metadata.name,
        labels: labels%[1]d,
    },
    spec: {
        replicas: config.getNumber("replicas") ?? 2,
        selector: { matchLabels: labels%[1]d },
        template: {
            metadata: { labels: labels%[1]d },
            spec: {
                containers: [
                    {
                        name: "web",
                        image: "web:" + config.require("tag"),
                        ports: [{ name: "http", containerPort: 8080 }],
                        env: [
                            { name: "MODE", value: "production" },
                            { name: "INDEX", value: "%[2]d" },
                        ],
                        resources: {
                            requests: { cpu: "100m", memory: "128Mi" },
                            limits: { cpu: "1", memory: "256Mi" },
                        },
                        readinessProbe: {
                            httpGet: { path: "/ready", port: "http" },
                            periodSeconds: 5,
                        },
                    },
                ],
            },
        },
    },
});

// The Service is named after its Deployment.
new k8s.core.v1.Service("web%[1]d", {
    metadata: {
        name: web%[1]d.metadata.name,
        namespace: team.metadata.name,
    },
    spec: {
        selector: labels%[1]d,
        ports: [{ name: "http", port: 80, targetPort: "http" }],
    },
}, { dependsOn: [web%[1]d] });
`

// BenchmarkKeystroke checks a TypeScript file of 5,000 lines after an edit in its middle.
func BenchmarkKeystroke(b *testing.B) {
	program := typeScriptHead + `import { Config } from "@pulumi/pulumi";
		const config = new Config(), team = new k8s.core.v1.Namespace("team");` + lines(100, typeScriptService)
	for name, text := range map[string]string{"program": program, "other code": lines(5000, "export const value%d = compute(%d);")} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			texts, known := []string{text, strings.Replace(text, "50", "500", 1)}, emptyWorkspace()
			var result *engine.Result
			for i := 0; b.Loop(); i++ {
				result = checker.Read(b.Context(), known, engine.File{Path: "/a.ts", Text: texts[i%2]}, result)
				known.Learn(result)
				result.Link(b.Context(), known)
			}
		})
	}
}

// BenchmarkGrowth shows that the time per byte does not grow with a program's size.
func BenchmarkGrowth(b *testing.B) {
	const (
		typeScript = typeScriptHead + `import { output } from "@pulumi/pulumi"; const { ConfigMap, Pod, Secret } = k8s.core.v1, v0 = "a";`
		python     = pythonHead + "from pulumi_kubernetes.core.v1 import *\nv0 = 'a'\n"
		yaml       = yamlHead + "variables:\n  v0: a\n"
		resource   = "resources:\n  a:\n    type: kubernetes:core/v1:"
	)
	// Each part that has a verb is repeated.
	for name, parts := range map[string][]string{
		"resources/a.ts": {typeScript, `new ConfigMap("a%d", { data: { a: "%d" } });`},
		"keys/a.ts":      {typeScript, `new ConfigMap("a", { data: {`, `k%d: "%d",`, `} });`},
		"items/a.ts":     {typeScript, `new Pod("a", { spec: { containers: [{ name: "a", image: "a", env: [`, `{ name: "a%d", value: "%d" },`, `] }] } });`},
		"consts/a.ts":    {typeScript, `const v%d = v%d;`, `new ConfigMap("a");`},
		"outputs/a.ts":   {typeScript, `const v%d = output(v%d); new ConfigMap("a%[1]d", { data: { a: v%[1]d } });`},
		"ignored/a.ts":   {typeScript, `new Secret("a", { stringData: { a: "a" } }, { ignoreChanges: [`, `"stringData.a%[1]d",`, `] });`},

		"resources/a.py":  {python, `ConfigMap("a%d", data={"a": "%d"})`},
		"keys/a.py":       {python, `ConfigMap("a", data={`, `"k%d": "%d",`, `})`},
		"items/a.py":      {python, `Pod("a", spec={"containers": [{"name": "a", "image": "a", "env": [`, `EnvVarArgs(name="a%d", value="%d"),`, `]}]})`},
		"consts/a.py":     {python, `v%d = v%d`, `ConfigMap("a")`},
		"parameters/a.py": {python, `def f(`, `k%[1]d,`, "**rest): ConfigMap('a')\nf(", `k%d=%d,`, `)`},

		"resources/Pulumi.yaml": {yaml, "resources:\n", `  a%d: {type: "kubernetes:core/v1:ConfigMap", properties: {data: {a: "%d"}}}`},
		"keys/Pulumi.yaml":      {yaml, resource + "ConfigMap\n    properties:\n      data:\n", `        k%d: "%d"`},
		"items/Pulumi.yaml":     {yaml, resource + "Pod\n    properties:\n      spec:\n        containers:\n", `        - {name: a%d, image: "${v0}:%d"}`},
		"variables/Pulumi.yaml": {yaml, `  v%d: ${v%d}`},
		"lookups/Pulumi.yaml":   {yaml, "  table:\n", `    k%d: %d`, `  v%d: ${table.k%[1]d}`},
	} {
		for _, count := range []int{1_000, 16_000} {
			var text strings.Builder
			for _, part := range parts {
				if strings.Contains(part, "%") {
					part = lines(count, part)
				}
				text.WriteString(part)
			}
			b.Run(fmt.Sprintf("%s/%d", name, count), func(b *testing.B) {
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					check(b, name, text.String())
				}
			})
		}
	}
}

// BenchmarkProject lints a project whose modules import one file that passes them all on, and each the one before.
func BenchmarkProject(b *testing.B) {
	for _, count := range []int{100, 1_000} {
		for language, texts := range map[string]map[string]string{"typescript": typeScriptProject(count), "go": goProject(count)} {
			folder := b.TempDir()
			for name, text := range texts {
				if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
					b.Fatal(err)
				}
			}
			b.Run(fmt.Sprintf("%s/%d", language, count), func(b *testing.B) {
				for b.Loop() {
					w, inputs, _ := workspace.Open([]string{folder}, workspace.Stdin{}, workspace.Options{})
					if run := w.Lint(b.Context(), inputs); run.Objects != 2*count || len(run.Findings) > 0 {
						b.Fatal(run.Objects, run.Findings)
					}
				}
			})
		}
	}
}

func typeScriptProject(count int) map[string]string {
	texts := map[string]string{
		"Pulumi.yaml": "name: shop\nruntime: nodejs\n",
		"index.ts":    `import "./all";`,
		"all.ts":      `export * from "./m0";` + lines(count, `export * from "./m%[1]d";`),
		"m0.ts":       `import { Config } from "@pulumi/pulumi"; export const config = new Config(), team = { metadata: { name: "a" } }, name0 = "a";`,
	}
	for i := 1; i <= count; i++ {
		texts[fmt.Sprintf("m%d.ts", i)] = typeScriptHead + fmt.Sprintf(
			`import { config, team } from "./all"; import { name%[2]d } from "./m%[2]d"; export const name%[1]d = name%[2]d;`+typeScriptService, i, i-1)
	}
	return texts
}

func goProject(count int) map[string]string {
	texts := map[string]string{"Pulumi.yaml": "name: shop\nruntime: go\n", "main.go": goHead + "const name0 = `a`\nfunc main() {\n" + lines(count, "f%[1]d()") + "}"}
	for i := 1; i <= count; i++ {
		texts[fmt.Sprintf("m%d.go", i)] = goHead + fmt.Sprintf(`const name%[1]d = name0
			func f%[1]d() {
				corev1.NewConfigMap(ctx, "a%[1]d", &corev1.ConfigMapArgs{Data: map[string]string{"a": name%[2]d}})
				corev1.NewSecret(ctx, "a%[1]d", &corev1.SecretArgs{})
			}`, i, i-1)
	}
	return texts
}
