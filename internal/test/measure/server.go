package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

// server prints what a new line in each sort of file costs the language server.
func (m *measurer) server(folders []string) error {
	return eachCopy(folders, func(folder string, files map[string][]string) error {
		costs, err := m.inTurn(check{binary: m.binary, folder: folder})
		if err != nil {
			return err
		}
		for _, sort := range []string{modelFiles, yamlFiles, macroFiles, projectFile} {
			names := draw(files[sort], cmp.Or(m.each, 12), m.seed)
			if len(names) == 0 {
				continue
			}
			seconds, megabytes, err := m.edit(folder, names)
			if err != nil {
				return err
			}
			total, whole := 0.0, costs[0].seconds
			for _, s := range seconds {
				total += s
			}
			m.row("%s\t%d files\t%.3f checks at the median\t%.3f on average\t%.0f MB", sort, len(names), median(seconds)/whole, total/float64(len(names))/whole, megabytes)
		}
		return nil
	})
}

type object = map[string]any

// edit starts a server, and returns its processor time from each edit until it is idle, and its peak memory.
func (m *measurer) edit(folder string, names []string) (seconds []float64, megabytes float64, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), m.timeout*time.Duration(len(names)))
	defer cancel()
	cmd, err := command(ctx, m.binary, folder, "lsp")
	if err != nil {
		return nil, 0, err
	}
	conn, err := connect(ctx, cmd)
	if err != nil {
		return nil, 0, err
	}
	defer func() {
		cancel()
		_ = cmd.Wait() // it was killed
		megabytes = peakMegabytes(cmd.ProcessState)
	}()
	// An editor that does not watch files pays for a run whenever it opens one.
	watches := object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true, "relativePatternSupport": true}}}
	if _, err := conn.Call(ctx, "initialize", object{"rootUri": uri.File(folder), "capabilities": watches}, nil); err != nil {
		return nil, 0, err
	}
	var used, before float64
	tell := func(method string, params object) {
		if before = used; err == nil {
			err = conn.Notify(ctx, method, params)
		}
		if err == nil {
			used, err = secondsOnceIdle(cmd.Process.Pid)
		}
	}
	tell("initialized", object{})
	for _, name := range names {
		file := filepath.Join(folder, name)
		text, unread := os.ReadFile(file)
		if err = errors.Join(err, unread); err != nil {
			break
		}
		tell("textDocument/didOpen", object{"textDocument": object{"uri": uri.File(file), "languageId": "sql", "version": 1, "text": string(text)}})
		tell("textDocument/didChange", object{"textDocument": object{"uri": uri.File(file), "version": 2}, "contentChanges": []object{{"text": "\n" + string(text)}}})
		seconds = append(seconds, used-before)
	}
	return seconds, 0, err
}

// connect starts a server, and agrees to whatever it asks.
func connect(ctx context.Context, cmd *exec.Cmd) (jsonrpc2.Conn, error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	conn.Go(ctx, func(context.Context, *jsonrpc2.Request) (any, error) { return object{}, nil })
	return conn, nil
}

// secondsOnceIdle waits until a process has stopped working, and returns all the processor time that it has used.
func secondsOnceIdle(pid int) (float64, error) {
	const (
		pause          = 2500 * time.Millisecond // longer than the server waits for more typing
		ticksPerSecond = 100
		user, system   = 11, 12 // among the fields after the name
	)
	for last := -1; ; time.Sleep(pause) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil {
			return 0, err
		}
		fields, ticks := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])), 0
		for _, field := range fields[user : system+1] {
			n, err := strconv.Atoi(field)
			if err != nil {
				return 0, err
			}
			ticks += n
		}
		if ticks == last {
			return float64(ticks) / ticksPerSecond, nil
		}
		last = ticks
	}
}
