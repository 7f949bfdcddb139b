package cluster

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// trial is the dry run of an object, or of a Pod made from it.
type trial struct {
	*question
	sent     *draft
	endpoint *endpoint
	// derived marks a workload's Pod.
	derived bool
	// refused means that asking further would only repeat a refusal.
	refused bool
}

// maxRounds bounds how often an object is sent again with other stand-ins.
const maxRounds = 5

// run reports what the server says, and returns the object as it would be created, or nil.
func (t *trial) run() any {
	updates := t.live != nil && !t.derived
	var answer *reply
	for round := range maxRounds {
		var err error
		if answer, err = t.send(updates); err != nil {
			return nil
		}
		if answer.ok() || round == maxRounds-1 || !guessAgain(t.sent, answer) && !t.dropMissing(answer) {
			break
		}
	}
	created := answer
	if updates {
		// What an apply returns is mixed with the live object, so only a create shows what admission does.
		twin := t.sent.body()
		entries(twin, "metadata")["name"] = t.madeUpName()
		var err error
		if created, err = t.create(twin); err != nil {
			return nil
		}
	}
	if answer.ok() || answer.status.Reason == "AlreadyExists" && !answer.isDenial() {
		t.answer.Judged = t.answer.Judged || !t.derived
	} else {
		t.judge(answer, created)
	}
	if created.ok() {
		t.reportWarnings(created.warnings)
	} else {
		t.reportWarnings(answer.warnings)
	}
	if !created.ok() || t.refused {
		return nil
	}
	t.reportChanges(created.body)
	if t.isPod() {
		t.checkNodes(created.body)
	}
	return created.body
}

func (t *trial) isPod() bool { return *t.endpoint == *pods }

func (t *trial) send(updates bool) (*reply, error) {
	if !updates {
		return t.create(t.sent.body())
	}
	return t.dryRun(request{
		method: http.MethodPatch, path: t.endpoint.path(t.namespace) + "/" + t.name, contentType: "application/apply-patch+yaml",
		query: url.Values{"fieldManager": {t.applier()}, "force": {"true"}}, body: t.sent.body(),
	})
}

func (t *trial) create(body any) (*reply, error) {
	return t.dryRun(request{
		method: http.MethodPost, path: t.endpoint.path(t.namespace), query: url.Values{"fieldManager": {ownName}}, body: body,
	})
}

func (t *trial) dryRun(r request) (*reply, error) {
	// A dead webhook holds up each request until its time is out, and would hold up the run for minutes.
	const slow, maxStalls = 3 * time.Second, workers
	r.query.Set("fieldValidation", "Strict")
	start := time.Now()
	answer, err := t.do(t.ctx, r)
	if err == nil && answer.code >= 500 && !answer.isDenial() && time.Since(start) > slow && t.stalls.Add(1) > maxStalls {
		err = outage{errors.New("gave up, since the server keeps failing after a long wait")}
	}
	return answer, t.stopOnOutage(err)
}

// dropMissing drops references to an object that the cluster lacks but the files would create, and reports whether to try again.
func (t *trial) dropMissing(answer *reply) bool {
	kind, name := answer.missing()
	if kind == "" || !t.creates(kind, name) {
		return false
	}
	if kind == "Namespace" && !t.displaced && !t.derived {
		t.displace()
		return true
	}
	fields, spec := namingFields[kind], t.sent.get("spec")
	if !slices.ContainsFunc(fields, func(field string) bool { return !spec.get(field).omitted() }) {
		return false
	}
	for _, field := range fields {
		if entry := spec.get(field); entry != nil {
			entry.guessed, entry.standIns = true, nil
		}
	}
	t.note("the Pod's %s does not exist yet, so the Pod was tried without it", kind)
	return true
}

// namingFields gives the fields of a Pod's spec that name an object which admission looks up.
var namingFields = map[string][]string{
	"ServiceAccount": {"serviceAccountName", "serviceAccount"},
	"PriorityClass":  {"priorityClassName"},
	"RuntimeClass":   {"runtimeClassName"},
}
