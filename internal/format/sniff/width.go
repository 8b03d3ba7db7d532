package sniff

import (
	"slices"

	"relstream/internal/format/delimited"
)

// measure finds how many columns a reading has, and what becomes of rows that have more or fewer.
func (f *framer) measure(r *reading, usual int) {
	headed := f.mayBeHeaded(r)
	rows := r.rest
	if !headed {
		rows = r.rows()
	}
	total, used := max(usual, r.first.width()), 0
	if !headed {
		total = f.headlessWidth(rows, usual)
	}
	for _, row := range rows {
		if row.width() <= total {
			used = max(used, row.used())
		}
	}
	switch {
	case r.rowNames:
		r.width = usual
	case headed && used > r.first.width(): // the rows do not fit their header
		r.width, total = r.first.width(), r.first.width()
	case headed:
		r.width = max(used, r.first.used())
	case f.Separator == "|", f.Separator == delimited.Tab && total == 2: // one ends each line, or is Hadoop's
		r.width = max(used, total-1)
	default:
		r.width = total
	}
	r.width = max(r.width, min(f.refs.Width, total, usual), 1)
	r.spare = total - r.width
	r.ragged = f.leavesOffCells(rows, r.width)
}

// headlessWidth is the usual width or, if enough rows are wider and the others only end early, the greatest.
func (f *framer) headlessWidth(rows []record, usual int) int {
	widest := slices.MaxFunc(rows, func(a, b record) int { return a.width() - b.width() }).width()
	wider := count(rows, func(r record) bool { return r.width() > usual })
	cutsProse := func(r record) bool { return r.width() > usual && f.cutsProse(r) }
	manyAreWider := wider >= 2 && 10*wider >= len(rows)
	if manyAreWider && !slices.ContainsFunc(rows, cutsProse) && f.leavesOffCells(rows, widest) {
		return widest
	}
	return usual
}

// leavesOffCells reports whether the writer of some rows leaves off their empty
// last cells. A few short rows are more likely damaged, and the last cut off.
func (f *framer) leavesOffCells(rows []record, width int) bool {
	if f.Separator == delimited.Blanks || f.options.OwnSplit {
		return false
	}
	var short, full []record
	var single, endEmpty int
	for _, row := range rows {
		switch {
		case row.broken:
		case row.width() >= width:
			full = append(full, row)
			if row.used() < width {
				endEmpty++
			}
		case row.width() == 1:
			single++
		default:
			short = append(short, row)
		}
	}
	least := len(rows) / 20
	if endEmpty > 0 { // the same writer also spells empty cells out
		least = len(rows) / 5
	}
	if len(short) >= max(least, 2) {
		return !isShifted(short, full)
	}
	return single >= 2 && 2*single >= len(rows) && len(full) > 0 && !slices.ContainsFunc(full, f.cutsProse)
}

// isShifted reports whether short rows lack a cell in their middle, as their last one's type would show.
func isShifted(short, full []record) bool {
	profiles := map[int]profile{}
	return 2*count(short, func(row record) bool {
		last := row.width() - 1
		p, known := profiles[last]
		if !known {
			p = newProfile(column(full, last))
			profiles[last] = p
		}
		class := row.cells[last].class
		holdsOnlyText := len(p.values) > 0 && p.numbers+p.dates == 0
		return class == text && p.isTyped() || class.isTyped() && holdsOnlyText
	}) >= len(short)
}
