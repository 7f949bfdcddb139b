package workload

import (
	"fmt"
	"strings"

	"github.com/robfig/cron/v3"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkCronJob(p *rules.Pass, root *syntax.Node) {
	expect.Required(p, root, "spec")
	spec := root.Get("spec")
	expect.Required(p, spec, "schedule", "jobTemplate")
	expect.NonNegative(p, spec, "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit")
	expect.Valid(p, invalidSchedule, spec.Get("schedule"), scheduleProblem)
	expect.NotBlank(p, spec, "timeZone")
	checkTimeZone(p, spec.Get("timeZone"))

	template := spec.Get("jobTemplate")
	metadata.LabelsAndAnnotations(p, template.Get("metadata"))
	p.Tolerate(template.Get("metadata"), "Kubernetes accepts the CronJob but cannot create its Jobs")
	expect.Required(p, template, "spec")
	job := template.Get("spec")
	completions, known := job.Get("completions").Int()
	checkJobSpec(p, job, completions, known)
	const why = "in a CronJob, since Kubernetes generates a selector for each Job"
	if selector := job.Get("selector"); selector.Present() {
		expect.Unset(p, generatedSelector, selector, why)
	} else if manual := job.Get("manualSelector"); manual.True() {
		expect.Unset(p, generatedSelector, manual, why)
	}
}

var scheduleFields = [...]struct{ name, takes string }{
	{"minute", "0-59"}, {"hour", "0-23"}, {"day of the month", "1-31"},
	{"month", "1-12 or JAN-DEC"}, {"day of the week", "0-6 or SUN-SAT, where Sunday is 0"},
}

// scheduleProblem asks the server's parser whether a schedule is valid, and then finds the field that is wrong.
func scheduleProblem(schedule string) string {
	// This comes first also because the parser panics on some zones.
	if strings.Contains(schedule, "TZ") {
		return "cannot name a time zone; use the timeZone field"
	}
	if _, err := cron.ParseStandard(schedule); err == nil {
		return ""
	}
	if strings.HasPrefix(schedule, "@") {
		return `is not one of @yearly, @monthly, @weekly, @daily, @hourly, or @every and a duration such as 1h30m`
	}
	fields := strings.Fields(schedule)
	if len(fields) != len(scheduleFields) {
		return fmt.Sprintf("needs 5 fields (minute, hour, day of the month, month, day of the week), but has %d", len(fields))
	}
	for i, field := range scheduleFields {
		alone := []string{"*", "*", "*", "*", "*"}
		alone[i] = fields[i]
		if _, err := cron.ParseStandard(strings.Join(alone, " ")); err != nil {
			return fmt.Sprintf(`has a bad %s, which takes %s, with "*", ",", "-" and "/"`, field.name, field.takes)
		}
	}
	return "is not a cron schedule"
}
