package schema

import "strings"

func stackV1(pods *podTypes) *Type {
	status := object(
		conditions(), lastUpdate(), stackOutputs(),
		projectInfo("The project that the stack was found to belong to."),
		optional("currentUpdate", object(
			optional("name", text(), "The name of the Update object."),
			optional("commit", text(), "The source revision that is being deployed."),
			optional("generation", integer64(), "The generation of the Stack that is being deployed."),
			optional("reconcileRequest", text(), "The reconcile request that this update answers."),
		), "The update in progress."),
		optional("observedGeneration", integer64(), "The last generation of the Stack that the operator has seen."),
		optional("observedReconcileRequest", text(), "The last reconcile request that the operator has seen."),
	)
	// The operator derives longer names from the Stack's, and those must fit a label.
	return limited(stack(pods, status), &Constraints{Validations: []Validation{{
		Rule: "size(self.metadata.name) <= 42", Message: "a Stack's name can have at most 42 characters",
	}}})
}

func stackV1alpha1(pods *podTypes) *Type { return stack(pods, object(lastUpdate(), stackOutputs())) }

func stack(pods *podTypes, status *Type) *Type {
	return documented(object(
		optional("spec", stackSpec(pods), "Which program to deploy to which stack, and how."),
		optional("status", status, "What the operator has done so far. The operator writes it."),
	), "A Pulumi stack that the operator keeps deployed from a git repository, a Flux source or a Program.")
}

func stackSpec(pods *podTypes) *Type {
	ref := resourceRef()
	return object(
		required("stack", text(), "The stack to deploy: organization/project/stack, or a shorter form that the backend accepts."),
		optional("backend", text(), "The URL of the state backend, such as s3://bucket. Pulumi Cloud is used when it is unset."),
		optional("secretsProvider", text(), "What encrypts the secrets of a new stack: passphrase, or a key URL such as awskms://alias/name."),
		optional("useLocalStackOnly", boolean(), "Fail if the stack does not exist yet, instead of creating it."),
		optional("serviceAccountName", text(), "The account that the workspace pod runs as. It needs a binding to the ClusterRole system:auth-delegator."),

		optional("projectRepo", text(), "The git repository that holds the project, as an HTTPS or SSH URL. Set branch or commit with it."),
		optional("branch", text(), "The branch to follow. The operator polls it and deploys each new commit. It excludes commit."),
		optional("commit", text(), "The full hash of the one commit to deploy. It excludes branch."),
		optional("repoDir", text(), "The folder in the repository that holds Pulumi.yaml, if that is not the top."),
		optional("shallow", boolean(), "Clone without history."),
		optional("gitAuth", gitAuth(ref), "The credentials for projectRepo. Choose one method."),
		deprecated("gitAuthSecret", text(), "use gitAuth. The name of a Secret that holds git credentials under well-known keys."),
		optional("fluxSource", object(
			required("sourceRef", object(
				required("apiVersion", text(), "The apiVersion of the source, such as source.toolkit.fluxcd.io/v1."),
				required("kind", text(), "The kind of the source, such as GitRepository or OCIRepository."),
				required("name", text(), "The name of the source, which is in the Stack's namespace."),
			), "The Flux source to fetch."),
			optional("dir", text(), "The folder in the artifact that holds Pulumi.yaml, if that is not the top."),
		), "Take the project from the artifact of a Flux source."),
		optional("programRef", object(
			required("name", text(), "The name of the Program, which is in the Stack's namespace."),
		), "Take the project from a Program object."),

		optional("config", anything(), "Configuration values by key, such as aws:region. They are laid over the project's stack settings."),
		optional("configRef", mapOf(object(
			required("name", text(), "The name of the ConfigMap."),
			required("key", text(), "The key in the ConfigMap."),
			optional("json", boolean(), "Read the value as JSON instead of as a string."),
		)), "Configuration values by key, each read from a ConfigMap."),
		optional("secretsRef", mapOf(ref), "Secret configuration values by key, each read from a Secret or given literally."),
		deprecated("secrets", mapOf(text()), "use secretsRef. Secret configuration values by key, in plain text."),
		optional("environment", atomicList(text()), "The Pulumi ESC environments that the stack imports."),
		optional("envRefs", mapOf(ref), "Environment variables for Pulumi by name, each read from a Secret or given literally."),
		deprecated("envs", listOf(text()), "use envRefs. The names of ConfigMaps whose keys become environment variables. ESC environments go in environment."),
		deprecated("envSecrets", listOf(text()), "use envRefs. The names of Secrets whose keys become environment variables."),
		deprecated("accessTokenSecret", text(), "set PULUMI_ACCESS_TOKEN in envRefs. The name of a Secret with a Pulumi access token under the key accessToken."),

		optional("targets", listOf(text()), "The URNs of the only resources to update."),
		optional("targetDependents", boolean(), "Also update the resources that depend on the targets."),
		optional("refresh", boolean(), "Refresh the state from the real resources with each update."),
		optional("runProgram", boolean(), "Run the program during refresh and destroy too."),
		optional("preview", boolean(), "Only preview the changes, and never apply them."),
		optional("destroyOnFinalize", boolean(), "Destroy the stack's resources when this object is deleted."),
		optional("expectNoRefreshChanges", boolean(), "Fail if a refresh finds changes. Operator 2 accepts this and does not act on it."),
		optional("retryOnUpdateConflict", boolean(), "Retry when another update holds the stack. Operator 2 accepts this and does not act on it."),
		optional("retryMaxBackoffDurationSeconds", integer64(), "The longest wait before a failed update is tried again, in seconds."),
		optional("continueResyncOnCommitMatch", boolean(), "Update at each resync even when the source has not changed, which corrects drift."),
		optional("resyncFrequencySeconds", integer64(), "How often to poll the branch or resync the stack, in seconds."),
		optional("prerequisites", listOf(object(
			required("name", text(), "The name of a Stack in the same namespace."),
			optional("requirement", object(
				optional("succeededWithinDuration", text(), "How recent its last success must be, such as 10m or 1h30m."),
			), "What is demanded of that Stack beyond a successful last update."),
		)), "The Stacks that must succeed before this one runs."),

		optional("workspaceReclaimPolicy", text("Retain", "Delete"), "Whether the workspace pod stays after a successful update."),
		optional("workspaceTemplate", template(workspace(pods)), "Changes to the Workspace that the operator makes for this Stack."),
		optional("updateTemplate", template(update()), "Changes to each Update that the operator makes for this Stack."),
	)
}

func resourceRef() *Type {
	return object(
		required("type", text(), "Which of the other fields holds the value: Secret or Literal. Operator 2 refuses Env and FS."),
		optional("secret", object(
			required("name", text(), "The name of the Secret."),
			required("key", text(), "The key in the Secret."),
			deprecated("namespace", text(), "the Secret must be in the Stack's own namespace."),
		), "Read the value from a Secret, for type Secret."),
		optional("literal", object(required("value", text(), "The value itself.")), "Give the value here, for type Literal."),
		optional("env", object(
			required("name", text(), "The name of the variable."),
		), "Read the value from the operator's environment, for type Env. Only operator 1 allows it."),
		optional("filesystem", object(
			required("path", text(), "The path of the file."),
		), "Read the value from a file in the operator's pod, for type FS. Only operator 1 allows it."),
	)
}

func gitAuth(ref *Type) *Type {
	return object(
		optional("accessToken", ref, "A personal access token, for an HTTPS URL."),
		optional("basicAuth", object(
			required("userName", ref, "The user name."),
			required("password", ref, "The password."),
		), "A user name and password, for an HTTPS URL."),
		optional("sshAuth", object(
			required("sshPrivateKey", ref, "The private key."),
			optional("password", ref, "The passphrase of the key, if it has one."),
		), "A private key, for an SSH URL. The host's key must be known as well."),
		optional("githubApp", object(
			required("appID", ref, "The id of the app."),
			required("installationID", ref, "The id of the app's installation."),
			required("privateKey", ref, "The app's private key, in PEM form."),
		), "A GitHub App, for an HTTPS URL."),
	)
}

func stackOutputs() *Field {
	return optional("outputs", mapOf(anything()), "The outputs of the last successful update, with secrets hidden.")
}

func lastUpdate() *Field {
	return optional("lastUpdate", object(
		optional("name", text(), "The name of the Update object."),
		optional("type", text(), "The operation that ran."),
		optional("state", text(), "Whether it succeeded or failed."),
		optional("message", text(), "What came of it."),
		optional("failures", integer64(), "How many attempts in a row have failed."),
		optional("generation", integer64(), "The generation of the Stack that it deployed."),
		optional("lastAttemptedCommit", text(), "The source revision that was last tried."),
		optional("lastSuccessfulCommit", text(), "The source revision that last succeeded."),
		optional("lastResyncTime", timestamp(), "When the stack was last synchronised."),
		optional("permalink", text(), "The address of the update in the backend."),
		optional("reconcileRequest", text(), "The reconcile request that it answered."),
	), "The most recent finished update.")
}

// template returns the form in which a Stack holds part of another object.
func template(of *Type) *Type {
	metadata := someMetadata(
		"annotations", "creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "finalizers", "generateName",
		"generation", "labels", "name", "namespace", "ownerReferences", "resourceVersion", "uid")
	return partial(object(append(of.Fields,
		optional("apiVersion", text(), "The operator sets this."),
		optional("kind", text(), "The operator sets this."),
		optional("metadata", metadata, "Labels, annotations and other metadata to add."),
	)...))
}

// partial copies a type as an apply configuration, which requires and defaults
// nothing. The pod types within it stay whole.
func partial(t *Type) *Type {
	if t == nil || strings.HasPrefix(t.Name, "core/") {
		return t
	}
	relaxed := &Type{Shape: t.Shape, Format: t.Format, Open: t.Open, Nullable: t.Nullable, Doc: t.Doc, Elem: partial(t.Elem)}
	for _, field := range t.Fields {
		relaxed.Fields = append(relaxed.Fields, &Field{Name: field.Name, Type: partial(field.Type), Doc: field.Doc})
	}
	return relaxed
}
