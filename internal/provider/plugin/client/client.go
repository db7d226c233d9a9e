// Package client calls one provider process, in plugin protocol 5 or 6, with cty values in and out. The process runs in a
// sandbox, so the program must call sandbox.Main first.
//
// An error from a call means that the provider did not respond. Errors that the provider reports are diagnostics in the Response.
// Values must be unmarked and of their block's type.
package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/hclconsole/hclconsole/internal/provider/plugin/sandbox"
	"github.com/hclconsole/hclconsole/internal/supervise"
)

// ErrExited is wrapped by the error of a call if the provider exited before or during it: it crashed, or exceeded the call's
// deadline and was killed. Only Close may be called afterwards.
var ErrExited = errors.New("the provider has exited")

const (
	startTimeout = time.Minute
	// windowSize is static, because gRPC would otherwise measure the connection with a ping after every response.
	windowSize = 16 << 20
)

// Client is a running provider. It is safe for concurrent use, but makes one call at a time, so that network attempts can be
// attributed to a call.
type Client struct {
	plugin   *goplugin.Client
	process  *sandbox.Process
	conn     *grpc.ClientConn
	protocol int
	crash    crashLog

	exited atomic.Bool

	callMu        sync.Mutex
	responseCache responseCache
	// attempts is the count at the end of the last call, and countedAt is the time of that count.
	attempts  int
	countedAt time.Time
}

// Start runs the provider at the path binary. env is added to its environment, which is otherwise empty.
func Start(ctx context.Context, binary string, env ...string) (*Client, error) {
	return StartIn(ctx, "", binary, env...)
}

// StartIn is Start with a working directory, from which the provider resolves relative paths. If workDir is "", an empty
// directory is used.
func StartIn(ctx context.Context, workDir, binary string, env ...string) (*Client, error) {
	// go-plugin creates the provider's directory before the process that removes it has started.
	ctx, release := supervise.DelayTermination(ctx)
	defer release()
	c := &Client{}
	var dir string
	keepRunning := func() bool { return true }
	provider := goplugin.PluginSet{"provider": connection{}}
	c.plugin = goplugin.NewClient(&goplugin.ClientConfig{
		MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
		MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		VersionedPlugins: map[int]goplugin.PluginSet{5: provider, 6: provider},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		AutoMTLS:         true,
		SkipHostEnv:      true,
		StartTimeout:     startTimeout,
		Logger:           hclog.NewNullLogger(),
		Stderr:           &c.crash,
		GRPCDialOptions:  []grpc.DialOption{grpc.WithNoProxy(), grpc.WithStaticStreamWindowSize(windowSize), grpc.WithStaticConnWindowSize(windowSize)},
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: sandbox.TempDir()},
		RunnerFunc: func(_ hclog.Logger, handshake *exec.Cmd, socketDir string) (runner.Runner, error) {
			process, err := sandbox.New(binary, socketDir, workDir, append(append(buildEnvironment(), env...), handshake.Env...))
			if err == nil {
				c.process = process
				keepRunning = context.AfterFunc(ctx, func() { _ = process.Kill(ctx) })
			}
			dir = socketDir
			return process, err
		},
	})
	protocol, err := c.plugin.Client()
	if !keepRunning() {
		err = context.Cause(ctx)
	}
	if err != nil {
		c.Close()
		_ = os.RemoveAll(dir)
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("it did not start: %s", c.crash.lineOr(firstLine))
	}
	c.conn, c.protocol = protocol.(*goplugin.GRPCClient).Conn, c.plugin.NegotiatedVersion()
	return c, nil
}

// buildEnvironment returns the variables that keep providers from logging every call, looking for credentials or retrying for
// minutes.
func buildEnvironment() []string {
	env := []string{"AWS_EC2_METADATA_DISABLED=true", "ARM_PROVIDER_ENHANCED_VALIDATION=false", "CHECKPOINT_DISABLE=1"}
	for _, logger := range []string{
		"SDK", "SDK_PROTO", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA", "SDK_MUX", "PROVIDER_AWS", "PROVIDER_GOOGLE", "PROVIDER_AZURERM",
	} {
		env = append(env, "TF_LOG_"+logger+"=off")
	}
	return env
}

// Close terminates the provider and removes its directory. It is idempotent, and may be called during a call.
func (c *Client) Close() {
	c.exited.Store(true)
	if c.process != nil {
		// A provider that hangs would never respond to go-plugin's graceful shutdown.
		_ = c.process.Kill(context.Background())
	}
	c.plugin.Kill()
}

// HasExited reports whether the provider can no longer respond.
func (c *Client) HasExited() bool { return c.exited.Load() || c.plugin.Exited() }

// Protocol returns 5 or 6.
func (c *Client) Protocol() int { return c.protocol }

// Isolated reports whether the provider has a network namespace of its own.
func (c *Client) Isolated() bool { return c.process.Isolated() }

// method is the name of a call in each protocol.
type method struct{ protocol5, protocol6 string }

// invoke makes one call, and returns the number of network attempts during it.
func (c *Client) invoke(ctx context.Context, m method, request, response proto.Message) (int, error) {
	c.callMu.Lock()
	defer c.callMu.Unlock()
	if c.HasExited() {
		return 0, ErrExited
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	name := "/tfplugin6.Provider/" + m.protocol6
	if c.protocol == 5 {
		name = "/tfplugin5.Provider/" + m.protocol5
	}
	store, found := c.responseCache.lookUp(name, request, response)
	if found {
		return 0, nil
	}
	// Counting takes as long as a small call, so calls in quick succession share one count.
	before := c.attempts
	if time.Since(c.countedAt) > 10*time.Millisecond {
		before = c.process.Attempts()
	}
	err := c.conn.Invoke(ctx, name, request, response)
	c.attempts, c.countedAt = c.process.Attempts(), time.Now()
	attempts := max(c.attempts-before, 0)
	if err == nil && attempts == 0 {
		store()
	}
	switch status.Code(err) {
	case codes.DeadlineExceeded, codes.Canceled:
		// The provider may still be working, and its attempts would be attributed to the next call.
		c.Close()
		return attempts, fmt.Errorf("%w: it timed out", ErrExited)
	case codes.Unavailable:
		c.Close()
		return attempts, fmt.Errorf("%w: %s", ErrExited, c.crash.lineOr("it crashed"))
	default:
		return attempts, err
	}
}

// connection declares to go-plugin that the plugin uses gRPC. Calls use the connection directly.
type connection struct {
	goplugin.NetRPCUnsupportedPlugin
}

// crashLog drains the provider's standard error, and keeps the line that gives the cause of a crash.
type crashLog struct{ line atomic.Pointer[string] }

// Write gets one line at a time from go-plugin.
func (l *crashLog) Write(line []byte) (int, error) {
	const maxLength = 200
	text := string(line[:min(len(line), maxLength)])
	for _, prefix := range []string{"panic: ", "fatal error: ", "fork/exec "} {
		if strings.HasPrefix(text, prefix) {
			l.line.CompareAndSwap(nil, &text)
		}
	}
	return len(line), nil
}

func (l *crashLog) lineOr(otherwise string) string {
	if line := l.line.Load(); line != nil {
		return *line
	}
	return otherwise
}
