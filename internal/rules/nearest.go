package rules

import (
	"slices"
	"strings"
)

// Nearest returns the candidate that text is most likely a typo of, or "".
// Letter case, dashes and underscores cost nothing.
func Nearest(text string, candidates []string) string {
	fold := func(s string) string {
		return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(s, "_", ""), "-", ""))
	}
	folded := fold(text)
	best, limit := "", min(1+len(folded)/6, 3)
	if len(folded) < 3 {
		limit = 0
	}
	for _, candidate := range candidates {
		if candidate == text {
			continue
		}
		if distance := Distance(folded, fold(candidate), limit); distance <= limit {
			best, limit = candidate, distance-1
			if distance == 0 {
				break
			}
		}
	}
	return best
}

// Distance counts the insertions, deletions, changes and swaps between a and b.
// Any result above limit means only "more than limit".
func Distance(a, b string, limit int) int {
	if len(a) > len(b)+limit || len(b) > len(a)+limit || len(a) > 256 {
		return limit + 1
	}
	width := len(b) + 1
	var short [3 * 32]int
	rows := append(short[:0], make([]int, 3*width)...)
	older, previous, current := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			change := previous[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			current[j] = min(change, previous[j]+1, current[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], older[j-2]+1)
			}
		}
		// No later row can hold less than the least of these two.
		if min(slices.Min(current), slices.Min(previous)+1) > limit {
			return limit + 1
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
