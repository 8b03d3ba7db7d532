package phrase

import (
	"fmt"
	"strings"
)

// Tree prints a node on a line, and its children indented beneath it.
func Tree[Node fmt.Stringer](root Node, children func(Node) []Node) string {
	text := strings.Join(strings.Fields(root.String()), " ") + "\n"
	for _, child := range children(root) {
		text += Indent(Tree(child, children))
	}
	return text
}

// Indent moves some lines one step to the right.
func Indent(lines string) string {
	var text strings.Builder
	for line := range strings.Lines(lines) {
		text.WriteString("  " + line)
	}
	return text.String()
}
