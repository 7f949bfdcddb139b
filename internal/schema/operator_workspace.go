package schema

func workspace(pods *podTypes) *Type {
	spec := object(
		defaulted("serviceAccountName", "default", "The account that the pod runs as. It needs a binding to the ClusterRole system:auth-delegator."),
		defaulted("securityProfile", "restricted", "The pod security standard to meet: restricted runs as user 1000, baseline as root."),
		optional("image", text(), "The image of the pulumi container. It must hold the Pulumi CLI and the project's runtime."),
		optional("imagePullPolicy", text(), "When to pull that image: Always, IfNotPresent or Never."),
		optional("pulumiLogLevel", integer32(), "The verbosity of the Pulumi CLI. High levels can write credentials to the log."),
		optional("env", keyedList("name", pods.named("core/v1.EnvVar")), "Environment variables of the pulumi container. Init containers do not get them."),
		optional("envFrom", atomicList(pods.named("core/v1.EnvFromSource")), "ConfigMaps and Secrets whose keys become variables of the pulumi container."),
		optional("resources", pods.named("core/v1.ResourceRequirements"), "The CPU and memory of the pulumi container."),
		optional("podTemplate", object(
			optional("metadata", labelsAndAnnotations(), "Labels and annotations to add to the pod."),
			optional("spec", pods.named("core/v1.PodSpec"), "Merged by name into the pod, whose container is pulumi and whose init containers are bootstrap and fetch."),
		), "A strategic merge patch for the workspace pod."),
		optional("serviceTemplate", object(
			optional("metadata", labelsAndAnnotations(), "Labels and annotations to add to the Service."),
		), "Changes to the workspace's Service."),
		optional("git", workspaceGit(pods.named("core/v1.SecretKeySelector")), "Clone the project from a git repository."),
		optional("flux", object(
			optional("url", text(), "The address of the artifact."),
			optional("digest", text(), "The digest that the artifact must have."),
			optional("dir", text(), "The folder in the artifact that holds Pulumi.yaml."),
		), "Download the project as a Flux artifact."),
		optional("local", object(
			optional("dir", text(), "The folder that holds Pulumi.yaml."),
		), "Use a project that is already in the pod, from its image or a volume."),
		projectInfo("Make an empty project with this name and runtime, for operations that need no program."),
		optional("stacks", keyedList("name", workspaceStack()), "The stacks to select and configure when the workspace starts."),
	)
	return documented(object(
		optional("spec", spec, "The pod to run Pulumi in, and the project to load there."),
		optional("status", object(
			conditions(),
			optional("address", text(), "Where the workspace's agent listens."),
			optional("observedGeneration", generation(), "The last generation of the Workspace that the operator has seen."),
			optional("pulumiVersion", text(), "The version of the Pulumi CLI in the pod."),
		), "The state of the workspace. The operator writes it."),
	), "A pod with a Pulumi project in it, where Updates run. A Stack makes its own.")
}

func labelsAndAnnotations() *Type {
	return object(
		optional("labels", mapOf(text()), "The labels to add."),
		optional("annotations", mapOf(text()), "The annotations to add."),
	)
}

func workspaceGit(secretKey *Type) *Type {
	return object(
		optional("url", text(), "The HTTPS or SSH URL of the repository."),
		optional("ref", text(), "The commit, branch or tag to check out."),
		optional("dir", text(), "The folder in the repository that holds Pulumi.yaml."),
		optional("shallow", boolean(), "Clone without history."),
		optional("auth", object(
			optional("token", secretKey, "A personal access token."),
			optional("username", secretKey, "The user name that goes with password."),
			optional("password", secretKey, "The user's password, or the passphrase of sshPrivateKey."),
			optional("sshPrivateKey", secretKey, "The private key, for an SSH URL."),
			optional("githubApp", object(
				required("appID", secretKey, "The id of the app."),
				required("installationID", secretKey, "The id of the app's installation."),
				required("privateKey", secretKey, "The app's private key, in PEM form."),
			), "Sign in as a GitHub App."),
		), "The credentials for the repository, each read from a Secret."),
	)
}

func workspaceStack() *Type {
	return object(
		required("name", text(), "The name of the stack."),
		optional("create", boolean(), "Create the stack if it does not exist."),
		optional("secretsProvider", text(), "What encrypts the stack's secrets."),
		optional("environment", atomicList(text()), "The Pulumi ESC environments that the stack imports."),
		optional("config", keyedList("key", object(
			required("key", text(), "The configuration key, such as aws:region."),
			optional("path", boolean(), "Read the key as a path into a nested value."),
			optional("secret", boolean(), "Encrypt the value."),
			optional("value", anything(), "The value itself."),
			optional("valueFrom", object(
				optional("env", text(), "The environment variable to read."),
				optional("path", text(), "The file to read."),
				optional("json", boolean(), "Read it as JSON instead of as a string."),
			), "Read the value inside the pod."),
		)), "The configuration values to set."),
	)
}

func update() *Type {
	return documented(object(
		optional("spec", object(
			optional("workspaceName", text(), "The Workspace to run in, which is in the same namespace."),
			optional("stackName", text(), "The stack to operate on."),
			optional("type", text(), "The operation: preview, up, refresh or destroy."),
			optional("message", text(), "A note for the stack's history."),
			optional("parallel", integer32(), "How many resource operations may run at once."),
			optional("target", listOf(text()), "The URNs of the only resources to operate on."),
			optional("targetDependents", boolean(), "Also operate on the resources that depend on the targets."),
			optional("replace", listOf(text()), "The URNs of resources to replace."),
			optional("refresh", boolean(), "Refresh the state from the real resources first."),
			optional("runProgram", boolean(), "Run the program during refresh and destroy too."),
			optional("expectNoChanges", boolean(), "Fail if anything would change."),
			optional("continueOnError", boolean(), "Carry on with other resources after one fails."),
			optional("remove", boolean(), "Delete the stack and its history after a destroy."),
			optional("ttlAfterCompleted", text(), "How long this object stays once it has finished, such as 24h."),
		), "The operation to run."),
		optional("status", object(
			conditions(),
			projectInfo("The project that the operation ran on."),
			optional("startTime", timestamp(), "When the operation began."),
			optional("endTime", timestamp(), "When the operation ended."),
			optional("message", text(), "What came of it."),
			optional("observedGeneration", generation(), "The last generation of the Update that the operator has seen."),
			optional("outputs", text(), "The name of the Secret that holds the stack's outputs."),
			optional("permalink", text(), "The address of the operation in the backend."),
		), "The progress and result. The operator writes it."),
	), "One run of a Pulumi operation in a Workspace. A Stack makes its own.")
}
