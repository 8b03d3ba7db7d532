//go:build bench

package main

import (
	"fmt"
	"html"
	"slices"
)

const (
	chartHead = `<svg xmlns="http://www.w3.org/2000/svg" width="720" height="%d" ` +
		`font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
<text x="12" y="24" font-weight="bold">%s</text>
`
	chartTitle = "Our time as a share of the peer's (grey). Shorter is better; the tick is the target."
	chartBar   = `<rect x="%.0f" y="%d" width="%.1f" height="20" fill="%s"/>`
)

// drawChart draws our time as a share of each peer's, with a tick at the target.
func drawChart(results []result) []byte {
	const left, width, step, top = 270.0, 380.0, 30, 44
	hasNoPeer := func(r result) bool { return r.theirs == nil || r.theirs.ours }
	results = slices.DeleteFunc(slices.Clone(results), hasNoPeer)
	scale := width
	for _, r := range results {
		scale = min(scale, width/r.ratio())
	}
	svg := fmt.Appendf(nil, chartHead, top+step*len(results)+6, chartTitle)
	for i, r := range results {
		y, label := top+step*i, html.EscapeString(r.job+" / "+r.theirs.name)
		svg = fmt.Appendf(svg, `<text x="%.0f" y="%d" text-anchor="end">%s</text>`, left-10, y+14, label)
		svg = fmt.Appendf(svg, chartBar, left, y, scale, "#e3e3e3")
		svg = fmt.Appendf(svg, chartBar, left, y, scale*r.ratio(), "#2b6cb0")
		svg = fmt.Appendf(svg, `<rect x="%.1f" y="%d" width="2" height="26"/>`, left+scale*r.theirs.target-1, y-3)
		svg = fmt.Appendf(svg, "<text x=\"%.0f\" y=\"%d\">%.2g</text>\n", left+width+12, y+14, r.ratio())
	}
	return append(svg, "</svg>\n"...)
}
