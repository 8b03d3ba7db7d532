//go:build duckdb

package endtoend

import (
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// DuckDB reads every table as text, so that keys stay as typed; n() makes a number of one.
const duckTables = `
create macro n(x) as x::decimal(38, 16);
create macro load(path, head, sep, nulls) as table
  from read_csv(path, header = head, delim = sep, nullstr = nulls,
    quote = '"', escape = '"', all_varchar = true, strict_mode = false);
create view pat as from load('nber-patents/apat63_99.txt', true, ',', ['']);
create view cite as from load('nber-patents/cite75_99.txt', true, ',', ['']);
create view codes as from load('nber-patents/country_codes.txt', false, '\t', ['']) t(code, name);
create view planes as from load('nycflights13/planes.csv', true, ',', ['', 'NA']);
create view weather as from load('nycflights13/weather.csv', true, ',', ['', 'NA']);
create view nyc as from load('nycflights13/airports.csv', true, ',', ['', 'NA']);
create view carriers as from load('nycflights13/airlines.csv', true, ',', ['']);
create view routes as
  from load('openflights/routes.dat', false, ',', ['', '\N']) t(c1, c2, c3, c4, c5, c6, c7, c8, c9);
create view airports as
  from load('openflights/airports.dat', false, ',', ['', '\N']) t(c1, c2, c3, c4, c5, c6, c7, c8, c9);
create view airlines as
  from load('openflights/airlines.dat', false, ',', ['', '\N']) t(c1, c2, c3, c4, c5, c6, c7, c8);
`

var shortNames = strings.NewReplacer(
	"@pat", "pat=nber-patents/apat63_99.txt",
	"@cite", "nber-patents/cite75_99.txt",
	"@codes", "codes=nber-patents/country_codes.txt --no-header=codes",
	"@planes", "nycflights13/planes.csv --null planes=NA",
	"@weather", "nycflights13/weather.csv --null weather=NA",
	"@nyc", "nyc=nycflights13/airports.csv --null nyc=NA",
	"@carriers", "carriers=nycflights13/airlines.csv --header=carriers",
	"@routes", "openflights/routes.dat",
	"@airports", "openflights/airports.dat",
	"@airlines", "openflights/airlines.dat",
)

// A query is a chain of verbs, of which the last writes out, and the same in SQL.
type query struct {
	verbs []string // as a shell reads them
	sql   string
}

var queries = []query{
	{
		verbs: []string{`invert @cite`},
		sql:   `select cited, string_agg(citing, ',' order by citing) from cite group by 1`,
	},
	{
		verbs: []string{`invert @routes --key 3 --value 5`},
		sql:   `select c3, string_agg(c5, ',' order by c5) from routes group by 1`,
	},
	{
		verbs: []string{`project @pat --columns 'country, claims, 2-3'`},
		sql:   `select country, claims, gyear, gdate from pat`,
	},
	{
		verbs: []string{`project @airports --columns 2-5`},
		sql:   `select c2, c3, c4, c5 from airports`,
	},
	{
		verbs: []string{`project @routes --columns 2,7 --distinct`},
		sql:   `select distinct c2, c7 from routes`,
	},
	{
		verbs: []string{
			`project @airports \
				--columns 'upper($5), length($2), substr($3, 2, 4), concat($5, '\''/'\'', $6),
					coalesce($5, $6, '\''none'\''), trim(lower($6))'`,
		},
		sql: `select upper(c5), length(c2), substr(c3, 2, 4), concat(c5, '/', c6),
				coalesce(c5, c6, 'none'), trim(lower(c6))
			from airports`,
	},
	{
		verbs: []string{
			`project @weather \
				--columns 'round((temp - 32) * 5 / 9, 2), abs(dewp - temp), year(time_hour), wind_speed / precip'`,
		},
		sql: `select round((n(temp) - 32) * 5 / 9, 2), abs(n(dewp) - n(temp)), year(time_hour::date),
				n(wind_speed) / nullif(n(precip), 0)
			from weather`,
	},
	{
		verbs: []string{
			`select @pat --where "claims > 20 and country in ('US', 'JP') and not postate like 'C%'" --columns 1`,
		},
		sql: `select patent from pat where n(claims) > 20 and country in ('US', 'JP') and not postate like 'C%'`,
	},
	{
		verbs: []string{
			`select @pat --where 'claims is null and (cmade >= creceive or general between 0.1 and .5)' --columns 1`,
		},
		sql: `select patent
			from pat
			where claims is null and (n(cmade) >= n(creceive) or n(general) between 0.1 and .5)`,
	},
	{
		verbs: []string{
			`select @planes \
				--where 'year < 1990 or speed is not null' \
				--columns "1, case when seats > 100 then 'big' when seats > 10 then 'small' end"`,
		},
		sql: `select tailnum, case when n(seats) > 100 then 'big' when n(seats) > 10 then 'small' end
			from planes
			where n(year) < 1990 or speed is not null`,
	},
	{
		verbs: []string{
			`select @weather --where "time_hour >= '2013-12-25' and wind_gust not between 0 and 25" --columns 1,last`,
		},
		sql: `select origin, time_hour
			from weather
			where time_hour >= '2013-12-25' and n(wind_gust) not between 0 and 25`,
	},
	{
		verbs: []string{`join @pat @codes --on country=1 --columns 'patent, codes.$2'`},
		sql:   `select patent, name from pat join codes on country = code`,
	},
	{
		verbs: []string{`join @codes @pat --on 1=country --type anti`},
		sql:   `select * from codes anti join pat on country = code`,
	},
	{
		verbs: []string{
			`join @routes @airlines --on 2=1 --type left --columns 'routes.3, airlines.2' --strategy shuffle`,
		},
		sql: `select r.c3, a.c2 from routes r left join airlines a on r.c2 = a.c1`,
	},
	{
		verbs: []string{`join @routes @airports --on 4=1 --type right --columns 'routes.5, airports.2'`},
		sql:   `select r.c5, a.c2 from routes r right join airports a on r.c4 = a.c1`,
	},
	{
		verbs: []string{`join @nyc @airports --on faa=5 --type full --columns 'faa, nyc.name, airports.2'`},
		sql:   `select faa, name, c2 from nyc full join airports on faa = c5`,
	},
	{
		verbs: []string{`join @airlines @carriers --on 4=carrier --type semi --columns 1,2`},
		sql:   `select c1, c2 from airlines semi join carriers on c4 = carrier`,
	},
	{
		verbs: []string{`join a=@routes b=@routes --on 3,5,1=5,3,1 --columns 'a.1, a.3, b.last'`},
		sql: `select a.c1, a.c3, trim(b.c9)
			from routes a
			join routes b on a.c3 = b.c5 and a.c5 = b.c3 and a.c1 = b.c1`,
	},
	{
		verbs: []string{
			`join @routes @nyc @airports --on 3=faa=5 --type left --columns 'routes.5, nyc.alt - airports.$9'`,
		},
		sql: `select r.c5, n(alt) - n(a.c9)
			from routes r
			left join nyc on r.c3 = faa
			left join airports a on r.c3 = a.c5`,
	},
	{
		verbs: []string{
			`aggregate @pat --by country \
				--compute 'count(*), count(claims), sum(claims), avg(claims), min(gyear), max(postate)'`,
		},
		sql: `select country, count(*), count(claims), sum(n(claims)), avg(n(claims)), min(gyear), max(postate)
			from pat
			group by 1`,
	},
	{
		verbs: []string{
			`aggregate @weather --by origin,month \
				--compute 'sum(wind_speed), avg(temp), median(pressure), max(wind_gust) - min(wind_gust)'`,
		},
		sql: `select origin, month, sum(n(wind_speed)), avg(n(temp)), median(pressure::double),
				max(n(wind_gust)) - min(n(wind_gust))
			from weather
			group by 1, 2`,
	},
	{
		verbs: []string{`aggregate @routes --compute 'count(*), count(distinct $3), count(distinct $2), sum($8)'`},
		sql:   `select count(*), count(distinct c3), count(distinct c2), sum(n(c8)) from routes`,
	},
	{
		verbs: []string{
			`aggregate @planes --by year --where 'engines > 2' --compute 'list(tailnum), list(distinct manufacturer)'`,
		},
		sql: `select year, string_agg(tailnum, ',' order by tailnum),
				string_agg(distinct manufacturer, ',' order by manufacturer)
			from planes
			where n(engines) > 2
			group by 1`,
	},
	{
		verbs: []string{
			`aggregate @cite --by cited --compute 'count(*) as n' -o a`,
			`aggregate a --by n --compute 'count(*)'`,
		},
		sql: `select n, count(*) from (select count(*) n from cite group by cited) group by 1`,
	},
	{
		verbs: []string{
			`project @routes --columns 4 -o a`,
			`project @routes --columns 6 -o b`,
			`union a b`,
		},
		sql: `select c4 from routes union select c6 from routes`,
	},
	{
		verbs: []string{
			`project @routes --columns 4 -o a`,
			`project @routes --columns 6 -o b`,
			`except a b --all`,
		},
		sql: `select c4 from routes except all select c6 from routes`,
	},
	{
		verbs: []string{
			`project @routes --columns 3,5 -o a`,
			`project @routes --columns 5,3 -o b`,
			`intersect a b --all`,
		},
		sql: `select c3, c5 from routes intersect all select c5, c3 from routes`,
	},
	{
		verbs: []string{
			`project @cite --columns 2 -o a`,
			`project @pat --columns 1 -o b`,
			`intersect a b`,
		},
		sql: `select cited from cite intersect select patent from pat`,
	},
	{
		verbs: []string{
			`project @planes --columns 1,2,seats -o a`,
			`order a --by 'year desc, seats, 1' --reducers 3`,
		},
		sql: `select tailnum, year, seats from planes order by n(year) desc nulls last, n(seats), tailnum`,
	},
	{
		verbs: []string{
			`project @airports --columns 2,7 -o a`,
			`order a --by '2 desc, 1' --limit 25`,
		},
		sql: `select c2, c7 from airports order by c7::double desc, c2 limit 25`,
	},
	{
		verbs: []string{
			`project @pat --columns patent,country,claims -o a`,
			`order a --by 'claims desc, patent' --per country --limit 2 --reducers 2`,
		},
		sql: `select patent, country, claims
			from pat
			qualify row_number() over (partition by country order by n(claims) desc nulls last, n(patent)) <= 2
			order by country, n(claims) desc nulls last, n(patent)`,
	},
}

// normalized writes nulls alike, and numbers with a fraction to ten digits, since DuckDB divides in floating point.
func normalized(rows []string, nulls ...string) []string {
	for i, text := range rows {
		fields := strings.Split(text, "\t")
		for j, field := range fields {
			x, err := strconv.ParseFloat(field, 64)
			hasFraction := err == nil && number(field) != nil && strings.Contains(field, ".")
			if hasFraction {
				fields[j] = strconv.FormatFloat(roundDigits(x, 10), 'f', -1, 64)
			} else if slices.Contains(nulls, field) {
				fields[j] = ""
			}
		}
		rows[i] = strings.Join(fields, "\t")
	}
	return rows
}

func roundDigits(x float64, digits int) float64 {
	nudged := x * (1 + math.Pow(2, -44)) // off exact halves
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(nudged, 'e', digits-1, 64), 64)
	return rounded + 0
}

// compareWithDuckDB runs a query both ways. tables is the SQL that makes the views.
func (q query) compareWithDuckDB(f folder, tables string) {
	f.t.Helper()
	script := shortNames.Replace("localrun " + strings.Join(q.verbs, "\nlocalrun ") + " -o out")
	f.sh(script)
	f.run("duckdb", "-c", tables+copyTo(q.sql))
	got, want := normalized(f.parts("out"), `\N`), normalized(lines(f.read("want.tsv")))
	if len(want) == 0 {
		f.t.Fatalf("DuckDB gives no rows")
	}
	if last := q.verbs[len(q.verbs)-1]; strings.HasPrefix(last, "order ") {
		sameOrder(f.t, script, got, want)
	}
	sameRows(f.t, script, got, want)
}

func copyTo(query string) string {
	return "copy (" + query + ") to 'want.tsv' (header false, delimiter '\t', quote '', escape '')"
}

func needProgram(t *testing.T, name string) {
	t.Helper()
	_, err := exec.LookPath(name)
	need(t, err == nil, name)
}

func TestDuckDBAgreesOnThePublicTables(t *testing.T) {
	needProgram(t, "duckdb")
	for i, q := range queries {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			f.sh("ln -s '" + data(t, ".") + "'/* .")
			q.compareWithDuckDB(f, duckTables)
		})
	}
}

const tpchTables = `
create view lineitem as from read_csv('lineitem.csv', types = {
  l_quantity: 'decimal(15,2)',
  l_extendedprice: 'decimal(15,2)',
  l_discount: 'decimal(15,2)',
  l_tax: 'decimal(15,2)'
});
create view orders as from 'orders.csv';
create view customer as from 'customer.csv';
`

var tpch = map[string]query{
	"1": {
		verbs: []string{
			`aggregate lineitem.csv \
				--where "l_shipdate <= '1998-09-02'" --by l_returnflag,l_linestatus -o a \
				--compute 'sum(l_quantity), sum(l_extendedprice), sum(l_extendedprice * (1 - l_discount)),
					sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
					avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)'`,
			`order a --by 1,2`,
		},
		sql: `select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
				sum(l_extendedprice * (1 - l_discount)),
				sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), avg(l_quantity),
				avg(l_extendedprice), avg(l_discount), count(*)
			from lineitem
			where l_shipdate <= date '1998-12-01' - interval 90 day
			group by 1, 2
			order by 1, 2`,
	},
	"3": {
		verbs: []string{
			`select customer.csv --where "c_mktsegment = 'BUILDING'" --columns c_custkey -o c`,
			`select orders.csv --where "o_orderdate < '1995-03-15'" -o o`,
			`join o c --on o_custkey=c_custkey --type semi -o oc`,
			`select lineitem.csv --where "l_shipdate > '1995-03-15'" -o l`,
			`join l oc --on l_orderkey=o_orderkey \
				--columns 'l_orderkey, o_orderdate, o_shippriority, l_extendedprice * (1 - l_discount) as volume' -o j`,
			`aggregate j --by 1-3 --compute 'sum(volume) as revenue' -o a`,
			`order a --by 'revenue desc, o_orderdate' --limit 10`,
		},
		sql: `select l_orderkey, o_orderdate, o_shippriority, sum(l_extendedprice * (1 - l_discount)) as revenue
			from customer, orders, lineitem
			where c_mktsegment = 'BUILDING' and c_custkey = o_custkey and l_orderkey = o_orderkey
				and o_orderdate < date '1995-03-15' and l_shipdate > date '1995-03-15'
			group by 1, 2, 3
			order by revenue desc, o_orderdate limit 10`,
	},
	"6": {
		verbs: []string{
			`aggregate lineitem.csv \
				--compute 'sum(l_extendedprice * l_discount)' \
				--where "year(l_shipdate) = 1994 and l_discount between .06 - .01 and .06 + .01 and l_quantity < 24"`,
		},
		sql: `select sum(l_extendedprice * l_discount)
			from lineitem
			where l_shipdate >= date '1994-01-01' and l_shipdate < date '1995-01-01'
				and l_discount between 0.05 and 0.07 and l_quantity < 24`,
	},
}

func TestDuckDBAgreesOnTPCH(t *testing.T) {
	needProgram(t, "duckdb")
	needProgram(t, "tpchgen-cli")
	tables := newFolder(t)
	tables.run(words("tpchgen-cli csv --scale-factor 0.1 --tables lineitem,orders,customer --output-dir .")...)
	for name, q := range tpch {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			f.sh("ln -s '" + tables.path + "'/* .")
			q.compareWithDuckDB(f, tpchTables)
			if name != "1" { // these have only sums, which must be exact
				sameOrder(t, "exact text", f.parts("out"), lines(f.read("want.tsv")))
			}
		})
	}
}
