package operator

import "relstream/internal/task/expr"

// Copy writes a list's columns (all, if it is nil) of the rows that meet where (all, if it is nil).
func (m *Mapper) Copy(files []string, where *expr.Node, list expr.List) error {
	m.PrintRows()
	return m.ReadOne(files, append(where.Refs(), list.RefsOrAll()...), func(in *Input, c *expr.Compiler) error {
		passes, err := c.Filter(where)
		if err != nil {
			return err
		}
		columns, err := c.ProjectList(list)
		if err != nil {
			return err
		}
		out, row := m.Out, &in.Rows
		for in.Next() {
			for i := range row.Len() {
				row.Seek(i)
				start := len(out.Buf)
				keep := where == nil || passes(row)
				if keep {
					out.Buf = columns.Append(out.Buf, row)
				}
				if c.Fault != nil {
					out.Buf = out.Buf[:start]
					if err := in.Reject(i, c.TakeFault()); err != nil {
						return err
					}
				} else if keep {
					out.EndLine()
				}
			}
		}
		return nil
	})
}
