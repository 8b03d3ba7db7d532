package main

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"
	"time"
)

// taskMessages returns what the tasks wrote to stderr, or nothing where Hadoop does not make that available.
func (s *submission) taskMessages(ctx context.Context) []string {
	const tries = 4 // logs are gathered a few seconds after a job ends
	for try := 1; ; try++ {
		if messages := s.fetchMessages(ctx); len(messages) > 0 || try == tries {
			return messages
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Duration(try) * 2 * time.Second):
		}
	}
}

func (s *submission) fetchMessages(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd, err := s.command(ctx, "yarn", "logs", "-applicationId", s.application(), "-log_files", "stderr", "-size", "-4096")
	if err != nil {
		return nil
	}
	logs, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	messages := readMessages(logs)
	_ = cmd.Wait() // what it printed is of use even if it then failed
	return messages
}

// readMessages picks the tasks' lines out of yarn logs: our operators' alone, if there are any.
func readMessages(logs io.Reader) []string {
	var ours, all []string
	isMaster, inside := false, false
	for lines := bufio.NewScanner(logs); lines.Scan(); {
		line := lines.Text()
		noise := slices.ContainsFunc([]string{"log4j:", "SLF4J:", "WARNING: "}, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
		switch {
		case strings.HasPrefix(line, "Container: "):
			isMaster = strings.Contains(line, "_000001 ")
		case line == "LogContents:" || strings.HasPrefix(line, "End of LogType"):
			inside = line == "LogContents:"
		case isOurs(line):
			ours = appendNew(ours, line)
		case inside && !isMaster && !noise && strings.TrimSpace(line) != "":
			all = appendNew(all, line)
		}
	}
	if ours != nil {
		return ours
	}
	return all
}
