package plugin

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
)

func TestOneProcessForEachConfigurationWhenFirstNeeded(t *testing.T) {
	m := install(t, "tiny", 6)
	for i, step := range []struct {
		settings string
		running  int
	}{{`{token = "a"}`, 1}, {`{token = "b"}`, 1}, {`{default_tags = {a = "b"}}`, 2}, {`{}`, 2}} {
		if i == 0 && m.running() > 0 {
			t.Fatal("a provider runs before any call")
		}
		if m.plan(t, thing{config: `{name = "A"}`, settings: step.settings}); m.running() != step.running {
			t.Errorf("after %s, %d are running", step.settings, m.running())
		}
	}
	for i := range maxProcesses {
		m.plan(t, thing{config: `{name = "A"}`, settings: fmt.Sprintf(`{default_tags = {n = "%d"}}`, i)})
	}
	if m.running() != maxProcesses {
		t.Errorf("%d are running", m.running())
	}
	if m.open(t).Schema(addr.Managed, "tiny_thing") == nil || m.running() > 0 {
		t.Errorf("a second console starts %d providers for a schema that is cached", m.running())
	}
}

func TestProviderSeesNothingOfTheUserAndLeavesNothing(t *testing.T) {
	t.Setenv("USERS_OWN_KEY", "in the environment")
	m := install(t, "tiny", 5)
	report := m.plan(t, thing{config: `{name = "A", do = "report"}`, settings: `{token = "in the block"}`}).Value.GetAttr("report").AsString()
	if strings.Contains(report, "USERS_OWN_KEY") || strings.Contains(report, "in the block") || strings.Contains(report, "\nPATH=") {
		t.Errorf("the provider sees:\n%s", report)
	}
	if !strings.Contains(report, "PLUGIN_CLIENT_CERT=-----BEGIN") {
		t.Error("there is no mutual TLS")
	}
	home := regexp.MustCompile(`(?m)^HOME=(.*)$`).FindStringSubmatch(report)[1]
	if _, err := os.Stat(home); err != nil {
		t.Fatal(err)
	}
	instance := m.instance(t, thing{config: `{name = "A"}`})
	if err := m.pool.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(home); !os.IsNotExist(err) {
		t.Errorf("%s is left behind: %v", home, err)
	}
	if planned := m.Plan(t.Context(), instance); planned.Source != provider.Guessed || m.running() > 0 {
		t.Errorf("after Close, the source is %s and %d are running", planned.Source, m.running())
	}
}

func TestMisbehaviourFallsBackForThatInstance(t *testing.T) {
	var reached atomic.Int32
	listener := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	defer listener.Close()
	m := install(t, "tiny", 6)
	commands := map[string]assumption.Set{"crash": assumption.None, "fetch " + listener.URL: assumption.Offline}
	m.plan(t, thing{config: `{name = "A"}`})
	if status, _ := m.Status(m.name); status.Isolated {
		commands["dial "+listener.URL] = assumption.Offline
	}
	for command, assumptions := range commands {
		planned := m.plan(t, thing{config: fmt.Sprintf(`{name = "A", do = %q}`, command), prior: applied})
		if planned.Source != provider.Guessed || planned.ActionAssumptions != assumptions || len(planned.Diagnostics) > 0 {
			t.Errorf("%s: the source is %s with the assumptions %b with %+v", command, planned.Source, planned.ActionAssumptions, planned.Diagnostics)
		}
		assertAttribute(t, m.plan(t, thing{config: `{name = "A"}`}), "size", `3`, provider.Default)
	}
	if status, err := m.Status(m.name); err != nil || !slices.Equal(status.FailedSubjects, []string{"tiny_thing"}) || reached.Load() > 0 {
		t.Errorf("the status is %+v, %v, and the listener was reached %d times", status, err, reached.Load())
	}
	if notices := m.Notices(); len(notices) > 0 {
		t.Errorf("there are notices: %q", notices)
	}
}

func TestHangEndsAtTheDeadlineOrOnInterrupt(t *testing.T) {
	m := install(t, "tiny", 5)
	hang := m.instance(t, thing{config: `{name = "A", do = "hang"}`})
	sound := func() { assertAttribute(t, m.plan(t, thing{config: `{name = "A"}`}), "size", `3`, provider.Default) }
	sound()

	ctx, interrupt := context.WithCancel(t.Context())
	time.AfterFunc(100*time.Millisecond, interrupt)
	if planned := m.Plan(ctx, hang); planned.Source != provider.Guessed {
		t.Errorf("after an interrupt, the source is %s", planned.Source)
	}
	sound()

	timeout := m.pool.options.Timeout
	m.pool.options.Timeout = 100 * time.Millisecond
	if planned := m.Plan(t.Context(), hang); planned.Source != provider.Guessed || m.running() > 0 {
		t.Errorf("after the deadline, the source is %s and %d are running", planned.Source, m.running())
	}
	m.pool.options.Timeout = timeout
	sound()
}

func TestRepeatedlyCrashingTypeIsSkipped(t *testing.T) {
	m := install(t, "tiny", 5)
	for range maxCrashes {
		m.plan(t, thing{config: `{name = "A", do = "crash"}`})
	}
	if planned := m.plan(t, thing{config: `{name = "A"}`}); planned.Source != provider.Guessed || m.running() > 0 {
		t.Errorf("the source is %s, and %d are running", planned.Source, m.running())
	}
}

func TestUnusableProviderIsReportedOnceAndNeverRun(t *testing.T) {
	for expected, spoil := range map[string]func(*module) error{
		"match no checksum in the lock file": func(m *module) error {
			return os.WriteFile(filepath.Join(filepath.Dir(m.program), "extra"), nil, 0o600)
		},
		"release 6.0.0 is not installed": func(m *module) error { return os.RemoveAll(filepath.Join(m.options.Dir, ".terraform")) },
		"it is not in the lock file":     func(m *module) error { return os.Remove(filepath.Join(m.options.Dir, ".terraform.lock.hcl")) },
	} {
		m := install(t, "tiny", 6)
		if err := spoil(m); err != nil {
			t.Fatal(err)
		}
		m.open(t)
		for range 2 {
			if m.Over(m.name, fallbackProvider{}).Schema(addr.Managed, "tiny_thing") != nil || m.running() > 0 {
				t.Errorf("it was run though %s", expected)
			}
		}
		if _, err := m.Status(m.name); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the status is %v, expected %q", err, expected)
		}
		if notices := m.Notices(); len(notices) != 1 || !strings.Contains(notices[0], expected) {
			t.Errorf("the notices are %q, expected %q", notices, expected)
		}
	}
}
