package pod

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkEnvVar(p *rules.Pass, variable *syntax.Node) {
	expect.Required(p, variable, "name")
	checkEnvName(p, variable.Get("name"))
	expect.AtMostOne(p, variable, "value", "valueFrom")
}

func checkEnvName(p *rules.Pass, name *syntax.Node) {
	expect.Valid(p, expect.InvalidName, name, func(text string) string {
		printable := func(c byte) bool { return ' ' <= c && c <= '~' && c != '=' }
		wrong := expect.Alphabet(text, printable, "", `printable ASCII characters other than "="`)
		if wrong != "" || p.Release >= relaxedEnvNames {
			return wrong
		}
		wrong = expect.Alphabet(text, expect.Alphanumeric, "-_.", `letters, digits, "-", "_" and "."`)
		if '0' <= text[0] && text[0] <= '9' {
			wrong = "cannot start with a digit"
		} else if text == "." || strings.HasPrefix(text, "..") {
			wrong = `cannot be "." or start with ".."`
		}
		if wrong != "" {
			return fmt.Sprintf("%s (Kubernetes allows it from %s)", wrong, relaxedEnvNames)
		}
		return ""
	})
}

func checkEnvSource(p *rules.Pass, source *syntax.Node) {
	if p.Release < envFiles {
		expect.ExactlyOne(p, source, "secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef")
	} else {
		expect.ExactlyOne(p, source, "secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef")
	}
}

func checkEnvFrom(p *rules.Pass, source *syntax.Node) {
	checkEnvName(p, source.Get("prefix"))
	expect.ExactlyOne(p, source, "configMapRef", "secretRef")
	for _, field := range [...]string{"configMapRef", "secretRef"} {
		reference := source.Get(field)
		expect.Required(p, reference, "name")
		// The server judges this name as if it were a generateName.
		expect.Name(p, reference.Get("name"), func(name string) string {
			return expect.DNSSubdomainProblem(metadata.WithoutFinalDash(name))
		})
	}
}

func checkKeySelector(p *rules.Pass, selector *syntax.Node) {
	expect.Required(p, selector, "name", "key")
	expect.DNSSubdomain(p, selector.Get("name"))
	expect.ConfigKey(p, selector.Get("key"))
}

func checkFileKey(p *rules.Pass, selector *syntax.Node) {
	expect.Required(p, selector, "volumeName", "path", "key")
	expect.Valid(p, invalidPath, selector.Get("path"), backstepProblem)
	checkEnvName(p, selector.Get("key"))
}

func checkEnvDiffers(p *rules.Pass, env *syntax.Node) {
	if len(env.Elements()) < 2 {
		return
	}
	seen := make(map[string]*syntax.Node, len(env.Elements()))
	for _, variable := range env.Elements() {
		name, _ := variable.Get("name").Str()
		if earlier := seen[name]; earlier != nil && hides(variable, name) {
			p.Report(duplicateEnv, variable.Get("name"),
				"env %s is set twice: this value hides the earlier one, and server-side apply refuses the repeat",
				variable.Get("name").Show()).
				See(earlier.Get("name"), "hidden by the later value").Suggest("Remove the earlier value", earlier.Remove())
		}
		if name != "" {
			seen[name] = variable
		}
	}
}

// hides reports whether a variable discards its earlier value. It does not if it builds on that, as in PATH=$(PATH):/opt.
func hides(variable *syntax.Node, name string) bool {
	value, known := variable.Get("value").StrOr("")
	reference := "$(" + name + ")"
	return known && (value == reference || !strings.Contains(value, reference))
}
