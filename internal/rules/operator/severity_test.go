package operator_test

import (
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
)

func lintStack(t *testing.T, spec string) *engine.Run {
	t.Helper()
	text := "apiVersion: pulumi.com/v1\nkind: Stack\nmetadata: {name: web}\nspec: {stack: dev, " + spec + "}\n" +
		"---\napiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {key: hunter2}\n"
	return markertest.Lint(t, markertest.DefaultRelease, map[string]string{"stack.yaml": text})
}

// Markers name neither severity nor group, and some rules decide these case by case.
func TestSeverityFollowsTheOutcome(t *testing.T) {
	const (
		ref   = "{type: Secret, secret: {name: login, key: key}}"
		https = "projectRepo: 'https://git.example.com/acme/infra', "
		key   = "sshAuth: {sshPrivateKey: " + ref + "}"
		hosts = "env: [{name: SSH_KNOWN_HOSTS, value: git.example.com ssh-rsa AAAAB3Nza}]"
	)
	for _, test := range []struct {
		rule, spec string
		want       rules.Severity
	}{
		{"git-auth-scheme-mismatch", https + "branch: main, gitAuth: {" + key + "}", rules.Error},
		{"git-auth-scheme-mismatch", https + "commit: " + strings.Repeat("a", 40) + ", gitAuth: {" + key + "}", rules.Warning},
		{"git-auth-conflict", https + "gitAuth: {" + key + ", accessToken: " + ref + "}", rules.Warning},
		{"git-auth-conflict", https + "gitAuth: {" + key + ", basicAuth: {userName: " + ref + ", password: " + ref + "}}", rules.Error},
		{"workspace-value-invalid", "workspaceTemplate: {spec: {securityProfile: none}}", rules.Error},
		{"workspace-value-invalid", "workspaceTemplate: {spec: {securityProfile: none, image: site}}", rules.Warning},
		{"known-hosts-content", "workspaceTemplate: {spec: {" + hosts + "}}", rules.Warning},
		{"known-hosts-content", https + "workspaceTemplate: {spec: {podTemplate: {spec: {containers: [], initContainers: [{name: fetch, " + hosts + "}]}}}}", rules.Error},
		{"ref-key-missing", "envRefs: {A: {type: Secret, secret: {name: login, key: absent}}}", rules.Warning},
		{"invalid-enum", "workspaceTemplate: {spec: {podTemplate: {spec: {containers: [], dnsPolicy: Some}}}}", rules.Error},
	} {
		findings := lintStack(t, test.spec).Findings
		at := slices.IndexFunc(findings, func(f *rules.Finding) bool { return f.Rule.ID == test.rule })
		if at < 0 {
			t.Errorf("no %s for %s", test.rule, test.spec)
		} else if f := findings[at]; f.Severity != test.want || f.Group != rules.Operator || !strings.HasPrefix(f.Field, "spec.") {
			t.Errorf("%s is %s of group %s at %q, want %s for %s", test.rule, f.Severity, f.Group, f.Field, test.want, test.spec)
		}
	}
}

func TestMergedPodFindingNamesTheWrittenField(t *testing.T) {
	run := lintStack(t, "programRef: {name: web}, workspaceTemplate: {spec: {podTemplate: {spec: {containers: [], initContainers: [{name: fetch, imagePullPolicy: Daily}]}}}}")
	const want = "spec.workspaceTemplate.spec.podTemplate.spec.initContainers[0].imagePullPolicy"
	if !slices.ContainsFunc(run.Findings, func(f *rules.Finding) bool { return f.Field == want }) {
		t.Errorf("no finding has the field %s", want)
	}
}

func TestMessagesHoldNoSecret(t *testing.T) {
	run := lintStack(t, "secrets: {pin: 90210}, backend: 'postgresql://admin:hunter2@db/state', projectRepo: 'http://ci:hunter2@git.example.com/a/b', "+
		"envRefs: {A: {type: Secret, secret: {name: login, key: absent}}, SSH_KNOWN_HOSTS: {type: Secret, secret: {name: login, key: key}}}")
	if len(run.Findings) < 4 {
		t.Fatalf("got %d findings, want one for each mistake", len(run.Findings))
	}
	for _, finding := range run.Findings {
		if strings.Contains(finding.Message, "hunter2") || strings.Contains(finding.Message, "90210") {
			t.Errorf("%s shows a secret: %s", finding.Rule.ID, finding.Message)
		}
	}
}
