package supervise

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hclconsole/hclconsole/internal/limit"
)

func TestRunReturnsResultAndKeepsContextValid(t *testing.T) {
	expectedErr := errors.New("expected")
	retained, err := Run(t.Context(), func(ctx context.Context) (context.Context, error) { return ctx, expectedErr })
	if !errors.Is(err, expectedErr) || retained.Err() != nil {
		t.Errorf("error %v, context error %v", err, retained.Err())
	}
}

func TestRunAbandonsWorkThatIgnoresCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	unblock := make(chan struct{})
	defer close(unblock)
	result, err := Run(ctx, func(context.Context) (int, error) {
		cancel()
		<-unblock
		return 1, nil
	})
	if result != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("result %d, error %v", result, err)
	}
}

func TestReclaimWaitsForNestedWorkAtMemoryLimit(t *testing.T) {
	exceeded := limit.Exceeded("memory", "too much")
	checkMemory = func() error { return exceeded }
	defer func() { checkMemory = limit.CheckMemory }()
	synctest.Test(t, func(t *testing.T) {
		hasReturned := false
		_, err := Run(t.Context(), func(ctx context.Context) (int, error) {
			return Run(ctx, func(ctx context.Context) (int, error) {
				<-ctx.Done()
				time.Sleep(time.Second)
				hasReturned = true
				return 1, nil
			})
		})
		memoryErr, ok := errors.AsType[*MemoryError](err)
		if !ok || limit.FindError(err) != exceeded {
			t.Fatalf("error %v", err)
		}
		memoryErr.Reclaim(t.Context())
		if !hasReturned {
			t.Error("Reclaim returned before the abandoned work")
		}
	})
}

func panicWithSecret() { panic("hunter2") }

func TestPanicValueAndStackRequireStackVariable(t *testing.T) {
	for name, work := range map[string]func(){
		"direct":     panicWithSecret,
		"in ForEach": func() { ForEach(2, 2, func(int) { ForEach(1, 1, func(int) { panicWithSecret() }) }) },
	} {
		_, err := Run(t.Context(), func(context.Context) (int, error) { work(); return 0, nil })
		if _, ok := errors.AsType[*PanicError](err); !ok {
			t.Fatalf("%s: error %v", name, err)
		}
		t.Setenv(stackVariable, "")
		if text := err.Error(); !strings.HasPrefix(text, "internal error") || strings.Contains(text, "hunter2") || !strings.Contains(text, stackVariable) {
			t.Errorf("%s, variable unset: %s", name, text)
		}
		t.Setenv(stackVariable, "1")
		if text := err.Error(); !strings.Contains(text, "panic: hunter2\n") || !strings.Contains(text, "supervise.panicWithSecret") {
			t.Errorf("%s, variable set: %s", name, text)
		}
	}
}

func TestMapKeepsOrderAndLimitsConcurrency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		squares := Map([]int{1, 2, 3, 4, 5}, 2, func(n int) int {
			time.Sleep(time.Second)
			return n * n
		})
		if elapsed := time.Since(start); !slices.Equal(squares, []int{1, 4, 9, 16, 25}) || elapsed != 3*time.Second {
			t.Errorf("%v after %v of simulated time", squares, elapsed)
		}
	})
}

func TestProgressAppearsAfterOneSecondAndIsErased(t *testing.T) {
	for duration, expected := range map[time.Duration]string{
		500 * time.Millisecond:  "",
		1500 * time.Millisecond: "\r\x1b[Kloading… 1 s (Ctrl-C stops it)\r\x1b[K",
	} {
		synctest.Test(t, func(t *testing.T) {
			var output strings.Builder
			stop := ShowProgress(&output, func() string { return "loading" })
			time.Sleep(duration)
			stop()
			if output.String() != expected {
				t.Errorf("after %v: %q, expected %q", duration, &output, expected)
			}
		})
	}
}
