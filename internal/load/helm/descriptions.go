package helm

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/syntax"
)

// builtInDocs describes Helm's objects, by their paths from the chart's root.
var builtInDocs = map[string]string{
	"Values":    "The chart's values.yaml, with the install's values laid over it.",
	"Subcharts": "The root of each subchart, by its name or alias.",

	"Release":           "The install that is being rendered.",
	"Release.Name":      "The name that the release is installed under.",
	"Release.Namespace": "The namespace that the release is installed in.",
	"Release.IsInstall": "True on a first install.",
	"Release.IsUpgrade": "True on an upgrade or a rollback.",
	"Release.Revision":  "Starts at 1, and counts upgrades and rollbacks.",
	"Release.Service":   `Always "Helm".`,

	"Chart":              "What Chart.yaml says. Its fields start with a capital here.",
	"Chart.Name":         "The chart's name, or its alias as a subchart.",
	"Chart.Version":      "The chart's own version.",
	"Chart.AppVersion":   "The version of the application that the chart installs.",
	"Chart.APIVersion":   "The format of Chart.yaml.",
	"Chart.Description":  "The chart's description.",
	"Chart.Annotations":  "The chart's annotations.",
	"Chart.Dependencies": "The charts that this one needs.",
	"Chart.IsRoot":       "False in a subchart.",
	"Chart.KubeVersion":  "The range of Kubernetes versions that the chart accepts.",

	"Capabilities":                        "What the cluster offers.",
	"Capabilities.APIVersions":            "The API versions and kinds that the cluster serves.",
	"Capabilities.APIVersions.Has":        `Takes "apps/v1" or "apps/v1/Deployment", and says whether the cluster serves it.`,
	"Capabilities.KubeVersion":            "The cluster's version.",
	"Capabilities.KubeVersion.Version":    `The cluster's version in full, such as "v1.34.0".`,
	"Capabilities.KubeVersion.GitVersion": "An older name of Version.",
	"Capabilities.KubeVersion.Major":      "The first number of the cluster's version, as a string.",
	"Capabilities.KubeVersion.Minor":      `The second number of the cluster's version, as a string. Some clouds add a "+".`,
	"Capabilities.HelmVersion":            "The build of Helm that is running.",
	"Capabilities.HelmVersion.Version":    "Helm's version.",

	"Files":           "The chart's files, but for its templates and what .helmignore names.",
	"Files.Get":       "Takes a path, and gives the file's text. A missing file is empty.",
	"Files.GetBytes":  "Takes a path, and gives the file's bytes.",
	"Files.Lines":     "Takes a path, and gives the file's lines.",
	"Files.Glob":      "Takes a pattern, and gives the files that match.",
	"Files.AsConfig":  "Gives the files as the data of a ConfigMap.",
	"Files.AsSecrets": "Gives the files as the data of a Secret.",

	"Template":          "The file that is being rendered.",
	"Template.Name":     "Its path, starting with the chart's name.",
	"Template.BasePath": "The path of the chart's templates folder.",
}

// functionDocs describes the functions that charts use most. The others show only their signatures.
var functionDocs = map[string]string{
	"include":        "Renders a named template to a string, which a pipeline can then indent.",
	"tpl":            "Renders a string as a template.",
	"required":       "Gives the value, or stops with the message if it is unset or an empty string.",
	"fail":           "Stops rendering, with the message.",
	"default":        "Gives the fallback if the value is empty. False and 0 count as empty.",
	"coalesce":       "Gives the first value that is not empty.",
	"empty":          "Says whether a value is unset, false, 0, or has no length.",
	"ternary":        "Gives the first value if the condition is true, and otherwise the second.",
	"toYaml":         "Writes a value as YAML, with no indentation and no final line break.",
	"fromYaml":       "Reads a YAML mapping. A mistake in it gives a mapping with the key Error.",
	"toJson":         "Writes a value as JSON on one line.",
	"indent":         "Puts spaces before every line.",
	"nindent":        "Starts a new line, and puts spaces before every line.",
	"quote":          "Puts a value in double quotes, so that YAML reads a string. An unset value gives nothing.",
	"squote":         "Puts a value in single quotes, and escapes nothing.",
	"printf":         "Formats values as Go does. Numbers from values are floats, so %d needs int first.",
	"trunc":          "Keeps the first characters of a string, or the last if the count is negative.",
	"trimSuffix":     "Removes an ending, if the string has it.",
	"b64enc":         "Encodes a string in base64.",
	"b64dec":         "Decodes base64.",
	"sha256sum":      "Gives a string's SHA-256 digest, in hexadecimal.",
	"dict":           "Makes a mapping of keys and values in turn.",
	"list":           "Makes a list.",
	"index":          "Looks up keys or positions in turn. It reaches keys with a dash in them.",
	"hasKey":         "Says whether a mapping has a key, even one whose value is empty.",
	"dig":            "Follows keys through a mapping, which comes last. The argument before it is the fallback.",
	"merge":          "Adds to the first mapping what it lacks. It changes that mapping.",
	"mergeOverwrite": "Lays later mappings over the first. It changes that mapping.",
	"semverCompare":  "Says whether a version, which comes last, is in a range.",
	"lookup":         "Reads an object from the cluster. It is empty under helm template.",
}

// commentMarks are the signs that open a comment, with those of the tools that document values.
var commentMarks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^#+ ?(-- |@param \S+ )?`)
})

// commentAbove returns the comment lines that directly precede a key.
func commentAbove(key syntax.Span) string {
	if key.Source == nil {
		return ""
	}
	var lines []string
	before := key.Source.Text[:strings.LastIndexByte(key.Source.Text[:key.Start], '\n')+1]
	for before != "" {
		start := strings.LastIndexByte(before[:len(before)-1], '\n') + 1
		line := strings.TrimSpace(before[start:])
		if !strings.HasPrefix(line, "#") {
			break
		}
		lines, before = append(lines, commentMarks().ReplaceAllString(line, "")), before[:start]
	}
	slices.Reverse(lines)
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

var commentEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\*/\s*-?\}\}\s*\{\{-?\s*define\s*"$`)
})

// commentBefore returns the comment action that directly precedes the define of a name.
func commentBefore(name syntax.Span) string {
	before := name.Source.Text[:name.Start]
	end := strings.LastIndex(before, "*/")
	if end < 0 || !commentEnd().MatchString(before[end:]) {
		return ""
	}
	return strings.TrimSpace(before[min(strings.LastIndex(before[:end], "/*")+len("/*"), end):end])
}
