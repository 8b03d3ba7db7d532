//go:build bench

package main

import (
	"fmt"
	"html"
	"slices"
)

// drawChart draws our time as a share of each peer's, with a tick at the target.
func drawChart(results []result) []byte {
	const left, width, step, top = 270.0, 380.0, 30, 44
	results = slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.theirs == nil || r.theirs.ours })
	scale := width
	for _, r := range results {
		scale = min(scale, width/r.ratio())
	}
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="720" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
<text x="12" y="24" font-weight="bold">Our time as a share of the peer's (grey). Shorter is better; the tick is the target.</text>
`, top+step*len(results)+6)
	for i, r := range results {
		y := top + step*i
		svg = fmt.Appendf(svg, `<text x="%.0f" y="%d" text-anchor="end">%s</text>`, left-10, y+14, html.EscapeString(r.job+" / "+r.theirs.name))
		svg = fmt.Appendf(svg, `<rect x="%.0f" y="%d" width="%.1f" height="20" fill="#e3e3e3"/>`, left, y, scale)
		svg = fmt.Appendf(svg, `<rect x="%.0f" y="%d" width="%.1f" height="20" fill="#2b6cb0"/>`, left, y, scale*r.ratio())
		svg = fmt.Appendf(svg, `<rect x="%.1f" y="%d" width="2" height="26"/>`, left+scale*r.theirs.target-1, y-3)
		svg = fmt.Appendf(svg, "<text x=\"%.0f\" y=\"%d\">%.2g</text>\n", left+width+12, y+14, r.ratio())
	}
	return append(svg, "</svg>\n"...)
}
