package pod

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const defaultGracePeriod = 30

func checkProbe(p *rules.Pass, probe *syntax.Node) {
	expect.ExactlyOne(p, probe, "httpGet", "exec", "tcpSocket", "grpc")
	expect.NonNegative(p, probe, "initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")
	grace, threshold := probe.Get("terminationGracePeriodSeconds"), probe.Get("successThreshold")
	if probe.Name() == "readinessProbe" {
		expect.Forbidden(p, grace, "on a readiness probe, which never stops the container")
		return
	}
	expect.AtLeast(p, grace, 1)
	if successes, _ := threshold.Int(); successes > 1 {
		p.Report(rules.OutOfRange, threshold, "%s must be 1 for %s; only a readiness probe can wait for more",
			p.Name(threshold), p.Name(probe)).
			Fix("Change to 1", threshold.Set(1))
	}
}

func checkHook(p *rules.Pass, hook *syntax.Node) {
	if p.Release < sleepHooks {
		expect.ExactlyOne(p, hook, "exec", "httpGet", "tcpSocket")
		return
	}
	expect.ExactlyOne(p, hook, "exec", "httpGet", "tcpSocket", "sleep")
	sleep := hook.Get("sleep")
	at := sleep.Get("seconds")
	expect.AtLeast(p, at, 0)
	seconds, known := at.IntOr(0)
	if !known || !sleep.Present() {
		return
	}
	if at.Absent() {
		at = sleep
	}
	period := specOf(hook).Get("terminationGracePeriodSeconds")
	grace, known := period.IntOr(defaultGracePeriod)
	if grace < 0 && isPod(p) {
		grace = 1
	}
	if seconds == 0 && p.Release < zeroSleep {
		p.Report(rules.OutOfRange, at, "sleep needs at least 1 second; Kubernetes allows 0 from %s", zeroSleep)
	} else if known && seconds > grace {
		p.Report(rules.OutOfRange, at, "a sleep of %d seconds outlasts the pod's terminationGracePeriodSeconds, which is %d",
			seconds, grace).
			See(period, "the grace period")
	}
}

// checkTarget checks the port that a probe or hook connects to.
func checkTarget(p *rules.Pass, action *syntax.Node) {
	expect.Required(p, action, "port")
	expect.PortNumber(p, action.Get("port"))
	expect.PortName(p, action.Get("port"))
}

func checkHeader(p *rules.Pass, header *syntax.Node) {
	expect.Required(p, header, "name")
	expect.Name(p, header.Get("name"), func(name string) string {
		return expect.Alphabet(name, expect.Alphanumeric, "-", `letters, digits and "-"`)
	})
}
