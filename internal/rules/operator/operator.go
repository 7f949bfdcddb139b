// Package operator predicts what the Pulumi Kubernetes Operator makes of the
// Stacks, Workspaces, Updates and Programs that its CRDs accept.
//
// It repeats none of the API server's pod rules: it builds the pod that the
// controller would build, and has those rules check it.
package operator

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
)

// The rules on a Stack's source.
var (
	sourceMissing           = fails("source-missing")
	sourceConflict          = warns("source-conflict")
	workspaceSourceConflict = fails("workspace-source-conflict")
	gitFieldWithoutRepo     = fails("git-field-without-repo")
	gitRefMissing           = fails("git-ref-missing")
	gitRefConflict          = fails("git-ref-conflict")
	gitCommitNotHash        = warns("git-commit-not-hash")
	gitBranchRemote         = warns("git-branch-remote")
	gitURLInvalid           = fails("git-url-invalid")
	gitURLTruncated         = warns("git-url-truncated")
	gitAuthSchemeMismatch   = fails("git-auth-scheme-mismatch")
	gitSSHNoAuth            = warns("git-ssh-no-auth")
	gitAuthEmpty            = fails("git-auth-empty")
	gitAuthConflict         = fails("git-auth-conflict")
	projectNotFound         = warns("project-not-found")
	fluxSourceRef           = warns("flux-source-ref")
)

// The rules on references, variables and configuration. Package references has ref-key-missing and ref-not-found.
var (
	refTypeUnknown      = fails("ref-type-unknown")
	refTypeUnsupported  = fails("ref-type-unsupported")
	refSelectorMissing  = fails("ref-selector-missing")
	refSelectorUnused   = warns("ref-selector-unused")
	refCrossNamespace   = fails("ref-cross-namespace")
	refVolumeName       = fails("ref-volume-name")
	envDuplicate        = fails("env-duplicate")
	envValueConflict    = fails("env-value-conflict")
	configNotMap        = fails("config-not-map")
	configKeyInvalid    = fails("config-key-invalid")
	configKeyDuplicate  = fails("config-key-duplicate")
	configJSONInvalid   = fails("config-json-invalid")
	configNeedsNewerCLI = fails("config-needs-newer-cli")
	plaintextSecret     = warns("plaintext-secret")
)

// The rules on state and identity.
var (
	backendURLInvalid        = fails("backend-url-invalid")
	backendFileEphemeral     = warns("backend-file-ephemeral")
	secretsProviderInvalid   = warns("secrets-provider-invalid")
	passphraseMissing        = warns("passphrase-missing")
	secretsProviderForgotten = warns("secrets-provider-forgotten")
	accessTokenMissing       = warns("access-token-missing")
	escNeedsCloud            = fails("esc-needs-cloud")
	stackNameInvalid         = fails("stack-name-invalid")
	stackProjectMismatch     = fails("stack-project-mismatch")
	objectNameInvalid        = fails("object-name-invalid")
	serviceAccountUnset      = warns("service-account-unset")
	serviceAccountRBAC       = warns("service-account-rbac")
)

// The rules on when and how Pulumi runs.
var (
	resyncTooLow           = warns("resync-too-low")
	durationInvalid        = fails("duration-invalid")
	prerequisiteCycle      = fails("prerequisite-cycle")
	fieldIgnored           = warns("field-ignored")
	fieldDeprecated        = warns("field-deprecated")
	updateTemplateOverride = warns("update-template-override")
	updateTypeInvalid      = fails("update-type-invalid")
	updateNoOwner          = fails("update-no-owner")
)

// The rules on the workspace pod.
var (
	podContainerUnknown        = fails("pod-container-unknown")
	podContainerWrongList      = fails("pod-container-wrong-list")
	podMountDangling           = fails("pod-mount-dangling")
	podVolumeConflict          = fails("pod-volume-conflict")
	podTemplateNoSpec          = fails("pod-template-no-spec")
	workspaceValueInvalid      = fails("workspace-value-invalid")
	workspaceLimitBelowRequest = fails("workspace-limit-below-request")
	workspaceStackDuplicate    = fails("workspace-stack-duplicate")
	knownHostsContent          = fails("known-hosts-content")
	knownHostsWrongContainer   = warns("known-hosts-wrong-container")
	knownHostsMissing          = warns("known-hosts-missing")
	knownHostsEmpty            = warns("known-hosts-empty")
	knownHostsController       = warns("known-hosts-controller")
	knownHostsUnmounted        = warns("known-hosts-unmounted")
)

// The rules on Programs.
var (
	programConfigType       = fails("program-config-type")
	programConfigUnset      = warns("program-config-unset")
	programTypeToken        = fails("program-type-token")
	programGetAndProperties = fails("program-get-and-properties")
	programNameConflict     = fails("program-name-conflict")
	programReferenceUnknown = warns("program-reference-unknown")
	programCycle            = fails("program-cycle")
)

//go:embed pages
var pages embed.FS

// Set holds the operator's rules.
var Set = rules.Set{
	Rules: declared,
	Pages: pages,
	Checks: []rules.Check{
		{Kind: "pulumi.com/Stack", Run: checkStack},
		{Kind: "pulumi.com/Program", Run: checkProgram},
		{Kind: "auto.pulumi.com/Workspace", Run: checkWorkspace},
		{Kind: "auto.pulumi.com/Update", Run: checkUpdate},
		{Kind: "apps/Deployment", Run: checkControllerDeployment},
	},
	Prepare: []func(*rules.Pass){maskPlaintext, checkInlineValues},
}

// declared collects the rules as they are initialised, which is before Set, since they stand above it.
var declared []*rules.Rule

func fails(id string) *rules.Rule { return declare(id, rules.Error) }
func warns(id string) *rules.Rule { return declare(id, rules.Warning) }

func declare(id string, severity rules.Severity) *rules.Rule {
	rule := &rules.Rule{ID: id, Group: rules.Operator, Severity: severity}
	declared = append(declared, rule)
	return rule
}
