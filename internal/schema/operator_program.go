package schema

func program() *Type {
	return documented(object(
		optional("program", object(
			optional("configuration", mapOf(object(
				optional("type", text("String", "Number", "List<Number>", "List<String>"), "The type of the value."),
				optional("default", anything(), "The value to use when the stack sets none."),
			)), "The configuration keys that the program reads."),
			optional("variables", mapOf(anything()), "Named values and function calls, which expressions refer to as ${name}."),
			optional("resources", mapOf(programResource()), "The resources to manage, by logical name."),
			optional("outputs", mapOf(anything()), "The values that the stack exports."),
			optional("packages", mapOf(text()), "The source of each package that the program needs, by name."),
		), "A Pulumi YAML program."),
		optional("status", object(
			optional("observedGeneration", integer64(), "The last generation of the Program that the operator has seen."),
			optional("artifact", object(
				required("url", text(), "Where workspaces download it."),
				required("path", text(), "Its path on the operator's file server."),
				required("revision", text(), "The revision of the Program that it holds."),
				required("lastUpdateTime", timestamp(), "When it last changed."),
				optional("digest", limited(text(), &Constraints{Pattern: `^[a-z0-9]+(?:[.+_-][a-z0-9]+)*:[a-zA-Z0-9=_-]+$`}), "Its checksum, after the name of the algorithm."),
				optional("size", integer64(), "Its size in bytes."),
				optional("metadata", mapOf(text()), "Further facts about it."),
			), "The archive that the operator serves this program as."),
		), "What the operator has made of the program. The operator writes it."),
	), "A Pulumi YAML program kept in the cluster, which a Stack names in programRef.")
}

func programResource() *Type {
	filled := func() *Type { return limited(text(), &Constraints{MinLength: new(int64(1))}) }
	return object(
		required("type", filled(), "The type token, such as aws:s3:Bucket."),
		optional("properties", mapOf(anything()), "The inputs of the resource."),
		optional("get", object(
			required("id", filled(), "The provider's id of the resource."),
			optional("state", mapOf(anything()), "Further properties that help to find it."),
		), "Read an existing resource instead of managing one."),
		optional("options", object(
			optional("additionalSecretOutputs", listOf(text()), "Outputs to encrypt beyond those that the provider marks."),
			optional("aliases", listOf(text()), "Earlier names or URNs, so that a rename does not replace the resource."),
			optional("customTimeouts", object(
				optional("create", text(), "The limit for creating it, such as 10m."),
				optional("update", text(), "The limit for updating it."),
				optional("delete", text(), "The limit for deleting it."),
			), "How long to wait for each operation."),
			optional("deleteBeforeReplace", boolean(), "Delete the old resource before creating its replacement."),
			optional("dependsOn", listOf(anything()), "Resources to wait for, each as ${name}."),
			optional("ignoreChanges", listOf(text()), "Properties whose changes cause no update."),
			optional("import", text(), "The id of an existing resource to adopt."),
			optional("parent", anything(), "The resource to nest this one under, as ${name}."),
			optional("protect", boolean(), "Refuse to delete the resource."),
			optional("provider", anything(), "The provider to use instead of the default, as ${name}."),
			optional("providers", mapOf(anything()), "The providers for a component's children, by package."),
			optional("version", text(), "The version of the provider plugin."),
		), "How Pulumi treats the resource."),
	)
}
