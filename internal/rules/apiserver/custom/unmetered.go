package custom

import (
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
)

// Counting a rule's cost takes longer than running it. Within these bounds it cannot come near the server's limit.
const (
	maxCheapRule  = 2_000
	maxCheapLoops = 2
	maxSmallItems = 16
	maxSmallText  = 256
)

// standardEnvironment is the server's, less its libraries and its metering. A call of a library gives an error.
var standardEnvironment = sync.OnceValue(func() *cel.Env {
	env, err := cel.NewEnv(cel.DefaultUTCTimeZone(true), cel.CrossTypeNumericComparisons(true), cel.OptionalTypes())
	if err != nil {
		panic(err)
	}
	return env
})

// isCheapOnSmallValues reports whether a rule is short, nests few loops, and builds nothing that may grow in one.
func isCheapOnSmallValues(text string, rule ast.NavigableExpr) bool {
	loops := loopDepth(rule)
	return len(text) <= maxCheapRule && loops <= maxCheapLoops && (loops == 0 || !strings.Contains(text, "+") && !strings.Contains(text, "map("))
}

func loopDepth(expression ast.NavigableExpr) (depth int) {
	for i, child := range expression.Children() {
		own := loopDepth(child)
		// A loop's first child is what it goes through, which is worked out before it.
		if expression.Kind() == ast.ComprehensionKind && i > 0 {
			own++
		}
		depth = max(depth, own)
	}
	return depth
}

func isSmall(value any) bool {
	switch value := value.(type) {
	case string:
		return len(value) <= maxSmallText
	case []any:
		return len(value) <= maxSmallItems && !slices.ContainsFunc(value, func(item any) bool { return !isSmall(item) })
	case map[string]any:
		if len(value) > maxSmallItems {
			return false
		}
		for _, item := range value {
			if !isSmall(item) {
				return false
			}
		}
	}
	return true
}
