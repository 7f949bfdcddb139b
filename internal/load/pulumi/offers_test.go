package pulumi_test

import (
	"testing"

	"pulumi-k8s-lsp/internal/rules"
)

func TestNoFixChangesTheMeaning(t *testing.T) {
	pod := func(container string) string {
		return typeScriptHead + `new k8s.core.v1.Pod("web", { spec: { containers: [{ name: "web", image: "web:1", ` + container + ` }] } });`
	}
	for name, text := range map[string]string{
		"spread.ts":   pod(`...(debug ? { runAsUser: 0 } : {})`),
		"arm.ts":      pod(`resources: debug ? { tty: true } : {}`),
		"Pulumi.yaml": yamlHead + "outputs:\n  name: ${gone.id}\n",
	} {
		if findings := check(t, name, text).Findings; len(findings) != 1 || len(findings[0].Fixes) != 0 {
			t.Errorf("%s: want one finding with no fix, got %+v", name, findings)
		}
	}
}

func TestRoundedAmountIsNoWarning(t *testing.T) {
	text := pythonHead + `k8s.core.v1.Pod("web", spec={"containers": [{"name": "web", "image": "web:1", "resources": {"limits": {"memory": "0.1Gi"}}}]})`
	if findings := check(t, "main.py", text).Findings; len(findings) != 1 || findings[0].Severity != rules.Info {
		t.Errorf("want one info, got %+v", findings)
	}
}
