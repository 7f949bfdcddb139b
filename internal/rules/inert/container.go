package inert

import (
	// The library checks a digest only if its hash is linked in.
	_ "crypto/sha256"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/distribution/reference"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkUsers(p *rules.Pass, pod *syntax.Node) {
	shared := pod.Get("securityContext")
	for _, container := range slices.Concat(pod.Get("containers").Elements(), pod.Get("initContainers").Elements()) {
		setting := func(name string) *syntax.Node {
			if own := container.At("securityContext", name); !own.Absent() {
				return own
			}
			return shared.Get(name)
		}
		user, nonRoot := setting("runAsUser"), setting("runAsNonRoot")
		if id, isKnown := user.Int(); isKnown && id == 0 && nonRoot.True() {
			p.Report(rootUnderNonRoot, user, "user 0 is root, which %s forbids, so the container stays in CreateContainerConfigError",
				p.Name(nonRoot)).
				See(nonRoot, "it is forbidden here")
		}
	}
}

// standIn matches an image that a build tool or a reader is meant to fill in: ko's, Bazel's, a word in capitals, or one in brackets.
var standIn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(ko://|//|:|\s*$)|[<>{}\[\]$%#*]|\.\.\.|(^|[/:@.])_*[A-Z][A-Z0-9_-]{2,}([/:@.]|$)|__`)
})

func checkImage(p *rules.Pass, container *syntax.Node) {
	image := container.Get("image")
	text, isKnown := image.Str()
	// Spaces around it are the matter of another rule.
	if !isKnown || isPlainImage(text) || text != strings.TrimSpace(text) {
		return
	}
	if _, err := reference.ParseNormalizedNamed(text); err == nil || standIn().MatchString(text) {
		return
	}
	finding := p.Report(invalidImage, image, "%s is not an image's name, so the container stays in InvalidImageName", image.Show())
	name := strings.TrimPrefix(strings.TrimPrefix(text, "https://"), "http://")
	tag := strings.LastIndexByte(name, '/') + 1
	tag += len(name[tag:]) - len(strings.TrimLeftFunc(name[tag:], func(r rune) bool { return r != ':' }))
	meant := strings.ToLower(name[:tag]) + name[tag:]
	if _, err := reference.ParseNormalizedNamed(meant); err == nil {
		finding.Message += "; did you mean " + syntax.Quote(meant) + "?"
		finding.SuggestValue(image, meant)
	}
}

// isPlainImage is a fast path that saves nearly every image from the library's regular expressions.
// It accepts lower-case words with single separators between them, and one tag.
func isPlainImage(text string) bool {
	const maxLength = 128
	inWord, inTag := false, false
	for _, c := range []byte(text) {
		switch {
		case 'a' <= c && c <= 'z' || '0' <= c && c <= '9':
			inWord = true
		case inWord && (c == '.' || c == '-' || !inTag && (c == '/' || c == ':')):
			inWord, inTag = false, inTag || c == ':'
		default:
			return false
		}
	}
	return inWord && len(text) <= maxLength
}

// checkCommand takes a container, or a probe's or hook's exec.
func checkCommand(p *rules.Pass, holder *syntax.Node) {
	command := holder.Get("command").Elements()
	if len(command) == 0 {
		return
	}
	text, _ := command[0].Str()
	// A Windows path may well hold a space.
	if !strings.Contains(strings.TrimSpace(text), " ") || strings.Contains(text, `:\`) || strings.HasPrefix(text, "C:/") {
		return
	}
	advice := "give each word an item of its own"
	if strings.ContainsAny(text, "|&;<>*\n") {
		advice = `put "sh" and "-c" before it`
	}
	p.Report(commandInOneItem, command[0],
		`no shell splits this, so all of it is taken for the program's name, and it fails with "executable file not found" or "no such file"; `+
			`%s`, advice)
}

// variableUse matches $(NAME), and the $$ that escapes one.
var variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\$\(([\w.-]+)\)`) })

func checkEnvOrder(p *rules.Pass, container *syntax.Node) {
	env := container.Get("env")
	hasUse := func(item *syntax.Node) bool {
		text, _ := item.Get("value").Str()
		return strings.Contains(text, "$(")
	}
	// What envFrom brings is defined before all of env.
	if !slices.ContainsFunc(env.Elements(), hasUse) || !env.Complete() || !container.Get("envFrom").Empty() {
		return
	}
	first := map[string]int{}
	for i, item := range slices.Backward(env.Items) {
		name, isKnown := item.Get("name").Str()
		if !isKnown {
			return
		}
		first[name] = i
	}
	for i, item := range env.Items {
		text, _ := item.Get("value").Str()
		for _, use := range variableUse().FindAllStringSubmatch(text, -1) {
			if defined := first[use[1]]; defined > i {
				p.Report(envDefinedLater, item.Get("value"),
					"%s is defined further down, so the container gets %s as it is written; move that variable up", use[1], use[0]).
					See(env.Items[defined].Get("name"), "it is defined here")
			}
		}
	}
}
